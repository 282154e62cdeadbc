#include "formats/video/frames.h"

#include "base/module.h"

#include <stdlib.h>

#define NO_FRAME UINT32_MAX

static int compare_times(const void *a, const void *b, void *packets)
{
    const uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    const tr_video_packet *all = packets;
    const int order = (all[first].time > all[second].time) - (all[first].time < all[second].time);
    return order != 0 ? order : (first > second) - (first < second);
}

/* Takes each packet for a frame, in the order of their times. Says whether any is out of turn. */
static bool list_by_times(tr_video_frames *self)
{
    const tr_video_decoder *decoder = &self->decoder;
    for (uint32_t i = 0; i < decoder->packet_count; i++)
        if (!decoder->packets[i].is_hidden)
            self->packets[self->count++] = i;
    qsort_r(self->packets, self->count, sizeof *self->packets, compare_times, decoder->packets);
    bool reorders = false;
    for (uint32_t i = 0; i < self->count; i++) {
        self->times[i] = decoder->packets[self->packets[i]].time;
        reorders |= i > 0 && self->packets[i] < self->packets[i - 1];
    }
    return reorders;
}

/* Whether the times can be believed. AVI has none for showing, and some programs write those of
 * decoding in their place. A packet may also give no picture: one of VP8's that is not shown, or
 * one at the start that needs others before it. */
static bool are_times_enough(const tr_video_frames *self, bool reorders)
{
    const tr_video_decoder *decoder = &self->decoder;
    const AVCodecDescriptor *codec = avcodec_descriptor_get(decoder->codec->codec_id);
    if (codec && codec->props & AV_CODEC_PROP_INTRA_ONLY)
        return true;
    for (uint32_t i = 1; i < self->count; i++)
        if (self->times[i] == self->times[i - 1])
            return false;
    if (decoder->picture->pts != self->packets[0] || decoder->codec->codec_id == AV_CODEC_ID_VP8)
        return false;
    return (codec && !(codec->props & AV_CODEC_PROP_REORDER)) ||
           (decoder->has_showing_times && (reorders || decoder->codec->has_b_frames == 0));
}

static int compare_numbers(const void *a, const void *b)
{
    const int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

/* The frames are what the decoder gives. Their packets' times, put in order, are when they show. */
static bool list_by_decoding(tr_video_frames *self, tr_progress *progress, tr_error *error)
{
    tr_video_decoder *decoder = &self->decoder;
    self->count = 0;
    self->is_strict = decoder->codec->codec_id == AV_CODEC_ID_H264;
    if (!tr_video_decoder_start(decoder, 0, self->is_strict, error))
        return false;
    for (bool found; self->count < decoder->packet_count; self->count++) {
        if (!tr_progress_step(progress, self->count, decoder->packet_count, error) ||
            !tr_video_decoder_next(decoder, &found, error))
            return false;
        if (!found)
            break;
        self->packets[self->count] = (uint32_t)decoder->picture->pts;
        self->times[self->count] = decoder->packets[decoder->picture->pts].time;
    }
    qsort(self->times, self->count, sizeof *self->times, compare_numbers);
    return true;
}

bool tr_video_frames_open(tr_video_frames *self, tr_progress *progress, tr_error *error)
{
    tr_video_decoder *decoder = &self->decoder;
    bool found;
    if (!tr_video_decoder_open(decoder, progress, error) ||
        !(self->packets = tr_alloc(decoder->packet_count, sizeof *self->packets, error)) ||
        !(self->frames = tr_alloc(decoder->packet_count, sizeof *self->frames, error)) ||
        !(self->times = tr_alloc(decoder->packet_count, sizeof *self->times, error)) ||
        !tr_video_decoder_start(decoder, 0, false, error) ||
        !tr_video_decoder_next(decoder, &found, error))
        return false;
    const bool reorders = list_by_times(self);
    self->is_playing = found && are_times_enough(self, reorders);
    if (found && !self->is_playing && !list_by_decoding(self, progress, error))
        return false;
    if (!found || self->count == 0)
        return tr_fail(error, TR_ERROR_INPUT, "the video has no frame that can be decoded");
    memset(self->frames, 0xff, decoder->packet_count * sizeof *self->frames);
    for (uint32_t i = self->count; i-- > 0;)
        self->frames[self->packets[i]] = i;
    self->shown = self->frames[decoder->picture->pts < 0 ? 0 : decoder->picture->pts];
    self->failed_frame = NO_FRAME;
    return true;
}

void tr_video_frames_close(tr_video_frames *self)
{
    tr_video_decoder_close(&self->decoder);
    tr_module_free(self->packets);
    tr_module_free(self->frames);
    tr_module_free(self->times);
}

/* A frame may follow a key packet in the file and yet show before it. It then needs the one before.
 */
static uint32_t key_for(const tr_video_frames *self, uint32_t frame)
{
    uint32_t key = tr_video_decoder_key_for(&self->decoder, self->packets[frame]);
    while (key > 0 && self->frames[key] != NO_FRAME && self->frames[key] > frame)
        key = tr_video_decoder_key_for(&self->decoder, key - 1);
    return key;
}

/* Decodes on, up to a frame. After a seek to `key`, that packet's picture must stand on its own,
 * since a container may call any packet a key. */
static bool play_to(tr_video_frames *self, uint32_t frame, uint32_t key, tr_progress *progress,
                    tr_error *error)
{
    const AVFrame *picture = self->decoder.picture;
    bool found = true, is_sound = key == 0 || self->frames[key] == NO_FRAME;
    self->is_playing = false;
    do {
        if (!tr_progress_check(progress, error) ||
            !tr_video_decoder_next(&self->decoder, &found, error))
            return false;
        self->shown = found ? self->frames[picture->pts] : NO_FRAME;
        is_sound |= found && picture->pts == key && picture->pict_type == AV_PICTURE_TYPE_I;
    } while (found &&
             (self->shown == NO_FRAME || self->shown < self->frames[self->packets[frame]]));
    self->is_playing = found && is_sound && picture->pts == self->packets[frame];
    return self->is_playing ||
           tr_fail(error, TR_ERROR_INPUT, "the video is damaged: this frame gives no picture");
}

static bool is_damage(const tr_error *error)
{
    return error->kind == TR_ERROR_INPUT;
}

/* From its key packet; failing that from the one before, and at last from the start. */
static bool seek_to(tr_video_frames *self, uint32_t frame, uint32_t key, tr_progress *progress,
                    tr_error *error)
{
    for (uint32_t attempt = 0;; attempt++) {
        self->is_playing = false;
        if (tr_video_decoder_start(&self->decoder, key, self->is_strict, error) &&
            play_to(self, frame, key, progress, error))
            return true;
        if (key == 0 || !is_damage(error))
            return false;
        key = attempt == 0 ? tr_video_decoder_key_for(&self->decoder, key - 1) : 0;
    }
}

const AVFrame *tr_video_frames_get(tr_video_frames *self, uint32_t frame, tr_progress *progress,
                                   tr_error *error)
{
    const AVFrame *picture = self->decoder.picture;
    if (self->is_playing && picture->pts == self->packets[frame])
        return picture;
    const uint32_t key = key_for(self, frame);
    /* The rest of a damaged group would each be tried from the start of the video. */
    if (key == self->failed_key && frame >= self->failed_frame) {
        *error = self->failure;
        return NULL;
    }
    if (self->is_playing && self->shown < frame &&
        (key < self->decoder.next || frame == self->shown + 1)) {
        if (play_to(self, frame, 0, progress, error))
            return picture;
        if (!is_damage(error))
            return NULL;
    }
    if (seek_to(self, frame, key, progress, error))
        return picture;
    if (is_damage(error)) {
        self->failed_key = key;
        self->failed_frame = frame;
        self->failure = *error;
    }
    return NULL;
}
