/* A report's plot: a few curves on titled axes, with the limits that they must stay within. */
#pragma once

#include "render/draw/page.h"

#define TR_MAX_REPORT_CURVES 8

/* Starts as {0}, and owns its texts. */
typedef struct {
    char *position_title, *value_title;
    bool whole_positions;
    bool starts_at_zero;
    uint32_t count;
    char *labels[TR_MAX_REPORT_CURVES];
    GArray *points[TR_MAX_REPORT_CURVES]; /* of tr_series_point */
    bool is_partial;                      /* there was no room for some curve */
    uint32_t limit_count;
    double limits[2];
} tr_report_curves;

/* Adds a point to the curve of that label, which is begun if need be. Positions must not fall. */
void tr_report_curves_add(tr_report_curves *curves, const char *label, tr_series_point point);

/* The curves must outlive the page. */
tr_page tr_report_curves_page(const tr_report_curves *curves);
void tr_report_curves_clear(tr_report_curves *curves);
