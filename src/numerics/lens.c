#include "numerics/lens.h"

#include <math.h>

double tr_lens_distance(tr_projection projection, double angle)
{
    switch (projection) {
    case TR_PROJECTION_EQUIDISTANT:
        return angle <= M_PI ? angle : NAN;
    case TR_PROJECTION_EQUISOLID:
        return angle <= M_PI ? 2 * sin(angle / 2) : NAN;
    case TR_PROJECTION_ORTHOGRAPHIC:
        return angle <= M_PI_2 ? sin(angle) : NAN;
    case TR_PROJECTION_STEREOGRAPHIC:
        return angle < M_PI ? 2 * tan(angle / 2) : NAN;
    default:
        return angle < M_PI_2 ? tan(angle) : NAN;
    }
}

/* The distance beyond which nothing is in view. */
static double horizon(tr_projection projection)
{
    return projection == TR_PROJECTION_STEREOGRAPHIC || projection == TR_PROJECTION_PERSPECTIVE
               ? INFINITY
               : tr_lens_distance(projection, M_PI_2);
}

/* The point x, y has the ray (x × spread, y × spread, cosine). Both fall with the distance. */
typedef struct {
    double spread, cosine;
} lean;

static lean lean_at(tr_projection projection, double square)
{
    switch (projection) {
    case TR_PROJECTION_EQUIDISTANT: {
        const double angle = fmin(sqrt(square), M_PI);
        return (lean){angle > 0 ? sin(angle) / angle : 1, cos(angle)};
    }
    case TR_PROJECTION_EQUISOLID:
        return (lean){sqrt(fmax(1 - square / 4, 0)), 1 - square / 2};
    case TR_PROJECTION_ORTHOGRAPHIC:
        return (lean){1, sqrt(fmax(1 - square, 0))};
    case TR_PROJECTION_STEREOGRAPHIC:
        return (lean){4 / (4 + square), (4 - square) / (4 + square)};
    default:
        return (lean){1 / sqrt(1 + square), 1 / sqrt(1 + square)};
    }
}

void tr_lens_ray(const tr_lens *lens, double x, double y, double ray[3])
{
    const double right = (x - lens->x) * lens->step_x, up = (lens->y - y) * lens->step_y;
    const lean at = lean_at(lens->projection, right * right + up * up);
    ray[0] = right * at.spread;
    ray[1] = up * at.spread;
    ray[2] = at.cosine;
}

tr_ray_box tr_lens_bound_rays(const tr_lens *lens, tr_rect area)
{
    const double low[] = {(area.x - lens->x) * lens->step_x,
                          (lens->y - (area.y + (area.height - 1.0))) * lens->step_y};
    const double high[] = {(area.x + (area.width - 1.0) - lens->x) * lens->step_x,
                           (lens->y - area.y) * lens->step_y};
    double least = 0, most = 0;
    for (int axis = 0; axis < 2; axis++) {
        const double gap = TR_MAX(TR_MAX(low[axis], -high[axis]), 0);
        least += gap * gap;
        most += TR_MAX(low[axis] * low[axis], high[axis] * high[axis]);
    }
    const lean inner = lean_at(lens->projection, least), outer = lean_at(lens->projection, most);
    tr_ray_box box = {.low[2] = outer.cosine, .high[2] = inner.cosine};
    for (int axis = 0; axis < 2; axis++) {
        box.low[axis] = low[axis] * (low[axis] < 0 ? inner.spread : outer.spread);
        box.high[axis] = high[axis] * (high[axis] > 0 ? inner.spread : outer.spread);
    }
    return box;
}

/* How many pixels the view reaches to each side of the centre in a row; negative if it misses. */
static double reach_in_row(const tr_lens *lens, uint32_t y)
{
    const double corner = lens->projection == TR_PROJECTION_ORTHOGRAPHIC ? 0.5 : 0;
    const double rows = fabs(y - lens->y), up = (rows + corner) * lens->step_y;
    const double rim = horizon(lens->projection);
    if (up > rim || rows > lens->radius)
        return -1;
    return fmin(sqrt(rim * rim - up * up) / lens->step_x - corner,
                sqrt(lens->radius * lens->radius - rows * rows));
}

bool tr_lens_clip(const tr_lens *lens, const tr_region *region, tr_region *seen, tr_error *error)
{
    for (size_t i = 0; i < tr_region_run_count(region); i++) {
        const tr_pixel_run run = tr_region_run(region, i);
        const double reach = reach_in_row(lens, run.y);
        const double from = fmax(ceil(lens->x - reach), run.x);
        const double end = fmin(floor(lens->x + reach) + 1, run.x + run.length);
        if (from < end &&
            !tr_region_add_run(seen, (tr_pixel_run){(uint32_t)from, run.y, (uint32_t)(end - from)},
                               error))
            return false;
    }
    return true;
}
