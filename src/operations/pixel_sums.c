#include "operations/pixel_sums.h"

#include "backends/host/host.h"
#include "base/memory.h"
#include "base/vectorised.h"

#include <stdlib.h>

TR_VECTORISED static void add_plain(void *context, uint64_t index, tr_pixel_run run,
                                    const double *values)
{
    const tr_pixel_sums *all = context;
    uint32_t *restrict counts = all->counts + index;
    double *restrict sums = all->sums + index;
    for (size_t i = 0; i < run.length; i++) {
        counts[i] += !isnan(values[i]);
        sums[i] += isnan(values[i]) ? 0 : values[i];
    }
}

TR_VECTORISED static void add_with_spread(void *context, uint64_t index, tr_pixel_run run,
                                          const double *values)
{
    const tr_pixel_sums *all = context;
    uint32_t *restrict counts = all->counts + index;
    double *restrict sums = all->sums + index, *restrict squares = all->squares + index;
    double *restrict firsts = all->firsts + index;
    for (size_t i = 0; i < run.length; i++) {
        firsts[i] = counts[i] > 0 ? firsts[i] : values[i];
        const double difference = values[i] - firsts[i];
        const double step = isnan(difference) ? 0 : difference;
        counts[i] += !isnan(difference);
        sums[i] += step;
        squares[i] += step * step;
    }
}

bool tr_pixel_sums_add(tr_pixel_sums *sums, const tr_run *run, bool with_spread, tr_error *error)
{
    const uint64_t area = run->region->area;
    if (sums->frames++ == 0 &&
        !((sums->counts = tr_alloc(area, sizeof *sums->counts, error)) &&
          (sums->sums = tr_alloc(area, sizeof(double), error)) &&
          (!with_spread || ((sums->firsts = tr_alloc(area, sizeof(double), error)) &&
                            (sums->squares = tr_alloc(area, sizeof(double), error))))))
        return false;
    return tr_host_each_value(run->device, &run->job, run->region,
                              with_spread ? add_with_spread : add_plain, sums, error);
}

double tr_pixel_sums_mean(const tr_pixel_sums *sums, uint64_t pixel)
{
    const double count = sums->counts[pixel];
    const double sum = sums->sums[pixel] + (sums->firsts ? count * sums->firsts[pixel] : 0);
    return count > 0 ? sum / count : NAN;
}

double tr_pixel_sums_variance(const tr_pixel_sums *sums, uint64_t pixel)
{
    const double count = sums->counts[pixel], sum = sums->sums[pixel];
    const double variance = (sums->squares[pixel] - sum * (sum / count)) / (count - 1);
    return count < 2 ? NAN : variance < 0 ? 0 : variance;
}

void tr_pixel_sums_clear(tr_pixel_sums *sums)
{
    free(sums->counts);
    free(sums->sums);
    free(sums->firsts);
    free(sums->squares);
    *sums = (tr_pixel_sums){0};
}
