/* What a strip chart draws: several series over time, in a fixed number of bins. Each bin keeps its
 * mean and its extremes, so a spike is never lost however long the run. */
#pragma once

#include "model/result.h"
#include "numerics/series.h"

#define TR_STRIP_BINS 600

typedef struct tr_strip_chart tr_strip_chart;

/* It holds the last `span_s` seconds, or with INFINITY all, in bins that widen as needed. Release
 * it with free(). */
tr_strip_chart *tr_strip_chart_new(uint32_t series_count, double span_s, tr_error *error);

/* Adds a value to each series, NaN where it has none. The time is from 0, and one that goes back
 * counts as the latest. */
void tr_strip_chart_add(tr_strip_chart *strip, double time_s, const double *values);

/* Writes the numbers in the first row of each of a result's first `count` regions, at
 * `column × count + region`. Without a column `roi`, its first row is that of region 0. What has no
 * row is left as it is. */
void tr_first_rows(const tr_result *result, uint32_t count, double *values);

/* One series. A bin with no frames has no point, and one whose frames had no value is a gap. */
typedef struct {
    size_t count;
    tr_series_point mean[TR_STRIP_BINS], low[TR_STRIP_BINS], high[TR_STRIP_BINS];
} tr_strip_curves;

void tr_strip_chart_read(const tr_strip_chart *strip, uint32_t series, tr_strip_curves *curves);
