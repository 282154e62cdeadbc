#include "render/draw/picture_page.h"

#include "model/luminance.h"
#include "render/draw/legend.h"
#include "render/draw/lettering.h"
#include "render/draw/picture_marks.h"
#include "render/draw/words.h"
#include "render/render.h"

#define BAR_GAP 14.0
#define BAR_WIDTH 14.0
#define SHORTEST_BAR 160.0
#define ARROW 9.0
#define TICK 4.0
#define TITLE_HEIGHT 22.0
#define EDGE 16.0
#define NARROWEST 420.0
#define MOST_WARNINGS 4

typedef struct {
    const tr_false_colour *picture;
    const char *title;
} titled;

static double bar_height(const tr_false_colour *picture)
{
    return fmax(picture->size.y, SHORTEST_BAR);
}

static tr_ticks ticks_of(const tr_false_colour *picture)
{
    tr_ticks ticks = tr_display_ticks(&picture->display, bar_height(picture) / 48);
    /* Paper has room for every digit, and "100k" would look odd above "10000". */
    for (tr_tick *tick = ticks.ticks; tick < ticks.ticks + ticks.count; tick++)
        if (strchr(tick->label, 'k') || strchr(tick->label, 'M'))
            snprintf(tick->label, sizeof tick->label, "%.0f", tick->value);
    return ticks;
}

static char *legend_title(const tr_false_colour *picture)
{
    const tr_result *stats = picture->stats;
    g_autofree char *unit = tr_paper_text(tr_unit_for_reading(stats->unit));
    return g_strconcat(unit[0] ? unit : "Value", stats->is_estimate ? " (estimate)" : "", NULL);
}

/* A pointed end says that some values lie beyond it, and have its colour. */
static void draw_bar(const tr_plot *paper, const tr_false_colour *picture)
{
    cairo_t *cr = paper->cr;
    const tr_range range = tr_display_range(&picture->display);
    const double height = bar_height(picture);
    const double top = picture->values.high > range.to ? ARROW : 0;
    const double bottom = height - (picture->values.low < range.from ? ARROW : 0);
    const tr_point corners[] = {{0, top},
                                {BAR_WIDTH / 2, 0},
                                {BAR_WIDTH, top},
                                {BAR_WIDTH, bottom},
                                {BAR_WIDTH / 2, height},
                                {0, bottom}};
    for (size_t i = 0; i < TR_COUNT(corners); i++)
        cairo_line_to(cr, corners[i].x, corners[i].y);
    cairo_close_path(cr);
    tr_set_source_ramp(cr, picture->display.map, (tr_point){0, bottom}, (tr_point){0, top});
    cairo_fill_preserve(cr);
    tr_plot_set_colour(cr, paper->theme.ink, 1);
    cairo_set_line_width(cr, 0.6);
    cairo_stroke(cr);

    const tr_ticks ticks = ticks_of(picture);
    for (const tr_tick *tick = ticks.ticks; tick < ticks.ticks + ticks.count; tick++) {
        const double y = bottom + (top - bottom) * tr_range_fraction(range, tick->value);
        cairo_rectangle(cr, BAR_WIDTH, y - 0.4, TICK, 0.8);
        cairo_fill(cr);
        tr_plot_draw_text(paper, tick->label, (tr_point){BAR_WIDTH + 2 * TICK, y},
                          (tr_point){0, 0.5});
    }
    for (uint32_t i = 0; i < picture->levels.count; i++) {
        const double value = picture->levels.ticks[i].value, at = tr_range_fraction(range, value);
        if (!(at >= 0 && at <= 1))
            continue;
        tr_plot_set_colour(cr, tr_contour_colour(&picture->display, value), 1);
        cairo_rectangle(cr, 0, bottom + (top - bottom) * at - 0.5, BAR_WIDTH, 1);
        cairo_fill(cr);
    }
}

static void draw_image(const tr_plot *paper, const tr_false_colour *picture)
{
    const int width = (int)picture->size.x * TR_FALSE_COLOUR_DOTS;
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        (unsigned char *)picture->pixels, CAIRO_FORMAT_RGB24, width,
        (int)picture->size.y * TR_FALSE_COLOUR_DOTS, width * (int)sizeof *picture->pixels);
    cairo_save(paper->cr);
    cairo_scale(paper->cr, 1.0 / TR_FALSE_COLOUR_DOTS, 1.0 / TR_FALSE_COLOUR_DOTS);
    cairo_set_source_surface(paper->cr, surface, 0, 0);
    cairo_paint(paper->cr);
    cairo_restore(paper->cr);
    cairo_surface_destroy(surface);
}

/* The colours that are not on the legend. Returns their height. */
static double draw_key(const tr_plot *paper, const tr_false_colour *picture, uint32_t unlabelled,
                       double top)
{
    const tr_regions *sources = picture->glare ? picture->glare->sources : NULL;
    const struct {
        bool shown;
        const char *label;
        uint32_t colour;
        double tint;
    } entries[] = {
        {picture->has_clipped, "saturated", TR_CLIPPED_COLOUR, 1},
        {picture->has_skipped, "masked or no data", TR_NOT_FINITE_COLOUR, 1},
        {sources && sources->count > 0, "glare source", tr_source_colour(picture->display.map), 0},
    };
    tr_plot small = *paper;
    small.theme.font_size = 11;
    tr_legend key = tr_legend_begin(&small, top);
    for (size_t i = 0; i < TR_COUNT(entries); i++)
        if (entries[i].shown)
            tr_legend_add(&key, entries[i].label,
                          (tr_curve_style){.colour = tr_colour_of(entries[i].colour)},
                          entries[i].tint);
    const double height = key.pen.x > 0 ? key.pen.y + key.row_height : 0;
    g_autoptr(GString) note = g_string_new("");
    for (uint32_t i = 0; i < picture->levels.count; i++)
        g_string_append_printf(note, "%s%s%s",
                               i ? ", " : "Contours: ", picture->levels.ticks[i].label,
                               i + 1 == picture->levels.count ? ". " : "");
    if (picture->regions)
        g_string_append(note, "A region's label gives its mean.");
    if (unlabelled)
        g_string_append_printf(note, " Left out for lack of room: %u.", unlabelled);
    tr_plot_set_colour(small.cr, small.theme.ink, 0.7);
    return height + (note->len ? tr_plot_draw_paragraph(&small, note->str, top + height) : 0);
}

static void draw_picture(const tr_plot *paper, const void *context)
{
    const tr_false_colour *picture = context;
    g_autofree char *title = legend_title(picture);
    tr_plot image = *paper;
    image.width = picture->size.x;
    image.height = picture->size.y;
    cairo_save(paper->cr);
    tr_plot_set_colour(paper->cr, paper->theme.ink, 1);
    /* A long unit grows to the left, over the image. */
    const double overhang =
        image.width + BAR_GAP + tr_plot_text_size(paper, title).x - paper->width;
    tr_plot_draw_text(paper, title, (tr_point){image.width + BAR_GAP - fmax(overhang, 0), 0},
                      (tr_point){0, 0});
    cairo_translate(paper->cr, 0, TITLE_HEIGHT);
    draw_image(paper, picture);
    draw_key(paper, picture, tr_draw_picture_marks(&image, picture), bar_height(picture) + 10);
    cairo_translate(paper->cr, image.width + BAR_GAP, 0);
    draw_bar(paper, picture);
    cairo_restore(paper->cr);
}

tr_page tr_picture_page(const tr_false_colour *picture)
{
    tr_plot paper = tr_scratch_paper();
    const tr_ticks ticks = ticks_of(picture);
    double labels = 0;
    for (uint32_t i = 0; i < ticks.count; i++)
        labels = fmax(labels, tr_plot_text_size(&paper, ticks.ticks[i].label).x);
    paper.width = fmax(picture->size.x + BAR_GAP + BAR_WIDTH + 3 * TICK + labels, NARROWEST);
    tr_plot image = paper;
    image.height = picture->size.y;
    image.width = picture->size.x;
    const uint32_t unlabelled = tr_draw_picture_marks(&image, picture);
    const double height =
        TITLE_HEIGHT + bar_height(picture) + 10 + draw_key(&paper, picture, unlabelled, NAN);
    cairo_destroy(paper.cr);
    return (tr_page){paper.width, height, TR_FALSE_COLOUR_DOTS, draw_picture, picture};
}

/* Returns their height. With a `top` of NaN they are only laid out. */
static double draw_warnings(const tr_plot *paper, const tr_result *stats, double top)
{
    g_autoptr(GString) all = g_string_new("");
    for (size_t i = 0; i < MIN(stats->warning_count, MOST_WARNINGS); i++) {
        const char *region = tr_result_warning_region(stats, i), *text = stats->warnings[i].text;
        g_autofree char *warning = region ? g_strdup_printf("region %s: %s", region, text) : NULL;
        g_autofree char *sentence = tr_paper_sentence(warning ? warning : text);
        g_string_append_printf(all, "%s%s", i ? "\n" : "", sentence);
    }
    if (stats->warning_count > MOST_WARNINGS)
        g_string_append_printf(all, "\nThere are %zu warnings in all.", stats->warning_count);
    tr_plot small = *paper;
    small.theme.font_size = 11;
    tr_plot_set_colour(small.cr, small.theme.ink, 1);
    return all->len ? tr_plot_draw_paragraph(&small, all->str, top) : 0;
}

static void draw_titled(const tr_plot *paper, const void *context)
{
    const titled *self = context;
    const tr_page inner = tr_picture_page(self->picture);
    tr_plot area = *paper;
    area.width = inner.width;
    g_autofree char *unit = legend_title(self->picture);
    const double room =
        fmin(self->picture->size.x, inner.width - tr_plot_text_size(paper, unit).x - BAR_GAP);
    g_autofree char *whole = tr_paper_text(self->title);
    g_autofree char *title = tr_plot_shorten(paper, whole, room);
    cairo_translate(paper->cr, EDGE, EDGE);
    tr_plot_set_colour(paper->cr, paper->theme.ink, 1);
    tr_plot_draw_text(paper, title, (tr_point){0, 0}, (tr_point){0, 0});
    inner.draw(&area, inner.context);
    draw_warnings(&area, self->picture->stats, inner.height);
}

bool tr_picture_page_write(const tr_false_colour *picture, const char *title, const char *name,
                           tr_text *out, tr_error *error)
{
    const tr_page inner = tr_picture_page(picture);
    tr_plot paper = tr_scratch_paper();
    paper.width = inner.width;
    const double height = inner.height + draw_warnings(&paper, picture->stats, NAN);
    cairo_destroy(paper.cr);
    const titled content = {picture, title};
    const tr_page page = {inner.width + 2 * EDGE, ceil(height) + 1.5 * EDGE, inner.dots,
                          draw_titled, &content};
    return tr_page_write(&page, name, out, error);
}
