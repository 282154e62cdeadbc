/* What `spot` and `spots` share: the threshold, and the cells that describe one spot. */
#pragma once

#include "operations/lattice.h"
#include "operations/operation.h"

extern const tr_parameter tr_parameter_spot_above;

/* The threshold that was given, or else halfway from the lowest value of `all` to the highest. It
 * is recorded in the result, and NaN if there are no values to take it from. */
bool tr_spot_threshold(const tr_run *run, const tr_stats_accumulator *all, double *threshold,
                       tr_result *result, tr_error *error);

typedef struct {
    uint64_t count;
    tr_wide_sum sum;
    tr_rect box;
    tr_point centroid;
} tr_spot;

/* The centroid of a spot's scaled values. `weighted` is the sum of a device's values times their
 * places, and `places` that of the places alone, which only an offset needs. Both count from
 * `origin`. */
tr_point tr_spot_centroid(const tr_job *job, const tr_spot *spot, tr_point weighted,
                          tr_point places, tr_rect origin);

/* A spot that was found in a lattice, in the mosaic's coordinates. */
tr_spot tr_spot_from_lattice(const tr_lattice *lattice, tr_spot spot);

#define TR_SPOT_COLUMNS                                                                            \
    {"count", "Area", "px²", .help = "How many pixels the spot has."},                             \
        {"sum", "Flux", "value", .help = "The sum of their values."},                              \
        {"mean", "Mean", "value", .help = "The sum over the count."},                              \
        {"centroid_x", "Centroid x", "px", .help = "Their mean x, weighted by value."},            \
        {"centroid_y", "Centroid y", "px", .help = "Their mean y, weighted by value."},            \
        {"left", "Left", "px", .help = "The spot's first column."},                                \
        {"top", "Top", "px", .help = "The spot's first row."},                                     \
        {"width", "Width", "px", .help = "How many columns it spans."},                            \
    {                                                                                              \
        "height", "Height", "px", .help = "How many rows it spans."                                \
    }

#define TR_SPOT_SCALE_COLUMNS                                                                      \
    TR_COLUMN_IN_UNIT("centroid_x"), TR_COLUMN_IN_UNIT("centroid_y"),                              \
    {                                                                                              \
        "area_UNIT2", "Area", "UNIT²", .help = "The spot's area, in the scale's unit."             \
    }

/* Adds the cells of TR_SPOT_COLUMNS. A centroid that means nothing is made NaN, and then this is
 * false. */
bool tr_add_spot_cells(tr_table *table, const tr_job *job, tr_spot *spot);

/* Adds those of TR_SPOT_SCALE_COLUMNS, if there is a scale. */
void tr_add_spot_scale_cells(tr_table *table, const tr_run *run, const tr_spot *spot);
