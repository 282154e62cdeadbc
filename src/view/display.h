/* How samples become colours on screen. None of this changes a measured number. */
#pragma once

#include "model/values.h"

typedef struct {
    bool colour;      /* red, green and blue as they are */
    uint32_t channel; /* otherwise this one, as grey */
    double black;     /* the sample values at the two ends of the ramp; black < white */
    double white;
} tr_display;

/* Shows what `mix` measures, with the contrast stretched over all but the most extreme finite
 * samples; 8-bit colour stays as it is. Looks at a bounded number of pixels, whatever the size. */
tr_display tr_display_automatic(const tr_image *image, const tr_mix *mix);
