/* What it takes to call libav safely. It reads our one input and can open nothing else, it prints
 * nothing, and its failures become ours. */
#pragma once

#include "formats/format.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

/* Fill in the first two fields and zero the rest. It must not be moved while it is open. */
typedef struct {
    const tr_input *input;
    const char *name; /* of libavformat's demuxer */
    AVFormatContext *format;
    AVStream *stream; /* the first that is a video */

    /* Private. */
    AVIOContext *io;
    uint64_t position;
    tr_error read_error;
} tr_demuxer;

/* Opens it at the first packet, also if it is open already. Close it after a failure too. */
bool tr_demuxer_open(tr_demuxer *self, tr_error *error);
void tr_demuxer_close(tr_demuxer *self);

/* Replaces `packet` with the stream's next that has data. At the end its size is 0. */
bool tr_demuxer_read(tr_demuxer *self, AVPacket *packet, tr_error *error);

/* The stream's display matrix of nine numbers, or NULL. */
const int32_t *tr_demuxer_display_matrix(const tr_demuxer *self);

/* True for a status of libav's that is not negative. */
bool tr_libav_check(int status, tr_error *error);

/* Some damage is only logged, and then passed over. This gives the first error that libav has
 * logged on this thread since the last call, or NULL. */
const char *tr_libav_take_complaint(void);
