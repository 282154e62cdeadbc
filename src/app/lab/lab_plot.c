/* Time against size on logarithmic axes: panels side by side that share their scales. */
#include "app/lab/lab_page.h"

#define LEFT_ROOM 46
#define TOP_ROOM 24
#define FOOT_ROOM 42
#define PANEL_GAP 14

/* The places along the axis at which points will come. */
typedef struct {
    uint32_t count;
    double positions[TR_LAB_MOST_PLACES];
    tr_words labels[TR_LAB_MOST_PLACES];
} places;

tr_colour tr_lab_colour(const tr_plot_theme *theme, uint32_t index)
{
    /* The palette's seventh, a teal, is hard to tell from its green and its blue. */
    return index == 6 ? theme->ink : tr_plot_palette(theme, index);
}

static void add_place(places *all, double position, tr_words label)
{
    if (all->count == TR_LAB_MOST_PLACES)
        return;
    all->positions[all->count] = position;
    all->labels[all->count++] = label;
}

static places places_of(const TrLab *lab, const tr_lab_chart *chart)
{
    const tr_lab_experiment *experiment = lab->report.experiment;
    places all = {0};
    if (chart->view.against_cost) {
        for (const tr_lab_setting *each = experiment->settings; each->name; each++)
            if (each->own_cost == chart->view.setting->own_cost)
                add_place(&all, each->shared_cost, tr_say("%u", each->shared_cost));
        return all;
    }
    const tr_lab_size one[2] = {lab->size};
    for (const tr_lab_size *size = lab->size.width ? one : experiment->sweep; size->width; size++)
        add_place(&all, (double)size->width * size->height,
                  size->width == size->height ? tr_say("%u²", size->width)
                                              : tr_say("%u×%u", size->width, size->height));
    return all;
}

/* From the right, so that the largest is always named, and as many more as there is room for. */
static void draw_places(const tr_plot *plot, const places *all)
{
    double free_up_to = plot->width + PANEL_GAP / 2.0;
    for (uint32_t i = all->count; i-- > 0;) {
        const double x = floor(tr_plot_point(plot, all->positions[i], plot->value.range.from).x);
        const double half = tr_plot_text_size(plot, all->labels[i].text).x / 2;
        const double centre = i + 1 == all->count ? fmin(x, free_up_to - half) : x;
        const bool labelled = centre + half <= free_up_to && centre - half >= -PANEL_GAP / 2.0;
        tr_plot_set_colour(plot->cr, plot->theme.ink, 0.08);
        cairo_rectangle(plot->cr, x, 0, 1, plot->height);
        cairo_fill(plot->cr);
        if (!labelled)
            continue;
        tr_plot_set_colour(plot->cr, plot->theme.ink, 0.75);
        tr_plot_draw_text(plot, all->labels[i].text, (tr_point){centre, plot->height + 5},
                          (tr_point){0.5, 0});
        free_up_to = centre - half - 8;
    }
}

static void draw_time(const tr_plot *plot, double ms, bool labelled)
{
    if (ms < plot->value.range.from || ms > plot->value.range.to)
        return;
    const double y = floor(tr_plot_point(plot, plot->position.range.from, ms).y);
    tr_plot_set_colour(plot->cr, plot->theme.ink, 0.08);
    cairo_rectangle(plot->cr, 0, y, plot->width, 1);
    cairo_fill(plot->cr);
    const tr_words label = ms > 999      ? tr_say("%g s", ms / 1e3)
                           : ms > 0.999  ? tr_say("%g ms", ms)
                           : ms > 999e-6 ? tr_say("%g µs", ms * 1e3)
                                         : tr_say("%g ns", ms * 1e6);
    tr_plot_set_colour(plot->cr, plot->theme.ink, 0.75);
    if (labelled)
        tr_plot_draw_text(plot, label.text, (tr_point){-6, y}, (tr_point){1, 0.5});
}

/* Powers of ten, and twos and fives too where there are few of those. */
static void draw_times(const tr_plot *plot, bool labelled)
{
    const tr_range range = plot->value.range;
    for (int power = (int)floor(log10(range.from)); power <= log10(range.to); power++) {
        draw_time(plot, pow(10, power), labelled);
        if (range.to > 300 * range.from)
            continue;
        draw_time(plot, 2 * pow(10, power), labelled);
        draw_time(plot, 5 * pow(10, power), labelled);
    }
}

/* A line through the medians, with a whisker over the middle half of each point's runs. */
static void draw_curve(const tr_plot *plot, const tr_lab_chart *chart, uint32_t device,
                       uint32_t variant, tr_colour colour)
{
    const tr_lab_point *points[TR_LAB_MOST_PLACES];
    tr_series_point medians[TR_LAB_MOST_PLACES];
    const uint32_t count = tr_lab_chart_curve(chart, device, variant, points);
    tr_plot_set_colour(plot->cr, colour, 0.45);
    for (uint32_t i = 0; i < count; i++) {
        const double position = tr_lab_chart_position(chart, points[i]);
        const tr_point top = tr_plot_point(plot, position, points[i]->q3_ms);
        const tr_point foot =
            tr_plot_point(plot, position, fmax(points[i]->q1_ms, chart->least_ms));
        cairo_rectangle(plot->cr, top.x - 1.5, top.y, 3, foot.y - top.y);
        medians[i] = (tr_series_point){position, points[i]->median_ms};
    }
    cairo_fill(plot->cr);
    tr_plot_draw_series(plot, &(tr_series){count, medians}, (tr_curve_style){.colour = colour});
}

static void draw_panel(const tr_plot *plot, const TrLab *lab, const tr_lab_chart *chart,
                       uint32_t panel)
{
    const bool by_variant = lab->report.experiment->compares_devices;
    if (chart->device_count == 0)
        return;
    tr_plot_set_colour(plot->cr, plot->theme.ink, 1);
    tr_plot_draw_text(plot,
                      by_variant ? chart->variants[panel]
                                 : tr_lab_say_device(lab, chart->devices[panel]).text,
                      (tr_point){0, -5}, (tr_point){0, 1});
    for (uint32_t i = 0; i < (by_variant ? chart->device_count : chart->variant_count); i++)
        draw_curve(plot, chart, by_variant ? i : panel, by_variant ? panel : i,
                   tr_lab_colour(&plot->theme, i));
}

/* At least a decade, so that the axis always has a label. */
static tr_range time_range(const tr_lab_chart *chart)
{
    if (isnan(chart->least_ms))
        return (tr_range){0.0007, 150, true};
    const double margin = fmax(1.4, sqrt(12 * chart->least_ms / chart->most_ms));
    return (tr_range){chart->least_ms / margin, chart->most_ms * margin, true};
}

static tr_words axis_title(const tr_lab_chart *chart)
{
    if (!chart->view.against_cost)
        return tr_say("%s", _("Image size"));
    if (chart->largest.width == 0)
        return tr_say("%s", _("A, the cost of the shared values"));
    return tr_say(_("A, the cost of the shared values, at %u×%u"), chart->largest.width,
                  chart->largest.height);
}

void tr_lab_plot_draw(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    const TrLab *lab = data;
    const tr_lab_chart chart = tr_lab_current_chart(lab);
    const places all = places_of(lab, &chart);
    const bool by_variant = lab->report.experiment->compares_devices && chart.device_count > 0;
    const uint32_t panels = by_variant ? chart.variant_count : TR_MAX(chart.device_count, 1);
    const double pitch = floor((width - LEFT_ROOM + PANEL_GAP / 2.0) / panels);
    const double margin = pow(fmax(all.positions[all.count - 1] / all.positions[0], 2), 0.05);
    const tr_plot plot = {
        .cr = cr,
        .theme = tr_plot_theme_of(GTK_WIDGET(area)),
        .width = fmax(pitch - PANEL_GAP, 1),
        .height = height - TOP_ROOM - FOOT_ROOM,
        .position = {{all.positions[0] / margin, all.positions[all.count - 1] * margin, true},
                     .unlabelled = true},
        .value = {time_range(&chart), .unlabelled = true},
    };
    tr_plot_set_colour(cr, plot.theme.ink, 0.75);
    tr_plot_draw_text(&plot, axis_title(&chart).text, (tr_point){(LEFT_ROOM + width) / 2.0, height},
                      (tr_point){0.5, 1});
    cairo_translate(cr, LEFT_ROOM, TOP_ROOM);
    for (uint32_t panel = 0; panel < panels; panel++) {
        tr_plot_draw_axes(&plot);
        draw_places(&plot, &all);
        draw_times(&plot, panel == 0);
        draw_panel(&plot, lab, &chart, panel);
        cairo_translate(cr, pitch, 0);
    }
}
