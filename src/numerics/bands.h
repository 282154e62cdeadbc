/* A curve's peaks as the bands of a gel's lane: with the shoulders on their flanks, and each with
 * its area above a baseline that they have in common. */
#pragma once

#include "numerics/peaks.h"

typedef enum {
    TR_BAND_PEAK,
    TR_BAND_SHOULDER,
    TR_BAND_ADDED,
} tr_band_kind;

typedef struct {
    tr_peak peak; /* of the other kinds, with a prominence of 0 and no width or area */
    tr_band_kind kind;
    double width;        /* its FWHM, or else that of the peak beside it */
    bool removed;        /* it still bounds its neighbours */
    tr_point start, end; /* of the straight piece of the baseline beneath it */
    double area;         /* between that and the curve */
} tr_band;

/* Starts as {0}. Its owner frees the items. */
typedef struct {
    tr_band *items;
    size_t count;
} tr_bands;

/* From left to right. `least` is as for tr_find_peaks(), and only NaN finds shoulders too. */
bool tr_find_bands(const tr_trace *curve, double least, tr_bands *bands, tr_error *error);

/* Removes the nearest band, and is false if none is within half its width of the position. */
bool tr_remove_band(const tr_trace *curve, tr_bands *bands, double position);

/* Adds a band, unless one is there already. The position must lie on the curve. */
bool tr_add_band(const tr_trace *curve, tr_bands *bands, double position, tr_error *error);
