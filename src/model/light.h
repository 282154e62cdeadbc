/* What a file says of the light behind its samples. In each type, {0} says nothing. */
#pragma once

#include <stdbool.h>

/* CIE 1931. */
typedef struct {
    double x, y;
} tr_chromaticity;

typedef struct {
    tr_chromaticity red, green, blue, white;
} tr_primaries;

/* A camera's settings. Each is 0 unless the file records it. */
typedef struct {
    double time_s;
    double f_number;
    double iso;
} tr_exposure;

/* The sensor behind a raw photo. None of this has been applied to the samples. */
typedef struct {
    double black[4]; /* red, the green in its rows, the other green, blue */
    double white;
    /* Factors for red, green and blue above black, with green at 1. */
    double as_shot_gains[3];
    double daylight_gains[3]; /* these make D65 grey, and so keep the light's own colour */
    double to_srgb[3][3];     /* from those three after either gains, to linear sRGB */
} tr_sensor;

/* X + Y + Z of each primary, in a white whose Y is 1. False as below. */
bool tr_primaries_shares(const tr_primaries *primaries, double shares[3]);

/* The share of each of R, G and B in the luminance Y. They add up to 1, and one may be negative.
 * False if there are no primaries, or they do not span a colour space. */
bool tr_primaries_luminance(const tr_primaries *primaries, double weights[3]);
