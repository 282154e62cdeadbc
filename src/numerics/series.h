/* The points of one curve, and their reduction to what a screen can show. */
#pragma once

#include "model/table.h"
#include "numerics/range.h"

typedef struct {
    double position; /* never less than the point before */
    double value;    /* NaN for a gap */
} tr_series_point;

/* {0} is empty. */
typedef struct {
    size_t count;
    tr_series_point *points;
} tr_series;

/* The lowest and highest value in one screen column; NaN if it has none. */
typedef struct {
    double low;
    double high;
} tr_extent;

/* Copies two columns of a table. Release the series with tr_series_clear(). */
bool tr_series_from_table(const tr_table *table, int32_t position_column, int32_t value_column,
                          tr_series *series, tr_error *error);
void tr_series_clear(tr_series *series);

/* The points from `from` to `to`, and `margin` more at each end. It borrows from `series`. */
tr_series tr_series_slice(const tr_series *series, double from, double to, size_t margin);

/* The point closest to `position`, if it is within `reach`; otherwise NULL. */
const tr_series_point *tr_series_nearest(const tr_series *series, double position, double reach);

/* Widens `values`, which starts as NaN, to hold those of the series. */
void tr_series_stretch(const tr_series *series, bool positive_only, tr_extent *values);

/* A range that holds the values with a little room, also if they are equal or there are none. */
tr_range tr_range_around(tr_extent values, bool logarithmic);

/* Such a linear range for one series. */
tr_range tr_series_value_range(const tr_series *series);

/* Cuts `positions` into `count` columns and gives each its extent, stretched to meet the point
 * before it, so that the columns join up and a spike one point wide is never lost. */
void tr_series_decimate(const tr_series *series, tr_range positions, tr_extent *columns,
                        size_t count);
