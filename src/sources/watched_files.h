/* What a watch knows of the files in its folder, or of its one file, without decoding any. inotify
 * tells when a writer starts and when it is done. A network share may not, so there is also a poll,
 * whose cost does not grow with the folder. Only watch.c uses this. */
#pragma once

#include "sources/file_kind.h"
#include "sources/stamp.h"

#define TR_POLL_MS 500
#define TR_REMEMBERED_FILES 1024

typedef enum {
    TR_FILE_SETTLED,  /* it has been dealt with as it is now */
    TR_FILE_WRITING,  /* a writer has started on it, and has not closed it */
    TR_FILE_CHANGING, /* the poll has seen it change */
    TR_FILE_READY,    /* as far as the system can tell, it is whole */
} tr_file_state;

/* What has been given of a file. {0} is nothing. */
typedef struct {
    uint32_t frames;
    tr_stamp stamp;
    uint64_t checksum; /* of the last of those frames */
} tr_given_frames;

typedef struct {
    char *path;
    tr_stamp stamp;
    tr_file_state state;
    tr_file_kind kind; /* TR_FILE_OTHER until it has first been ready */
    double changed_ms; /* on tr_clock_ms(), when it was last seen to change */
    bool is_found;     /* the poll came upon it, and it has not changed since */

    /* What has happened since watch.c last read it. */
    uint64_t writes;
    uint32_t versions;  /* how often it was finished */
    bool is_written;    /* and not closed since */
    bool is_relabelled; /* it has had a new name or date, which makes no new frame */

    /* For watch.c. */
    bool unreadable;
    tr_given_frames given; /* it follows the file to a new name */
} tr_watched_file;

typedef struct {
    /* To fill in. */
    char *path;
    tr_load_options options;
    int events; /* an inotify descriptor that does not block, or -1 */

    bool is_folder;          /* it was one when it was last there */
    bool is_there;           /* at the last poll */
    tr_watched_file **files; /* in natural order */
    uint32_t count;
    tr_watched_file **unsettled; /* in the order in which they began to change */
    uint32_t unsettled_count;
    uint32_t counts[TR_FILE_MATRIX + 1]; /* of each kind */
    bool lost_files;                     /* for watch.c to clear: a listed file has gone */
    bool replaced;                       /* likewise: the folder is another one */
    uint32_t missed; /* likewise: finished files that went before they were read */

    /* Private. */
    int subscription; /* inotify's, or 0 */
    tr_stamp folder_stamp;
    uint32_t listings_due;
    bool doubt_all;
    double next_listing_ms;
    uint32_t next_checked;
    tr_given_frames departed[TR_REMEMBERED_FILES]; /* a ring, of the files that went last */
    uint32_t departed_count;
    struct {
        uint32_t cookie; /* inotify's */
        bool missed;
        tr_given_frames given;
    } moved; /* the file that last lost its name */
} tr_watched_files;

/* Both of these may free files that have gone. The first takes in what inotify has reported. */
bool tr_watched_files_read_events(tr_watched_files *watched, tr_error *error);

/* To be called every TR_POLL_MS. The file at `likely`, which may be NULL, is always checked. */
bool tr_watched_files_poll(tr_watched_files *watched, const char *likely, tr_error *error);

/* NULL if there is none, or if `path` is. */
tr_watched_file *tr_watched_files_find(const tr_watched_files *watched, const char *path);

/* Whether tr_list_folder() would list the file. */
bool tr_watched_files_lists(const tr_watched_files *watched, const tr_watched_file *file);

/* Makes an unsettled file ready without waiting for it. */
void tr_watched_files_trust(tr_watched_files *watched, tr_watched_file *file);

void tr_watched_files_settle(tr_watched_files *watched, tr_watched_file *file);

/* To settle many files at once, set their states and then call this. */
void tr_watched_files_tidy(tr_watched_files *watched);

/* Frees everything, and closes the descriptor. */
void tr_watched_files_clear(tr_watched_files *watched);
