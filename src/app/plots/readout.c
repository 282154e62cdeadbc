#include "app/plots/readout.h"

#include "app/base/wording.h"

#define PADDING 4.0
#define CLEARANCE 10.0
#define REACH 0.75

typedef struct {
    tr_words words;
    tr_colour colour;
} reading;

/* Beside the line, on whichever side has room, and at the end away from the curve. */
static tr_point corner_for(const tr_plot *plot, tr_point dot, tr_point size, double top)
{
    if (plot->transposed)
        return (tr_point){dot.x < plot->width / 2 ? plot->width - size.x - PADDING : PADDING,
                          dot.y > size.y + CLEARANCE ? dot.y - CLEARANCE - size.y
                                                     : dot.y + CLEARANCE};
    return (tr_point){dot.x + CLEARANCE + size.x < plot->width ? dot.x + CLEARANCE
                                                               : dot.x - CLEARANCE - size.x,
                      dot.y > plot->height / 2 ? top + PADDING : plot->height - size.y - PADDING};
}

static void draw_readings(const tr_plot *plot, const reading *readings, uint32_t count,
                          tr_point dot, double top)
{
    tr_point line = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        const tr_point size = tr_plot_text_size(plot, readings[i].words.text);
        line = (tr_point){fmax(line.x, size.x), size.y};
    }
    count = MIN(count, (uint32_t)fmax(1, (plot->height - top - 3 * PADDING) / line.y));
    const tr_point size = {line.x + 2 * PADDING, count * line.y + PADDING};
    const tr_point corner = corner_for(plot, dot, size, top);
    tr_plot_set_colour(plot->cr, plot->theme.paper, 0.92);
    cairo_rectangle(plot->cr, round(corner.x), round(corner.y), size.x, size.y);
    cairo_fill(plot->cr);
    for (uint32_t i = 0; i < count; i++) {
        tr_plot_set_colour(plot->cr, readings[i].colour, 1);
        tr_plot_draw_text(plot, readings[i].words.text,
                          (tr_point){corner.x + PADDING, corner.y + PADDING / 2 + i * line.y},
                          (tr_point){0, 0});
    }
}

static void draw_dot(const tr_plot *plot, tr_point dot, tr_colour colour)
{
    if (!(dot.x >= 0 && dot.x <= plot->width && dot.y >= 0 && dot.y <= plot->height))
        return;
    cairo_arc(plot->cr, dot.x, dot.y, 4, 0, 2 * G_PI);
    tr_plot_set_colour(plot->cr, colour, 1);
    cairo_fill_preserve(plot->cr);
    tr_plot_set_colour(plot->cr, plot->theme.paper, 1);
    cairo_set_line_width(plot->cr, 1.5);
    cairo_stroke(plot->cr);
}

static void draw_values(const tr_plot *plot, const tr_plot_side *side, double position,
                        tr_point foot, double top)
{
    const tr_plotted *plotted = &side->plotted;
    reading readings[TR_COUNT(plotted->curves) + 1];
    uint32_t count = 0;
    tr_point anchor = foot;
    /* The status bar gives pixels of the image, and no other position. */
    const tr_physical_line line = plot->position.line;
    if (line.step != 0)
        readings[count++] = (reading){tr_say("%.7g %s", line.origin + position * line.step,
                                             tr_say_unit(&side->measured->scale)),
                                      plot->theme.ink};
    else if (tr_shape_of(&side->measured->arguments).kind != TR_SHAPE_REGION)
        readings[count++] = (reading){tr_say("%.6g px", position), plot->theme.ink};
    for (uint32_t i = 0; i < plotted->curve_count; i++) {
        const tr_plotted_curve *curve = &plotted->curves[i];
        const tr_series_point *point = tr_series_nearest(&curve->series, position, REACH);
        if (!point || isnan(point->value))
            continue;
        const tr_colour colour = tr_chart_colour(&plot->theme, side, curve);
        const tr_point dot = tr_plot_point(plot, point->position, point->value);
        draw_dot(plot, dot, colour);
        if (i == 0 && isfinite(dot.x + dot.y))
            anchor = dot;
        readings[count++] = (reading){tr_say_value(point->value),
                                      plotted->curve_count > 1 ? colour : plot->theme.ink};
    }
    if (count > 0)
        draw_readings(plot, readings, count, anchor, top);
}

void tr_draw_readout(const tr_plot *plot, const tr_plot_side *side, double position, double top)
{
    if (isnan(position) || !side->plotted.result)
        return;
    const tr_point foot = tr_plot_point(plot, position, plot->value.range.from);
    tr_plot_clip(plot);
    if (plot->transposed)
        cairo_rectangle(plot->cr, 0, floor(foot.y), plot->width, 1);
    else
        cairo_rectangle(plot->cr, floor(foot.x), 0, 1, plot->height);
    tr_plot_set_colour(plot->cr, plot->theme.ink, 0.5);
    cairo_fill(plot->cr);
    draw_values(plot, side, position, foot, top);
    cairo_restore(plot->cr);
}
