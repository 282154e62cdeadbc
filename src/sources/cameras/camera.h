/* A running camera. Its own thread takes every frame as it comes and keeps the latest ones, so that
 * a slow reader gets the newest frame and knows how many it has missed. A camera that is lost is
 * looked for again until it is back. Any number of threads may read one camera. */
#pragma once

#include "base/progress.h"
#include "sources/cameras/driver.h"

#include <string.h>

#define TR_CAMERA_PREFIX "camera:"

static inline bool tr_is_camera(const char *path)
{
    return strncmp(path, TR_CAMERA_PREFIX, strlen(TR_CAMERA_PREFIX)) == 0;
}

/* Looks for cameras, on the network too, which takes a second or so. The table starts as {0}, and
 * gets the columns id, vendor, model, serial, interface and address. Without the module for GenICam
 * it fails, but has the webcams. */
bool tr_list_cameras(tr_table *cameras, tr_error *error);

/* Immutable, and reference-counted. */
typedef struct {
    tr_camera_buffer buffer; /* its bytes are the frame's own */
    tr_camera_state state;
    uint64_t number; /* from 0, counting the frames that were lost too */
    atomic_uint references;
} tr_camera_frame;

/* Accepts NULL. */
void tr_camera_frame_unref(tr_camera_frame *frame);

typedef struct tr_camera tr_camera;

/* Returns at once, and leaves the opening to the thread. The newest frame is always kept, and with
 * `keeps_history` so are up to a thousand before it, in 256 MB. */
tr_camera *tr_camera_open(const char *path, const tr_camera_settings *settings, bool keeps_history,
                          tr_error *error);

/* Both accept NULL. The last release waits for the camera to stop. */
tr_camera *tr_camera_ref(tr_camera *camera);
void tr_camera_unref(tr_camera *camera);

/* Starts it again with other settings, if they differ. No later frame has the old ones. If it
 * refuses them, that is its trouble until it is given others. */
void tr_camera_adjust(tr_camera *camera, const tr_camera_settings *settings);

/* A frozen camera lets go of its device and keeps its frames. Those are forgotten when it goes on.
 */
void tr_camera_freeze(tr_camera *camera, bool frozen);

/* A device can be opened only once. So from now until the camera's last release, a source for its
 * path does not open the device, but has the frames that tr_camera_shared_frames() gives. */
void tr_camera_share(tr_camera *camera);

/* False if no camera of this path is shared. Otherwise it gives all the frames of a frozen one, the
 * oldest first, or else the newest, or none. The caller releases them. */
#define TR_CAMERA_HISTORY 1000
bool tr_camera_shared_frames(const char *path, tr_camera_frame *frames[TR_CAMERA_HISTORY],
                             uint32_t *count);

/* One reader's place. {0} takes the oldest frame that is kept, and each one after it. */
typedef struct {
    bool newest_only;
    uint64_t next;    /* the least number that is wanted */
    uint32_t trouble; /* how many troubles had been counted when it was last told */
} tr_camera_place;

/* The number that the next frame to come will have. */
uint64_t tr_camera_frames_sent(tr_camera *camera);

/* Waits for a frame, which the caller releases. It succeeds with none, and with `error` saying why,
 * once for each time that frames stop. It fails if the camera could never be started, and with
 * TR_ERROR_CANCELLED soon after `progress` is cancelled, or at the end of a frozen camera's frames.
 */
bool tr_camera_next(tr_camera *camera, tr_camera_place *place, const tr_progress *progress,
                    tr_camera_frame **frame, tr_error *error);
