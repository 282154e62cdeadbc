/* What the profile plots show, apart from any widget: their settings, the pinned curves, and the
 * curves and tables that come of them. Read the fields freely, and change them only through the
 * functions.
 *
 * Properties: label, pin-count. Signal: changed::settings, also for pins */
#pragma once

#include "analysis/plotted.h"
#include "app/models/measurements.h"
#include "app/models/view.h"

/* {0} plots means. */
typedef struct {
    bool sums;
    tr_quantity instead; /* TR_QUANTITY_RGB or _NORMAL, wherever the image and the shape allow */
    bool all_regions;    /* the others' profiles lie over the selected one's */
    bool normalise;
    tr_compare compare;
    tr_align align;
    bool logarithmic;
    bool in_pixels; /* even if there is a scale */
    bool as_table;
    tr_axis table_axis;
} tr_plot_settings;

/* The first side is the columns, or the one curve of a line or of rings; the second is the rows. */
#define TR_SIDES 2

static inline uint32_t tr_plots_side_index(tr_axis axis)
{
    return axis == TR_AXIS_ROWS;
}

typedef struct {
    char *label;
    tr_decoded decoded; /* only its path, options, format, frames and stamp: no image is kept */
    tr_result *results[TR_SIDES];
    uint32_t colour;
    bool is_region; /* another region of the open frame, with nothing in `decoded` */
} tr_pinned;

typedef struct {
    tr_result *measured;      /* or NULL */
    tr_plot_options plotting; /* with the pins that fit this side */
    const tr_pinned *pins[TR_MAX_PINS];
    tr_plotted plotted; /* its result is NULL if there is nothing to plot */
    tr_error error;     /* why not, or why a pin is left out; or an empty message */
    bool locked;
    tr_range values; /* while it is locked */
    bool zoomed;     /* along a line or the rings, which have no axis of the image's to follow */
    tr_range positions;

    /* Private. */
    tr_result *of_regions; /* the profiles of them all, while they are overlaid */
    tr_pinned regions[TR_MAX_PINS];
    bool up_to_date;
} tr_plot_side;

G_DECLARE_FINAL_TYPE(TrPlots, tr_plots, TR, PLOTS, TrModel)

struct _TrPlots {
    TrModel parent;
    TrDocument *document;
    TrFrame *frame;
    TrMeasurements *measurements;
    TrView *view;
    tr_plot_settings settings;
    uint32_t pin_count;
    tr_pinned pins[TR_MAX_PINS];
    char *label; /* for the measured curve, as it would be pinned; NULL if there is none */

    /* Private. */
    tr_quantity quantity;
    tr_plot_side sides[TR_SIDES];
};

TrPlots *tr_plots_new(TrDocument *document, TrFrame *frame, TrMeasurements *measurements,
                      TrView *view);

/* Any axis but TR_AXIS_ROWS gives the first side. Valid until the next change. */
const tr_plot_side *tr_plots_side(TrPlots *plots, tr_axis axis);

/* Whether the image and the shape have this quantity, and the one that is plotted. */
bool tr_plots_offer(const TrPlots *plots, tr_quantity quantity);
tr_quantity tr_plots_quantity(const TrPlots *plots);

/* Of what is plotted, which is the document's once that has been answered. */
tr_shape_kind tr_plots_shape(const TrPlots *plots);

/* The flattened measurement that a side's curves come from. That of the columns may give the rows
 * too. NULL if there is none. */
const tr_measurement *tr_plots_measurement(const TrPlots *plots, tr_axis axis);

/* The table that transect-cli prints for one region's result with these options. The caller owns
 * it. */
tr_result *tr_plotted_table(tr_result *measured, const tr_plot_options *plotting, tr_error *error);

/* Whether the other regions are overlaid: the setting is on, and the plots are of a region. */
bool tr_plots_overlay_regions(const TrPlots *plots);

/* Whether newer curves are on their way. */
bool tr_plots_are_stale(const TrPlots *plots);

/* Pass a changed copy of plots->settings. Ranges are unlocked if their values change meaning. */
void tr_plots_set(TrPlots *plots, tr_plot_settings settings);

/* Keeps the measured curves of both sides, if there are any and there is room. */
void tr_plots_pin(TrPlots *plots);
void tr_plots_unpin(TrPlots *plots, uint32_t first, uint32_t count);

/* The ranges that a side is shown over. */
tr_range tr_plots_positions(TrPlots *plots, tr_axis axis);
tr_range tr_plots_values(TrPlots *plots, tr_axis axis);

/* Each fixes a range, or with NULL makes it automatic again. */
void tr_plots_lock(TrPlots *plots, tr_axis axis, const tr_range *values);
void tr_plots_zoom(TrPlots *plots, const tr_range *positions);

/* Private to the model: asks for what the settings need, and takes the results that there are. */
void tr_plots_gather(TrPlots *plots);
TrMeasurement *tr_plots_region_profiles(const TrPlots *plots, tr_axis axis);

/* Private too. The first fills the room that pins leave with the regions nearest in the list. */
void tr_plots_add_regions(tr_plot_side *side, uint32_t index);
void tr_plots_drop_regions(tr_plot_side *side);
void tr_pinned_clear(tr_pinned *pin);

/* Anyone's bytes as text that XML and one line of a legend can hold. The caller frees it. */
char *tr_plots_label(const char *name);
