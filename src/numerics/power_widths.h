/* A beam's widths by the share of its power that a circle or a knife edge lets through. */
#pragma once

#include "base/error.h"
#include "model/rect.h"

#include <stddef.h>

typedef struct {
    double d_86;             /* the circle about the centre that holds 86.5 % */
    double knife_x, knife_y; /* 1.561 times the distance from 10 % to 90 % */
} tr_power_widths;

/* The light in a box, summed by ring, by column and by row. */
typedef struct {
    tr_rect box;
    double centre_x, centre_y, total;
    size_t ring_count;
    double *rings, *columns, *rows;
} tr_power_sums;

/* The centre is in the box. Unless this fails, call tr_power_sums_finish(). */
bool tr_power_sums_begin(tr_power_sums *sums, tr_rect box, double centre_x, double centre_y,
                         tr_error *error);

/* Adds the light above the background of one of the box's pixels. */
void tr_power_sums_add(tr_power_sums *sums, int32_t x, int32_t y, double light);

/* Frees the sums. For a round Gaussian, each width is the 1/e² diameter. */
tr_power_widths tr_power_sums_finish(tr_power_sums *sums);
