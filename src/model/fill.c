#include "model/fill.h"

#include "base/memory.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Above the rounding of any coordinate, and below the least by which an edge between whole numbers
 * can miss a centre. */
#define BORDER_TOLERANCE 1e-8

/* The most rows, or crossings of rows, that are looked at just to learn whether a shape is cut. A
 * larger one that reaches outside the image is taken to hold a pixel there. */
#define MOST_PROBED 65536

/* Takes a shape's spans in reading order. */
typedef struct {
    tr_region *region;
    tr_rect bounds;
    bool is_probe; /* only `is_cut` is wanted */
    tr_error *error;
} painter;

/* Paints at least those of the shape's pixels that are in the window. */
typedef bool shape_scan(const void *shape, tr_rect window, const painter *out);

static bool paint(const painter *out, int32_t y, int64_t from, int64_t to)
{
    if (from >= to)
        return true;
    const tr_rect inside =
        tr_rect_intersect((tr_rect){(int32_t)from, y, (uint32_t)(to - from), 1}, out->bounds);
    out->region->is_cut |= inside.width < to - from;
    const tr_pixel_run run = {(uint32_t)inside.x, (uint32_t)inside.y, inside.width};
    return out->is_probe || tr_region_add_run(out->region, run, out->error);
}

/* Nearly every shape that is cut shows it in the pixels just round the image. */
static bool fill(shape_scan *scan, const void *shape, tr_rect box, tr_rect bounds,
                 tr_region *region, tr_error *error)
{
    const tr_rect window = tr_rect_intersect(
        box, (tr_rect){bounds.x - 1, bounds.y - 1, bounds.width + 2, bounds.height + 2});
    if (!scan(shape, window, &(painter){region, bounds, false, error}))
        return false;
    if (region->is_cut || tr_rect_area(window) == tr_rect_area(box))
        return true;
    region->is_cut = box.height > MOST_PROBED;
    return region->is_cut || scan(shape, box, &(painter){region, bounds, true, error});
}

int32_t tr_first_pixel_from(double border)
{
    return (int32_t)ceil(border - BORDER_TOLERANCE);
}

/* The pixels whose centres are within these limits or on them. */
static tr_rect box_around(double left, double top, double right, double bottom)
{
    const int32_t x = tr_first_pixel_from(left), y = tr_first_pixel_from(top);
    return (tr_rect){x, y, (uint32_t)(1 - tr_first_pixel_from(-right) - x),
                     (uint32_t)(1 - tr_first_pixel_from(-bottom) - y)};
}

void tr_fill_rect(tr_rect rect, tr_rect bounds, tr_region *region)
{
    region->box = tr_rect_intersect(rect, bounds);
    region->area = tr_rect_area(region->box);
    region->is_cut = region->area < tr_rect_area(rect);
}

typedef struct {
    tr_row_span *span;
    const void *outer, *hole; /* contexts; the hole may be NULL */
} spans;

static bool scan_spans(const void *shape, tr_rect window, const painter *out)
{
    const spans *rows = shape;
    for (int32_t y = window.y; y < window.y + (int32_t)window.height; y++) {
        int64_t from, to, hole_from, hole_to;
        if (!rows->span(rows->outer, y, &from, &to))
            continue;
        if (!rows->hole || !rows->span(rows->hole, y, &hole_from, &hole_to))
            hole_from = hole_to = to;
        if (!paint(out, y, from, hole_from) || !paint(out, y, hole_to, to))
            return false;
    }
    return true;
}

bool tr_fill_spans(tr_row_span *span, const void *context, tr_rect box, tr_rect bounds,
                   tr_region *region, tr_error *error)
{
    return fill(scan_spans, &(spans){span, context, NULL}, box, bounds, region, error);
}

/* An ellipse as its level chords, whose middles lie on a straight line through its centre. */
typedef struct {
    double x, y;
    double half_width, half_height;
    double lean;    /* of that line, in x for each y */
    double stretch; /* a chord's length over that of a circle of the same height */
} chords;

static chords chords_of(tr_ellipse ellipse)
{
    const double slack =
        8 * DBL_EPSILON *
        (1 + fabs(ellipse.x) + fabs(ellipse.y) + fmax(ellipse.radius_x, ellipse.radius_y));
    /* Quarter turns are taken out first, since π/2 has no exact cosine. */
    int quarters;
    const double radians = remquo(ellipse.degrees, 90, &quarters) * (M_PI / 180);
    const double a = (quarters % 2 ? ellipse.radius_y : ellipse.radius_x) + slack;
    const double b = (quarters % 2 ? ellipse.radius_x : ellipse.radius_y) + slack;
    const double sine = a == b ? 0 : sin(radians), cosine = a == b ? 1 : cos(radians);
    const double height = hypot(a * sine, b * cosine);
    return (chords){.x = ellipse.x,
                    .y = ellipse.y,
                    .half_width = hypot(a * cosine, b * sine),
                    .half_height = height,
                    .lean = sine * cosine * (b - a) * (b + a) / (height * height),
                    .stretch = a * b / (height * height)};
}

static bool chord_span(const void *context, int32_t y, int64_t *from, int64_t *to)
{
    const chords *shape = context;
    const double down = y - shape->y;
    if (fabs(down) > shape->half_height)
        return false;
    const double middle = shape->x + shape->lean * down;
    const double half =
        shape->stretch * sqrt((shape->half_height - down) * (shape->half_height + down));
    *from = (int64_t)ceil(middle - half);
    *to = (int64_t)floor(middle + half) + 1;
    return *from < *to;
}

bool tr_fill_ellipse(const tr_ellipse *ellipse, tr_rect bounds, tr_region *region, tr_error *error)
{
    const chords outer = chords_of(*ellipse);
    const chords hole = chords_of((tr_ellipse){.x = ellipse->x,
                                               .y = ellipse->y,
                                               .radius_x = ellipse->hole_radius,
                                               .radius_y = ellipse->hole_radius});
    const tr_rect box = box_around(outer.x - outer.half_width, outer.y - outer.half_height,
                                   outer.x + outer.half_width, outer.y + outer.half_height);
    const spans shape = {chord_span, &outer, ellipse->has_hole ? &hole : NULL};
    return fill(scan_spans, &shape, box, bounds, region, error);
}

/* An edge runs downwards whichever way its polygon goes round, so two polygons that share it work
 * out the very same crossings. */
typedef struct {
    double x, y, across, down;
    int32_t top, bottom; /* the rows in which it crosses the window; `bottom` is not one */
} edge;

typedef struct {
    size_t end; /* of the row's crossings, in the list of all */
    bool flips; /* an odd number of edges come to lie left of the window here, or cease to */
} scan_row;

typedef struct {
    const tr_polygon *polygon;
    tr_rect window;
    edge *edges;
    size_t edge_count;
    scan_row *rows; /* one more than the window has */
    uint64_t crossing_count;
} polygon_scan;

/* The first pixel on the far side of an edge in row y. */
static int32_t column_of(const polygon_scan *scan, const edge *side, int32_t y)
{
    const double x = side->x + (y - side->y) * side->across / side->down;
    return scan->polygon->owns_bottom_right ? 1 - tr_first_pixel_from(-x) : tr_first_pixel_from(x);
}

/* The first row that is below a corner, or the nearest one of the window. */
static int32_t row_of(const polygon_scan *scan, double y)
{
    const int32_t row = (int32_t)(scan->polygon->owns_bottom_right ? floor(y) + 1 : ceil(y));
    return TR_MIN(TR_MAX(row, scan->window.y), scan->window.y + (int32_t)scan->window.height);
}

/* The row in which an edge passes from one side of a column to the other. */
static int32_t row_passing(const polygon_scan *scan, const edge *side, int32_t column)
{
    int32_t low = side->top, high = side->bottom;
    while (low < high) {
        const int32_t middle = low + (high - low) / 2;
        if ((column_of(scan, side, middle) > column) == (side->across >= 0))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Left of the window an edge only decides whether rows start inside, and right of it nothing. */
static void add_edge(polygon_scan *scan, const double *one, const double *other)
{
    const double *upper = one[1] < other[1] ? one : other, *lower = upper == one ? other : one;
    edge side = {upper[0],
                 upper[1],
                 lower[0] - upper[0],
                 lower[1] - upper[1],
                 row_of(scan, upper[1]),
                 row_of(scan, lower[1])};
    const tr_rect window = scan->window;
    const int32_t at_left = row_passing(scan, &side, window.x);
    const int32_t at_right = row_passing(scan, &side, window.x + (int32_t)window.width - 1);
    scan->rows[at_left - window.y].flips ^= true;
    scan->rows[(side.across >= 0 ? side.top : side.bottom) - window.y].flips ^= true;
    side.top = TR_MIN(at_left, at_right);
    side.bottom = TR_MAX(at_left, at_right);
    scan->crossing_count += (uint64_t)(side.bottom - side.top);
    scan->edges[scan->edge_count++] = side;
}

static void add_edges(polygon_scan *scan)
{
    const double *start = scan->polygon->points, *end = start + 2 * scan->polygon->count;
    for (const double *point = start; point < end; point += 2)
        if (isnan(*point))
            start = point + 2;
        else
            add_edge(scan, point, point + 2 < end && !isnan(point[2]) ? point + 2 : start);
}

/* A counting sort by row. */
static void list_crossings(const polygon_scan *scan, int32_t *columns)
{
    scan_row *rows = scan->rows;
    for (const edge *side = scan->edges; side < scan->edges + scan->edge_count; side++)
        for (int32_t y = side->top; y < side->bottom; y++)
            rows[y - scan->window.y + 1].end++;
    for (uint32_t row = 0; row < scan->window.height; row++)
        rows[row + 1].end += rows[row].end;
    for (const edge *side = scan->edges; side < scan->edges + scan->edge_count; side++)
        for (int32_t y = side->top; y < side->bottom; y++)
            columns[rows[y - scan->window.y].end++] = column_of(scan, side, y);
}

static int compare_columns(const void *a, const void *b)
{
    return *(const int32_t *)a - *(const int32_t *)b;
}

static bool paint_crossings(const polygon_scan *scan, const painter *out)
{
    const tr_rect window = scan->window;
    int32_t *columns = tr_alloc(scan->crossing_count, sizeof *columns, out->error);
    if (!columns)
        return false;
    list_crossings(scan, columns);
    bool done = true, starts_inside = false;
    size_t next = 0;
    for (uint32_t row = 0; done && row < window.height; row++) {
        const size_t end = scan->rows[row].end;
        qsort(columns + next, end - next, sizeof *columns, compare_columns);
        starts_inside ^= scan->rows[row].flips;
        for (bool first = starts_inside; done && (first || next < end); first = false) {
            const int32_t from = first ? window.x : columns[next++];
            const int32_t to = next < end ? columns[next++] : window.x + (int32_t)window.width;
            done = paint(out, window.y + (int32_t)row, from, to);
        }
    }
    free(columns);
    return done;
}

static bool scan_polygon(const void *shape, tr_rect window, const painter *out)
{
    if (tr_rect_is_empty(window))
        return true;
    polygon_scan scan = {.polygon = shape, .window = window};
    scan.edges = tr_alloc(scan.polygon->count, sizeof *scan.edges, out->error);
    scan.rows = tr_alloc(window.height + 1, sizeof *scan.rows, out->error);
    bool done = scan.edges && scan.rows;
    if (done) {
        add_edges(&scan);
        if (out->is_probe && scan.crossing_count > MOST_PROBED)
            out->region->is_cut = true;
        else
            done = tr_check_run_count(scan.crossing_count / 2, out->error) &&
                   paint_crossings(&scan, out);
    }
    free(scan.edges);
    free(scan.rows);
    return done;
}

bool tr_fill_polygon(const tr_polygon *polygon, tr_rect bounds, tr_region *region, tr_error *error)
{
    double left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY;
    for (size_t i = 0; i < polygon->count; i++) {
        const double x = polygon->points[2 * i], y = polygon->points[2 * i + 1];
        if (isnan(x))
            continue;
        left = fmin(left, x);
        top = fmin(top, y);
        right = fmax(right, x);
        bottom = fmax(bottom, y);
    }
    return left > right ||
           fill(scan_polygon, polygon, box_around(left, top, right, bottom), bounds, region, error);
}
