/* The frames that are written to a folder or a file, each once its file is whole. The path need not
 * exist yet, and may go and come back. A watch may pass between threads, but only one uses it at a
 * time; any may cancel it. */
#pragma once

#include "sources/sequence.h"

typedef struct tr_file_watch tr_file_watch;

typedef struct {
    tr_load_options load;
    /* Gives only the last frame of the newest file. Otherwise every frame is given: those that are
     * there at the start in natural order, and then the others as their files are finished. */
    bool newest_only;
    bool skip_existing; /* gives nothing that is there at the first tr_file_watch_next() */
    tr_stamp known;     /* with `newest_only`, a file whose frame the caller has already, or {0} */
    bool poll_only;     /* does without inotify, as on a share that sends no events */
} tr_watch_options;

/* Those after TR_WATCH_FRAME say why nothing comes. Each is given once, and only when it has lasted
 * for a poll, since writers remove and truncate in passing. It holds until the next event. */
typedef enum {
    TR_WATCH_TIMEOUT,
    TR_WATCH_FRAME,
    TR_WATCH_IDLE,       /* the trouble is over, and nothing is new */
    TR_WATCH_MISSING,    /* the file or the folder is not there, or the folder cannot be read */
    TR_WATCH_EMPTY,      /* the folder has no images */
    TR_WATCH_LOST,       /* the file of the last frame has gone from the folder */
    TR_WATCH_UNFINISHED, /* a file cannot be read, and is tried again when it changes. If every
                          * frame is wanted, each such file is told of at once. */
} tr_watch_news;

typedef struct {
    tr_watch_news news;
    const char *path;   /* of the file that it is about, if any; valid until the next call */
    tr_frame_read read; /* of a frame. The caller owns its image. */
    uint32_t dropped;   /* the files since the last frame that were removed or written over before
                         * they   could be read, or with `newest_only` were passed over */
    bool repeated;  /* with `newest_only`: the frame has been given before. Its file has a new name
                     * or date, or the folder has  lost or gained older files */
    tr_error error; /* why the file is unfinished */
    bool shrunk;    /* a file watched by itself is also smaller than at its last frame */
} tr_watch_event;

/* Touches no file, so it never blocks. */
tr_file_watch *tr_file_watch_open(const char *path, const tr_watch_options *options,
                                  tr_error *error);
void tr_file_watch_close(tr_file_watch *watch);

/* Waits for an event, for `timeout_ms` at most, which may be INFINITY. Fails only for lack of
 * memory, or with TR_ERROR_CANCELLED. */
bool tr_file_watch_next(tr_file_watch *watch, double timeout_ms, tr_watch_event *event,
                        tr_error *error);

/* Makes that call and every later one fail. It is safe in a signal handler too. */
void tr_file_watch_cancel(tr_file_watch *watch);

/* After a frame: the finished files, among which is the frame's. The caller owns the reference. */
tr_sequence *tr_file_watch_list(const tr_file_watch *watch, tr_error *error);
