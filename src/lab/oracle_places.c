/* The naive answers that depend on where a pixel is. */
#include "lab/oracle.h"

#include "base/memory.h"
#include "base/parallel.h"

enum {
    BANDS = 64, /* of rows; each has its own answer, and those are merged in order */
};

tr_lab_line *tr_lab_oracle_rings(const tr_lab_oracle *oracle, double x, double y, uint32_t *count,
                                 tr_error *error)
{
    const tr_image_info *info = &oracle->image->info;
    const double across = fmax(x, info->width - 1 - x), down = fmax(y, info->height - 1 - y);
    *count = (uint32_t)lround(hypot(across, down)) + 1;
    tr_lab_line *rings = tr_alloc(*count, sizeof *rings, error);
    for (uint32_t row = 0; rings && row < info->height; row++)
        for (uint32_t column = 0; column < info->width; column++) {
            const double distance = sqrt((column - x) * (column - x) + (row - y) * (row - y));
            tr_lab_line_add(&rings[(uint32_t)(distance + 0.5)],
                            tr_lab_oracle_value(oracle, column, row));
        }
    return rings;
}

typedef struct {
    const tr_lab_oracle *oracle;
    const tr_moments_settings *area;
    tr_moments_accumulator sums[BANDS], sizes[BANDS];
} weighing;

/* A pixel's value above the shading or, if it is hot, that of its second brightest neighbour. */
static double level_at(const weighing *work, int64_t x, uint32_t y)
{
    const tr_moments_settings *area = work->area;
    const double dx = (double)x - area->x, dy = y - area->y;
    const double shading = area->slope_x * dx + area->slope_y * dy + area->bend_xx * dx * dx +
                           area->bend_xy * dx * dy + area->bend_yy * dy * dy;
    const double level = tr_lab_oracle_value(work->oracle, (uint32_t)x, y) - shading;
    double neighbours[TR_NEIGHBOURS];
    size_t count = 0;
    for (int64_t at = TR_MAX(x - 2, area->first_x); at <= x + 2 && at < area->end_x; at++) {
        const double value = tr_lab_oracle_value(work->oracle, (uint32_t)at, y);
        if (at != x && isfinite(value))
            neighbours[count++] = value;
    }
    if (count < 2 || !isfinite(level) || level - area->offset <= area->hot_least)
        return level;
    double first = -INFINITY, second = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        second = TR_MAX(second, TR_MIN(first, neighbours[i]));
        first = TR_MAX(first, neighbours[i]);
    }
    const double least = TR_MAX(area->lit, area->hot_share * (level - area->offset));
    return second - shading - area->offset < least ? second - shading : level;
}

static void add_weight(tr_moments_accumulator *sums, double weight, double dx, double dy)
{
    tr_moments_accumulator_merge(sums, &(tr_moments_accumulator){.sum = weight,
                                                                 .squares = weight * weight,
                                                                 .x = weight * dx,
                                                                 .y = weight * dy,
                                                                 .xx = weight * dx * dx,
                                                                 .yy = weight * dy * dy,
                                                                 .xy = weight * dx * dy,
                                                                 .count = 1});
}

static void weigh_band(void *context, uint32_t band, uint32_t thread)
{
    (void)thread;
    weighing *work = context;
    const tr_moments_settings *area = work->area;
    const tr_image_info *info = &work->oracle->image->info;
    tr_moments_accumulator sums = {0}, sizes = {0};
    for (uint32_t y = band * info->height / BANDS; y < (band + 1) * info->height / BANDS; y++)
        for (uint32_t x = 0; x < info->width; x++) {
            const double dx = x - area->x, dy = y - area->y, level = level_at(work, x, y);
            if (fabs(dx * area->cosine + dy * area->sine) > area->half_length ||
                fabs(dy * area->cosine - dx * area->sine) > area->half_width ||
                !(level >= area->low && level <= area->high))
                continue;
            add_weight(&sums, level - area->offset, dx, dy);
            add_weight(&sizes, fabs(level) + fabs(area->offset), fabs(dx), fabs(dy));
        }
    work->sums[band] = sums;
    work->sizes[band] = sizes;
}

tr_moments_accumulator tr_lab_oracle_moments(const tr_lab_oracle *oracle,
                                             const tr_moments_settings *area,
                                             tr_moments_accumulator *sizes)
{
    weighing work = {.oracle = oracle, .area = area};
    tr_parallel_for(BANDS, weigh_band, &work);
    for (size_t band = 1; band < BANDS; band++) {
        tr_moments_accumulator_merge(work.sums, &work.sums[band]);
        tr_moments_accumulator_merge(work.sizes, &work.sizes[band]);
    }
    *sizes = work.sizes[0];
    return work.sums[0];
}

typedef struct {
    const tr_lab_oracle *oracle;
    double x, y, step;
    tr_lab_line bands[BANDS];
} lighting;

static void light_band(void *context, uint32_t band, uint32_t thread)
{
    (void)thread;
    lighting *work = context;
    const tr_image_info *info = &work->oracle->image->info;
    tr_lab_line sum = {0};
    for (uint32_t y = band * info->height / BANDS; y < (band + 1) * info->height / BANDS; y++)
        for (uint32_t x = 0; x < info->width; x++) {
            const double angle = 2 * work->step * hypot(x - work->x, y - work->y);
            tr_lab_line_add(&sum, tr_lab_oracle_value(work->oracle, x, y) *
                                      (angle > 0 ? sin(angle) / angle : 1));
        }
    work->bands[band] = sum;
}

tr_lab_line tr_lab_oracle_illuminance(const tr_lab_oracle *oracle, double x, double y, double step)
{
    lighting work = {.oracle = oracle, .x = x, .y = y, .step = step};
    tr_parallel_for(BANDS, light_band, &work);
    tr_lab_line all = {0};
    for (const tr_lab_line *band = work.bands; band < work.bands + BANDS; band++) {
        all.sum += band->sum;
        all.magnitude += band->magnitude;
        all.count += band->count;
    }
    return all;
}
