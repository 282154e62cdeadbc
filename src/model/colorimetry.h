/* From linear RGB to the CIE's measures of colour. */
#pragma once

#include "model/light.h"

typedef struct {
    double x, y, z;
} tr_xyz;

/* CIE 1976 u′ and v′. */
typedef struct {
    double u, v;
} tr_uv;

extern const tr_primaries tr_srgb_primaries;

/* Primaries that are not given are sRGB's. Equal samples of 1 have a Y of 1. */
tr_xyz tr_xyz_of(const tr_primaries *primaries, const double rgb[3]);

/* Both are NaN unless there is light. */
tr_chromaticity tr_chromaticity_of(tr_xyz colour);
tr_uv tr_uv_of(tr_chromaticity colour);

/* The correlated colour temperature in kelvin. It is NaN outside 1000 to 25000 K, and for a colour
 * that is more than 0.05 in CIE 1960 u, v from any black body's. */
double tr_colour_temperature(tr_chromaticity colour);
