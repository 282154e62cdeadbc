#include "render/draw/picture_marks.h"

#include "render/draw/outlines.h"
#include "render/draw/words.h"

#define MOST_LABELS 400
#define MOST_NUMBERED_SOURCES 20
#define STEEPEST 60
#define WIDEST_NAME 130.0
#define PADDING 3.0
#define GAP 3.0

typedef struct {
    tr_point low, high;
} box;

typedef struct {
    tr_plot plot;
    const tr_false_colour *picture;
    tr_point pixel; /* the size of one of the image's */
    uint32_t label_count;
    box labels[MOST_LABELS];
} marker;

static const tr_colour white = {1, 1, 1, 1}, black = {0, 0, 0, 1};

tr_colour tr_contour_colour(const tr_display *display, double value)
{
    return tr_range_fraction(tr_display_range(display), value) > 0.55 ? black : white;
}

static box box_around(tr_point at, tr_point size)
{
    return (box){{at.x - size.x / 2, at.y - size.y / 2}, {at.x + size.x / 2, at.y + size.y / 2}};
}

static box box_of(const marker *self, tr_rect area)
{
    const tr_point pixel = self->pixel, low = {area.x * pixel.x, area.y * pixel.y};
    return (box){low, {low.x + area.width * pixel.x, low.y + area.height * pixel.y}};
}

static bool touch(box a, box b)
{
    return a.low.x < b.high.x + 1 && b.low.x < a.high.x + 1 && a.low.y < b.high.y + 1 &&
           b.low.y < a.high.y + 1;
}

/* A label that lay on a neighbour would be read as the neighbour's. */
static bool is_on_neighbour(const marker *self, const tr_regions *all, tr_rect own, box place)
{
    for (const tr_region *other = all->items; other < all->items + all->count; other++)
        if (!tr_rect_equal(tr_rect_intersect(own, other->box), own) &&
            touch(place, box_of(self, other->box)))
            return true;
    return false;
}

static bool is_free(const marker *self, box place)
{
    if (place.low.x < 0 || place.low.y < 0 || place.high.x > self->plot.width ||
        place.high.y > self->plot.height)
        return false;
    for (const box *other = self->labels; other < self->labels + self->label_count; other++)
        if (touch(place, *other))
            return false;
    return self->label_count < MOST_LABELS;
}

/* Draws one or two lines on a plate that is centred `at`, unless it would cover another. */
static bool put_label(marker *self, const char *const lines[2], tr_point size, tr_point at,
                      tr_colour plate, tr_colour ink)
{
    const box place = box_around(at, size);
    if (!is_free(self, place))
        return false;
    self->labels[self->label_count++] = place;
    tr_plot_set_colour(self->plot.cr, plate, 0.78);
    cairo_rectangle(self->plot.cr, place.low.x, place.low.y, size.x, size.y);
    cairo_fill(self->plot.cr);
    tr_plot_set_colour(self->plot.cr, ink, 1);
    tr_plot_draw_text(&self->plot, lines[0], at, (tr_point){0.5, lines[1] ? 1 : 0.5});
    if (lines[1])
        tr_plot_draw_text(&self->plot, lines[1], at, (tr_point){0.5, 0});
    return true;
}

static tr_point label_size(const marker *self, const char *const lines[2])
{
    const tr_point first = tr_plot_text_size(&self->plot, lines[0]);
    const tr_point second = lines[1] ? tr_plot_text_size(&self->plot, lines[1]) : (tr_point){0};
    return (tr_point){fmax(first.x, second.x) + 2 * PADDING, first.y + second.y + PADDING};
}

/* A large region has its label in its middle, and a small one beside it. */
static bool label_region(marker *self, const tr_regions *all, tr_rect area,
                         const char *const lines[2], tr_colour plate, tr_colour ink)
{
    const tr_point size = label_size(self, lines);
    const tr_point half = {area.width * self->pixel.x / 2, area.height * self->pixel.y / 2};
    const tr_point centre = {area.x * self->pixel.x + half.x, area.y * self->pixel.y + half.y};
    const double x = tr_clamp(centre.x, size.x / 2, self->plot.width - size.x / 2);
    const double y = tr_clamp(centre.y, size.y / 2, self->plot.height - size.y / 2);
    const tr_point away = {half.x + size.x / 2 + GAP, half.y + size.y / 2 + GAP};
    const bool fits = size.x + GAP < 2 * half.x && size.y + GAP < 2 * half.y;
    const tr_point places[] = {centre,
                               {x, centre.y + away.y},
                               {x, centre.y - away.y},
                               {centre.x + away.x, y},
                               {centre.x - away.x, y}};
    for (size_t i = !fits; i < TR_COUNT(places); i++)
        if ((i == 0 || !is_on_neighbour(self, all, area, box_around(places[i], size))) &&
            put_label(self, lines, size, places[i], plate, ink))
            return true;
    return false;
}

static uint32_t label_regions(marker *self)
{
    const tr_region_set *set = self->picture->regions;
    const tr_table *table = &self->picture->stats->table;
    if (set->regions->count > MOST_LABELS / 2)
        return set->regions->count;
    uint32_t unlabelled = 0;
    for (uint32_t i = 0; i < set->regions->count; i++) {
        const tr_region *region = &set->regions->items[i];
        const double value = tr_table_get(table, i, "mean");
        g_autofree char *mean = tr_paper_number(value, tr_decimals_for(value, 4));
        g_autofree char *whole = tr_paper_text(set->named ? region->name : "");
        g_autofree char *name = tr_plot_shorten(&self->plot, whole, WIDEST_NAME);
        const char *const lines[] = {set->named ? name : mean, set->named ? mean : NULL};
        unlabelled += region->area == 0 ||
                      !label_region(self, set->regions, region->box, lines, black, white);
    }
    return unlabelled;
}

static void outline_all(const marker *self, const tr_regions *regions, tr_colour colour)
{
    for (uint32_t i = 0; i < regions->count; i++)
        if (regions->items[i].area > 0)
            tr_outline_region(self->plot.cr, &regions->items[i], (tr_point){0}, self->pixel);
    tr_stroke_outlines(self->plot.cr, colour);
}

static tr_point stretched(const marker *self, tr_point point)
{
    const double zoom = self->picture->viewport.zoom;
    return (tr_point){point.x / zoom * self->pixel.x, point.y / zoom * self->pixel.y};
}

static void draw_contour(const marker *self, uint32_t level)
{
    const tr_false_colour *picture = self->picture;
    const tr_contours *all = &picture->contours;
    cairo_t *cr = self->plot.cr;
    for (const tr_contour_segment *each = all->segments; each < all->segments + all->count;
         each++) {
        if (each->level != level)
            continue;
        const tr_point from = stretched(self, each->from), to = stretched(self, each->to);
        cairo_move_to(cr, from.x, from.y);
        cairo_line_to(cr, to.x, to.y);
    }
    tr_plot_set_colour(cr, tr_contour_colour(&picture->display, picture->levels.ticks[level].value),
                       1);
    cairo_set_line_width(cr, 0.7);
    cairo_stroke(cr);
}

/* How far the colours under a label's corners are from a contour's own, in levels of a channel. */
static uint32_t steepness(const marker *self, tr_point at, tr_point size, uint32_t own)
{
    const tr_false_colour *picture = self->picture;
    const double width = picture->size.x * TR_FALSE_COLOUR_DOTS;
    const double height = picture->size.y * TR_FALSE_COLOUR_DOTS;
    uint32_t most = 0;
    for (uint32_t corner = 0; corner < 4; corner++) {
        const double x = (at.x + (corner & 1 ? size.x : -size.x) / 2) * TR_FALSE_COLOUR_DOTS;
        const double y = (at.y + (corner & 2 ? size.y : -size.y) / 2) * TR_FALSE_COLOUR_DOTS;
        const uint32_t colour = picture->pixels[(size_t)tr_clamp(y, 0, height - 1) * (size_t)width +
                                                (size_t)tr_clamp(x, 0, width - 1)];
        for (uint32_t shift = 0; shift < 24; shift += 8)
            most =
                MAX(most, (uint32_t)abs((int)(colour >> shift & 255) - (int)(own >> shift & 255)));
    }
    return most;
}

/* Where the values change most gently. On an edge, a label would seem to be that of one side. */
static void label_contour(marker *self, uint32_t level)
{
    const tr_false_colour *picture = self->picture;
    const tr_tick *tick = &picture->levels.ticks[level];
    const char *const lines[] = {tick->label, NULL};
    const tr_point size = label_size(self, lines);
    const double fraction = tr_range_fraction(tr_display_range(&picture->display), tick->value);
    const uint32_t own = tr_colour_map_table(
        picture->display.map)[fraction > 0 ? lround(fmin(fraction, 1) * (TR_MAP_LEVELS - 1)) : 0];
    uint32_t gentlest = STEEPEST;
    tr_point best = {0};
    for (size_t i = 0; i < picture->contours.count; i++) {
        if (picture->contours.segments[i].level != level)
            continue;
        const tr_point at = stretched(self, picture->contours.segments[i].from);
        const uint32_t here = steepness(self, at, size, own);
        if (here < gentlest && is_free(self, box_around(at, size))) {
            gentlest = here;
            best = at;
        }
    }
    if (gentlest < STEEPEST)
        put_label(self, lines, size, best, white, black);
}

static void draw_line(const marker *self, const tr_argument *line)
{
    for (size_t i = 0; i + 1 < line->count; i += 2)
        cairo_line_to(self->plot.cr, tr_clamp((line->numbers[i] + 0.5) * self->pixel.x, -1e6, 1e6),
                      tr_clamp((line->numbers[i + 1] + 0.5) * self->pixel.y, -1e6, 1e6));
    tr_stroke_outlines(self->plot.cr, white);
}

uint32_t tr_draw_picture_marks(const tr_plot *plot, const tr_false_colour *picture)
{
    marker self = {*plot, picture,
                   .pixel = {plot->width / picture->viewport.image_width,
                             plot->height / picture->viewport.image_height}};
    const tr_regions *sources = picture->glare ? picture->glare->sources : NULL;
    const tr_colour source = tr_colour_of(tr_source_colour(picture->display.map));
    self.plot.theme.font_size = 10;
    tr_plot_clip(plot);
    cairo_set_line_cap(plot->cr, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(plot->cr, CAIRO_LINE_JOIN_ROUND);
    for (uint32_t level = 0; level < picture->levels.count; level++)
        draw_contour(&self, level);
    if (sources)
        outline_all(&self, sources, source);
    if (picture->regions)
        outline_all(&self, picture->regions->regions, white);
    if (picture->lines.count > 0)
        draw_line(&self, picture->lines.items[0]);

    const uint32_t unlabelled = picture->regions ? label_regions(&self) : 0;
    for (uint32_t i = 0; sources && i < MIN(sources->count, MOST_NUMBERED_SOURCES); i++)
        label_region(&self, sources, sources->items[i].box,
                     (const char *[]){sources->items[i].name, NULL}, source, black);
    self.plot.theme.font_size = 9;
    for (uint32_t level = 0; level < picture->levels.count; level++)
        label_contour(&self, level);
    cairo_restore(plot->cr);
    return unlabelled;
}
