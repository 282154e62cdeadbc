#include "operations/lines.h"

#include "backends/sums_check.h"
#include "base/memory.h"
#include "operations/accumulated.h"

#include <stdlib.h>

/* The columns' squares and extremes must come to what the rows' do, as their sums must. */
static bool check_spreads(const tr_device *device, const tr_job *job, const tr_spread *spreads,
                          tr_error *error)
{
    tr_spread columns = tr_spread_start(), rows = columns;
    for (uint32_t line = 0; line < job->region.width + job->region.height; line++)
        tr_spread_merge(line < job->region.width ? &columns : &rows, spreads[line]);
    return (columns.squares == rows.squares && columns.min == rows.min &&
            columns.max == rows.max) ||
           tr_fail(error, TR_ERROR_DEVICE, "%s gave a wrong spread; choose another device",
                   device->info.id);
}

static bool gather_in_one_pass(tr_device *device, const tr_job *job, tr_lines *lines,
                               tr_error *error)
{
    const uint32_t count = job->region.width + job->region.height;
    tr_spread *spreads = tr_alloc(count, sizeof *spreads, error);
    const bool done = spreads && device->backend->spread(device, job, spreads, error) &&
                      check_spreads(device, job, spreads, error);
    for (uint32_t line = 0; done && line < count; line++) {
        const tr_stats_accumulator stats =
            tr_stats_of_spread(spreads[line], tr_lines_count(job, lines, line));
        lines->sums.totals[line].whole = spreads[line].sum;
        if (lines->spreads)
            lines->spreads[line] = stats;
        else if (line >= job->region.width)
            tr_stats_accumulator_merge(&lines->whole, stats);
    }
    free(spreads);
    return done && tr_sums_check(device, job, &lines->sums, error);
}

bool tr_gather_lines(const tr_run *run, tr_lines_wanted wanted, tr_lines *lines, tr_error *error)
{
    tr_device *device = run->device;
    const tr_job *job = &run->job;
    const uint32_t count = job->region.width + job->region.height;
    *lines = (tr_lines){.sums = {tr_alloc(count, sizeof *lines->sums.totals, error),
                                 tr_alloc(count, sizeof *lines->sums.counts, error)}};
    if (!lines->sums.totals || !lines->sums.counts ||
        (wanted == TR_LINES_AND_SPREADS &&
         !(lines->spreads = tr_alloc(count, sizeof *lines->spreads, error))))
        return false;
    if (wanted != TR_LINES_SUMS && tr_job_is_grey_integers(job) && !job->mask)
        return gather_in_one_pass(device, job, lines, error);
    tr_kept_sums *kept = wanted == TR_LINES_SUMS ? run->kept_sums : NULL;
    if (!tr_gather_sums(device, job, kept, &lines->sums, error))
        return false;
    if (wanted == TR_LINES_AND_WHOLE)
        return tr_gather_stats(device, job, TR_AXIS_DEFAULT, &lines->whole, error);
    return !lines->spreads ||
           (tr_gather_stats(device, job, TR_AXIS_COLUMNS, lines->spreads, error) &&
            tr_gather_stats(device, job, TR_AXIS_ROWS, lines->spreads + job->region.width, error));
}

void tr_lines_clear(tr_lines *lines)
{
    free(lines->sums.totals);
    free(lines->sums.counts);
    free(lines->spreads);
    *lines = (tr_lines){0};
}
