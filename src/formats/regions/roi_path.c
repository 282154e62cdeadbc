#include "formats/regions/roi_path.h"

#include "base/memory.h"
#include "model/shape.h"

#include <math.h>
#include <string.h>

#define ELLIPSE_POINTS 72

/* A curve is halved until its control points are this near its chord, or this often. */
#define FLATNESS 0.01
#define MOST_HALVINGS 10

bool tr_roi_check_point_count(size_t count, tr_error *error)
{
    return count <= TR_MAX_ROI_POINTS ||
           tr_fail(error, TR_ERROR_INPUT,
                   "the outlines have more than %d points, which is the limit", TR_MAX_ROI_POINTS);
}

bool tr_roi_check_coordinate(double coordinate, tr_error *error)
{
    return fabs(coordinate) <= TR_MAX_COORDINATE ||
           tr_fail(error, TR_ERROR_INPUT,
                   "the ROI is damaged: a coordinate is not a number within ±%.0f",
                   TR_MAX_COORDINATE);
}

static bool append(tr_roi_path *path, double x, double y, tr_error *error)
{
    if (!tr_roi_check_point_count(path->count + 1, error) ||
        !tr_grow(&path->points, path->count, 2 * sizeof *path->points, error))
        return false;
    path->points[2 * path->count] = (float)x;
    path->points[2 * path->count++ + 1] = (float)y;
    return true;
}

bool tr_roi_path_add(tr_roi_path *path, double x, double y, tr_error *error)
{
    return tr_roi_check_coordinate(x + path->origin[0], error) &&
           tr_roi_check_coordinate(y + path->origin[1], error) && append(path, x, y, error);
}

bool tr_roi_path_end_loop(tr_roi_path *path, tr_error *error)
{
    return append(path, NAN, NAN, error);
}

void tr_roi_path_move_origin(tr_roi_path *path, bool whole)
{
    for (size_t axis = 0; axis < 2; axis++) {
        double least = INFINITY;
        for (size_t i = axis; i < 2 * path->count; i += 2) {
            path->points[i] = (float)(path->points[i] + path->origin[axis]);
            least = fmin(least, path->points[i]);
        }
        path->origin[axis] = whole ? floor(least) : least;
        for (size_t i = axis; i < 2 * path->count; i += 2)
            path->points[i] = (float)(path->points[i] - path->origin[axis]);
    }
}

bool tr_roi_path_ellipse(tr_roi_path *path, const double axis[4], double aspect, tr_error *error)
{
    const double half_x = (axis[2] - axis[0]) / 2, half_y = (axis[3] - axis[1]) / 2;
    for (int32_t i = 0; i < ELLIPSE_POINTS; i++) {
        const double angle = 2 * M_PI * i / ELLIPSE_POINTS;
        const double along = 1 + cos(angle), across = fmin(fmax(aspect, 0), 1) * sin(angle);
        if (!tr_roi_path_add(path, axis[0] + along * half_x - across * half_y,
                             axis[1] + along * half_y + across * half_x, error))
            return false;
    }
    tr_roi_path_move_origin(path, true);
    return true;
}

bool tr_roi_path_turned_rect(tr_roi_path *path, const double axis[4], double width, tr_error *error)
{
    const double angle = atan2(axis[3] - axis[1], axis[2] - axis[0]);
    const double x = -sin(angle) * width / 2, y = cos(angle) * width / 2;
    if (!tr_roi_path_add(path, axis[0] + x, axis[1] + y, error) ||
        !tr_roi_path_add(path, axis[2] + x, axis[3] + y, error) ||
        !tr_roi_path_add(path, axis[2] - x, axis[3] - y, error) ||
        !tr_roi_path_add(path, axis[0] - x, axis[1] - y, error))
        return false;
    tr_roi_path_move_origin(path, true);
    return true;
}

static double square_to_segment(tr_point point, tr_point from, tr_point to)
{
    const double x = point.x - from.x, y = point.y - from.y, dx = to.x - from.x, dy = to.y - from.y;
    const double along = x * dx + y * dy;
    const double part = along > 0 ? fmin(along / (dx * dx + dy * dy), 1) : 0;
    return (x - part * dx) * (x - part * dx) + (y - part * dy) * (y - part * dy);
}

/* Adds a Bézier curve of degree 1 to 3, without its first point, by de Casteljau's halving. */
/* NOLINTNEXTLINE(misc-no-recursion): it goes MOST_HALVINGS deep at most. */
static bool add_curve(tr_roi_path *path, const tr_point *controls, size_t degree, int32_t halvings,
                      tr_error *error)
{
    bool is_flat = true;
    for (size_t i = 1; i < degree; i++)
        is_flat &=
            square_to_segment(controls[i], controls[0], controls[degree]) < FLATNESS * FLATNESS;
    if (is_flat || halvings == MOST_HALVINGS)
        return tr_roi_path_add(path, controls[degree].x, controls[degree].y, error);
    tr_point first[4] = {controls[0]}, second[4];
    memcpy(second, controls, (degree + 1) * sizeof *controls);
    for (size_t level = 1; level <= degree; level++) {
        for (size_t i = 0; i + level <= degree; i++)
            second[i] = (tr_point){(second[i].x + second[i + 1].x) / 2,
                                   (second[i].y + second[i + 1].y) / 2};
        first[level] = second[0];
    }
    return add_curve(path, first, degree, halvings + 1, error) &&
           add_curve(path, second, degree, halvings + 1, error);
}

bool tr_roi_path_rounded_rect(tr_roi_path *path, const double box[4], double diameter,
                              tr_error *error)
{
    /* The usual cubic for a quarter circle has its controls this many radii from the corner. */
    const double control = 1 - 4 * (M_SQRT2 - 1) / 3;
    const tr_point radii = {fmin(diameter, box[2]) / 2, fmin(diameter, box[3]) / 2};
    const tr_point from_corner[4] = {{0, 1}, {0, control}, {control, 0}, {1, 0}};
    memcpy(path->origin, box, sizeof path->origin);
    for (size_t corner = 0; corner < 4; corner++) {
        const bool is_right = corner == 1 || corner == 2, is_low = corner >= 2;
        tr_point arc[4];
        for (size_t i = 0; i < 4; i++) {
            const tr_point inset = from_corner[corner % 2 ? 3 - i : i];
            const double x = inset.x * radii.x, y = inset.y * radii.y;
            arc[i] =
                (tr_point){(float)(is_right ? box[2] - x : x), (float)(is_low ? box[3] - y : y)};
        }
        if (!tr_roi_path_add(path, arc[0].x, arc[0].y, error) || !add_curve(path, arc, 3, 0, error))
            return false;
    }
    return true;
}

static size_t points_in_step(float kind)
{
    return kind == TR_STEP_CLOSE ? 0 : kind == TR_STEP_MOVE ? 1 : (size_t)kind;
}

/* Also finds the origin. */
static bool check_steps(tr_roi_path *path, const float *steps, size_t count, tr_error *error)
{
    path->origin[0] = path->origin[1] = TR_MAX_COORDINATE;
    for (size_t at = 0; at < count;) {
        const float kind = steps[at++];
        const float last_kind = at == 1 ? TR_STEP_MOVE : TR_STEP_CLOSE;
        if (!(kind >= 0 && kind <= last_kind && kind == floorf(kind)) ||
            2 * points_in_step(kind) > count - at)
            return tr_fail(error, TR_ERROR_INPUT, "the ROI is damaged: its path has a bad step");
        for (size_t i = 0; i < 2 * points_in_step(kind); i++, at++) {
            if (!tr_roi_check_coordinate(steps[at], error))
                return false;
            path->origin[i % 2] = fmin(path->origin[i % 2], floorf(steps[at]));
        }
    }
    return true;
}

bool tr_roi_path_steps(tr_roi_path *path, const float *steps, size_t count, tr_error *error)
{
    bool done = check_steps(path, steps, count, error);
    tr_point controls[4] = {{0}};
    for (size_t at = 0; done && at < count;) {
        const float kind = steps[at++];
        const size_t degree = points_in_step(kind);
        for (size_t i = 1; i <= degree; i++, at += 2)
            controls[i] = (tr_point){(float)(steps[at] - path->origin[0]),
                                     (float)(steps[at + 1] - path->origin[1])};
        if (kind == TR_STEP_MOVE || kind == TR_STEP_CLOSE)
            done = tr_roi_path_end_loop(path, error);
        done = done && (degree == 0 || add_curve(path, controls, degree, 0, error));
        controls[0] = controls[degree];
    }
    return done;
}
