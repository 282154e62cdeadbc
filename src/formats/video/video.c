/* MP4, QuickTime, Matroska, WebM and AVI through libav: the first video's frames, with their times.
 */
#include "base/module.h"
#include "formats/video/container.h"
#include "formats/video/frames.h"
#include "formats/video/pixels.h"

#include <libavutil/pixdesc.h>
#include <stdlib.h>

typedef struct {
    tr_video_frames frames;
    tr_frame frame; /* the first, which all must be like */
    uint32_t selected;
} video_state;

/* The matrix takes a stored point (p, q) to (a p + c q, b p + d q), with y down. */
static bool read_orientation(const tr_demuxer *demuxer, tr_orientation *orientation,
                             tr_error *error)
{
    static const int32_t signs[8][4] = {{1, 0, 0, 1}, {-1, 0, 0, 1}, {-1, 0, 0, -1}, {1, 0, 0, -1},
                                        {0, 1, 1, 0}, {0, 1, -1, 0}, {0, -1, -1, 0}, {0, -1, 1, 0}};
    const int32_t *matrix = tr_demuxer_display_matrix(demuxer);
    if (!matrix)
        return true;
    int32_t own[4] = {matrix[0], matrix[1], matrix[3], matrix[4]};
    for (size_t i = 0; i < TR_COUNT(own); i++)
        own[i] = (own[i] > 0) - (own[i] < 0);
    for (uint32_t i = 0; i < TR_COUNT(signs); i++)
        if (memcmp(own, signs[i], sizeof own) == 0) {
            *orientation = tr_orientation_from_number(i + 1);
            return true;
        }
    return tr_fail(error, TR_ERROR_INPUT,
                   "the video is shown turned by other than a right angle; --as-stored measures it "
                   "unturned");
}

static bool list_times(tr_reader *reader, const tr_video_frames *frames, tr_error *error)
{
    const AVRational base = frames->decoder.demuxer.stream->time_base;
    if (frames->times[0] == AV_NOPTS_VALUE || base.num <= 0 || base.den <= 0)
        return true;
    if (!tr_axes_list_positions(&reader->axes, frames->count, error))
        return false;
    for (uint32_t i = 0; i < frames->count; i++) {
        const double ticks = (double)((uint64_t)frames->times[i] - (uint64_t)frames->times[0]);
        reader->axes.positions[i].has_time = true;
        reader->axes.positions[i].time_s = ticks * base.num / base.den;
    }
    return true;
}

static void add_notes(const tr_video_decoder *decoder, tr_image_info *info)
{
    const AVCodecDescriptor *codec = avcodec_descriptor_get(decoder->codec->codec_id);
    const int kinds = codec ? codec->props & (AV_CODEC_PROP_LOSSY | AV_CODEC_PROP_LOSSLESS) : 0;
    tr_image_info_add_note(info, "%s, which %s", avcodec_get_name(decoder->codec->codec_id),
                           kinds == AV_CODEC_PROP_LOSSLESS ? "is lossless"
                           : kinds == AV_CODEC_PROP_LOSSY  ? "is lossy"
                                                           : "may be lossy");
    const AVRational shape = av_guess_sample_aspect_ratio(
        decoder->demuxer.format, decoder->demuxer.stream, decoder->picture);
    if (shape.num > 0 && shape.num != shape.den)
        tr_image_info_add_note(info, "pixels of %d:%d, not stretched", shape.num, shape.den);
}

static bool open_video(tr_reader *reader, tr_progress *progress, tr_error *error)
{
    video_state *video = reader->state;
    tr_video_frames *frames = &video->frames;
    tr_demuxer *demuxer = &frames->decoder.demuxer;
    demuxer->input = &reader->input;
    if (!(demuxer->name = tr_video_check_container(&reader->input, error)) ||
        !tr_video_frames_open(frames, progress, error))
        return false;
    reader->frame_count = frames->count;
    video->frame.orientation = TR_ORIENTATION_UPRIGHT;
    const AVFrame *first = tr_video_frames_get(frames, 0, progress, error);
    if (!first || !tr_video_describe(first, &reader->options, &video->frame, error))
        return false;
    add_notes(&frames->decoder, &video->frame.info);
    return (reader->options.as_stored ||
            read_orientation(demuxer, &video->frame.orientation, error)) &&
           list_times(reader, frames, error);
}

static bool select_video(tr_reader *reader, uint32_t index, tr_error *error)
{
    (void)error;
    video_state *video = reader->state;
    video->selected = index;
    reader->frame = video->frame;
    return true;
}

static bool read_video(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    video_state *video = reader->state;
    const tr_image_info *first = &video->frame.info;
    const AVFrame *picture =
        tr_video_frames_get(&video->frames, video->selected, rows->progress, error);
    tr_frame own = {0};
    if (!picture || !tr_video_describe(picture, &reader->options, &own, error))
        return false;
    if (own.info.width != first->width || own.info.height != first->height ||
        own.info.channels != first->channels || own.info.bits != first->bits ||
        own.info.transfer.narrow_range != first->transfer.narrow_range)
        return tr_fail(error, TR_ERROR_INPUT,
                       "the video changes its size or its kind of pixel; cut it in two there");
    return tr_video_copy_pixels(picture, first, rows->pixels, error);
}

static void add_metadata(const AVDictionary *metadata, tr_table *header)
{
    for (const AVDictionaryEntry *each = NULL;
         (each = av_dict_get(metadata, "", each, AV_DICT_IGNORE_SUFFIX));)
        tr_header_add(header, each->key, each->value);
}

static bool header_video(tr_reader *reader, tr_table *header, tr_error *error)
{
    const tr_demuxer *demuxer = &((video_state *)reader->state)->frames.decoder.demuxer;
    if (!demuxer->stream)
        return tr_fail(error, TR_ERROR_IO, "the video can no longer be read; open it again");
    add_metadata(demuxer->format->metadata, header);
    add_metadata(demuxer->stream->metadata, header);
    return true;
}

static void close_video(tr_reader *reader)
{
    tr_video_frames_close(&((video_state *)reader->state)->frames);
}

static const tr_format format = {
    .name = "video",
    .state_size = sizeof(video_state),
    .open = open_video,
    .select = select_video,
    .read = read_video,
    .header = header_video,
    .close = close_video,
};

TR_MODULE(&format);
