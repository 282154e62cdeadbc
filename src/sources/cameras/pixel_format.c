#include "sources/cameras/pixel_format.h"

#include "base/memory.h"

#include <linux/videodev2.h>
#include <string.h>
#include <strings.h>

#define V4L2(name) V4L2_PIX_FMT_##name
#define V4L2_BAYER(depth)                                                                          \
    V4L2(SGRBG##depth), V4L2(SRGGB##depth), V4L2(SGBRG##depth), V4L2(SBGGR##depth)
#define NO_CODES 0, 0, 0, 0

/* The codes are GenICam's and then V4L2's, each for GR, RG, GB and BG. */
#define BAYER(...) BAYER_ROWS(__VA_ARGS__)
#define BAYER_ROWS(depth, bits, packing, gr, rg, gb, bg, v4l2_gr, v4l2_rg, v4l2_gb, v4l2_bg)       \
    {"BayerGR" depth, bits, packing, TR_MOSAIC_GRBG, gr, v4l2_gr},                                 \
        {"BayerRG" depth, bits, packing, TR_MOSAIC_RGGB, rg, v4l2_rg},                             \
        {"BayerGB" depth, bits, packing, TR_MOSAIC_GBRG, gb, v4l2_gb},                             \
    {                                                                                              \
        "BayerBG" depth, bits, packing, TR_MOSAIC_BGGR, bg, v4l2_bg                                \
    }

static const tr_pixel_format formats[] = {
    {"Mono8", 8, TR_PACKING_NONE, TR_MOSAIC_NONE, 0x01080001, V4L2(GREY)},
    {"Mono10", 10, TR_PACKING_NONE, TR_MOSAIC_NONE, 0x01100003, V4L2(Y10)},
    {"Mono12", 12, TR_PACKING_NONE, TR_MOSAIC_NONE, 0x01100005, V4L2(Y12)},
    {"Mono14", 14, TR_PACKING_NONE, TR_MOSAIC_NONE, 0x01100025, V4L2(Y14)},
    {"Mono16", 16, TR_PACKING_NONE, TR_MOSAIC_NONE, 0x01100007, V4L2(Y16)},
    {"Mono10p", 10, TR_PACKING_BITS, TR_MOSAIC_NONE, 0x010a0046, 0},
    {"Mono12p", 12, TR_PACKING_BITS, TR_MOSAIC_NONE, 0x010c0047, 0},
    {"Mono10Packed", 10, TR_PACKING_GIGE, TR_MOSAIC_NONE, 0x010c0004, 0},
    {"Mono12Packed", 12, TR_PACKING_GIGE, TR_MOSAIC_NONE, 0x010c0006, 0},
    {"Mono10Mipi", 10, TR_PACKING_MIPI, TR_MOSAIC_NONE, 0, V4L2(Y10P)},
    BAYER("8", 8, TR_PACKING_NONE, 0x01080008, 0x01080009, 0x0108000a, 0x0108000b, V4L2_BAYER(8)),
    BAYER("10", 10, TR_PACKING_NONE, 0x0110000c, 0x0110000d, 0x0110000e, 0x0110000f,
          V4L2_BAYER(10)),
    BAYER("12", 12, TR_PACKING_NONE, 0x01100010, 0x01100011, 0x01100012, 0x01100013,
          V4L2_BAYER(12)),
    BAYER("16", 16, TR_PACKING_NONE, 0x0110002e, 0x0110002f, 0x01100030, 0x01100031,
          V4L2_BAYER(16)),
    BAYER("10p", 10, TR_PACKING_BITS, 0x010a0056, 0x010a0058, 0x010a0054, 0x010a0052, NO_CODES),
    BAYER("12p", 12, TR_PACKING_BITS, 0x010c0057, 0x010c0059, 0x010c0055, 0x010c0053, NO_CODES),
    BAYER("10Packed", 10, TR_PACKING_GIGE, 0x010c0026, 0x010c0027, 0x010c0028, 0x010c0029,
          NO_CODES),
    BAYER("12Packed", 12, TR_PACKING_GIGE, 0x010c002a, 0x010c002b, 0x010c002c, 0x010c002d,
          NO_CODES),
    BAYER("10Mipi", 10, TR_PACKING_MIPI, NO_CODES, V4L2_BAYER(10P)),
    BAYER("12Mipi", 12, TR_PACKING_MIPI, NO_CODES, V4L2_BAYER(12P)),
    {"YUV422_8", 8, TR_PACKING_YUYV, TR_MOSAIC_NONE, 0x02100032, V4L2(YUYV)},
    {"YUV422_8_UYVY", 8, TR_PACKING_UYVY, TR_MOSAIC_NONE, 0x0210001f, V4L2(UYVY)},
    {"RGB8", 8, TR_PACKING_RGB, TR_MOSAIC_NONE, 0x02180014, V4L2(RGB24)},
};

const tr_pixel_format *tr_pixel_format_named(const char *name)
{
    for (size_t i = 0; i < TR_COUNT(formats); i++)
        if (strcasecmp(formats[i].name, name) == 0)
            return &formats[i];
    return NULL;
}

const tr_pixel_format *tr_pixel_format_of_genicam(uint32_t code)
{
    for (size_t i = 0; code && i < TR_COUNT(formats); i++)
        if (formats[i].genicam == code)
            return &formats[i];
    return NULL;
}

const tr_pixel_format *tr_pixel_format_of_fourcc(uint32_t code)
{
    for (size_t i = 0; code && i < TR_COUNT(formats); i++)
        if (formats[i].fourcc == code)
            return &formats[i];
    return NULL;
}

static uint32_t merit(const tr_pixel_format *format)
{
    if (!format)
        return 0;
    return tr_pixel_format_is_yuv(format) || format->packing == TR_PACKING_RGB ? 1 : format->bits;
}

const tr_pixel_format *tr_pixel_format_better(const tr_pixel_format *a, const tr_pixel_format *b)
{
    return merit(b) > merit(a) ? b : a;
}

/* How many samples share a byte of low bits in MIPI's packing. */
static uint32_t mipi_group(uint32_t bits)
{
    return 8 / (bits - 8);
}

uint64_t tr_packed_bytes(const tr_pixel_format *format, uint64_t pixels)
{
    switch (format->packing) {
    case TR_PACKING_NONE:
        return pixels * tr_divide_up(format->bits, 8);
    case TR_PACKING_BITS:
        return tr_divide_up(pixels * format->bits, 8);
    case TR_PACKING_GIGE:
        return tr_divide_up(pixels * 3, 2);
    case TR_PACKING_MIPI:
        return tr_divide_up(pixels, mipi_group(format->bits)) * (mipi_group(format->bits) + 1);
    case TR_PACKING_RGB:
        return pixels * 3;
    default:
        return pixels * 2;
    }
}

/* Inlined with constant bits and packing, so that no loop divides or branches on them. */
static inline uint16_t packed_sample(const uint8_t *bytes, uint64_t index, uint32_t bits,
                                     tr_packing packing)
{
    const uint32_t low_bits = bits - 8, low_mask = (1U << low_bits) - 1;
    if (packing == TR_PACKING_BITS) {
        const uint8_t *at = bytes + index * bits / 8;
        return (uint16_t)((uint32_t)(at[0] | at[1] << 8) >> (index * bits % 8) &
                          ((1U << bits) - 1));
    }
    const uint32_t group = packing == TR_PACKING_GIGE ? 2 : mipi_group(bits);
    const uint8_t *at = bytes + index / group * (group + 1);
    const size_t place = index % group;
    if (packing == TR_PACKING_GIGE)
        return (uint16_t)(at[2 * place] << low_bits | (at[1] >> (4 * place) & low_mask));
    return (uint16_t)(at[place] << low_bits | (at[group] >> (low_bits * place) & low_mask));
}

static inline void unpack_as(tr_packing packing, uint32_t bits, const uint8_t *bytes,
                             uint64_t first, uint32_t count, uint16_t *samples)
{
    for (uint32_t i = 0; bits == 10 && i < count; i++)
        samples[i] = packed_sample(bytes, first + i, 10, packing);
    for (uint32_t i = 0; bits == 12 && i < count; i++)
        samples[i] = packed_sample(bytes, first + i, 12, packing);
}

void tr_unpack_pixels(const tr_pixel_format *format, const uint8_t *bytes, uint64_t first,
                      uint32_t count, void *pixels)
{
    uint8_t *narrow = pixels;
    uint16_t *wide = pixels;
    if (format->packing == TR_PACKING_BITS)
        unpack_as(TR_PACKING_BITS, format->bits, bytes, first, count, wide);
    else if (format->packing == TR_PACKING_GIGE)
        unpack_as(TR_PACKING_GIGE, format->bits, bytes, first, count, wide);
    else if (format->packing == TR_PACKING_MIPI)
        unpack_as(TR_PACKING_MIPI, format->bits, bytes, first, count, wide);
    else if (tr_pixel_format_is_yuv(format))
        for (uint64_t i = 0; i < count; i++)
            narrow[i] = bytes[2 * (first + i) + (format->packing == TR_PACKING_UYVY)];
    else if (format->bits > 8)
        for (uint64_t i = 0; i < count; i++)
            wide[i] = (uint16_t)(bytes[2 * (first + i)] | bytes[2 * (first + i) + 1] << 8);
    else
        memcpy(pixels, bytes + tr_packed_bytes(format, first), tr_packed_bytes(format, count));
}
