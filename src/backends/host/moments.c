/* Weighted moments. A run lies in one row, so only the sums over x are taken pixel by pixel. */
#include "backends/host/internal.h"

#include <math.h>

TR_VECTORISED static tr_moments_accumulator weigh(const tr_moments_settings *settings,
                                                  const double *values, int32_t x, int32_t y,
                                                  int32_t count)
{
    const tr_moments_settings area = *settings;
    const double dy = y - area.y;
    double weights[TR_RUN], firsts[TR_RUN], seconds[TR_RUN], squares[TR_RUN];
    int64_t taken = 0, holes = 0;
    /* Without branches, so that it vectorises. */
    for (int32_t i = 0; i < count; i++) {
        const double dx = (x + i) - area.x, value = values[i], weight = value - area.offset;
        const int64_t inside = (fabs(dx * area.cosine + dy * area.sine) <= area.half_length) &
                               (fabs(dy * area.cosine - dx * area.sine) <= area.half_width);
        const int64_t take = inside & (value >= area.low) & (value <= area.high);
        taken += take;
        holes += inside & (value - value != 0); /* NOLINT(misc-redundant-expression): not finite */
        weights[i] = take ? weight : 0;
        firsts[i] = dx;
    }
    if (taken == 0)
        return (tr_moments_accumulator){.holes = holes, .visited = count};
    for (int32_t i = 0; i < count; i++) {
        squares[i] = weights[i] * weights[i];
        seconds[i] = weights[i] * firsts[i] * firsts[i];
        firsts[i] *= weights[i];
    }
    const double sum = tr_host_add_up(weights, count), sum_x = tr_host_add_up(firsts, count);
    return (tr_moments_accumulator){.sum = sum,
                                    .squares = tr_host_add_up(squares, count),
                                    .x = sum_x,
                                    .y = sum * dy,
                                    .xx = tr_host_add_up(seconds, count),
                                    .yy = sum * dy * dy,
                                    .xy = sum_x * dy,
                                    .count = taken,
                                    .holes = holes,
                                    .visited = count};
}

/* Takes the shading from a run's values. Returns whether any pixel may be hot. */
TR_VECTORISED static bool unshade(const tr_moments_settings *settings, const double *values,
                                  int32_t x, int32_t y, int32_t count, double *restrict levels)
{
    const tr_moments_settings area = *settings;
    int64_t bright = 0;
    for (int32_t i = 0; i < count; i++) {
        levels[i] = values[i] - tr_moments_shading(&area, (x + i) - area.x, y - area.y);
        bright += levels[i] - area.offset > area.hot_least;
    }
    return bright > 0 && area.hot_share > 0;
}

/* `values` has room for two more at each end. */
static void cool(const tr_host_reader *reader, const tr_moments_settings *area, double *values,
                 int32_t x, int32_t y, int32_t count, double *levels)
{
    for (int32_t i = 0; i < TR_NEIGHBOURS; i++) {
        const int32_t at = TR_NEIGHBOUR_OFFSET(i) + (i < 2 ? 0 : count - 1);
        const uint32_t column = (uint32_t)(x + at);
        values[at] = NAN;
        if (column >= area->first_x && column < area->end_x)
            tr_host_read_values(reader, column, (uint32_t)y, 1, values + at);
    }
    for (int32_t i = 0; i < count; i++) {
        if (!tr_moments_may_be_hot(area, levels[i]) || !isfinite(levels[i]))
            continue;
        const double neighbours[] = {values[i - 2], values[i - 1], values[i + 1], values[i + 2]};
        levels[i] = tr_moments_cooled(
            area, levels[i], tr_moments_shading(area, (x + i) - area->x, y - area->y), neighbours);
    }
}

static void add_run(const tr_host_reader *reader, const void *settings, uint32_t x, uint32_t y,
                    uint32_t count, void *accumulator, bool each)
{
    (void)each;
    double padded[TR_RUN + TR_NEIGHBOURS], *values = padded + 2, levels[TR_RUN];
    tr_host_read_values(reader, x, y, count, values);
    if (unshade(settings, values, (int32_t)x, (int32_t)y, (int32_t)count, levels))
        cool(reader, settings, values, (int32_t)x, (int32_t)y, (int32_t)count, levels);
    const tr_moments_accumulator run =
        weigh(settings, levels, (int32_t)x, (int32_t)y, (int32_t)count);
    tr_moments_accumulator_merge(accumulator, &run);
}

bool tr_host_moments(tr_device *device, const tr_job *job, const tr_moments_settings *settings,
                     tr_moments_accumulator *accumulator, tr_error *error)
{
    const tr_host_fold fold = {&tr_moments_accumulator_kind, add_run, settings};
    return tr_host_run_fold(device, job, &fold, TR_AXIS_DEFAULT, accumulator, error);
}
