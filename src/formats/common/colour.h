/* Palettes and inks, which become grey or RGB on the way in, and numbered curves. */
#pragma once

#include "model/image.h"

typedef struct {
    uint8_t red;
    uint8_t green;
    uint8_t blue;
    uint8_t alpha;
} tr_colour;

/* The channels that these colours need: one if all are opaque greys, and so on up to four. */
uint32_t tr_palette_channels(const tr_colour *colours, uint32_t count);

/* Describes 8-bit samples in that many channels, and notes the look-up. */
void tr_palette_describe(uint32_t channels, tr_image_info *info);

static inline void tr_colour_store(tr_colour colour, uint32_t channels, uint8_t *pixel)
{
    pixel[0] = colour.red;
    if (channels >= 3) {
        pixel[1] = colour.green;
        pixel[2] = colour.blue;
    }
    if (channels % 2 == 0)
        pixel[channels - 1] = colour.alpha;
}

/* Fails if the palette has no such entry. */
bool tr_palette_check_index(uint32_t index, uint32_t colour_count, tr_error *error);

/* Writes `count` pixels for as many indices. */
bool tr_palette_look_up(const tr_colour *colours, uint32_t colour_count, const uint8_t *indices,
                        size_t count, uint32_t channels, uint8_t *pixels, tr_error *error);

#define TR_CMYK_NOTE "CMYK converted to RGB"

/* The light that an ink and the black leave of `full_scale`. */
static inline double tr_light_from_inks(double ink, double black, double full_scale)
{
    return (full_scale - ink) * (full_scale - black) / full_scale;
}

/* The curve that ITU-T H.273 gives this number, as PNG and video declare it. */
tr_transfer tr_transfer_numbered(uint32_t number, bool narrow_range);

/* Video's narrow range, at 8 bits. */
#define TR_NARROW_BLACK 16
#define TR_NARROW_WHITE 235

/* Declares it for samples of 8 bits or more, with a note that starts with `reason`. White counts as
 * saturated. */
void tr_declare_narrow_range(const char *reason, tr_image_info *info);
