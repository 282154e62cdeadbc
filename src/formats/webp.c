/* WebP through libwebp, which lays the frames of an animation over each other as a viewer does.
 * A still image is an animation of one frame to it. */
#include "formats/common/icc.h"
#include "formats/sniff.h"
#include "formats/tiff/header.h"
#include "formats/tiff/light.h"

#include <stdlib.h>
#include <webp/demux.h>

#define RIFF_HEADER_BYTES 8
#define CANVAS_CHANNELS 4

typedef struct {
    uint8_t *bytes;
    WebPData data;
    WebPDemuxer *chunks;
    WebPAnimDecoder *decoder; /* made by the first read, since it takes memory for the canvas */
    uint8_t *canvas;          /* the decoder's own: frame `played` − 1 */
    uint32_t played;
    uint32_t selected;
    tr_frame frame;
} webp_state;

static bool sniff_webp(const tr_head *head)
{
    return tr_head_has(head, 0, "RIFF") && tr_head_has(head, 8, "WEBP");
}

static uint32_t feature(const webp_state *webp, WebPFormatFeature which)
{
    return WebPDemuxGetI(webp->chunks, which);
}

static bool read_exif(webp_state *webp, tr_error *error)
{
    static const char prefix[] = "Exif\0"; /* which many writers copy from JPEG */
    WebPChunkIterator exif;
    if (!WebPDemuxGetChunk(webp->chunks, "EXIF", 1, &exif))
        return true;
    const WebPData data = exif.chunk;
    WebPDemuxReleaseChunkIterator(&exif);
    const size_t skip = data.size >= sizeof prefix && !memcmp(data.bytes, prefix, sizeof prefix)
                            ? sizeof prefix
                            : 0;
    return tr_exif_declare(data.bytes + skip, data.size - skip, &webp->frame, error);
}

static void read_profile(webp_state *webp)
{
    WebPChunkIterator profile;
    if (!WebPDemuxGetChunk(webp->chunks, "ICCP", 1, &profile))
        return;
    tr_icc_declare(profile.chunk.bytes, profile.chunk.size, &webp->frame.info);
    WebPDemuxReleaseChunkIterator(&profile);
}

/* Notes when each frame starts. */
static bool list_times(tr_reader *reader, tr_error *error)
{
    const webp_state *webp = reader->state;
    WebPIterator each;
    if (reader->frame_count < 2 || !WebPDemuxGetFrame(webp->chunks, 1, &each))
        return true;
    const bool ok = tr_axes_list_positions(&reader->axes, reader->frame_count, error);
    double time_ms = 0;
    for (uint32_t i = 0; ok && i < reader->frame_count; i++) {
        reader->axes.positions[i].has_time = true;
        reader->axes.positions[i].time_s = time_ms / 1000;
        time_ms += each.duration;
        WebPDemuxNextFrame(&each);
    }
    WebPDemuxReleaseIterator(&each);
    return ok;
}

static bool open_webp(tr_reader *reader, tr_progress *progress, tr_error *error)
{
    (void)progress;
    webp_state *webp = reader->state;
    uint8_t riff[RIFF_HEADER_BYTES];
    if (!tr_input_read(&reader->input, 0, riff, sizeof riff, error))
        return false;
    const uint64_t length = (uint64_t)tr_get_le(riff + 4, 4) + sizeof riff;
    if (!tr_input_require(&reader->input, 0, length, error))
        return false;
    webp->bytes = tr_alloc(length, 1, error);
    if (!webp->bytes || !tr_input_read(&reader->input, 0, webp->bytes, length, error))
        return false;
    webp->data = (WebPData){webp->bytes, length};
    webp->chunks = WebPDemux(&webp->data);
    reader->frame_count = webp->chunks ? feature(webp, WEBP_FF_FRAME_COUNT) : 0;
    if (reader->frame_count == 0)
        return tr_fail_damaged(error, "WebP", "its chunks do not make an image");
    tr_frame *frame = &webp->frame;
    const uint64_t width = feature(webp, WEBP_FF_CANVAS_WIDTH);
    const uint64_t height = feature(webp, WEBP_FF_CANVAS_HEIGHT);
    frame->orientation = TR_ORIENTATION_UPRIGHT;
    tr_encoding_describe((tr_encoding){.bits = 8}, &frame->info);
    if (!read_exif(webp, error))
        return false;
    read_profile(webp);
    return tr_frame_set_size(frame, width, height,
                             feature(webp, WEBP_FF_FORMAT_FLAGS) & ALPHA_FLAG ? 4 : 3, error) &&
           tr_frame_check_expansion(frame, width * height, length, TR_EXPANSION_UNBOUNDED, error) &&
           list_times(reader, error);
}

static bool select_webp(tr_reader *reader, uint32_t index, tr_error *error)
{
    (void)error;
    webp_state *webp = reader->state;
    webp->selected = index;
    reader->frame = webp->frame;
    if (index > 0)
        tr_image_info_add_note(&reader->frame.info, "drawn over the frames before it");
    return true;
}

static void rewind_webp(webp_state *webp)
{
    WebPAnimDecoderReset(webp->decoder);
    webp->played = 0;
}

static bool read_webp(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    webp_state *webp = reader->state;
    if (!webp->decoder)
        webp->decoder = WebPAnimDecoderNew(&webp->data, NULL); /* RGBA, not premultiplied */
    if (!webp->decoder)
        return tr_fail_damaged(error, "WebP", "it does not decode, or memory is short");
    if (webp->played > webp->selected + 1)
        rewind_webp(webp);
    for (int end_ms; webp->played <= webp->selected; webp->played++) {
        if (!tr_progress_step(rows->progress, webp->played, webp->selected + 1, error))
            return false;
        if (!WebPAnimDecoderGetNext(webp->decoder, &webp->canvas, &end_ms)) {
            rewind_webp(webp);
            return tr_fail_damaged(error, "WebP", "its pixels do not decode");
        }
    }
    const tr_image_info *info = &webp->frame.info;
    tr_copy_strided(rows->pixels, info->channels, webp->canvas, CANVAS_CHANNELS,
                    (size_t)info->width * info->height, info->channels);
    return true;
}

static bool header_webp(tr_reader *reader, tr_table *header, tr_error *error)
{
    const webp_state *webp = reader->state;
    WebPIterator frame;
    if (feature(webp, WEBP_FF_FORMAT_FLAGS) & ANIMATION_FLAG &&
        WebPDemuxGetFrame(webp->chunks, (int)webp->selected + 1, &frame)) {
        tr_header_add_numbers(header, "Duration", &(double){frame.duration}, 1);
        tr_header_add_numbers(header, "LoopCount", &(double){feature(webp, WEBP_FF_LOOP_COUNT)}, 1);
        WebPDemuxReleaseIterator(&frame);
    }
    WebPChunkIterator xmp;
    if (WebPDemuxGetChunk(webp->chunks, "XMP ", 1, &xmp)) {
        tr_header_add_bytes(header, "XMP", 3, (const char *)xmp.chunk.bytes, xmp.chunk.size);
        WebPDemuxReleaseChunkIterator(&xmp);
    }
    WebPChunkIterator exif;
    if (!WebPDemuxGetChunk(webp->chunks, "EXIF", 1, &exif))
        return true;
    const bool ok = tr_exif_add_header(exif.chunk.bytes, exif.chunk.size, header, error);
    WebPDemuxReleaseChunkIterator(&exif);
    return ok;
}

static void close_webp(tr_reader *reader)
{
    webp_state *webp = reader->state;
    WebPAnimDecoderDelete(webp->decoder);
    WebPDemuxDelete(webp->chunks);
    free(webp->bytes);
}

const tr_format tr_format_webp = {
    .name = "webp",
    .state_size = sizeof(webp_state),
    .sniff = sniff_webp,
    .open = open_webp,
    .select = select_webp,
    .read = read_webp,
    .header = header_webp,
    .close = close_webp,
};
