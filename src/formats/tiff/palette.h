/* What a TIFF's palette says about the meaning of its indices. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Borrows libtiff's arrays. */
typedef struct {
    const uint16_t *channels[3];
    uint32_t count;
} tr_tiff_palette;

/* The shift that brings its colours to 8 bits. Some writers store 8 where 16 belong. */
uint32_t tr_tiff_palette_shift(const tr_tiff_palette *palette);

/* Whether it rises gradually from black in one hue, as the tint of a microscope's channel does. */
bool tr_tiff_palette_is_ramp(const tr_tiff_palette *palette);

/* Whether it darkens and never brightens, which ImageJ calls an inverted look-up table. */
bool tr_tiff_palette_falls(const tr_tiff_palette *palette);
