/* What the back ends' histograms share. */
#pragma once

#include "backends/job.h"

/* The rule for an exact job's evenly spaced bins. Its `count` is 0 if they have none. */
tr_bin_rule tr_bin_rule_for(const tr_job *job, const tr_bins *bins, const double *thresholds);

/* One core's counts on a CPU: four histograms, or just one if they would not stay in its cache. */
typedef struct {
    uint32_t apart; /* from one histogram to the next; 0 if there is only one */
    uint32_t words; /* in all */
} tr_bin_copies;

tr_bin_copies tr_bin_copies_for(const tr_bins *bins);

/* Adds `sets` of those to `counts`. */
void tr_bins_add_copies(const tr_bins *bins, const uint32_t *copies, size_t sets, uint64_t *counts);
