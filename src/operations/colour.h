/* The colour of regions, for stats. */
#pragma once

#include "model/colorimetry.h"
#include "operations/run.h"

/* With it, the evaluator gives a run its `colours`. */
extern const tr_parameter tr_parameter_colour;

/* The chromaticity of each region's mean linear RGB, for the caller to free. It warns of the chosen
 * regions that have none. */
tr_chromaticity *tr_measure_colours(const tr_run *run, tr_result *result, tr_error *error);

/* Adds x, y, u′, v′ and the colour temperature. */
void tr_add_colour_cells(tr_table *table, tr_chromaticity colour);

/* The greatest distance in u′, v′ between two of the chosen regions, but for the one `left_out`;
 * NaN if fewer than two have a colour. */
bool tr_greatest_delta_uv(const tr_run *run, const tr_chromaticity *colours, uint32_t left_out,
                          double *delta, tr_error *error);
