#include "formats/tiff/layout.h"

#include "base/memory.h"
#include "formats/common/colour.h"
#include "formats/tiff/palette.h"

#include <stdlib.h>

#define PACKBITS_EXPANSION 64

static uint16_t compression_of(TIFF *tiff)
{
    return tr_tiff_short(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
}

static bool check_codec(TIFF *tiff, tr_error *error)
{
    const uint16_t compression = compression_of(tiff);
    if (TIFFIsCODECConfigured(compression))
        return true;
    const TIFFCodec *codec = TIFFFindCODEC(compression);
    const bool is_jpeg_2000 =
        compression == COMPRESSION_JP2000 || compression == 33003 || compression == 33005;
    return tr_fail(
        error, TR_ERROR_INPUT,
        "libtiff lacks this TIFF's compression (%s, number %u); save it with Deflate or LZW",
        is_jpeg_2000 ? "JPEG 2000"
        : codec      ? codec->name
                     : "unknown",
        compression);
}

/* libtiff reads on without a tag that it finds malformed, and takes a page that has lost its
 * palette for grey. */
static bool check_tags(TIFF *tiff, const tr_tiff_page *page, bool display_only, tr_error *error)
{
    if (page->malformed_tag)
        return tr_fail_damaged(error, "TIFF", "its %s tag is malformed", page->malformed_tag);
    return !page->has_palette || display_only ||
           tr_tiff_short(tiff, TIFFTAG_PHOTOMETRIC, 0) != PHOTOMETRIC_MINISBLACK ||
           tr_fail_damaged(error, "TIFF", "it has no usable palette");
}

/* libtiff drops the tag where its codec has no predictor, and would give us the differences. */
static bool check_predictor(TIFF *tiff, const tr_tiff_page *page, tr_frame *frame, tr_error *error)
{
    const uint16_t compression = compression_of(tiff);
    if (page->has_predictor && compression == COMPRESSION_NONE)
        tr_image_info_warn(&frame->info,
                           "predictor not applied, since the pixels are not compressed");
    return !page->has_predictor || compression != COMPRESSION_PACKBITS ||
           tr_fail(error, TR_ERROR_INPUT,
                   "libtiff cannot undo a predictor with PackBits; save it with Deflate or LZW");
}

static bool read_predictor(tr_tiff_layout *layout, TIFF *tiff, tr_error *error)
{
    const uint32_t bits = layout->encoding.bits;
    /* Where the codec has no predictor, libtiff would answer with other types of argument. */
    layout->predictor =
        layout->deflated ? tr_tiff_short(tiff, TIFFTAG_PREDICTOR, PREDICTOR_NONE) : PREDICTOR_NONE;
    return layout->predictor == PREDICTOR_NONE ||
           (layout->predictor == PREDICTOR_HORIZONTAL &&
            (bits == 8 || bits == 16 || bits == 32 || bits == 64)) ||
           (layout->predictor == PREDICTOR_FLOATINGPOINT &&
            layout->encoding.kind == TR_STORED_FLOAT) ||
           tr_fail(error, TR_ERROR_INPUT,
                   "TIFF predictor %u is not read for these samples; save it without one",
                   layout->predictor);
}

static bool read_encoding(tr_tiff_layout *layout, TIFF *tiff, tr_error *error)
{
    const uint16_t format = tr_tiff_short(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    const uint16_t bits = tr_tiff_short(tiff, TIFFTAG_BITSPERSAMPLE, 1);
    if (format == SAMPLEFORMAT_COMPLEXINT || format == SAMPLEFORMAT_COMPLEXIEEEFP)
        return tr_fail(error, TR_ERROR_INPUT,
                       "the TIFF holds complex numbers; save their magnitude");
    layout->uncompressed =
        compression_of(tiff) == COMPRESSION_NONE &&
        tr_tiff_short(tiff, TIFFTAG_FILLORDER, FILLORDER_MSB2LSB) == FILLORDER_MSB2LSB;
    layout->deflated = tr_tiff_is_deflate(compression_of(tiff));
    /* libtiff and predictors put these widths in the host's order. Any other is a stream of bits.
     */
    const bool has_byte_order = bits == 16 || bits == 24 || bits == 32 || bits == 64;
    layout->encoding = (tr_encoding){
        .kind = format == SAMPLEFORMAT_IEEEFP ? TR_STORED_FLOAT
                : format == SAMPLEFORMAT_INT  ? TR_STORED_SIGNED
                                              : TR_STORED_UNSIGNED,
        .bits = bits,
    };
    if (!read_predictor(layout, tiff, error))
        return false;
    const bool in_file_order =
        layout->uncompressed || (layout->deflated && layout->predictor == PREDICTOR_NONE);
    layout->encoding.big_endian =
        !has_byte_order || (in_file_order ? TIFFIsBigEndian(tiff) : TR_HOST_IS_BIG_ENDIAN);
    layout->samples = tr_tiff_short(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    layout->planar =
        layout->samples > 1 &&
        tr_tiff_short(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE;
    return (tr_encoding_is_valid(layout->encoding) && layout->samples > 0) ||
           tr_fail(error, TR_ERROR_INPUT, "TIFF samples of this kind with %u bits are not read",
                   bits);
}

static bool find_palette(const tr_tiff_layout *layout, TIFF *tiff, tr_tiff_palette *palette)
{
    if (layout->encoding.kind != TR_STORED_UNSIGNED || layout->encoding.bits > 16)
        return false;
    palette->count = 1U << layout->encoding.bits;
    return TIFFGetField(tiff, TIFFTAG_COLORMAP, &palette->channels[0], &palette->channels[1],
                        &palette->channels[2]);
}

static bool read_palette(tr_tiff_layout *layout, TIFF *tiff, tr_image_info *info, tr_error *error)
{
    tr_tiff_palette stored;
    if (!find_palette(layout, tiff, &stored))
        return tr_fail_damaged(error, "TIFF", "it has no usable palette");
    const uint32_t count = stored.count;
    layout->palette = tr_alloc(count, sizeof *layout->palette, error);
    if (!layout->palette)
        return false;
    const uint32_t shift = tr_tiff_palette_shift(&stored);
    for (uint32_t i = 0; i < count; i++)
        layout->palette[i] =
            (tr_colour){stored.channels[0][i] >> shift, stored.channels[1][i] >> shift,
                        stored.channels[2][i] >> shift, UINT8_MAX};
    layout->colour = TR_TIFF_PALETTE;
    layout->used = 1;
    tr_palette_describe(tr_palette_channels(layout->palette, count), info);
    return true;
}

static bool describe_inks(tr_tiff_layout *layout, TIFF *tiff, tr_image_info *info, tr_error *error)
{
    if (layout->samples < 4 || layout->encoding.kind == TR_STORED_SIGNED ||
        tr_tiff_short(tiff, TIFFTAG_INKSET, INKSET_CMYK) != INKSET_CMYK)
        return tr_fail(error, TR_ERROR_INPUT,
                       "this TIFF holds inks other than CMYK; save it as RGB or grey");
    layout->colour = TR_TIFF_CMYK;
    layout->used = TR_MIN(layout->samples, 5);
    info->channels = layout->used - 1;
    tr_image_info_add_note(info, TR_CMYK_NOTE);
    return true;
}

static bool describe_rendered(tr_tiff_layout *layout, TIFF *tiff, const char *space,
                              tr_image_info *info, tr_error *error)
{
    char cause[1024];
    if (!TIFFRGBAImageOK(tiff, cause))
        return tr_fail(error, TR_ERROR_INPUT,
                       "this kind of %s TIFF is not read; save it as RGB or grey", space);
    layout->colour = TR_TIFF_RENDERED;
    layout->uncompressed = false;
    layout->used = 3;
    info->channels = 3;
    tr_encoding_describe((tr_encoding){.bits = 8}, info);
    tr_image_info_add_note(info, "%s converted to RGB", space);
    return true;
}

static bool has_alpha(TIFF *tiff)
{
    uint16_t count;
    const uint16_t *kinds;
    return TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds) && count > 0 &&
           kinds[0] != EXTRASAMPLE_UNSPECIFIED;
}

static bool describe_colour(tr_tiff_layout *layout, TIFF *tiff, uint16_t photometric,
                            tr_image_info *info, tr_error *error)
{
    switch (photometric) {
    case PHOTOMETRIC_PALETTE:
        return read_palette(layout, tiff, info, error);
    case PHOTOMETRIC_SEPARATED:
        return describe_inks(layout, tiff, info, error);
    case PHOTOMETRIC_CIELAB:
        return describe_rendered(layout, tiff, "Lab", info, error);
    case PHOTOMETRIC_YCBCR:
        return layout->samples == 1 ||
               (compression_of(tiff) == COMPRESSION_JPEG && !layout->planar) ||
               describe_rendered(layout, tiff, "YCbCr", info, error);
    case PHOTOMETRIC_LOGLUV:
        layout->first_used = layout->samples > 1;
        layout->used = info->channels = 1;
        tr_image_info_add_note(info, "luminance taken from LogLuv");
        return true;
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_RGB:
    case PHOTOMETRIC_MASK:
    case PHOTOMETRIC_CFA:
    case PHOTOMETRIC_LOGL:
        return true;
    default:
        return tr_fail(error, TR_ERROR_INPUT,
                       "this TIFF's colour space (number %u) is not read; save it as RGB or grey",
                       photometric);
    }
}

/* Whether the page's palette or WhiteIsZero only says how to show its values. */
static bool is_for_display(tr_tiff_layout *layout, TIFF *tiff, uint16_t photometric,
                           bool display_only)
{
    layout->shown_inverted = photometric == PHOTOMETRIC_MINISWHITE;
    if (photometric != PHOTOMETRIC_PALETTE)
        return display_only && layout->shown_inverted;
    tr_tiff_palette palette;
    if (!find_palette(layout, tiff, &palette))
        return display_only;
    layout->shown_inverted = tr_tiff_palette_falls(&palette);
    return display_only || (layout->encoding.bits >= 8 && tr_tiff_palette_is_ramp(&palette));
}

/* A recording of a webcam says so if its samples have the narrow range of video. */
static void describe_range(TIFF *tiff, uint16_t photometric, tr_image_info *info)
{
    const float *levels;
    if ((photometric != PHOTOMETRIC_MINISBLACK && photometric != PHOTOMETRIC_RGB) ||
        info->bits != 8 || !TIFFGetField(tiff, TIFFTAG_REFERENCEBLACKWHITE, &levels) ||
        levels[0] != TR_NARROW_BLACK || levels[1] != TR_NARROW_WHITE)
        return;
    tr_declare_narrow_range("narrow range", info);
}

static bool describe_samples(tr_tiff_layout *layout, tr_reader *reader, TIFF *tiff,
                             const tr_tiff_page *page, bool display_only, tr_error *error)
{
    tr_image_info *info = &reader->frame.info;
    const uint16_t compression = compression_of(tiff);
    const bool is_fax = compression >= COMPRESSION_CCITTRLE && compression <= COMPRESSION_CCITTFAX4;
    uint16_t photometric = tr_tiff_short(tiff, TIFFTAG_PHOTOMETRIC,
                                         is_fax ? PHOTOMETRIC_MINISWHITE : PHOTOMETRIC_MINISBLACK);
    if (is_for_display(layout, tiff, photometric, display_only)) {
        tr_image_info_add_note(info, "look-up table for display not applied");
        photometric = PHOTOMETRIC_MINISBLACK;
    }
    tr_encoding_describe(layout->encoding, info);
    layout->first_used = page->band;
    layout->used = info->channels = page->band_count ? 1 : TR_MIN(layout->samples, 4);
    layout->inverted =
        photometric == PHOTOMETRIC_MINISWHITE && info->whole_numbers && !reader->options.as_stored;
    if (layout->inverted)
        tr_image_info_add_note(info, "inverted");
    if (!describe_colour(layout, tiff, photometric, info, error))
        return false;
    describe_range(tiff, photometric, info);
    if (page->band_count)
        tr_image_info_add_note(info, "band %u of %u", page->band + 1, page->band_count);
    else if (layout->used < layout->samples && photometric != PHOTOMETRIC_LOGLUV)
        tr_image_info_add_note(info, "the first %u of %u samples a pixel read", layout->used,
                               layout->samples);
    if (info->channels % 2 == 0 && !has_alpha(tiff))
        tr_image_info_add_note(info, "sample %u of each pixel taken as alpha", layout->used);
    return layout->first_used + layout->used <= layout->samples ||
           tr_fail_damaged(error, "TIFF", "its pixels have too few samples");
}

/* libtiff counts the strips of a volume as if it had one slice, and would give us only that. */
static bool check_flat(TIFF *tiff, tr_error *error)
{
    uint32_t depth = 1;
    uint32_t tile_depth = 1;
    TIFFGetField(tiff, TIFFTAG_IMAGEDEPTH, &depth);
    TIFFGetField(tiff, TIFFTAG_TILEDEPTH, &tile_depth);
    return (depth == 1 && tile_depth == 1) ||
           tr_fail(error, TR_ERROR_INPUT,
                   "a TIFF with a depth is not read; save it as a stack of pages");
}

static bool read_grid(tr_tiff_layout *layout, TIFF *tiff, const tr_image_info *info,
                      tr_error *error)
{
    layout->tiled = TIFFIsTiled(tiff);
    layout->chunk_width = info->width;
    if (layout->tiled) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &layout->chunk_width);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &layout->chunk_height);
    } else {
        TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &layout->chunk_height);
        layout->chunk_height = TR_MIN(layout->chunk_height, info->height);
    }
    if (!tr_image_check_size(layout->chunk_width, layout->chunk_height, error))
        return tr_fail_damaged(error, "TIFF", "its strips or tiles have an impossible size");
    layout->across = (uint32_t)tr_divide_up(info->width, layout->chunk_width);
    layout->down = (uint32_t)tr_divide_up(info->height, layout->chunk_height);
    layout->chunk_row_bytes = tr_encoding_bytes(
        layout->encoding, (uint64_t)layout->chunk_width * (layout->planar ? 1 : layout->samples));
    return true;
}

static uint32_t expansion_of(const tr_tiff_layout *layout, TIFF *tiff)
{
    switch (layout->colour == TR_TIFF_RENDERED ? 0 : compression_of(tiff)) {
    case COMPRESSION_NONE:
        return 1;
    case COMPRESSION_PACKBITS:
        return PACKBITS_EXPANSION;
    case COMPRESSION_LZW:
        return TR_EXPANSION_LZW;
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE:
        return TR_EXPANSION_DEFLATE;
    default:
        return TR_EXPANSION_UNBOUNDED;
    }
}

static bool check_chunks(tr_tiff_layout *layout, const tr_reader *reader, TIFF *tiff,
                         tr_error *error)
{
    const tr_frame *frame = &reader->frame;
    const uint64_t count =
        (uint64_t)layout->across * layout->down * (layout->planar ? layout->samples : 1);
    if (!tr_frame_check_expansion(frame,
                                  tr_product(count, layout->chunk_row_bytes * layout->chunk_height),
                                  reader->input.length, TR_EXPANSION_UNBOUNDED, error))
        return false;
    if (count != (layout->tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff)))
        return tr_fail_damaged(error, "TIFF", "its strips or tiles do not make up the image");
    /* Old-style JPEG keeps its data where other tags say. */
    if (compression_of(tiff) == COMPRESSION_OJPEG)
        return true;
    const uint32_t expansion = expansion_of(layout, tiff);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t top = i / layout->across % layout->down * layout->chunk_height;
        const uint64_t decoded =
            layout->chunk_row_bytes * TR_MIN(layout->chunk_height, frame->info.height - top);
        const uint64_t offset = TIFFGetStrileOffset(tiff, i);
        const uint64_t stored = TIFFGetStrileByteCount(tiff, i);
        const bool unwritten = offset == 0 && stored == 0 && layout->colour != TR_TIFF_RENDERED;
        layout->unwritten += unwritten;
        if (!unwritten && (offset == 0 || stored == 0))
            return tr_fail(
                error, TR_ERROR_INPUT,
                "the file is cut off or was never finished: %s %u of its pixels is missing",
                layout->tiled ? "tile" : "strip", i);
        if (!unwritten && (!tr_input_require(&reader->input, offset,
                                             layout->uncompressed ? decoded : stored, error) ||
                           !tr_frame_check_expansion(frame, decoded, stored, expansion, error)))
            return false;
        if (!layout->uncompressed)
            continue;
        if (!tr_grow(&layout->offsets, i, sizeof offset, error))
            return false;
        layout->offsets[i] = offset;
    }
    layout->all_unwritten = layout->unwritten == count;
    return true;
}

bool tr_tiff_layout_read(tr_tiff_layout *layout, tr_reader *reader, TIFF *tiff,
                         const tr_tiff_page *page, bool display_only, tr_error *error)
{
    tr_frame *frame = &reader->frame;
    uint32_t width = 0;
    uint32_t height = 0;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    if (!tr_frame_set_size(frame, width, height, 1, error) || !check_codec(tiff, error) ||
        !check_flat(tiff, error) || !check_tags(tiff, page, display_only, error) ||
        !read_encoding(layout, tiff, error) ||
        !describe_samples(layout, reader, tiff, page, display_only, error) ||
        !check_predictor(tiff, page, frame, error) || !read_grid(layout, tiff, &frame->info, error))
        return false;
    frame->orientation =
        tr_orientation_from_number(tr_tiff_short(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT));
    frame->band_rows = layout->uncompressed && !layout->tiled ? 1 : layout->chunk_height;
    if (layout->colour == TR_TIFF_RENDERED)
        frame->band_rows = 0;
    return check_chunks(layout, reader, tiff, error);
}

void tr_tiff_layout_clear(tr_tiff_layout *layout)
{
    free(layout->offsets);
    free(layout->palette);
    *layout = (tr_tiff_layout){0};
}
