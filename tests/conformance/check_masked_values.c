/* Masks in the reductions that ask only for a pixel's value. */
#include "masked.h"

#include "backends/sums_check.h"

#include <math.h>
#include <stdlib.h>

static void expect_sums(masked_trial *run)
{
    const tr_rect region = run->job.region;
    const uint32_t lines = region.width + region.height;
    const tr_sums sums = {allocate(lines, sizeof *sums.totals),
                          allocate(lines, sizeof *sums.counts)};
    const bool done =
        succeeded(run, run->backend->sums(run->device, &run->job, &sums, &run->error) &&
                           tr_sums_check(run->device, &run->job, &sums, &run->error));
    for (uint32_t line = 0; done && line < lines; line++) {
        const summary wanted = summarise(
            &run->seen, line < region.width ? line_of(region, TR_AXIS_COLUMNS, line)
                                            : line_of(region, TR_AXIS_ROWS, line - region.width));
        const tr_total total = sums.totals[line];
        expect_total(run, line, sums.counts[line],
                     tr_job_is_exact(&run->job) ? (long double)total.whole : total.real, &wanted);
    }
    free(sums.totals);
    free(sums.counts);
}

/* The second region shows that nothing is remembered for the mask alone. */
void check_masked_sums(masked_trial *run)
{
    expect_sums(run);
    run->job.region.height = 1 + random_below(run->random, TR_MIN(run->job.region.height, 9));
    expect_sums(run);
}

static void expect_stats_along(masked_trial *run, tr_axis axis)
{
    const uint32_t lines = line_count(run->job.region, axis);
    tr_stats_accumulator *got = allocate(lines, sizeof *got);
    const bool done =
        succeeded(run, run->backend->stats(run->device, &run->job, axis, got, &run->error));
    for (uint32_t index = 0; done && index < lines; index++) {
        const tr_rect line = line_of(run->job.region, axis, index);
        const summary wanted = summarise(&run->seen, line);
        expect_stats(run, index, &got[index], &wanted, tr_rect_area(line));
    }
    free(got);
}

void check_masked_stats(masked_trial *run)
{
    expect_stats_along(run, TR_AXIS_DEFAULT);
    expect_stats_along(run, random_below(run->random, 2) ? TR_AXIS_ROWS : TR_AXIS_COLUMNS);
}

void check_masked_histogram(masked_trial *run)
{
    const double one = some_threshold(run), other = some_threshold(run);
    const double edges[] = {-1e300, fmin(one, other), fmax(one, other), 1e300};
    double thresholds[TR_COUNT(edges)];
    for (size_t i = 0; i < TR_COUNT(edges); i++)
        thresholds[i] = tr_job_threshold(&run->job, edges[i]);
    const tr_bins bins = {.origin = thresholds[1], .bins_per_unit = 1, .count = 3};
    uint64_t got[3] = {0}, wanted[3] = {0};
    FOR_PIXELS(x, y, run->job.region)
    {
        const double value = value_at(&run->seen, x, y);
        wanted[(value >= edges[1]) + (value >= edges[2])] += !isnan(value);
    }
    succeeded(run,
              run->backend->histogram(run->device, &run->job, &bins, thresholds, got, &run->error));
    for (size_t bin = 0; bin < bins.count; bin++)
        expect_near(run, "bin", bin, got[bin], wanted[bin], 0);
}

static void expect_any(masked_trial *run, double least, bool wanted)
{
    bool found = !wanted;
    succeeded(run, run->backend->any(run->device, &run->job, tr_job_threshold(&run->job, least),
                                     &found, &run->error));
    expect_near(run, "any", wanted, found, wanted, 0);
}

/* Either side of the largest value that the mask holds. */
void check_masked_any(masked_trial *run)
{
    const summary all = summarise(&run->seen, run->job.region);
    const double margin = 10 * run->seen.slack * fabs(all.max);
    expect_any(run, all.count ? nextafter(all.max + margin, INFINITY) : -1e300, false);
    if (all.count)
        expect_any(run, all.max - margin, true);
}

void check_select(masked_trial *run)
{
    const double least = random_below(run->random, 3) ? some_threshold(run) : -INFINITY;
    const double beyond = random_below(run->random, 3) ? some_threshold(run) : INFINITY;
    tr_mask *selected = tr_mask_new(run->job.region, &run->error);
    if (!succeeded(run, selected != NULL))
        return;
    succeeded(run,
              run->backend->select(run->device, &run->job, tr_job_threshold(&run->job, least),
                                   tr_job_threshold(&run->job, beyond), selected, &run->error));
    uint64_t count = 0, bits = 0;
    FOR_PIXELS(x, y, run->job.region)
    {
        const bool wanted =
            value_at(&run->seen, x, y) >= least && value_at(&run->seen, x, y) < beyond;
        expect_near(run, "pixel", (size_t)y * run->job.image->info.width + x,
                    tr_mask_holds(selected, x, y), wanted, 0);
        count += wanted;
    }
    for (size_t word = 0; selected && word < selected->row_words * selected->box.height; word++)
        bits += (uint64_t)__builtin_popcountll(selected->words[word]);
    expect_near(run, "the count of bits, with those outside the box,", 0, bits, count, 0);
    tr_mask_unref(selected);
}
