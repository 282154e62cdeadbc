/* An edge is a connected band of pixels whose gradients are strong and face the same way. */
#include "numerics/chart_edges.h"

#include "base/memory.h"
#include "numerics/components.h"
#include "numerics/order.h"

#include <math.h>
#include <stdlib.h>

#define SMOOTHING 2     /* pixels on each side, against noise */
#define SPAN 3          /* pixels on each side, so that a soft edge is about as strong as a sharp */
#define LEAST_LENGTH 32 /* pixels */
#define SAMPLE_SIZE 65536

enum {
    RIGHT,
    LEFT,
    DOWN,
    UP,
    DIRECTIONS,
    WEAK = DIRECTIONS
};

typedef struct {
    tr_rect area;
    float *smooth;
    double threshold;
} gradients;

/* The mean of the finite values about each one of a row or a column, in place. */
static void smooth_line(float *values, size_t stride, uint32_t count, float *copy)
{
    for (uint32_t i = 0; i < count; i++)
        copy[i] = values[i * stride];
    for (uint32_t i = 0; i < count; i++) {
        float sum = 0, seen = 0;
        for (uint32_t k = i - TR_MIN(i, SMOOTHING); k <= i + SMOOTHING && k < count; k++)
            if (isfinite(copy[k])) {
                sum += copy[k];
                seen++;
            }
        values[i * stride] = sum / seen;
    }
}

/* A pixel's strength and direction, counted from the area's corner. */
static uint32_t direction_at(const gradients *all, int64_t x, int64_t y, double *strength)
{
    const int64_t width = all->area.width;
    *strength = NAN;
    if (x < SPAN || y < SPAN || x + SPAN >= width || y + SPAN >= all->area.height)
        return WEAK;
    const float *at = all->smooth + y * width + x;
    const double dx = at[SPAN] - at[-SPAN], dy = at[SPAN * width] - at[-SPAN * width];
    *strength = sqrt(dx * dx + dy * dy);
    if (!(*strength > all->threshold))
        return WEAK;
    return fabs(dx) >= fabs(dy) ? (dx > 0 ? RIGHT : LEFT) : dy > 0 ? DOWN : UP;
}

/* Well above the noise, which the flatter pixels show, and not far below the strongest edges. */
static bool choose_threshold(gradients *all, tr_error *error)
{
    double *sample = tr_alloc(SAMPLE_SIZE, sizeof *sample, error);
    if (!sample)
        return false;
    size_t count = 0;
    for (uint32_t i = 0; i < SAMPLE_SIZE; i++) {
        /* These two irrational strides cover the area evenly, and line up with no chart. */
        direction_at(all, (int64_t)(fmod(i * 0.7548776662, 1) * all->area.width),
                     (int64_t)(fmod(i * 0.5698402910, 1) * all->area.height), &sample[count]);
        count += isfinite(sample[count]) != 0;
    }
    tr_sort_rising(sample, count);
    all->threshold = fmax(6 * sample[count / 4], 0.15 * sample[count - count / 5000 - (count > 0)]);
    free(sample);
    return true;
}

/* How far it is from a point of a band to the next strong pixel beyond it, or to `most`. */
static double clear_distance(const gradients *all, const tr_chart_edge *edge, double line,
                             double place, int32_t way, double most)
{
    bool left_band = false;
    double strength;
    for (int32_t i = 0; i < most; i++) {
        const int64_t across = llround(place) + (int64_t)way * i, along = llround(line);
        const bool weak = (edge->is_upright ? direction_at(all, across, along, &strength)
                                            : direction_at(all, along, across, &strength)) == WEAK;
        if (left_band && !weak)
            return i;
        left_band |= weak;
    }
    return left_band ? most : 0;
}

/* False if the band is too short for its thickness, or has no clear pixels beside it. */
static bool edge_of_band(const gradients *all, const tr_region *band, bool is_upright,
                         tr_chart_edge *edge)
{
    const double length = is_upright ? band->box.height : band->box.width;
    const double thickness = (double)band->area / length;
    if (length < LEAST_LENGTH || length < 2.5 * thickness)
        return false;
    /* The ends are left out, because a corner blurs into them. */
    const double margin = fmax(0.15 * length, 0.75 * thickness);
    const double first = ceil((is_upright ? band->box.y : band->box.x) + margin);
    const double count = floor(length - 2 * margin), middle = first + (count - 1) / 2;
    double n = 0, t = 0, p = 0, tt = 0, tp = 0;
    for (size_t i = 0; i < tr_region_run_count(band); i++) {
        const tr_pixel_run run = tr_region_run(band, i);
        for (uint32_t x = run.x; x < run.x + run.length; x++) {
            const double along = (is_upright ? run.y : x) - middle, across = is_upright ? x : run.y;
            if (fabs(along) > count / 2)
                continue;
            n++;
            t += along;
            p += across;
            tt += along * along;
            tp += along * across;
        }
    }
    const double slope = (n * tp - t * p) / (n * tt - t * t), place = (p - slope * t) / n;
    if (!(fabs(slope) < 2))
        return false;
    *edge = (tr_chart_edge){.is_upright = is_upright, .slope = slope};
    edge->reach = fmax(32, 3 * thickness);
    for (int32_t part = -4; part <= 4; part++)
        for (int32_t way = -1; way <= 1; way += 2) {
            const double along = part * (count - 1) / 8;
            edge->reach =
                clear_distance(all, edge, middle + along, place + slope * along, way, edge->reach);
        }
    const double half = edge->reach + fabs(slope) * count / 2;
    const double low = fmax(floor(place - half), 0);
    const double high = fmin(ceil(place + half), is_upright ? all->area.width : all->area.height);
    const tr_rect upright = {(int32_t)low, (int32_t)first, (uint32_t)(high - low), (uint32_t)count};
    edge->place = place - low;
    edge->box =
        is_upright ? upright : (tr_rect){upright.y, upright.x, upright.height, upright.width};
    edge->box.x += all->area.x;
    edge->box.y += all->area.y;
    return edge->reach > thickness / 2;
}

static bool add_edges(const gradients *all, uint32_t direction, tr_chart_edge **edges,
                      size_t *count, tr_error *error)
{
    tr_mask *facing = tr_mask_new((tr_rect){0, 0, all->area.width, all->area.height}, error);
    if (!facing)
        return false;
    double strength;
    for (uint32_t y = 0; y < all->area.height; y++)
        for (uint32_t x = 0; x < all->area.width; x++)
            if (direction_at(all, x, y, &strength) == direction)
                *tr_mask_word(facing, x, y) |= UINT64_C(1) << x % 64;
    tr_regions *bands = tr_find_components(facing, (uint64_t)2 * LEAST_LENGTH, error);
    bool done = bands != NULL;
    tr_chart_edge edge;
    for (uint32_t i = 0; done && i < bands->count; i++)
        if (edge_of_band(all, &bands->items[i], direction <= LEFT, &edge) &&
            (done = tr_grow(edges, *count, sizeof **edges, error)))
            (*edges)[(*count)++] = edge;
    tr_regions_unref(bands);
    tr_mask_unref(facing);
    return done;
}

static int in_reading_order(const void *first, const void *second)
{
    const tr_rect a = ((const tr_chart_edge *)first)->box, b = ((const tr_chart_edge *)second)->box;
    const int64_t lower = ((int64_t)2 * a.y + a.height) - ((int64_t)2 * b.y + b.height);
    const int64_t later = lower ? lower : (int64_t)a.x - b.x;
    return (later > 0) - (later < 0);
}

bool tr_find_chart_edges(tr_pixel_reader *read, const void *context, tr_rect area,
                         tr_progress *progress, tr_chart_edge **edges, size_t *count,
                         tr_error *error)
{
    *edges = NULL;
    *count = 0;
    const uint64_t pixels = tr_rect_area(area);
    gradients all = {area, tr_alloc(pixels + TR_MAX(area.width, area.height), sizeof(float), error),
                     INFINITY};
    if (!all.smooth)
        return false;
    for (uint32_t y = 0; y < area.height; y++) {
        float *row = all.smooth + (size_t)y * area.width;
        for (uint32_t x = 0; x < area.width; x++)
            row[x] = (float)read(context, (uint32_t)area.x + x, (uint32_t)area.y + y);
        smooth_line(row, 1, area.width, all.smooth + pixels);
    }
    for (uint32_t x = 0; x < area.width; x++)
        smooth_line(all.smooth + x, area.width, area.height, all.smooth + pixels);
    bool done = choose_threshold(&all, error);
    for (uint32_t direction = 0; done && direction < DIRECTIONS; direction++)
        done = tr_progress_step(progress, direction, DIRECTIONS, error) &&
               add_edges(&all, direction, edges, count, error);
    if (done && *count > 0)
        qsort(*edges, *count, sizeof **edges, in_reading_order);
    free(all.smooth);
    return done;
}
