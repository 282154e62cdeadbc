/* Count, sum, deviations and extremes, a run of pixels at a time. */
#include "backends/host/internal.h"

#include <float.h>
#include <math.h>

enum {
    LANES = 16,
};

static uint32_t place_of(const double *values, double wanted)
{
    uint32_t i = 0;
    while (values[i] != wanted)
        i++;
    return i;
}

/* `numbers` is padded to whole vectors with the pivot, which adds no deviation and no extreme. */
TR_INLINE void find_spread(const double *numbers, uint32_t count, tr_stats_accumulator *run)
{
    double deviations[LANES] = {0}, squares[LANES] = {0}, low[LANES], high[LANES];
    const double pivot = run->pivot;
    for (size_t lane = 0; lane < LANES; lane++)
        low[lane] = high[lane] = pivot;
    for (size_t i = 0; i < count; i += LANES)
#pragma GCC unroll 1
        for (size_t lane = 0; lane < LANES; lane++) {
            const double number = numbers[i + lane];
            deviations[lane] += number - pivot;
            squares[lane] += (number - pivot) * (number - pivot);
            low[lane] = number < low[lane] ? number : low[lane];
            high[lane] = number > high[lane] ? number : high[lane];
        }
    run->min = run->max = pivot;
    for (size_t lane = 0; lane < LANES; lane++) {
        run->deviations += deviations[lane];
        run->squares += squares[lane];
        run->min = TR_MIN(run->min, low[lane]);
        run->max = TR_MAX(run->max, high[lane]);
    }
}

TR_VECTORISED tr_stats_accumulator tr_host_summarise(double *values, uint32_t count,
                                                     const tr_stats_accumulator *so_far)
{
    uint32_t first = 0;
    while (first < count && !isfinite(values[first]))
        first++;
    if (first == count)
        return (tr_stats_accumulator){.skipped = count, .min_at = UINT32_MAX, .max_at = UINT32_MAX};
    const double pivot = values[first];
    double numbers[TR_RUN];
    uint64_t finite_count = 0;
    for (size_t i = 0; i < count; i++) {
        const bool finite = fabs(values[i]) <= DBL_MAX;
        numbers[i] = finite ? values[i] : pivot;
        values[i] = finite ? values[i] : 0;
        finite_count += finite;
    }
    for (size_t i = count; i % LANES != 0; i++)
        numbers[i] = pivot;
    tr_stats_accumulator run = {.sum = {.rounded = tr_host_add_up(values, count)},
                                .pivot = pivot,
                                .count = finite_count,
                                .skipped = count - finite_count};
    find_spread(numbers, count, &run);
    const bool empty = so_far->count == 0;
    run.min_at =
        empty || run.min < so_far->min ? first + place_of(numbers + first, run.min) : UINT32_MAX;
    run.max_at =
        empty || run.max > so_far->max ? first + place_of(numbers + first, run.max) : UINT32_MAX;
    return run;
}

static void add_run(const tr_host_reader *reader, const void *settings, uint32_t x, uint32_t y,
                    uint32_t count, void *accumulators, bool each)
{
    (void)settings;
    double values[TR_RUN];
    tr_host_read_values(reader, x, y, count, values);
    const uint32_t at = y * reader->job->image->info.width + x;
    if (!each) {
        tr_stats_accumulator run = tr_host_summarise(values, count, accumulators);
        run.min_at += run.min_at == UINT32_MAX ? 0 : at;
        run.max_at += run.max_at == UINT32_MAX ? 0 : at;
        tr_stats_accumulator_merge(accumulators, run);
    }
    for (uint32_t i = 0; each && i < count; i++)
        tr_stats_accumulator_add((tr_stats_accumulator *)accumulators + i, values[i], at + i);
}

bool tr_host_stats(tr_device *device, const tr_job *job, tr_axis axis,
                   tr_stats_accumulator *accumulators, tr_error *error)
{
    const tr_host_fold fold = {&tr_stats_accumulator_kind, add_run, NULL};
    return tr_host_run_fold(device, job, &fold, axis, accumulators, error);
}
