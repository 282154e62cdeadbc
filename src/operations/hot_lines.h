/* Columns and rows of a sensor that are brighter or darker than their neighbours all along. They
 * are too faint, or too long, for the test of single hot pixels that the moments reduction has. */
#pragma once

#include "operations/background.h"

typedef struct {
    int32_t x, y;
    double value, beside[TR_NEIGHBOURS]; /* as the device reads them */
    double mended;                       /* from the pixels on both sides of its line */
} tr_line_pixel;

typedef struct {
    bool *columns, *rows; /* a flag for each of the region's */
    tr_line_pixel *pixels;
    size_t count;
} tr_hot_lines;

/* Release the lines with tr_hot_lines_clear(), also after a failure. */
bool tr_find_hot_lines(const tr_job *job, const tr_background *background, tr_hot_lines *lines,
                       tr_error *error);
void tr_hot_lines_clear(tr_hot_lines *lines);

/* Changes the moments that a device took of an area into those of the mended pixels. */
void tr_mend_moments(const tr_hot_lines *lines, const tr_moments_settings *area,
                     tr_moments_accumulator *accumulator);
