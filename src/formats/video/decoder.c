#include "formats/video/decoder.h"

#include "base/module.h"
#include "base/parallel.h"

#include <stdlib.h>

#define MOST_THREADS 8
#define MOST_PACKETS (UINT32_C(1) << 26)

static bool list_packet(tr_video_decoder *self, tr_error *error)
{
    const AVPacket *packet = self->packet;
    const uint32_t count = self->packet_count;
    if (count == MOST_PACKETS)
        return tr_fail(error, TR_ERROR_INPUT, "a video may have %u frames at most", MOST_PACKETS);
    if (!tr_grow(&self->packets, count, sizeof *self->packets, error))
        return false;
    self->has_showing_times &= packet->pts != AV_NOPTS_VALUE;
    self->can_seek &= count == 0 || packet->pos > self->packets[count - 1].place;
    self->needs_start |=
        count > 0 && (av_packet_get_side_data(packet, AV_PKT_DATA_PALETTE, NULL) ||
                      av_packet_get_side_data(packet, AV_PKT_DATA_NEW_EXTRADATA, NULL));
    self->packets[self->packet_count++] =
        (tr_video_packet){.place = packet->pos,
                          .time = packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts,
                          .size = packet->size,
                          .is_key = packet->flags & AV_PKT_FLAG_KEY,
                          .is_hidden = packet->flags & AV_PKT_FLAG_DISCARD};
    return true;
}

/* A demuxer that meets damage looks for the next sound packet, and the frames between are lost. */
static bool check_complete(const tr_video_decoder *self, uint32_t indexed, tr_error *error)
{
    const char *complaint = tr_libav_take_complaint();
    if (complaint)
        return tr_fail(error, TR_ERROR_INPUT, "the video is damaged or cut off (%s)", complaint);
    if (self->packet_count < indexed)
        return tr_fail(error, TR_ERROR_INPUT,
                       "the video is damaged or cut off, or its frames are in another file: it "
                       "holds %u of its %u",
                       self->packet_count, indexed);
    return self->packet_count > 0 || tr_fail(error, TR_ERROR_INPUT, "the video has no frames");
}

/* How many packets the container's own index lists with their sizes. */
static uint32_t count_indexed(AVStream *stream)
{
    uint32_t count = 0;
    for (int i = 0; i < avformat_index_get_entries_count(stream); i++)
        count += avformat_index_get_entry(stream, i)->size > 0;
    return count;
}

bool tr_video_decoder_open(tr_video_decoder *self, tr_progress *progress, tr_error *error)
{
    if (!(self->packet = av_packet_alloc()) || !(self->picture = av_frame_alloc()))
        return tr_libav_check(AVERROR(ENOMEM), error);
    if (!tr_demuxer_open(&self->demuxer, error))
        return false;
    const uint32_t indexed = count_indexed(self->demuxer.stream);
    /* MP4 and AVI are counted by their index, and draw complaints for harmless things in a header.
     */
    if (strcmp(self->demuxer.name, "matroska") != 0)
        tr_libav_take_complaint();
    self->has_showing_times = self->can_seek = true;
    while (tr_demuxer_read(&self->demuxer, self->packet, error)) {
        if (self->packet->size == 0)
            return check_complete(self, indexed, error);
        if (!list_packet(self, error) ||
            !tr_progress_step(progress, self->demuxer.position, self->demuxer.input->length, error))
            break;
    }
    return false;
}

void tr_video_decoder_close(tr_video_decoder *self)
{
    avcodec_free_context(&self->codec);
    av_frame_free(&self->picture);
    av_packet_free(&self->packet);
    tr_demuxer_close(&self->demuxer);
    tr_module_free(self->packets);
}

uint32_t tr_video_decoder_key_for(const tr_video_decoder *self, uint32_t packet)
{
    if (self->needs_start)
        return 0;
    while (packet > 0 && !self->packets[packet].is_key)
        packet--;
    return packet;
}

/* FFV1 only logs a wrong checksum, so it must run on the thread whose log is read. */
static bool only_logs_damage(const AVCodecContext *codec)
{
    return codec->codec_id == AV_CODEC_ID_FFV1;
}

static bool open_codec(tr_video_decoder *self, bool strict, tr_error *error)
{
    const AVCodecParameters *parameters = self->demuxer.stream->codecpar;
    const AVCodec *kind = avcodec_find_decoder(parameters->codec_id);
    avcodec_free_context(&self->codec);
    if (!kind)
        return tr_fail(error, TR_ERROR_INPUT,
                       "this system's libavcodec does not decode its codec, %s",
                       avcodec_get_name(parameters->codec_id));
    AVCodecContext *codec = self->codec = avcodec_alloc_context3(kind);
    if (!codec)
        return tr_fail(error, TR_ERROR_MEMORY, "out of memory");
    if (!tr_libav_check(avcodec_parameters_to_context(codec, parameters), error))
        return false;
    /* Otherwise damage is painted over, and the result passes for a picture. */
    codec->err_recognition = AV_EF_CRCCHECK | AV_EF_EXPLODE;
    codec->flags |= AV_CODEC_FLAG_BITEXACT;
    /* Otherwise a crop on the left is rounded down, and columns that are no picture stay. */
    codec->flags |= AV_CODEC_FLAG_UNALIGNED;
    codec->flags &= ~AV_CODEC_FLAG_OUTPUT_CORRUPT;
    codec->strict_std_compliance = strict ? FF_COMPLIANCE_STRICT : FF_COMPLIANCE_NORMAL;
    codec->thread_count = (int)TR_MIN(tr_thread_count(), MOST_THREADS);
    codec->thread_type = only_logs_damage(codec) ? FF_THREAD_SLICE : codec->thread_type;
    if (tr_libav_check(avcodec_open2(codec, kind, NULL), error))
        return true;
    avcodec_free_context(&self->codec);
    return false;
}

static bool holds_listed(const tr_video_decoder *self, uint32_t number)
{
    return self->packet->pos == self->packets[number].place &&
           self->packet->size == self->packets[number].size;
}

/* A seek may land early, late or nowhere. False unless it has led to the packet. */
static bool seek(tr_video_decoder *self, uint32_t number)
{
    const tr_video_packet *wanted = &self->packets[number];
    tr_demuxer *demuxer = &self->demuxer;
    tr_error unused;
    bool going = self->can_seek && demuxer->stream &&
                 av_seek_frame(demuxer->format, demuxer->stream->index, wanted->time,
                               AVSEEK_FLAG_BACKWARD) >= 0;
    do
        going = going && tr_demuxer_read(demuxer, self->packet, &unused) && self->packet->size > 0;
    while (going && self->packet->pos < wanted->place);
    return going && holds_listed(self, number);
}

static bool read_from_start(tr_video_decoder *self, uint32_t number, tr_error *error)
{
    bool done = tr_demuxer_open(&self->demuxer, error);
    for (uint32_t i = 0; done && i <= number; i++)
        done = tr_demuxer_read(&self->demuxer, self->packet, error);
    return done;
}

bool tr_video_decoder_start(tr_video_decoder *self, uint32_t packet, bool strict, tr_error *error)
{
    self->first = self->next = packet;
    self->holds_packet = true;
    if (!(packet > 0 && seek(self, packet)) && !read_from_start(self, packet, error))
        return false;
    /* The first packet may hold headers that later ones need, and a flush keeps those. */
    if (packet == 0 || !self->codec)
        return open_codec(self, strict, error);
    avcodec_flush_buffers(self->codec);
    return true;
}

static bool send_packet(tr_video_decoder *self, tr_error *error)
{
    if (self->next == self->packet_count)
        return tr_libav_check(avcodec_send_packet(self->codec, NULL), error);
    if (!self->holds_packet && !tr_demuxer_read(&self->demuxer, self->packet, error))
        return false;
    self->holds_packet = false;
    const uint32_t number = self->next++;
    if (!holds_listed(self, number))
        return tr_fail(error, TR_ERROR_INPUT, "the video does not read the same way twice");
    /* What shows before the packet that a seek went to needs earlier ones, and no later one needs
     * it. */
    if (self->first > 0 && self->has_showing_times &&
        self->packets[number].time < self->packets[self->first].time)
        return true;
    self->packet->pts = number;
    self->packet->dts = AV_NOPTS_VALUE;
    tr_libav_take_complaint();
    if (!tr_libav_check(avcodec_send_packet(self->codec, self->packet), error))
        return false;
    const char *complaint = only_logs_damage(self->codec) ? tr_libav_take_complaint() : NULL;
    return !complaint || tr_fail(error, TR_ERROR_INPUT, "the video is damaged (%s)", complaint);
}

bool tr_video_decoder_next(tr_video_decoder *self, bool *found, tr_error *error)
{
    int status;
    while ((status = avcodec_receive_frame(self->codec, self->picture)) == AVERROR(EAGAIN))
        if (!send_packet(self, error))
            return false;
    *found = status != AVERROR_EOF;
    if (!*found)
        return true;
    const AVFrame *picture = self->picture;
    if (status >= 0 && (picture->decode_error_flags || picture->flags & AV_FRAME_FLAG_CORRUPT ||
                        picture->pts < self->first || picture->pts >= self->next))
        status = AVERROR_INVALIDDATA;
    return tr_libav_check(status, error);
}
