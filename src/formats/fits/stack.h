/* What a FITS header says of an image's planes and of its colour filters. */
#pragma once

#include "formats/fits/library.h"

typedef struct {
    char letters[TR_FITS_MOST_AXES + 1]; /* of the axes beyond the second, slowest first */
    uint64_t sizes[TR_FITS_MOST_AXES];
    double interval_s; /* 0 if there is none, and NaN if its unit is unknown */
} tr_fits_axes;

/* Of the current unit, which has `count` axes of these sizes. */
void tr_fits_read_axes(fitsfile *file, int count, const LONGLONG *shape, tr_fits_axes *axes);
bool tr_fits_declare_axes(tr_reader *reader, const tr_fits_axes *axes, tr_error *error);

/* Whether the current unit is a cube of three planes that it gives no other meaning than colour. */
bool tr_fits_may_be_colour(fitsfile *file, int count, const LONGLONG *shape);

/* The mosaic of the current unit's rows as they are stored. Sets `is_other` if it names a pattern
 * that is not Bayer's. */
tr_mosaic tr_fits_read_mosaic(fitsfile *file, uint64_t height, bool *is_other);
