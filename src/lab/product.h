/* The product's own operations, as steps of variants. All of them run on the host too. */
#pragma once

#include "lab/variant.h"

extern const tr_lab_variant tr_lab_read_ceiling;

/* The device's column and row sums, without the tables that a profile makes of them. */
tr_lab_step tr_lab_prepare_sums, tr_lab_run_sums, tr_lab_check_both_sums;

/* Makes a measurement as a user's is made, up to its table, and leaves `result`. */
bool tr_lab_evaluate(tr_lab_trial *trial, const tr_measurement *measurement, tr_error *error);

/* `any` with the trial's threshold, and `stats`. They leave in `number` the flag, and the position
 * of the minimum or TR_LAB_NOWHERE. */
#define TR_LAB_NOWHERE UINT64_MAX
tr_lab_step tr_lab_run_any, tr_lab_run_stats;

/* Compare that `number` with the oracle's. */
tr_lab_step tr_lab_check_any, tr_lab_check_argmin;

tr_lab_step tr_lab_run_normal, tr_lab_check_normal;

/* Compares a sum of normals, taken at every `step`th pixel, with the oracle's. */
bool tr_lab_compare_normal(tr_lab_trial *trial, tr_lab_normal sum, uint32_t step, double tolerance,
                           tr_error *error);
