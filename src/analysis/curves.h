/* Applies --plot, --normalise and --pin to what an operation gave for one region. */
#pragma once

#include "analysis/pixels.h"
#include "analysis/plotted.h"
#include "operations/operation.h"

/* The pins borrow from the arguments, whose files must have been loaded. */
tr_plot_options tr_plot_options_of(const tr_operation *operation, const tr_arguments *arguments);

/* Takes `measured` over, and gives the caller the result with the other curves beside its own. */
tr_result *tr_add_curves(tr_pixel_caches *caches, const tr_operation *operation, const tr_run *run,
                         tr_result *measured, tr_error *error);
