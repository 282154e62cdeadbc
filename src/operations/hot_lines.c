#include "operations/hot_lines.h"

#include "base/memory.h"
#include "numerics/order.h"

#include <math.h>
#include <stdlib.h>

#define PROBES 25        /* pixels that are read along each line */
#define CLOSE_PROBES 255 /* along one that seems hot */
#define LEAST_PROBES 7
#define LEAST_LENGTH 32 /* in a smaller region, a beam can fill a line from end to end */
#define WIDEST 3        /* lines side by side */
#define STEP_SDS 3.5

/* The columns of the region, or its rows. */
typedef struct {
    const tr_job *job;
    const tr_background *background;
    bool rows;
    uint32_t count, length;
} line_set;

static void probe(const line_set *set, uint32_t line, uint32_t count, double *values)
{
    const tr_rect region = set->job->region;
    for (uint32_t i = 0; i < count; i++) {
        const int64_t along = (int64_t)(2 * i + 1) * set->length / (2 * (int64_t)count);
        values[i] = tr_device_value(set->job, region.x + (set->rows ? along : line),
                                    region.y + (set->rows ? line : along));
    }
}

/* The median rise from one line to the next, or NaN. `spread`, unless NULL, gets the median
 * deviation from that. */
static double rise_between(const double *before, const double *after, size_t probes, double *spread)
{
    double rises[CLOSE_PROBES];
    size_t count = 0;
    for (size_t i = 0; i < probes; i++)
        if (isfinite(after[i] - before[i]))
            rises[count++] = after[i] - before[i];
    const double rise = count < LEAST_PROBES ? NAN : tr_median(rises, count);
    if (spread && isfinite(rise)) {
        for (size_t i = 0; i < count; i++)
            rises[i] = fabs(rises[i] - rise);
        *spread = tr_median(rises, count);
    }
    return rise;
}

/* A closer look tells a faulty line from chance, and from a thin beam, which fades towards its
 * ends. */
static bool differs_evenly(const line_set *set, uint32_t line, uint32_t neighbour, double least)
{
    double mine[CLOSE_PROBES], other[CLOSE_PROBES], spread = INFINITY;
    probe(set, line, CLOSE_PROBES, mine);
    probe(set, neighbour, CLOSE_PROBES, other);
    const double rise = fabs(rise_between(other, mine, CLOSE_PROBES, &spread));
    return rise > 0.75 * least && spread <= rise / 4 + 2 * set->background->noise;
}

/* Gives each line's rise from the one before it, less the usual one, and returns how large a rise
 * has to be to stand out. There are two more rises before the first line and after the last. */
static double find_rises(const line_set *set, double *rises, double *scratch)
{
    double values[2][PROBES];
    size_t count = 0;
    rises[-1] = rises[0] = rises[set->count] = rises[set->count + 1] = NAN;
    probe(set, 0, PROBES, values[0]);
    for (uint32_t line = 1; line < set->count; line++) {
        probe(set, line, PROBES, values[line % 2]);
        rises[line] = rise_between(values[1 - line % 2], values[line % 2], PROBES, NULL);
        if (isfinite(rises[line]))
            scratch[count++] = rises[line];
    }
    const double usual = tr_median(scratch, count);
    for (uint32_t line = 1; line < set->count; line++)
        rises[line] -= usual;
    for (size_t i = 0; i < count; i++)
        scratch[i] = fabs(scratch[i] - usual);
    const tr_background *background = set->background;
    return fmax(STEP_SDS * TR_SD_PER_MEDIAN_DEVIATION * tr_median(scratch, count),
                fmax(1.5 * background->quantum, fmax(background->noise / 2, background->least)));
}

/* Lines are hot if the level steps away at the first, steps back after the last, and is flat on
 * both sides. A rise that is NaN, as at the region's edge, does not speak against that. */
static void flag_lines(const line_set *set, double *room, bool *hot)
{
    if (set->length < LEAST_LENGTH || set->count < LEAST_LENGTH)
        return;
    double *rises = room + 1;
    const double least = find_rises(set, rises, room + set->count + 3);
    for (uint32_t first = 0; first < set->count; first++)
        for (uint32_t end = first + 1; end <= TR_MIN(first + WIDEST, set->count); end++) {
            const double *in = rises + first, *out = rises + end;
            const double step = fmin(fabs(*in), fabs(*out));
            if (!(step > least) || *in * *out > 0 ||
                fmax(fabs(in[-1]), fabs(out[1])) > fmax(step / 8, 0.75 * least) ||
                !(isnan(*in) ? differs_evenly(set, end - 1, end, least)
                             : differs_evenly(set, first, first - 1, least)))
                continue;
            /* Lines that only lie between a hot one and the edge, or another hot one, are sound. */
            if ((end > first + 1 && isnan(*in + *out)) || (first > 0 && hot[first - 1]))
                continue;
            for (uint32_t line = first; line < end; line++)
                hot[line] = true;
            break;
        }
}

static bool is_hot(const tr_hot_lines *lines, tr_rect region, int64_t x, int64_t y)
{
    x -= region.x;
    y -= region.y;
    return x >= 0 && y >= 0 && x < region.width && y < region.height &&
           (lines->columns[x] || lines->rows[y]);
}

/* From the two nearest sound pixels on each side, across the line. */
static double interpolate(const tr_job *job, const tr_hot_lines *lines, int64_t x, int64_t y)
{
    const tr_rect region = job->region;
    const int64_t dx = lines->columns[x - region.x], dy = lines->rows[y - region.y];
    double places[4], values[4], sorted[4];
    size_t count = 0;
    for (int64_t side = -1; side <= 1; side += 2)
        for (int64_t step = side, found = 0; found < 2 && step * side <= WIDEST + 2; step += side) {
            const double value = tr_device_value(job, x + step * dx, y + step * dy);
            if (!isfinite(value) || is_hot(lines, region, x + step * dx, y + step * dy))
                continue;
            places[count] = (double)step;
            values[count] = sorted[count] = value;
            count++;
            found++;
        }
    const double median = tr_median(sorted, count);
    if (count < 4)
        return median;
    double cubic = 0;
    for (size_t i = 0; i < 4; i++) {
        double term = values[i];
        for (size_t k = 0; k < 4; k++)
            term *= k == i ? 1 : places[k] / (places[k] - places[i]);
        cubic += term;
    }
    /* The cubic follows the top of a narrow beam, but a hot pixel among the four throws it. */
    tr_sort_rising(sorted, 4);
    return sorted[3] - sorted[2] > 4 * (sorted[2] - sorted[0]) ? median : cubic;
}

static bool list_pixel(const tr_job *job, tr_hot_lines *lines, int32_t x, int32_t y,
                       tr_error *error)
{
    tr_line_pixel pixel = {x, y, tr_device_value(job, x, y), {0}, interpolate(job, lines, x, y)};
    if (!isfinite(pixel.value) || !isfinite(pixel.mended))
        return true;
    tr_read_neighbours(job, x, y, pixel.beside);
    if (!tr_grow(&lines->pixels, lines->count, sizeof pixel, error))
        return false;
    lines->pixels[lines->count++] = pixel;
    return true;
}

bool tr_find_hot_lines(const tr_job *job, const tr_background *background, tr_hot_lines *lines,
                       tr_error *error)
{
    const tr_rect region = job->region;
    *lines = (tr_hot_lines){.columns = tr_alloc(region.width + region.height, sizeof(bool), error)};
    double *room = tr_alloc(2 * TR_MAX(region.width, region.height) + 3, sizeof *room, error);
    bool done = lines->columns && room;
    if (done) {
        lines->rows = lines->columns + region.width;
        flag_lines(&(line_set){job, background, false, region.width, region.height}, room,
                   lines->columns);
        flag_lines(&(line_set){job, background, true, region.height, region.width}, room,
                   lines->rows);
    }
    free(room);
    for (uint32_t x = 0; done && x < region.width; x++)
        for (uint32_t y = 0; done && lines->columns[x] && y < region.height; y++)
            done = list_pixel(job, lines, region.x + (int32_t)x, region.y + (int32_t)y, error);
    for (uint32_t y = 0; done && y < region.height; y++)
        for (uint32_t x = 0; done && lines->rows[y] && x < region.width; x++)
            done = lines->columns[x] ||
                   list_pixel(job, lines, region.x + (int32_t)x, region.y + (int32_t)y, error);
    return done;
}

void tr_hot_lines_clear(tr_hot_lines *lines)
{
    free(lines->columns);
    free(lines->pixels);
    *lines = (tr_hot_lines){0};
}

/* Adds a pixel to the moments, or with a sign of −1 takes it out. */
static void weigh(const tr_moments_settings *area, double dx, double dy, double level, int64_t sign,
                  tr_moments_accumulator *accumulator)
{
    if (!(level >= area->low && level <= area->high))
        return;
    const double weight = (double)sign * (level - area->offset);
    const tr_moments_accumulator one = {.sum = weight,
                                        .squares = weight * (level - area->offset),
                                        .x = weight * dx,
                                        .y = weight * dy,
                                        .xx = weight * dx * dx,
                                        .yy = weight * dy * dy,
                                        .xy = weight * dx * dy,
                                        .count = (uint64_t)sign};
    tr_moments_accumulator_merge(accumulator, &one);
}

void tr_mend_moments(const tr_hot_lines *lines, const tr_moments_settings *area,
                     tr_moments_accumulator *accumulator)
{
    for (size_t i = 0; i < lines->count; i++) {
        const tr_line_pixel *pixel = &lines->pixels[i];
        if (!tr_moments_hold(area, pixel->x, pixel->y))
            continue;
        const double dx = pixel->x - area->x, dy = pixel->y - area->y;
        const double shading = tr_moments_shading(area, dx, dy);
        const double level = pixel->value - shading;
        weigh(area, dx, dy,
              tr_moments_may_be_hot(area, level)
                  ? tr_moments_cooled(area, level, shading, pixel->beside)
                  : level,
              -1, accumulator);
        weigh(area, dx, dy, pixel->mended - shading, 1, accumulator);
    }
}
