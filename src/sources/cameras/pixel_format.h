/* How cameras lay out their samples. */
#pragma once

#include "model/image.h"

typedef enum {
    TR_PACKING_NONE, /* a byte for up to 8 bits, and otherwise two, the low one first */
    TR_PACKING_BITS, /* one stream of bits, the lowest first, as in Mono12p */
    TR_PACKING_GIGE, /* two samples in three bytes, with the low bits of both in the middle one */
    TR_PACKING_MIPI, /* the high bytes of four samples of 10 bits, or two of 12, and then a byte
                      * with their low bits */
    TR_PACKING_YUYV, /* luma in the even bytes; the colour is not read */
    TR_PACKING_UYVY, /* luma in the odd bytes */
    TR_PACKING_RGB,
} tr_packing;

typedef struct {
    const char *name; /* GenICam's, where it has one */
    uint32_t bits;
    tr_packing packing;
    tr_mosaic mosaic;
    uint32_t genicam; /* its code in the Pixel Format Naming Convention, or 0 */
    uint32_t fourcc;  /* its code in V4L2, or 0 */
} tr_pixel_format;

/* Each is NULL if Transect cannot read the format. A name may be in either case. */
const tr_pixel_format *tr_pixel_format_named(const char *name);
const tr_pixel_format *tr_pixel_format_of_genicam(uint32_t code);
const tr_pixel_format *tr_pixel_format_of_fourcc(uint32_t code);

static inline bool tr_pixel_format_is_yuv(const tr_pixel_format *format)
{
    return format->packing == TR_PACKING_YUYV || format->packing == TR_PACKING_UYVY;
}

/* The one of the two that is fitter to measure: the sensor's own samples, and then the most bits.
 * Either may be NULL. */
const tr_pixel_format *tr_pixel_format_better(const tr_pixel_format *a, const tr_pixel_format *b);

/* The bytes that hold so many pixels. */
uint64_t tr_packed_bytes(const tr_pixel_format *format, uint64_t pixels);

/* Writes `count` pixels from number `first` of `bytes`, as u8 for 8 bits and otherwise as u16. */
void tr_unpack_pixels(const tr_pixel_format *format, const uint8_t *bytes, uint64_t first,
                      uint32_t count, void *pixels);
