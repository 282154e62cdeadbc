#include "formats/png/light.h"

#include "base/memory.h"
#include "formats/common/colour.h"
#include "formats/common/icc.h"
#include "formats/common/inflate.h"

#include <stdlib.h>

#define MOST_PROFILE_BYTES ((size_t)16 << 20)

/* Damage here is no error yet, since it matters only to someone who wants linear values. */
static bool read_transfer(const tr_input *input, const tr_png_chunk *chunk, tr_png_light *light,
                          tr_error *error)
{
    tr_transfer *transfer = tr_png_is(chunk, "cICP")   ? &light->from_cicp
                            : tr_png_is(chunk, "sRGB") ? &light->from_srgb
                                                       : &light->from_gama;
    *transfer = (tr_transfer){.curve = TR_CURVE_UNKNOWN};
    uint8_t data[8];
    if (chunk->length != (tr_png_is(chunk, "sRGB") ? 1 : 4))
        return true;
    if (!tr_input_read(input, chunk->offset, data, chunk->length + 4, error))
        return false;
    if (!tr_png_has_checksum(chunk, data, data + chunk->length))
        return true;
    if (tr_png_is(chunk, "cICP"))
        light->cicp_primaries = data[0];
    if (tr_png_is(chunk, "cICP"))
        *transfer = tr_transfer_numbered(data[1], data[3] == 0);
    else if (tr_png_is(chunk, "sRGB"))
        transfer->curve = TR_CURVE_SRGB;
    else if (tr_get_be(data, 4) > 0)
        *transfer = (tr_transfer){.curve = TR_CURVE_POWER, .gamma = 1e5 / tr_get_be(data, 4)};
    return true;
}

static bool read_chromaticities(const tr_input *input, const tr_png_chunk *chunk,
                                tr_png_light *light, tr_error *error)
{
    tr_primaries *own = &light->from_chrm;
    tr_chromaticity *const points[] = {&own->white, &own->red, &own->green, &own->blue};
    uint8_t data[32 + 4];
    if (chunk->length != sizeof data - 4)
        return true;
    if (!tr_input_read(input, chunk->offset, data, sizeof data, error))
        return false;
    for (size_t i = 0;
         i < TR_COUNT(points) && tr_png_has_checksum(chunk, data, data + chunk->length); i++)
        *points[i] = (tr_chromaticity){(double)tr_get_be(data + 8 * i, 4) / 1e5,
                                       (double)tr_get_be(data + 8 * i + 4, 4) / 1e5};
    return true;
}

/* The chunk holds a name, a byte for the method of compression, and then the profile. */
static bool read_profile(tr_reader *reader, const tr_png_chunk *chunk, tr_error *error)
{
    char *data = tr_input_read_text(&reader->input, chunk->offset, chunk->length, error);
    if (!data)
        return false;
    const size_t start = TR_MIN(strlen(data) + 2, chunk->length);
    const size_t room = TR_MIN((size_t)chunk->length * TR_EXPANSION_DEFLATE, MOST_PROFILE_BYTES);
    const tr_inflation job = {.packed = data + start,
                              .packed_bytes = chunk->length - start,
                              .bytes = tr_resize(NULL, room, 1, error),
                              .room = room};
    size_t filled = 0;
    const bool ok = job.bytes && tr_inflate(&job, &filled, error);
    if (ok)
        tr_icc_declare(job.bytes, filled, &reader->frame.info);
    free(job.bytes);
    free(data);
    return ok;
}

static void describe_primaries(const tr_png_light *light, tr_image_info *info)
{
    enum {
        BT709 = 1,
        UNSPECIFIED = 2,
        BT2020 = 9,
        DISPLAY_P3 = 12
    };
    const tr_chromaticity d65 = {0.3127, 0.3290};
    if (light->cicp_primaries == 0 || light->cicp_primaries == UNSPECIFIED) {
        if (light->from_srgb.curve == TR_CURVE_UNDECLARED)
            info->primaries = light->from_chrm;
        info->has_other_primaries &= info->primaries.white.y == 0;
        return;
    }
    if (light->cicp_primaries == BT2020)
        info->primaries = (tr_primaries){{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}, d65};
    if (light->cicp_primaries == DISPLAY_P3)
        info->primaries = (tr_primaries){{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}, d65};
    info->has_other_primaries = light->cicp_primaries != BT709 && info->primaries.white.y == 0;
}

bool tr_png_take_light(const tr_input *input, const tr_png_chunk *chunk, tr_png_light *light,
                       tr_error *error)
{
    if (tr_png_is(chunk, "cICP") || tr_png_is(chunk, "sRGB") || tr_png_is(chunk, "gAMA"))
        return read_transfer(input, chunk, light, error);
    if (tr_png_is(chunk, "iCCP"))
        light->profile = *chunk;
    return !tr_png_is(chunk, "cHRM") || read_chromaticities(input, chunk, light, error);
}

bool tr_png_describe_light(const tr_png_light *light, tr_reader *reader, tr_error *error)
{
    tr_image_info *info = &reader->frame.info;
    /* The standard ranks the chunks so: cICP, iCCP, sRGB, gAMA. */
    info->transfer =
        light->from_srgb.curve != TR_CURVE_UNDECLARED ? light->from_srgb : light->from_gama;
    if (light->from_cicp.curve != TR_CURVE_UNDECLARED)
        info->transfer = light->from_cicp;
    else if (light->profile.length > 0 && !read_profile(reader, &light->profile, error))
        return false;
    if (!reader->options.as_stored)
        describe_primaries(light, info);
    return true;
}
