/* The words on a plot. Each string is the caller's, and is plain, valid UTF-8 on one line. */
#pragma once

#include "analysis/line_up.h"
#include "app/models/plots.h"

#include <glib/gi18n.h>

/* What is measured, as "Column mean"; and what is then done to it, which may be "". */
char *tr_caption_quantity(TrPlots *plots, tr_axis axis);
char *tr_caption_treatment(const tr_plot_options *plotting);

/* The unit of the plotted values: "" if they have none that is known, and NULL if they are ratios.
 */
const char *tr_caption_unit(const tr_plot_side *side);

/* The position axis, as "x (µm)". Pixels are named only if `always_unit`. */
char *tr_caption_position(TrPlots *plots, tr_axis axis, bool always_unit);

/* Where the pixels lie in that axis's unit; {0} if it is in pixels. */
tr_physical_line tr_caption_line(TrPlots *plots, tr_axis axis);

/* A curve's entry in the legend. */
char *tr_caption_curve(const TrPlots *plots, const tr_plot_side *side,
                       const tr_plotted_curve *curve);

/* Why a curve is missing or incomplete, or NULL. This one is the side's. */
const char *tr_caption_notice(const tr_plot_side *side);
