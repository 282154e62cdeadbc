/* How a report is laid out as curves: panels side by side, and a curve of each colour in each. */
#pragma once

#include "lab/lab.h"

#define TR_LAB_MOST_VARIANTS 8
#define TR_LAB_MOST_PLACES 16

/* One way of looking at an experiment's points. */
typedef struct {
    char title[48];                /* empty if the experiment has no other view */
    const tr_lab_setting *setting; /* or NULL */
    bool against_cost; /* A along the axis, at the setting's B; otherwise the number of pixels */
} tr_lab_chart_kind;

/* Fills in an experiment's views in order; false past the last. There is always one. */
bool tr_lab_chart_kind_at(const tr_lab_experiment *experiment, uint32_t index,
                          tr_lab_chart_kind *view);

/* The points that a view shows, with the devices and variants among them in order. Names point
 * into the report, and are valid until it changes. */
typedef struct {
    const tr_lab_report *report;
    tr_lab_chart_kind view;
    tr_lab_size largest; /* the last size that was reached */
    uint32_t device_count, variant_count;
    const char *devices[TR_MAX_DEVICES];
    const char *variants[TR_LAB_MOST_VARIANTS];
    double least_ms, most_ms; /* NaN if nothing is shown */
} tr_lab_chart;

tr_lab_chart tr_lab_chart_of(const tr_lab_report *report, tr_lab_chart_kind view);

/* Where a point lies along the chart's axis. */
double tr_lab_chart_position(const tr_lab_chart *chart, const tr_lab_point *point);

/* The timed points of one curve, from the left. Returns how many. */
uint32_t tr_lab_chart_curve(const tr_lab_chart *chart, uint32_t device, uint32_t variant,
                            const tr_lab_point *points[TR_LAB_MOST_PLACES]);
