/* Decodes a video's pictures from any of its key packets on. Every packet is listed first, and each
 * goes to the decoder with its number in that list as its timestamp. So a picture says which packet
 * it came from, wherever a seek has really landed. */
#pragma once

#include "formats/video/library.h"

typedef struct {
    int64_t place; /* in the file */
    int64_t time;  /* of showing it if the container says that, or else of decoding it */
    int32_t size;
    bool is_key;
    bool is_hidden; /* an edit leaves it out, though others may need it */
} tr_video_packet;

/* Fill in the demuxer's first two fields and zero the rest. */
typedef struct {
    tr_demuxer demuxer;
    tr_video_packet *packets; /* in the order of decoding */
    uint32_t packet_count;
    bool has_showing_times;
    AVCodecContext *codec;
    AVFrame *picture; /* the last that was decoded; its pts is its packet's number */

    /* Private. */
    AVPacket *packet;
    bool can_seek, holds_packet;
    bool needs_start; /* a palette or a header changes on the way */
    uint32_t first, next;
} tr_video_decoder;

/* Lists the packets, which reads the whole file. Close it after a failure too. */
bool tr_video_decoder_open(tr_video_decoder *self, tr_progress *progress, tr_error *error);
void tr_video_decoder_close(tr_video_decoder *self);

/* The last packet, up to this one, from which decoding may start. */
uint32_t tr_video_decoder_key_for(const tr_video_decoder *self, uint32_t packet);

/* Goes to such a packet. With `strict`, the codec holds back as many pictures as its standard
 * allows a video to reorder, where it would otherwise find that out by dropping one. */
bool tr_video_decoder_start(tr_video_decoder *self, uint32_t packet, bool strict, tr_error *error);

/* Decodes the next picture in the order of showing. At the end `*found` is false. After a failure
 * or the end, start it again. */
bool tr_video_decoder_next(tr_video_decoder *self, bool *found, tr_error *error);
