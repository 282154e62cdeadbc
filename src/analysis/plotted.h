/* From a measured table to what is plotted: its curves beside pinned ones, normalised, subtracted
 * or divided. The window and transect-cli both come through here, so their numbers agree. */
#pragma once

#include "model/result.h"
#include "numerics/series.h"
#include "operations/plot_parameters.h"

#define TR_MAX_PARTS 3

/* Indexed by the enum, and ending in NULL. */
extern const char *const tr_compare_names[];
extern const char *const tr_align_names[];

/* Both are borrowed. The table's first column holds rising positions, in pixels. */
typedef struct {
    const tr_table *table;
    const char *label; /* anyone's text, or NULL */
} tr_pin;

/* {0} plots the mean as it is. */
typedef struct {
    tr_quantity quantity;
    bool normalise; /* each curve is divided by its own highest value, before any comparison */
    tr_compare compare;
    tr_align align;
    uint32_t pin_count;
    tr_pin pins[TR_MAX_PINS];
} tr_plot_options;

typedef struct {
    tr_series series; /* placed in the measured table's pixels */
    const char *name; /* of the column that it comes from; static */
    uint32_t part;    /* which of the quantity's columns that is */
    uint32_t pin;     /* counted from 1; 0 for the measured curve alone */
} tr_plotted_curve;

/* The spread of the measured mean, normalised as that is. */
typedef struct {
    tr_series min, max;
    tr_series below, above; /* one sd either side */
} tr_spread_band;

/* {0} is nothing. */
typedef struct {
    tr_result *result; /* the table of it all: the measured result itself if nothing is added */
    uint32_t curve_count;
    tr_plotted_curve curves[TR_MAX_PARTS * (TR_MAX_PINS + 1)];
    tr_spread_band band;
    double divisor; /* of the first measured curve: its peak, 1, or NaN if it has no peak */
} tr_plotted;

/* Fails, saying why, if the pin cannot be lined up with `measured` or lacks the quantity. */
bool tr_pin_fits(const tr_table *measured, const tr_table *pinned, const tr_plot_options *plotting,
                 tr_error *error);

/* The table has a row for each position of any curve, and nothing is interpolated: where a curve
 * has no point its cell is empty. On failure `plotted` is left {0}. */
bool tr_plotted_make(tr_result *measured, const tr_plot_options *plotting, tr_plotted *plotted,
                     tr_error *error);
void tr_plotted_clear(tr_plotted *plotted);

/* The first and last position of any curve, and the values of all that lies between two. */
tr_extent tr_plotted_positions(const tr_plotted *plotted);
tr_range tr_plotted_value_range(const tr_plotted *plotted, tr_range positions, bool logarithmic);
