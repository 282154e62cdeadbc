#include "render/draw/outlines.h"

#include "base/module.h"
#include "formats/regions/border.h"

#include <math.h>

/* A curved border is a staircase, and steps that are shorter than this would only fray the line. */
#define SHORTEST_STEP 0.7
/* A region with more runs than this is noise, and only its box is drawn. */
#define MOST_RUNS 200000

void tr_outline_region(cairo_t *cr, const tr_region *region, tr_point corner, tr_point size)
{
    tr_roi_path path = {0};
    tr_error unused;
    if (!region->runs || region->run_count > MOST_RUNS ||
        !tr_trace_border(region, &path, &unused)) {
        const tr_rect box = region->box;
        cairo_rectangle(cr, corner.x + box.x * size.x, corner.y + box.y * size.y,
                        box.width * size.x, box.height * size.y);
        path.count = 0;
    }
    tr_point last = {NAN, NAN};
    for (size_t i = 0; i < path.count; i++) {
        const tr_point at = {corner.x + path.points[2 * i] * size.x,
                             corner.y + path.points[2 * i + 1] * size.y};
        if (isnan(at.x))
            cairo_close_path(cr);
        else if (isnan(last.x))
            cairo_move_to(cr, at.x, at.y);
        else if (hypot(at.x - last.x, at.y - last.y) >= SHORTEST_STEP)
            cairo_line_to(cr, at.x, at.y);
        else
            continue;
        last = at;
    }
    tr_module_free(path.points);
}

void tr_stroke_outlines(cairo_t *cr, tr_colour colour)
{
    cairo_set_line_width(cr, 2.4);
    cairo_set_source_rgba(cr, 0, 0, 0, 0.6);
    cairo_stroke_preserve(cr);
    cairo_set_line_width(cr, 1.1);
    tr_plot_set_colour(cr, colour, 1);
    cairo_stroke(cr);
}
