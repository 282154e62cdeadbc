#include "render/draw/marks.h"

#include "numerics/ellipse.h"
#include "operations/axis.h"
#include "render/line_edit.h"

#include <math.h>

#define FAR 1e5 /* cairo's coordinates are fixed-point */
#define ELLIPSE_POINTS 180
#define TICK 7.0
#define FRINGE 0.55

typedef struct {
    const tr_viewport *viewport;
    tr_point centre, major, minor; /* the axes as half diameters, in the image */
} frame;

static void line_to(cairo_t *cr, const tr_viewport *viewport, tr_point image)
{
    const tr_point at = tr_viewport_to_screen(viewport, image);
    cairo_line_to(cr, tr_clamp(at.x, -FAR, FAR), tr_clamp(at.y, -FAR, FAR));
}

static void line_in(cairo_t *cr, const frame *beam, double along, double across)
{
    line_to(cr, beam->viewport,
            (tr_point){beam->centre.x + along * beam->major.x + across * beam->minor.x,
                       beam->centre.y + along * beam->major.y + across * beam->minor.y});
}

static const tr_colour sound = {0.34F, 0.89F, 0.54F, 1}, doubtful = {1, 0.48F, 0.39F, 1};

/* The integration area goes only as far as the pixels that were read. */
static void draw_area(cairo_t *cr, const frame *beam, tr_rect region, tr_colour colour)
{
    const double right = region.x + (double)region.width, bottom = region.y + (double)region.height;
    for (int corner = 0; corner < 4; corner++)
        line_to(cr, beam->viewport,
                (tr_point){(corner % 3 ? right : region.x) - 0.5,
                           (corner / 2 ? bottom : region.y) - 0.5});
    cairo_save(cr);
    cairo_clip(cr);
    for (int corner = 0; corner < 4; corner++)
        line_in(cr, beam, corner % 3 ? 3 : -3, corner / 2 ? 3 : -3);
    cairo_close_path(cr);
    cairo_set_dash(cr, (const double[]){5, 5}, 2, 0);
    tr_stroke_fringed(cr, colour, 1, FRINGE);
    cairo_restore(cr);
}

void tr_draw_beam(cairo_t *cr, const tr_viewport *viewport, const tr_result *result)
{
    const tr_table *table = &result->table;
    const double angle = tr_table_get(table, 0, "angle_deg");
    const double turn = isnan(angle) ? 0 : -angle * G_PI / 180;
    const double a = tr_table_get(table, 0, "d_major") / 2,
                 b = tr_table_get(table, 0, "d_minor") / 2;
    if (isnan(a))
        return;
    const frame beam = {viewport,
                        {tr_table_get(table, 0, "x"), tr_table_get(table, 0, "y")},
                        {a * cos(turn), a * sin(turn)},
                        {-b * sin(turn), b * cos(turn)}};
    const tr_colour colour = result->warning_count ? doubtful : sound;
    const bool upright = tr_turn_of_area((tr_ellipse_axes){a, b, turn}) == 0;
    const frame area = upright ? (frame){viewport, beam.centre, {a, 0}, {0, b}} : beam;
    draw_area(cr, &area, result->box, colour);
    for (int axis = 0; axis < 2; axis++) {
        cairo_new_sub_path(cr);
        line_in(cr, &beam, axis - 1, -axis);
        line_in(cr, &beam, 1 - axis, axis);
    }
    tr_stroke_fringed(cr, colour, 1, FRINGE);
    for (int i = 0; i < ELLIPSE_POINTS; i++)
        line_in(cr, &beam, cos(2 * G_PI * i / ELLIPSE_POINTS), sin(2 * G_PI * i / ELLIPSE_POINTS));
    cairo_close_path(cr);
    tr_stroke_fringed(cr, colour, 2, FRINGE);
}

void tr_add_profile_mark(cairo_t *cr, const tr_viewport *viewport, const tr_result *result,
                         tr_shape shape, double at)
{
    const tr_rect region = result->box;
    const double tick = TICK / viewport->zoom;
    cairo_new_sub_path(cr);
    if (shape.kind == TR_SHAPE_RADIAL) {
        const frame ring = {viewport, shape.from, {at, 0}, {0, at}};
        for (int i = 0; i <= ELLIPSE_POINTS; i++)
            line_in(cr, &ring, cos(2 * G_PI * i / ELLIPSE_POINTS),
                    sin(2 * G_PI * i / ELLIPSE_POINTS));
        return;
    }
    frame place = {viewport, {0, region.y + (region.height - 1.0) / 2}, {1, 0}, {0, 1}};
    double reach = region.height / 2.0;
    if (shape.kind == TR_SHAPE_LINE) {
        const tr_argument *path = tr_arguments_of(&result->arguments, "line").items[0];
        const tr_shape line = tr_path_stretch(&shape, path->numbers, path->count, &at);
        const double turn = atan2(line.to.y - line.from.y, line.to.x - line.from.x);
        place = (frame){viewport, line.from, {cos(turn), sin(turn)}, {-sin(turn), cos(turn)}};
        reach = shape.width / 2.0;
    } else if (tr_is_by_rows(&result->arguments)) {
        place = (frame){viewport, {region.x + (region.width - 1.0) / 2, 0}, {0, 1}, {1, 0}};
        reach = region.width / 2.0;
    }
    line_in(cr, &place, at, -fmax(reach, tick));
    line_in(cr, &place, at, fmax(reach, tick));
}
