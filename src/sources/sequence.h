/* The files that are stepped through: one, several, or a folder's. Reference-counted, with a list
 * that never changes, and safe to share between threads. All but the first functions may block. */
#pragma once

#include "sources/source.h"
#include "sources/stamp.h"

#include <pthread.h>

#define TR_LAST_FRAME UINT32_MAX

typedef struct {
    uint32_t file;
    uint32_t frame; /* TR_LAST_FRAME until the file has been opened, if the last is meant */
} tr_place;

typedef struct {
    char *path;
    tr_stamp stamp; /* when it was listed */
} tr_listed_file;

typedef struct {
    tr_listed_file *files; /* in natural order */
    uint32_t count;        /* never 0 */
    char *folder;          /* if the files are all of one folder's */
    tr_load_options options;

    /* Private: a stack stays open between its frames. */
    atomic_uint references;
    pthread_mutex_t lock;
    tr_source *source;
    _Atomic uint32_t source_file;
    tr_stamp source_stamp;
} tr_sequence;

/* Both accept NULL. */
tr_sequence *tr_sequence_ref(tr_sequence *sequence);
void tr_sequence_unref(tr_sequence *sequence);

static inline bool tr_place_equal(tr_place a, tr_place b)
{
    return a.file == b.file && a.frame == b.frame;
}

/* How many files at the start of both are the same, and unchanged. */
uint32_t tr_sequence_shared_start(const tr_sequence *a, const tr_sequence *b);

/* Of `paths`, which end in NULL. A folder stands for what tr_list_folder() finds in it. */
tr_sequence *tr_sequence_new(const char *const *paths, const tr_load_options *options,
                             tr_error *error);

/* Of copies of `files`, which are at least one, in natural order. `folder` may be NULL. */
tr_sequence *tr_sequence_of_files(const tr_listed_file *files, uint32_t count, const char *folder,
                                  const tr_load_options *options, tr_error *error);

/* The index of the file with this path, or the count if there is none. */
uint32_t tr_sequence_find(const tr_sequence *sequence, const char *path);

/* A frame as it is on disk now. The caller owns the image. */
typedef struct {
    tr_image *image;
    uint32_t frame;
    uint32_t frame_count;
    tr_position position;
    const char *format;
    tr_stamp stamp; /* from before the reading */
} tr_frame_read;

bool tr_sequence_read(tr_sequence *sequence, tr_place place, tr_progress *progress,
                      tr_frame_read *read, tr_error *error);

/* A copy of a file's axes, for the caller to clear, after a failure too. */
bool tr_sequence_axes(tr_sequence *sequence, uint32_t file, tr_progress *progress, tr_axes *axes,
                      uint32_t *frame_count, tr_error *error);

/* 0 if the file cannot be opened. */
uint32_t tr_sequence_count_frames(tr_sequence *sequence, uint32_t file, tr_progress *progress);
