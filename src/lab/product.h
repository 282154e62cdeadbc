/* The product's own operations, as steps of variants. All of them run on the host too. */
#pragma once

#include "lab/variant.h"

extern const tr_lab_variant tr_lab_read_ceiling;

/* What the experiments have in common that set operations beside that ceiling. */
extern const tr_lab_size tr_lab_ceiling_sweep[];
void tr_lab_judge_shares(const tr_lab_report *report, const char *device, tr_text *out);
void tr_lab_say_best_share(const tr_lab_report *report, const char *device, tr_text *out);
#define TR_LAB_AGAINST_THE_CEILING                                                                 \
    .columns = "channels,ceiling_share,kernel_ms,download_ms,wall_ms,setup_ms",                    \
    .sample = TR_SAMPLE_U16, .budget_ms = 40, .sweep = tr_lab_ceiling_sweep,                       \
    .judge = tr_lab_judge_shares, .headline = tr_lab_say_best_share

/* All of the trial's image, taken as it is stored. */
bool tr_lab_whole_image(tr_lab_trial *trial, tr_job *job, tr_error *error);

/* Says that the variant cannot run, unless the image is RGB of integers. */
tr_lab_step tr_lab_need_rgb;

/* The device's column and row sums, without the tables that a profile makes of them. */
tr_lab_step tr_lab_prepare_sums, tr_lab_run_sums, tr_lab_check_both_sums;

/* Makes a measurement as a user's is made, up to its table, and leaves `result`. */
bool tr_lab_evaluate(tr_lab_trial *trial, const tr_measurement *measurement, tr_error *error);

/* Compares a cell of a table with the naive answer. */
bool tr_lab_compare(const tr_table *table, size_t row, const char *column, double expected,
                    double tolerance, tr_error *error);

/* Compares a profile's table, and the spread if it has that, with the naive lines. */
bool tr_lab_compare_lines(const tr_lab_trial *trial, const tr_table *table,
                          const tr_lab_line *lines, uint32_t count, tr_error *error);

/* The same for both tables of a profile of columns and rows. */
tr_lab_step tr_lab_check_profile;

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
