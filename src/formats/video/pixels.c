#include "formats/video/pixels.h"

#include "base/module.h"
#include "formats/common/colour.h"

#include <libavutil/pixdesc.h>
#include <stdio.h>
#include <stdlib.h>

#define PALETTE_COLOURS 256

static void read_palette(const AVFrame *picture, tr_colour colours[PALETTE_COLOURS])
{
    const uint32_t *words = (const uint32_t *)picture->data[1];
    for (size_t i = 0; i < PALETTE_COLOURS; i++)
        colours[i] = (tr_colour){(uint8_t)(words[i] >> 16), (uint8_t)(words[i] >> 8),
                                 (uint8_t)words[i], UINT8_MAX};
}

static bool is_yuv(const AVPixFmtDescriptor *layout)
{
    return layout->nb_components >= 3 && !(layout->flags & AV_PIX_FMT_FLAG_RGB);
}

static bool is_readable(const AVPixFmtDescriptor *layout)
{
    const uint64_t others = AV_PIX_FMT_FLAG_BITSTREAM | AV_PIX_FMT_FLAG_HWACCEL |
                            AV_PIX_FMT_FLAG_FLOAT | AV_PIX_FMT_FLAG_BAYER;
    bool readable = layout && !(layout->flags & others) && strncmp(layout->name, "xyz", 3) != 0;
    for (size_t i = 0; readable && i < layout->nb_components; i++)
        readable = layout->comp[i].depth == layout->comp[0].depth && layout->comp[i].depth <= 16;
    return readable;
}

/* Players take YUV that declares no range for narrow, and grey and RGB for full. */
static void describe_light(const AVFrame *picture, const AVPixFmtDescriptor *layout,
                           tr_image_info *info)
{
    const bool declared = picture->color_range != AVCOL_RANGE_UNSPECIFIED;
    const bool narrow =
        info->bits >= 8 && (declared ? picture->color_range == AVCOL_RANGE_MPEG
                                     : is_yuv(layout) && strncmp(layout->name, "yuvj", 4) != 0);
    info->transfer = tr_transfer_numbered((uint32_t)picture->color_trc, narrow);
    info->has_other_primaries = picture->color_primaries != AVCOL_PRI_UNSPECIFIED &&
                                picture->color_primaries != AVCOL_PRI_BT709;
    if (narrow)
        tr_declare_narrow_range(declared ? "narrow range" : "no range declared, so taken as narrow",
                                info);
}

bool tr_video_describe(const AVFrame *picture, const tr_load_options *options, tr_frame *frame,
                       tr_error *error)
{
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(picture->format);
    if (!is_readable(layout))
        return tr_fail(error, TR_ERROR_INPUT,
                       "the video's pixels are %s, which are not read; save its frames as TIFF",
                       layout ? layout->name : "of an unknown kind");
    if (is_yuv(layout) && options->as_colour && !options->mosaic)
        return tr_fail(error, TR_ERROR_INPUT,
                       "the video holds YUV, of which only the luma is measured; for red, green or "
                       "blue, convert it with `ffmpeg -i FILE -c:v ffv1 -pix_fmt bgr0 rgb.mkv`");
    tr_image_info *info = &frame->info;
    if (!tr_frame_set_size(frame, (uint64_t)picture->width, (uint64_t)picture->height,
                           is_yuv(layout) ? 1 : layout->nb_components, error))
        return false;
    tr_encoding_describe((tr_encoding){.bits = (uint32_t)layout->comp[0].depth}, info);
    tr_image_info_add_note(info, "%s%s", is_yuv(layout) ? "luma as stored in " : "", layout->name);
    if (layout->flags & AV_PIX_FMT_FLAG_PAL) {
        tr_colour colours[PALETTE_COLOURS];
        read_palette(picture, colours);
        tr_palette_describe(tr_palette_channels(colours, PALETTE_COLOURS), info);
    }
    describe_light(picture, layout, info);
    return true;
}

static bool copy_looked_up(const AVFrame *picture, const tr_image_info *info, uint8_t *pixels,
                           tr_error *error)
{
    tr_colour colours[PALETTE_COLOURS];
    read_palette(picture, colours);
    bool done = true;
    for (uint32_t y = 0; done && y < info->height; y++)
        done = tr_palette_look_up(
            colours, PALETTE_COLOURS, picture->data[0] + (ptrdiff_t)y * picture->linesize[0],
            info->width, info->channels, pixels + y * tr_row_bytes(info), error);
    return done;
}

/* Whether the first plane's rows are the image's, byte for byte. */
static bool is_as_held(const AVPixFmtDescriptor *layout, const tr_image_info *info)
{
    const AVComponentDescriptor *own = &layout->comp[0];
    const bool big_endian = layout->flags & AV_PIX_FMT_FLAG_BE;
    return info->channels == 1 && own->plane == 0 && own->offset == 0 && own->shift == 0 &&
           (size_t)own->step == tr_sample_size(info->sample) &&
           (own->step == 1 || big_endian == TR_HOST_IS_BIG_ENDIAN);
}

bool tr_video_copy_pixels(const AVFrame *picture, const tr_image_info *info, uint8_t *pixels,
                          tr_error *error)
{
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(picture->format);
    const size_t row_bytes = tr_row_bytes(info);
    if (layout->flags & AV_PIX_FMT_FLAG_PAL)
        return copy_looked_up(picture, info, pixels, error);
    if (is_as_held(layout, info)) {
        for (uint32_t y = 0; y < info->height; y++)
            memcpy(pixels + y * row_bytes, picture->data[0] + (ptrdiff_t)y * picture->linesize[0],
                   row_bytes);
        return true;
    }
    uint16_t *line = tr_alloc(info->width, sizeof *line, error);
    const uint8_t *planes[4] = {picture->data[0], picture->data[1], picture->data[2],
                                picture->data[3]};
    for (uint32_t y = 0; line && y < info->height; y++)
        for (uint32_t channel = 0; channel < info->channels; channel++) {
            av_read_image_line2(line, planes, picture->linesize, layout, 0, (int)y, (int)channel,
                                (int)info->width, 0, sizeof *line);
            void *row = pixels + y * row_bytes;
            for (size_t x = 0; x < info->width; x++)
                if (info->sample == TR_SAMPLE_U8)
                    ((uint8_t *)row)[x * info->channels + channel] = (uint8_t)line[x];
                else
                    ((uint16_t *)row)[x * info->channels + channel] = line[x];
        }
    const bool done = line != NULL;
    tr_module_free(line);
    return done;
}
