#include "formats/video/library.h"

#include <pthread.h>
#include <stdio.h>

#define BUFFER_BYTES 65536

static _Thread_local char complaint[160];
static _Thread_local bool has_complaint;

__attribute__((format(printf, 3, 0))) static void
note_message(void *object, int level, const char *format, va_list arguments)
{
    (void)object;
    if (level > AV_LOG_ERROR || has_complaint)
        return;
    vsnprintf(complaint, sizeof complaint, format, arguments);
    complaint[strcspn(complaint, "\n")] = '\0';
    has_complaint = true;
}

static void take_over_log(void)
{
    av_log_set_callback(note_message);
}

const char *tr_libav_take_complaint(void)
{
    const bool had = has_complaint;
    has_complaint = false;
    return had ? complaint : NULL;
}

bool tr_libav_check(int status, tr_error *error)
{
    if (status >= 0)
        return true;
    if (status == AVERROR(ENOMEM))
        return tr_fail(error, TR_ERROR_MEMORY, "out of memory");
    char text[AV_ERROR_MAX_STRING_SIZE];
    const char *logged = tr_libav_take_complaint();
    av_strerror(status, text, sizeof text);
    return tr_fail(error, TR_ERROR_INPUT, "the video is damaged or cut off (%s)",
                   logged ? logged : text);
}

static int read_input(void *context, uint8_t *bytes, int wanted)
{
    tr_demuxer *self = context;
    if (self->position >= self->input->length)
        return AVERROR_EOF;
    const size_t length = TR_MIN((uint64_t)wanted, self->input->length - self->position);
    if (!tr_input_read(self->input, self->position, bytes, length, &self->read_error))
        return AVERROR(EIO);
    self->position += length;
    return (int)length;
}

/* libavformat turns every other seek into one from the start. */
static int64_t seek_input(void *context, int64_t offset, int whence)
{
    tr_demuxer *self = context;
    if (whence & AVSEEK_SIZE)
        return (int64_t)self->input->length;
    if ((whence & ~AVSEEK_FORCE) != SEEK_SET || offset < 0)
        return AVERROR(EINVAL);
    self->position = (uint64_t)offset;
    return offset;
}

static int refuse_to_open(AVFormatContext *format, AVIOContext **io, const char *url, int flags,
                          AVDictionary **options)
{
    (void)format;
    (void)io;
    (void)url;
    (void)flags;
    (void)options;
    return AVERROR(EPERM);
}

/* A demuxer may carry on after a read has failed. */
static bool check(const tr_demuxer *self, int status, tr_error *error)
{
    if (self->read_error.kind == TR_ERROR_NONE)
        return tr_libav_check(status, error);
    *error = self->read_error;
    return false;
}

static bool choose_stream(tr_demuxer *self, tr_error *error)
{
    for (unsigned int i = 0; i < self->format->nb_streams; i++) {
        AVStream *each = self->format->streams[i];
        if (!self->stream && each->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
            !(each->disposition & AV_DISPOSITION_ATTACHED_PIC))
            self->stream = each;
        else
            each->discard = AVDISCARD_ALL;
    }
    return self->stream || tr_fail(error, TR_ERROR_INPUT, "the file holds no video");
}

bool tr_demuxer_open(tr_demuxer *self, tr_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, take_over_log);
    tr_demuxer_close(self);
    tr_libav_take_complaint();
    const AVInputFormat *kind = av_find_input_format(self->name);
    if (!kind)
        return tr_fail(error, TR_ERROR_INPUT, "this system's libavformat does not read %s",
                       self->name);
    uint8_t *buffer = av_malloc(BUFFER_BYTES);
    if (buffer)
        self->io = avio_alloc_context(buffer, BUFFER_BYTES, 0, self, read_input, NULL, seek_input);
    if (!self->io)
        av_free(buffer);
    if (!self->io || !(self->format = avformat_alloc_context()))
        return tr_libav_check(AVERROR(ENOMEM), error);
    /* The demuxer is named, so that no playlist is ever probed for, and it has no way to a file or
     * a URL that the video refers to. Packets and their times are the container's, with no guesses.
     */
    self->format->pb = self->io;
    self->format->io_open = refuse_to_open;
    self->format->flags |= AVFMT_FLAG_NOPARSE | AVFMT_FLAG_NOFILLIN;
    if (!(self->format->protocol_whitelist = av_strdup("none")))
        return tr_libav_check(AVERROR(ENOMEM), error);
    return check(self, avformat_open_input(&self->format, "", kind, NULL), error) &&
           choose_stream(self, error);
}

void tr_demuxer_close(tr_demuxer *self)
{
    avformat_close_input(&self->format);
    /* libavformat may have replaced the buffer. */
    if (self->io)
        av_freep(&self->io->buffer);
    avio_context_free(&self->io);
    *self = (tr_demuxer){.input = self->input, .name = self->name};
}

bool tr_demuxer_read(tr_demuxer *self, AVPacket *packet, tr_error *error)
{
    int status;
    do {
        av_packet_unref(packet);
        status = av_read_frame(self->format, packet);
    } while (status >= 0 && (packet->stream_index != self->stream->index || packet->size == 0));
    if (status >= 0 && packet->flags & AV_PKT_FLAG_CORRUPT)
        status = AVERROR_INVALIDDATA;
    return check(self, status == AVERROR_EOF ? 0 : status, error);
}

const int32_t *tr_demuxer_display_matrix(const tr_demuxer *self)
{
#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 15, 100)
    const AVPacketSideData *all = self->stream->codecpar->coded_side_data;
    const int count = self->stream->codecpar->nb_coded_side_data;
#else
    const AVPacketSideData *all = self->stream->side_data;
    const int count = self->stream->nb_side_data;
#endif
    for (int i = 0; i < count; i++)
        if (all[i].type == AV_PKT_DATA_DISPLAYMATRIX && all[i].size >= 9 * sizeof(int32_t))
            return (const int32_t *)all[i].data;
    return NULL;
}
