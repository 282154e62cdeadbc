/* The physical value of a FITS pixel: BZERO + BSCALE × the stored number, or NaN for BLANK. */
#pragma once

#include "formats/common/samples.h"

typedef struct {
    int bitpix;
    double zero;
    double scale;
    bool has_blank;
    int64_t blank;
} tr_fits_values;

/* Chooses the smallest sample type that loses nothing, and notes what is applied. */
void tr_fits_describe(const tr_fits_values *values, tr_image_info *info);

/* `sample` is the type chosen above. `stored` may be `samples` if the two have one size. */
void tr_fits_convert(const tr_fits_values *values, tr_sample sample, bool big_endian,
                     const uint8_t *stored, size_t count, void *samples);
