/* The baseline beneath a curve's bands, and their areas above it. */
#pragma once

#include "numerics/bands.h"

/* Sets each band's start, end and area. Bands that overlap share one line from the foot of the
 * first to that of the last, which bends only to stay beneath a valley, and part at the valleys. */
bool tr_measure_bands(const tr_trace *curve, tr_bands *bands, tr_error *error);
