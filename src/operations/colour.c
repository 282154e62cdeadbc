#include "operations/colour.h"

#include "base/memory.h"
#include "operations/accumulated.h"

#include <math.h>
#include <stdlib.h>

const tr_parameter tr_parameter_colour = {
    .name = "colour",
    .help = "add the chromaticity and the colour temperature",
};

tr_chromaticity *tr_measure_colours(const tr_run *run, tr_result *result, tr_error *error)
{
    const tr_image_info *info = &run->job.image->info;
    tr_region_accumulator *sums[3] = {0};
    bool done = true;
    for (size_t channel = 0; done && channel < TR_COUNT(sums); channel++)
        done = (sums[channel] = tr_gather_regions(run->device, &run->colours[channel], run->regions,
                                                  false, error)) != NULL;
    tr_chromaticity *colours = done ? tr_alloc(run->regions->count, sizeof *colours, error) : NULL;
    for (uint32_t i = 0; colours && i < run->chosen_count; i++) {
        const uint32_t index = run->chosen[i];
        double rgb[3];
        for (size_t channel = 0; channel < TR_COUNT(sums); channel++)
            rgb[channel] = tr_stats_mean(&run->colours[channel], &sums[channel][index].stats);
        colours[index] = tr_chromaticity_of(tr_xyz_of(&info->primaries, rgb));
        if (isnan(colours[index].x) && sums[0][index].stats.count > 0)
            tr_result_warn_of(result, index, "there is no light, and so no colour");
    }
    if (info->has_other_primaries)
        tr_result_warn(result, "the file says that it is not sRGB, but its colours are read as "
                               "sRGB's; convert it to sRGB, or measure the raw photo");
    for (size_t channel = 0; channel < TR_COUNT(sums); channel++)
        free(sums[channel]);
    return colours;
}

void tr_add_colour_cells(tr_table *table, tr_chromaticity colour)
{
    const tr_uv uv = tr_uv_of(colour);
    TR_ADD_NUMBERS(table, colour.x, colour.y, uv.u, uv.v, tr_colour_temperature(colour));
}

static int by_u_then_v(const void *first, const void *second)
{
    const tr_uv *a = first, *b = second;
    return a->u != b->u ? (a->u > b->u) - (a->u < b->u) : (a->v > b->v) - (a->v < b->v);
}

/* Writes the side of the sorted points' convex hull that turns the way of `sign`. */
static size_t hull_side(const tr_uv *points, size_t count, double sign, tr_uv *side)
{
    size_t kept = 0;
    for (const tr_uv *next = points; next < points + count; side[kept++] = *next++)
        for (; kept >= 2; kept--) {
            const tr_uv a = side[kept - 2], b = side[kept - 1];
            if (sign * ((b.u - a.u) * (next->v - a.v) - (next->u - a.u) * (b.v - a.v)) > 0)
                break;
        }
    return kept;
}

/* The furthest two lie on the convex hull, which has few points even for a grid of many thousands.
 */
bool tr_greatest_delta_uv(const tr_run *run, const tr_chromaticity *colours, uint32_t left_out,
                          double *delta, tr_error *error)
{
    tr_uv *points = tr_alloc(run->chosen_count, 3 * sizeof *points, error);
    if (!points)
        return false;
    size_t count = 0;
    for (const uint32_t *index = run->chosen; index < run->chosen + run->chosen_count; index++) {
        points[count] = tr_uv_of(colours[*index]);
        count += *index != left_out && isfinite(points[count].u + points[count].v);
    }
    qsort(points, count, sizeof *points, by_u_then_v);
    tr_uv *hull = points + count;
    size_t corners = hull_side(points, count, 1, hull);
    corners += hull_side(points, count, -1, hull + corners);
    *delta = NAN;
    for (size_t i = 0; count >= 2 && i < corners; i++)
        for (size_t j = 0; j < i; j++)
            *delta = fmax(*delta, hypot(hull[i].u - hull[j].u, hull[i].v - hull[j].v));
    free(points);
    return true;
}
