/* ImageJ's "Fit Spline": a natural cubic spline in x and another in y, over a parameter that grows
 * by the square root of each side's length. It is closed by going a little way round again at both
 * ends, and drawn as a polygon with a point for every two pixels of length. */
#include "formats/regions/roi_path.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

#define OVERLAP 7
#define LEAST_POINTS 100
#define MOST_POINTS 500000
#define LEAST_STEP 0.001F

typedef struct {
    double t;
    double value[2], bend[2]; /* x and y, and their second derivatives */
    double ratio;             /* left by the elimination, for the substitution */
} knot;

static double change(const tr_roi_path *path, size_t from, size_t to, size_t axis)
{
    return path->points[2 * (to % path->count) + axis] -
           path->points[2 * (from % path->count) + axis];
}

static double distance(const tr_roi_path *path, size_t from, size_t to)
{
    return hypot(change(path, from, to, 0), change(path, from, to, 1));
}

static bool follows_pixel_edges(const tr_roi_path *path)
{
    for (size_t i = 0; i < path->count; i++)
        if ((change(path, i, i + 1, 0) != 0 && change(path, i, i + 1, 1) != 0) ||
            fmod(path->points[2 * i], 1) != 0 || fmod(path->points[2 * i + 1], 1) != 0)
            return false;
    return true;
}

/* A staircase has its corners cut, but never two in a row that are one pixel apart. */
static double traced_length(const tr_roi_path *path)
{
    double length = 0;
    bool is_cut = false;
    for (size_t i = path->count - 1; path->count > 3 && i < 2 * path->count - 1; i++) {
        const double side = fabs(change(path, i, i + 1, 0)) + fabs(change(path, i, i + 1, 1));
        is_cut = side > 1 || !is_cut;
        length += is_cut ? side - (2 - M_SQRT2) : side;
    }
    return length;
}

/* Each point but the two ends is first replaced by the mean of three. */
static double freehand_length(const tr_roi_path *path)
{
    const size_t last = path->count - 1;
    double thrice = 0, start[2], end[2];
    for (size_t i = 0; i + 3 <= last; i++)
        thrice += distance(path, i, i + 3);
    for (size_t axis = 0; axis < 2; axis++) {
        start[axis] = change(path, 0, 1, axis) + change(path, 0, 2, axis);
        end[axis] = change(path, last, last - 1, axis) + change(path, last, last - 2, axis);
    }
    thrice += hypot(start[0], start[1]) + hypot(end[0], end[1]);
    return thrice / 3 + distance(path, last, 0);
}

static double length_of(const tr_roi_path *path, tr_roi_length kind)
{
    if (kind == TR_LENGTH_TRACED || (kind == TR_LENGTH_POLYGON && follows_pixel_edges(path)))
        return traced_length(path);
    if (kind == TR_LENGTH_FREEHAND)
        return freehand_length(path);
    double length = 0;
    for (size_t i = 0; kind == TR_LENGTH_POLYGON && i < path->count; i++)
        length += distance(path, i, i + 1);
    return length;
}

/* `loop` is the knot of the first point, and has `overlap` more before it. */
static void place_knots(const tr_roi_path *path, knot *loop, size_t overlap)
{
    const size_t count = path->count;
    float t = 0;
    for (size_t i = 0; i <= count; i++) {
        const double *point = path->points + 2 * (i % count);
        loop[i] = (knot){.t = t, .value = {point[0], point[1]}};
        const float dx = (float)change(path, i, i + 1, 0), dy = (float)change(path, i, i + 1, 1);
        const double square = dx * dx + dy * dy;
        t += fmaxf((float)sqrt(sqrt(square)), LEAST_STEP);
    }
    for (size_t i = 1; i <= overlap; i++) {
        knot *before = loop - i, *after = loop + count + i;
        *before = loop[count - i];
        before->t = (float)(before->t - loop[count].t);
        *after = loop[i];
        after->t = (float)(after->t + loop[count].t);
    }
}

/* To the next knot. Its rounding is ImageJ's, and decides a centre that lies on the curve. */
static double width_of(const knot *k)
{
    return (float)(k[1].t - k->t);
}

/* The Thomas algorithm, for slopes that agree at every knot and no bend at the ends. */
static void solve_bends(knot *first, knot *last)
{
    for (knot *k = first + 1; k < last; k++) {
        const double before = width_of(k - 1), after = width_of(k);
        const double pivot = 2 * (before + after) - before * k[-1].ratio;
        k->ratio = after / pivot;
        for (size_t axis = 0; axis < 2; axis++) {
            const double turn = (k[1].value[axis] - k->value[axis]) / after -
                                (k->value[axis] - k[-1].value[axis]) / before;
            k->bend[axis] = (6 * turn - before * k[-1].bend[axis]) / pivot;
        }
    }
    for (knot *k = last - 1; k > first; k--)
        for (size_t axis = 0; axis < 2; axis++)
            k->bend[axis] -= k->ratio * k[1].bend[axis];
}

static double value_at(const knot *k, double t, size_t axis)
{
    const double width = width_of(k), weights[2] = {(k[1].t - t) / width, (t - k->t) / width};
    double value = 0;
    for (size_t end = 0; end < 2; end++)
        value += weights[end] * (k[end].value[axis] + (weights[end] * weights[end] - 1) *
                                                          k[end].bend[axis] * width * width / 6);
    return value;
}

bool tr_roi_path_fit_spline(tr_roi_path *path, tr_roi_length length, tr_error *error)
{
    const size_t points = TR_MAX((size_t)fmax(length_of(path, length) / 2, 0), LEAST_POINTS);
    const size_t overlap = TR_MIN(path->count, OVERLAP);
    if (points > MOST_POINTS)
        return tr_fail(error, TR_ERROR_INPUT,
                       "the spline is longer than %d pixels, which is the limit", 2 * MOST_POINTS);
    knot *knots = tr_alloc(path->count + 1 + 2 * overlap, sizeof *knots, error);
    if (!knots)
        return false;
    knot *k = knots + overlap, *end = k + path->count;
    place_knots(path, k, overlap);
    solve_bends(knots, end + overlap);
    path->count = 0;
    bool done = true;
    for (size_t i = 0; done && i < points; i++) {
        const double t = (double)i * (end->t / (double)(points - 1));
        while (k + 1 < end && k[1].t <= t)
            k++;
        done = tr_roi_path_add(path, value_at(k, t, 0), value_at(k, t, 1), error);
    }
    free(knots);
    tr_roi_path_move_origin(path, false);
    return done;
}
