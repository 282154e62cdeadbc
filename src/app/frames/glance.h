/* One glance at what is watched, for an image that is new and whole. */
#pragma once

#include "app/state/document.h"

typedef enum {
    TR_SAW_NOTHING_NEW,
    TR_SAW_IMAGE,
    TR_SAW_CHANGE,     /* a file is changing: look again */
    TR_SAW_UNFINISHED, /* it stays as it is, and cannot be read */
    TR_SAW_NOTHING,    /* the file or the folder is gone, or the folder has no images */
    TR_SAW_LOSS,       /* nothing is new in the folder, and the file on screen has gone from it */
    TR_SAW_FOLDER,     /* what was awaited as a file has come as a folder */
} tr_sight;

typedef struct {
    /* To fill in. The glance owns them. */
    GStrv paths;     /* a folder; or files, of which `file` is watched */
    char *file;      /* NULL for a folder */
    char *on_screen; /* the path of what the watch has shown, or NULL */
    tr_load_options options;
    GHashTable *being_written; /* a set of paths */
    tr_stamp shown;            /* the newest that has been shown, as it was then */
    uint32_t shown_files, shown_frame, shown_frames;
    bool trusting;   /* the system has said that a writer is done */
    tr_stamp steady; /* otherwise a file is read only if it is still as the last look saw it */
    tr_progress progress;

    /* What came of it. */
    tr_sight sight;
    tr_document document; /* with an image only for TR_SAW_IMAGE */
    tr_stamp newest;
    char *newest_name;
    tr_error error;
} tr_glance;

/* Lists and decodes, so not on the GTK thread. */
void tr_glance_take(tr_glance *glance);
void tr_glance_free(tr_glance *glance);
