#include "backends/bins.h"

#include "base/memory.h"

#include <math.h>

#define BEYOND_WHOLES 0x1p30 /* no exact job has so high a value */
#define MOST_COPIED_BINS 2048

static uint32_t first_whole(double threshold)
{
    return (uint32_t)ceil(threshold > 0 ? TR_MIN(threshold, BEYOND_WHOLES) : 0);
}

static tr_bin_rule rule_with_shift(const tr_bins *bins, const double *thresholds, int shift)
{
    const tr_bin_rule none = {0};
    if (ldexp(bins->bins_per_unit, shift) >= UINT32_MAX)
        return none;
    tr_bin_rule rule = {
        .low = first_whole(thresholds[0]), .shift = (uint32_t)shift, .count = bins->count};
    rule.span = first_whole(thresholds[bins->count]) - rule.low;
    rule.scale = (uint32_t)ceil(ldexp(bins->bins_per_unit, (int)rule.shift));
    /* The nudge keeps a value that is exactly on an edge from being rounded below it. */
    const double bias = (rule.low - bins->origin + 1e-6) * rule.scale;
    if (!(bias >= 0 && bias < 0x1p62))
        return none;
    rule.bias = (uint64_t)bias;
    rule.is_narrow = shift < 32 && (rule.span - 1.0) * rule.scale + bias < 0x1p32;
    /* The rule never falls, so it is right for a bin if it is for both its ends. */
    for (uint32_t bin = 0; bin < bins->count; bin++) {
        const uint32_t first = first_whole(thresholds[bin]), end = first_whole(thresholds[bin + 1]);
        if (first < end && (tr_bin_by_rule(&rule, rule.is_narrow, first) != bin ||
                            tr_bin_by_rule(&rule, rule.is_narrow, end - 1) != bin))
            return none;
    }
    return rule;
}

tr_bin_rule tr_bin_rule_for(const tr_job *job, const tr_bins *bins, const double *thresholds)
{
    if (!tr_job_is_exact(job) || !(bins->bins_per_unit > 0x1p-30 && bins->bins_per_unit < 0x1p20))
        return (tr_bin_rule){0};
    /* The first leaves just enough of 32 bits for the bin's number. */
    const tr_bin_rule narrow =
        rule_with_shift(bins, thresholds, 31 - ilogb(TR_MAX(bins->count - 1, 1)));
    return narrow.is_narrow ? narrow
                            : rule_with_shift(bins, thresholds, 30 - ilogb(bins->bins_per_unit));
}

tr_bin_copies tr_bin_copies_for(const tr_bins *bins)
{
    const uint32_t one = (uint32_t)tr_round_up(bins->count + 1, 16);
    return bins->count <= MOST_COPIED_BINS ? (tr_bin_copies){one, 4 * one}
                                           : (tr_bin_copies){0, one};
}

void tr_bins_add_copies(const tr_bins *bins, const uint32_t *copies, size_t sets, uint64_t *counts)
{
    const tr_bin_copies layout = tr_bin_copies_for(bins);
    const size_t step = layout.apart ? layout.apart : layout.words;
    for (size_t first = 0; first < sets * layout.words; first += step)
        for (size_t bin = 0; bin < bins->count; bin++)
            counts[bin] += copies[first + bin];
}
