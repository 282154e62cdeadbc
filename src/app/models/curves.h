/* The measurements that the Measure menu turns on. Those of a profile all read the same one: the
 * line or the rings if there are any, and otherwise the columns or the rows. */
#pragma once

#include "app/base/wording.h"
#include "app/models/plots.h"
#include "operations/axis.h"

/* Adds a measurement with this operation. The second removes the first that there is, if any. */
void tr_curves_add(TrPlots *plots, const tr_operation *operation);
void tr_curves_toggle(TrPlots *plots, const char *operation);

bool tr_curves_use_rows(TrPlots *plots);
void tr_curves_set_rows(TrPlots *plots, bool rows);

/* The profile that they read, or NULL. */
const tr_result *tr_curves_profile(TrPlots *plots);

/* A measurement's result, if there is one and it is of this kind of profile. */
const tr_result *tr_curves_result_for(TrPlots *plots, const char *name, const tr_result *profile);

/* Removes the peak that is within `reach` pixels of a position, or else adds one there, for the
 * selected region alone. False if there is no such place on the profile. */
bool tr_curves_toggle_peak(TrPlots *plots, double position, double reach);

/* The two positions, or NULL. Valid until the next change. */
const double *tr_curves_cursors(TrPlots *plots);

/* Moves one cursor; or puts both at the thirds of the profile. */
void tr_curves_move_cursor(TrPlots *plots, uint32_t cursor, double position, tr_edit edit);
void tr_curves_spread_cursors(TrPlots *plots);

/* A length from a result's table: in the scale's unit if it has that column too, else in pixels. */
double tr_length_in(const tr_result *result, size_t row, const char *column);
const char *tr_length_unit_of(const tr_result *result);
