/* Records a camera's frames, as it sent them, to a stack. */
#pragma once

#include "sources/cameras/camera.h"

typedef struct {
    /* To fill in. The camera keeps its history, so a disk that stalls for a while loses nothing. */
    tr_camera *camera;
    const char *path;
    uint64_t first;                                /* the least number of a frame that is wanted */
    uint32_t most;                                 /* frames, or 0 for no limit */
    void (*tell)(void *context, const char *news); /* optional: why no frames come */
    void *context;

    /* Any thread may read the counts, and cancel. */
    tr_progress progress;
    _Atomic uint32_t recorded;
    _Atomic uint64_t dropped;
    bool camera_failed;  /* so the error is about it, and not about the file */
    char warnings[1024]; /* of the first frame, a line each */
} tr_recorder;

/* Blocks until there are enough frames, or it is cancelled, or a frozen camera's are all written.
 * The frames so far are kept after a failure too. */
bool tr_record(tr_recorder *recorder, tr_error *error);
