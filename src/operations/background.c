#include "operations/background.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

#define GRID 40 /* samples along each side of a window */
#define UNLIT_SDS 3.0
#define ROUNDING 1e-9 /* of the largest value */

/* Shading is rarely a true quadratic over a whole sensor, but it is near one over a part. */
#define WINDOW_DIAMETERS 8.0
#define LEAST_WINDOW 96.0 /* pixels */

/* Curvature would fit the wings of a Gaussian, unless they are left out as far as 4σ. */
#define CURVED_DIAMETERS 2.0
#define LEAST_SHARE_FOR_CURVATURE 0.1 /* of the sample */
#define CORNERS_SHARE 0.04

/* One pixel from each cell of a grid. Its place in the cell varies, or a colour mosaic or banding
 * could fall in step with the grid. */
static void take_sample(tr_surroundings *around, const tr_job *job, tr_rect box)
{
    const uint32_t columns = TR_MIN(box.width, GRID), rows = TR_MIN(box.height, GRID);
    around->count = 0;
    for (uint32_t cell = 0; cell < columns * rows; cell++) {
        const uint32_t column = cell % columns, row = cell / columns;
        const double across = cell * 0.7548776662, down = cell * 0.5698402910;
        const double x = box.x + floor((column + across - floor(across)) * box.width / columns);
        const double y = box.y + floor((row + down - floor(down)) * box.height / rows);
        const double value = tr_device_value(job, (int64_t)x, (int64_t)y);
        if (isfinite(value))
            around->pixels[around->count++] = (tr_placed_value){x, y, value};
    }
}

/* 12 bits at the top of 16 move in steps of 16, as do counts that were saved as floats in steps of
 * 1. That matters if the noise is so low that neighbours are often equal, though not always. */
static double find_quantum(const tr_surroundings *around, const tr_job *job)
{
    double least = INFINITY, most = 0, equal = 0, unequal = 0;
    for (const tr_placed_value *at = around->pixels; at < around->pixels + around->count; at++) {
        const double step =
            fabs(tr_device_value(job, (int64_t)at->x + 1, (int64_t)at->y) - at->value);
        equal += step == 0;
        unequal += step > 0;
        least = step > 0 ? fmin(least, step) : least;
        most = fmax(most, step);
    }
    /* A few steps of one size are the rim of a flat beam. */
    const bool coarse =
        3 * equal > unequal && (19 * unequal > equal || 4 * least < most) && isfinite(least);
    return fmax(coarse ? least : 0, tr_job_quantum(job));
}

/* Noise of less than one level still reaches the levels on either side. */
static double least_reach(const tr_background *background)
{
    return fmax(1.5 * background->quantum, background->least);
}

static void fit(tr_surroundings *around, double x, double y)
{
    tr_background *background = &around->background;
    background->shading = (tr_shading){.x = x, .y = y};
    background->noise = tr_shading_fit(&background->shading, around->terms, around->pixels,
                                       around->count, least_reach(background), around->scratch);
}

bool tr_surroundings_open(tr_surroundings *around, const tr_job *job, tr_error *error)
{
    *around = (tr_surroundings){.terms = TR_SHADING_CURVED, .window = tr_moments_over(job->region)};
    around->pixels = tr_alloc((uint64_t)GRID * GRID, sizeof *around->pixels, error);
    around->scratch = tr_alloc((uint64_t)GRID * GRID, sizeof *around->scratch, error);
    if (!around->pixels || !around->scratch)
        return false;
    take_sample(around, job, job->region);
    tr_background *background = &around->background;
    background->quantum = find_quantum(around, job);
    for (size_t i = 0; i < around->count; i++)
        background->least = fmax(background->least, ROUNDING * fabs(around->pixels[i].value));
    fit(around, around->window.x, around->window.y);
    return true;
}

void tr_surroundings_clear(tr_surroundings *around)
{
    free(around->pixels);
    free(around->scratch);
    *around = (tr_surroundings){0};
}

tr_moments_settings tr_surroundings_hole(const tr_surroundings *around, const tr_ellipse *beam)
{
    tr_moments_settings hole = tr_moments_around(beam, around->diameters);
    if (around->terms < TR_SHADING_CURVED) {
        hole.cosine = hole.sine = M_SQRT1_2;
        hole.half_width = hole.half_length;
    }
    return hole;
}

/* Moves the sampled pixels that are outside the hole to the front, and counts
 * them. */
static size_t put_outside_first(tr_surroundings *around, const tr_ellipse *beam)
{
    const tr_moments_settings hole = tr_surroundings_hole(around, beam);
    size_t outside = 0;
    for (size_t i = 0; i < around->count; i++) {
        const tr_placed_value pixel = around->pixels[i];
        if (tr_moments_hold(&hole, pixel.x, pixel.y))
            continue;
        around->pixels[i] = around->pixels[outside];
        around->pixels[outside++] = pixel;
    }
    return outside;
}

void tr_surroundings_centre(tr_surroundings *around, const tr_job *job, const tr_ellipse *beam)
{
    around->window = tr_moments_over(job->region);
    around->window.x = beam->x;
    around->window.y = beam->y;
    around->window.half_length = around->window.half_width =
        fmax(WINDOW_DIAMETERS * tr_axes_of(beam).major, LEAST_WINDOW) / 2;
    take_sample(around, job, tr_moments_box(job, &around->window));
    const double sampled = (double)around->count;

    around->terms = TR_SHADING_CURVED;
    around->diameters = CURVED_DIAMETERS;
    size_t outside = put_outside_first(around, beam);
    if ((double)outside < LEAST_SHARE_FOR_CURVATURE * sampled) {
        around->terms = TR_SHADING_PLANE;
        around->diameters = WINDOW_DIAMETERS / 2;
        while ((double)(outside = put_outside_first(around, beam)) < CORNERS_SHARE * sampled &&
               around->diameters > 0.1)
            around->diameters *= 0.97;
    }
    around->count = outside;
    if (outside > 0)
        fit(around, beam->x, beam->y);
}

static double unlit_reach(const tr_background *background)
{
    return fmax(UNLIT_SDS * background->noise, least_reach(background));
}

tr_moments_settings tr_unlit_part(const tr_background *background, tr_moments_settings area)
{
    tr_moments_subtract(&area, &background->shading);
    area.low = area.offset - unlit_reach(background);
    area.high = area.offset + unlit_reach(background);
    return area;
}

/* Adds the moments of an area, taken about the shading's own x and y, to a fit's residuals. */
static void add_moments(const tr_shading *shading, const tr_moments_settings *area,
                        const tr_moments_accumulator *of, double factor, double *residuals)
{
    const double u = area->x - shading->x, v = area->y - shading->y;
    const double x = of->x + u * of->sum, y = of->y + v * of->sum;
    const double moved[TR_SHADING_CURVED] = {of->sum,
                                             x,
                                             y,
                                             of->xx + u * (of->x + x),
                                             of->xy + u * of->y + v * x,
                                             of->yy + v * (of->y + y)};
    for (size_t i = 0; i < TR_SHADING_CURVED; i++)
        residuals[i] += factor * moved[i];
}

/* The device's moments are the right side of the normal equations, over every pixel. The left side
 * depends only on where the pixels lie, and for a small correction the sample tells that well. */
tr_shading tr_surroundings_refine(const tr_surroundings *around,
                                  const tr_moments_accumulator *in_window,
                                  const tr_moments_settings *hole,
                                  const tr_moments_accumulator *in_hole, double *pixels)
{
    tr_shading shading = around->background.shading;
    const double count = (double)in_window->count - (double)in_hole->count;
    *pixels = fmax((double)around->count, 1);
    if (count < *pixels / 2)
        return shading;
    tr_shading_sums sums =
        tr_shading_sum(&shading, around->pixels, around->count, unlit_reach(&around->background));
    const double share = sums.products[0][0] / count;
    for (size_t i = 0; i < TR_SHADING_CURVED; i++)
        sums.residuals[i] = 0;
    add_moments(&shading, &around->window, in_window, share, sums.residuals);
    add_moments(&shading, hole, in_hole, -share, sums.residuals);
    *pixels = count / tr_shading_correct(&shading, &sums, around->terms);
    return shading;
}
