/* A smooth background: a level, a slope and a curvature, fitted by least squares. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* How many terms a fit has. */
enum {
    TR_SHADING_LEVEL = 1,
    TR_SHADING_PLANE = 3,
    TR_SHADING_CURVED = 6,
};

typedef struct {
    double x, y, value;
} tr_placed_value;

/* The terms multiply 1, u, v, u², uv and v², where u and v are measured from x and y. */
typedef struct {
    double x, y;
    double terms[TR_SHADING_CURVED];
} tr_shading;

double tr_shading_at(const tr_shading *shading, double x, double y);

/* The same surface, measured from another point. */
tr_shading tr_shading_about(const tr_shading *shading, double x, double y);

/* The normal equations for a correction to a shading, over some pixels. */
typedef struct {
    double products[TR_SHADING_CURVED][TR_SHADING_CURVED]; /* of the terms; the lower triangle */
    double residuals[TR_SHADING_CURVED];                   /* summed, times each term */
    double squares;                                        /* of the residuals */
} tr_shading_sums;

/* Over the pixels that are within `reach` of the shading. */
tr_shading_sums tr_shading_sum(const tr_shading *shading, const tr_placed_value *pixels,
                               size_t count, double reach);

/* Corrects at most `terms` terms, and fewer if the pixels hardly fix the value at the shading's own
 * x and y. Returns how many times the variance of that value exceeds the variance of their mean. */
double tr_shading_correct(tr_shading *shading, const tr_shading_sums *sums, size_t terms);

/* Fits the shading, about its x and y, to the half or more of the pixels that agree on one, and
 * returns the sd of their noise, or NaN if there are none. A pixel within `least_reach` always
 * agrees. `scratch` has room for `count` numbers. */
double tr_shading_fit(tr_shading *shading, size_t terms, const tr_placed_value *pixels,
                      size_t count, double least_reach, double *scratch);
