/* Peaks, the main peak's width, the edge, the fit and the cursors, on the profile they are of. */
#include "app/plots/layers.h"

#include "app/models/curves.h"
#include "operations/curve.h"
#include "render/labels.h"

#include <glib/gi18n.h>

#define FAR 1e4                /* cairo's coordinates are fixed-point */
#define LEAST_PEAK_SPACING 1.5 /* on screen; nearer ones cannot be told apart */
#define FIT_POINTS 400

/* Places in the palette. */
enum {
    SUMMARY_COLOUR = 0,
    PEAK_COLOUR = 1,
    CURSOR_COLOUR = 2,
    FIT_COLOUR = 4,
};

typedef struct {
    const tr_plot *plot;
    const tr_profile_scene *scene;
    const tr_result *answer;
    tr_colour colour;
} pen;

static bool take_pen(pen *self, const tr_plot *plot, const tr_profile_scene *scene,
                     const char *name, uint32_t colour)
{
    *self = (pen){plot, scene, tr_curves_result_for(scene->plots, name, scene->result),
                  tr_plot_palette(&plot->theme, colour)};
    tr_plot_set_colour(plot->cr, self->colour, 1);
    cairo_set_line_width(plot->cr, 1.5);
    return self->answer != NULL;
}

static double get(const pen *self, size_t row, const char *column)
{
    return tr_table_get(&self->answer->table, row, column);
}

/* Answers are of means, and the plot may be of sums. */
static double as_plotted(const pen *self, double position, double mean)
{
    const tr_table *table = &self->scene->result->table;
    const tr_series *series = self->scene->series;
    if (!self->scene->plots->settings.sums || tr_table_find(table, "sum") < 0)
        return mean;
    const tr_series_point *point = tr_series_nearest(series, position, INFINITY);
    return point ? mean * tr_table_get(table, (size_t)(point - series->points), "count") : NAN;
}

static tr_point place(const pen *self, double position, double mean)
{
    const tr_point at = tr_plot_point(self->plot, position, as_plotted(self, position, mean));
    return (tr_point){tr_clamp(at.x, -FAR, FAR), tr_clamp(at.y, -FAR, FAR)};
}

static void dot(const pen *self, tr_point at, double radius)
{
    if (isnan(at.x + at.y))
        return;
    cairo_new_path(self->plot->cr);
    cairo_arc(self->plot->cr, at.x, at.y, radius, 0, 2 * G_PI);
    cairo_fill(self->plot->cr);
}

static void segment(const pen *self, tr_point from, tr_point to)
{
    if (isnan(from.x + from.y + to.x + to.y))
        return;
    cairo_move_to(self->plot->cr, from.x, from.y);
    cairo_line_to(self->plot->cr, to.x, to.y);
    cairo_stroke(self->plot->cr);
}

/* A width at one level, with a tick at each end. */
static void bar(const pen *self, double left, double right, double level)
{
    const tr_point ends[] = {place(self, left, level), place(self, right, level)};
    const tr_point tick = self->plot->transposed ? (tr_point){3, 0} : (tr_point){0, 3};
    segment(self, ends[0], ends[1]);
    for (size_t i = 0; i < TR_COUNT(ends); i++)
        segment(self, (tr_point){ends[i].x - tick.x, ends[i].y - tick.y},
                (tr_point){ends[i].x + tick.x, ends[i].y + tick.y});
}

/* On a patch of paper, kept inside the plot. Its box is put at `at` as tr_plot_draw_text() does. */
static void label(const pen *self, const char *text, tr_point at, tr_point align)
{
    const tr_plot *plot = self->plot;
    const tr_point size = tr_plot_text_size(plot, text);
    if (!(at.x >= -8 && at.x <= plot->width + 8 && at.y >= -8 && at.y <= plot->height + 8))
        return;
    at = (tr_point){tr_clamp(at.x - align.x * size.x, 3, fmax(plot->width - size.x - 3, 3)),
                    tr_clamp(at.y - align.y * size.y, 1, fmax(plot->height - size.y - 1, 1))};
    tr_plot_set_colour(plot->cr, plot->theme.paper, 0.8);
    cairo_rectangle(plot->cr, at.x - 2, at.y, size.x + 4, size.y);
    cairo_fill(plot->cr);
    tr_plot_set_colour(plot->cr, self->colour, 1);
    tr_plot_draw_text(plot, text, at, (tr_point){0, 0});
}

/* In the unit of the axis that it is drawn along. */
static tr_words say_width(const pen *self, size_t row, const char *column)
{
    if (self->plot->position.line.step == 0)
        return tr_say("%.4g %s", get(self, row, column), _("px"));
    return tr_say("%.4g %s", tr_length_in(self->answer, row, column),
                  tr_length_unit_of(self->answer));
}

static void label_bar(const pen *self, const char *text, double end, double level)
{
    const tr_point at = place(self, end, level);
    if (self->plot->transposed)
        label(self, text, (tr_point){at.x, at.y + 3}, (tr_point){0.5, 0});
    else
        label(self, text, (tr_point){at.x + 7, at.y}, (tr_point){0, 0.5});
}

static void line_to(const pen *self, tr_point at)
{
    if (!isnan(at.x + at.y))
        cairo_line_to(self->plot->cr, at.x, at.y);
}

/* Tints what is summed as the net area, and draws the baseline under it. Neighbours differ in
 * strength, so that the border between them shows. */
static void shade(const pen *self, size_t row)
{
    cairo_t *cr = self->plot->cr;
    const tr_table *profile = &self->scene->result->table;
    const tr_series *series = self->scene->series;
    const double start = get(self, row, "start"), end = get(self, row, "end");
    const tr_point from = place(self, start, get(self, row, "baseline_start"));
    const tr_point to = place(self, end, get(self, row, "baseline_end"));
    const tr_series_point *first = tr_series_nearest(series, start, INFINITY);
    const int32_t means = tr_table_find(profile, "mean");
    cairo_new_path(cr);
    line_to(self, from);
    for (const tr_series_point *point = first;
         first && point < series->points + series->count && point->position <= end; point++)
        line_to(self, place(self, point->position,
                            tr_table_number(profile, (size_t)(point - series->points), means)));
    line_to(self, to);
    tr_plot_set_colour(cr, self->colour, row % 2 ? 0.45 : 0.25);
    cairo_fill(cr);
    tr_plot_set_colour(cr, self->colour, 1);
    segment(self, from, to);
}

static tr_words say_share(const pen *self, size_t row)
{
    return tr_say_fixed(get(self, row, "share"), 1, " %");
}

void tr_layer_peaks(const tr_plot *plot, const tr_profile_scene *scene)
{
    pen self;
    if (!take_pen(&self, plot, scene, "peaks", PEAK_COLOUR))
        return;
    const double sign = tr_given(&self.answer->arguments, &tr_parameter_dips) ? -1 : 1;
    const double length = tr_plot_length(plot);
    g_autoptr(GArray) labels = g_array_new(FALSE, FALSE, sizeof(tr_label));
    double last = -INFINITY;
    cairo_set_line_width(plot->cr, 1);
    for (size_t row = 0; row < tr_table_row_count(&self.answer->table); row++) {
        const double position = get(&self, row, "position"), share = get(&self, row, "share");
        const double along = length * tr_range_fraction(plot->position.range, position);
        if (along < -length || along > 2 * length || along < last + LEAST_PEAK_SPACING)
            continue;
        last = along;
        const tr_point top = place(&self, position, get(&self, row, "height"));
        shade(&self, row);
        dot(&self, top, 2.5);
        if (isnan(share + top.x + top.y) || along < 0 || along > length)
            continue;
        const tr_point size = tr_plot_text_size(plot, say_share(&self, row).text);
        g_array_append_vals(labels, &(tr_label){top, size.x + 4, size.y, share, .row = row}, 1);
    }
    tr_label *placed = (tr_label *)labels->data;
    const size_t count =
        tr_place_labels(placed, labels->len, plot->width, plot->height,
                        plot->transposed ? (tr_point){sign, 0} : (tr_point){0, -sign});
    for (size_t i = 0; i < count; i++)
        label(&self, say_share(&self, placed[i].row).text,
              (tr_point){placed[i].corner.x + 2, placed[i].corner.y}, (tr_point){0, 0});
}

bool tr_layer_shows_fit(TrPlots *plots, const tr_result *profile)
{
    const tr_result *answer = tr_curves_result_for(plots, "measure", profile);
    return answer && !isnan(tr_table_get(&answer->table, 0, "fit_sigma"));
}

tr_curve_style tr_layer_fit_style(const tr_plot_theme *theme)
{
    return (tr_curve_style){.colour = tr_plot_palette(theme, FIT_COLOUR), .dash = 1};
}

static void draw_fit(const pen *self)
{
    const tr_series *data = self->scene->series;
    const tr_range shown = self->plot->position.range;
    const double centre = get(self, 0, "fit_centre"), sigma = get(self, 0, "fit_sigma");
    const double amplitude = get(self, 0, "fit_amplitude"), offset = get(self, 0, "fit_offset");
    const double from = fmax(shown.from, data->points[0].position);
    const double to = fmin(shown.to, data->points[data->count - 1].position);
    if (isnan(sigma) || from >= to)
        return;
    /* All the points but the two ends go where the bell is, however narrow. */
    const double first = tr_clamp(centre - 5 * sigma, from, to);
    const double last = tr_clamp(centre + 5 * sigma, from, to);
    cairo_t *cr = self->plot->cr;
    for (int i = -1; i <= FIT_POINTS + 1; i++) {
        const double x = i < 0            ? from
                         : i > FIT_POINTS ? to
                                          : first + (last - first) * i / FIT_POINTS;
        const double z = (x - centre) / sigma;
        const tr_point at = place(self, x, offset + amplitude * exp(-z * z / 2));
        if (isnan(at.x + at.y))
            cairo_new_sub_path(cr);
        else
            cairo_line_to(cr, at.x, at.y);
    }
    cairo_save(cr);
    tr_plot_set_stroke(self->plot, tr_layer_fit_style(&self->plot->theme));
    cairo_stroke(cr);
    cairo_restore(cr);
}

/* From one end of the plot's values to the other, at a position. */
static void rule(const pen *self, double along)
{
    const tr_plot *plot = self->plot;
    if (plot->transposed)
        segment(self, (tr_point){0, along}, (tr_point){plot->width, along});
    else
        segment(self, (tr_point){along, 0}, (tr_point){along, plot->height});
}

static double along_of(const tr_plot *plot, double position)
{
    const double length = tr_plot_length(plot);
    return tr_clamp(length * tr_range_fraction(plot->position.range, position), -FAR, FAR);
}

static void tint(const pen *self, double from, double to)
{
    const tr_plot *plot = self->plot;
    tr_plot_set_colour(plot->cr, self->colour, 0.1);
    if (plot->transposed)
        cairo_rectangle(plot->cr, 0, from, plot->width, to - from);
    else
        cairo_rectangle(plot->cr, from, 0, to - from, plot->height);
    cairo_fill(plot->cr);
    tr_plot_set_colour(plot->cr, self->colour, 1);
}

static void draw_edge(const pen *self)
{
    const tr_plot *plot = self->plot;
    const double from = along_of(plot, get(self, 0, "edge_10"));
    const double to = along_of(plot, get(self, 0, "edge_90")), after = fmax(from, to) + 6;
    if (isnan(from))
        return;
    tint(self, from, to);
    cairo_set_line_width(plot->cr, 1);
    rule(self, from);
    rule(self, to);
    label(self, tr_say(_("10–90 %%: %s"), say_width(self, 0, "edge_10_90").text).text,
          plot->transposed ? (tr_point){plot->width / 2, after}
                           : (tr_point){after, plot->height / 2},
          plot->transposed ? (tr_point){0.5, 0} : (tr_point){0, 0.5});
}

void tr_layer_summary(const tr_plot *plot, const tr_profile_scene *scene)
{
    pen self;
    if (!take_pen(&self, plot, scene, "measure", SUMMARY_COLOUR))
        return;
    draw_fit(&self);
    const double half = get(&self, 0, "baseline") / 2 + get(&self, 0, "height") / 2;
    const double left = get(&self, 0, "fwhm_left"), right = get(&self, 0, "fwhm_right");
    if (!isnan(half)) {
        bar(&self, left, right, half);
        dot(&self, place(&self, get(&self, 0, "centroid"), half), 2.5);
        /* Clear of a peak's label. */
        const tr_words text = tr_say(_("FWHM %s"), say_width(&self, 0, "fwhm").text);
        const tr_point at = place(&self, left, half);
        if (left < plot->position.range.from)
            label_bar(&self, text.text, right, half);
        else if (plot->transposed)
            label(&self, text.text, (tr_point){at.x, at.y - 3}, (tr_point){0.5, 1});
        else
            label(&self, text.text, (tr_point){at.x - 7, at.y}, (tr_point){1, 0.5});
    }
    draw_edge(&self);
}

/* The lines follow the document, so that they never lag behind the pointer. */
void tr_layer_cursors(const tr_plot *plot, const tr_profile_scene *scene)
{
    pen self;
    const double *cursors = tr_curves_cursors(scene->plots);
    if (!cursors || !take_pen(&self, plot, scene, "cursors", CURSOR_COLOUR))
        return;
    const double length = tr_plot_length(plot);
    double along[2];
    for (size_t i = 0; i < 2; i++)
        along[i] = tr_clamp(round(along_of(plot, cursors[i])), 1, length - 1);
    tint(&self, along[0], along[1]);
    cairo_set_line_width(plot->cr, 2);
    for (size_t i = 0; i < 2; i++) {
        rule(&self, along[i]);
        dot(&self,
            place(&self, get(&self, 0, i ? "b" : "a"), get(&self, 0, i ? "value_b" : "value_a")),
            3.5);
        const double side = along[i] < along[1 - i];
        const double gap = side > 0 ? -5 : 5;
        label(&self, i ? _("B") : _("A"),
              plot->transposed ? (tr_point){plot->width, along[i] + gap}
                               : (tr_point){along[i] + gap, 0},
              plot->transposed ? (tr_point){1, side} : (tr_point){side, 0});
    }
    const double middle = along[0] / 2 + along[1] / 2;
    const tr_words text = tr_say(_("Δx %s"), say_width(&self, 0, "dx").text);
    const tr_point size = tr_plot_text_size(plot, text.text);
    if (fabs(along[1] - along[0]) > (plot->transposed ? size.y : size.x) + 8)
        label(&self, text.text,
              plot->transposed ? (tr_point){0, middle} : (tr_point){middle, plot->height},
              plot->transposed ? (tr_point){0, 0.5} : (tr_point){0.5, 1});
}
