/* A video's frames by number, in the order of showing. Each is tied to one packet when the file is
 * opened, so frame N is the same picture however it is reached. */
#pragma once

#include "formats/video/decoder.h"

/* Fill in the decoder as it says, and zero the rest. */
typedef struct {
    tr_video_decoder decoder;
    uint32_t count;
    uint32_t *packets; /* of each frame */
    int64_t *times;    /* of each frame, in the stream's time base; they may be AV_NOPTS_VALUE */

    /* Private. */
    uint32_t *frames; /* of each packet */
    bool is_strict, is_playing;
    uint32_t shown; /* the decoder's picture, while it is playing */
    uint32_t failed_key, failed_frame;
    tr_error failure;
} tr_video_frames;

/* Close it after a failure too. */
bool tr_video_frames_open(tr_video_frames *self, tr_progress *progress, tr_error *error);
void tr_video_frames_close(tr_video_frames *self);

/* A frame's picture, which lasts until the next call. */
const AVFrame *tr_video_frames_get(tr_video_frames *self, uint32_t frame, tr_progress *progress,
                                   tr_error *error);
