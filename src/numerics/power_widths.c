#include "numerics/power_widths.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

#define RINGS_PER_PIXEL 4
#define KNIFE_TO_DIAMETER 1.561

/* How many bins, and what part of the next, it takes to reach `wanted`. */
static double reach(const double *bins, size_t count, double wanted)
{
    double sum = 0;
    for (size_t i = 0; i < count; sum += bins[i++])
        if (sum + bins[i] >= wanted)
            return (double)i + (wanted - sum) / bins[i];
    return NAN;
}

static double knife(const double *bins, size_t count, double power)
{
    return KNIFE_TO_DIAMETER * (reach(bins, count, 0.9 * power) - reach(bins, count, 0.1 * power));
}

bool tr_power_sums_begin(tr_power_sums *sums, tr_rect box, double centre_x, double centre_y,
                         tr_error *error)
{
    const size_t count = (size_t)(hypot(box.width, box.height) * RINGS_PER_PIXEL) + 1;
    double *all = tr_alloc(count + box.width + box.height, sizeof *all, error);
    if (all)
        *sums = (tr_power_sums){box,   centre_x, centre_y,    0,
                                count, all,      all + count, all + count + box.width};
    return all != NULL;
}

void tr_power_sums_add(tr_power_sums *sums, int32_t x, int32_t y, double light)
{
    const double dx = x - sums->centre_x, dy = y - sums->centre_y;
    const size_t ring = (size_t)(sqrt(dx * dx + dy * dy) * RINGS_PER_PIXEL);
    sums->rings[TR_MIN(ring, sums->ring_count - 1)] += light;
    sums->columns[x - sums->box.x] += light;
    sums->rows[y - sums->box.y] += light;
    sums->total += light;
}

tr_power_widths tr_power_sums_finish(tr_power_sums *sums)
{
    const tr_power_widths widths = {2 * reach(sums->rings, sums->ring_count, 0.865 * sums->total) /
                                        RINGS_PER_PIXEL,
                                    knife(sums->columns, sums->box.width, sums->total),
                                    knife(sums->rows, sums->box.height, sums->total)};
    free(sums->rings);
    *sums = (tr_power_sums){0};
    return widths;
}
