#include "render/outline_edit.h"

#include "base/memory.h"
#include "render/line_edit.h"
#include "render/region_edit.h"
#include "render/selection.h"

#include <stdlib.h>
#include <string.h>

#define REACH 7.0
#define LEAST_TARGET 4.0
#define ROOM_FOR_HANDLES 16.0
#define MOST_VERTEX_HANDLES 64
#define TURN_CLEARANCE 22.0
#define SNAP_DEGREES 15.0
#define HOLE_SHARE 0.6
#define RADIANS (M_PI / 180)

/* The way from a centre to each handle of a radius: right, up, left and down. */
static const tr_point compass[] = {{1, 0}, {0, -1}, {-1, 0}, {0, 1}};

static double distance(tr_point a, tr_point b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

/* Adding 0 turns −0 into 0. */
static double hundredths(double value)
{
    return round(value * 100) / 100 + 0;
}

/* Keeps a typed 0.1 from becoming 1.1000000000000001 when 1 is added. */
static double as_typed(double value)
{
    return round(value * 1e8) / 1e8 + 0;
}

static bool set_numbers(tr_outline *outline, const double *numbers, size_t count, tr_error *error)
{
    double *own = tr_alloc(count, sizeof *own, error);
    if (!own)
        return false;
    memcpy(own, numbers, count * sizeof *own);
    free(outline->numbers);
    outline->numbers = own;
    outline->count = count;
    return true;
}

tr_rect tr_outline_frame(const tr_outline *outline)
{
    const double *n = outline->numbers;
    if (!n || (outline->kind != TR_OUTLINE_RECT && outline->kind != TR_OUTLINE_GRID))
        return (tr_rect){0};
    return (tr_rect){(int32_t)n[0], (int32_t)n[1], (uint32_t)n[2], (uint32_t)n[3]};
}

/* A grid keeps a pixel for each cell. */
static void set_frame(tr_outline *outline, tr_rect frame)
{
    double *n = outline->numbers;
    const bool grid = outline->kind == TR_OUTLINE_GRID;
    n[0] = frame.x;
    n[1] = frame.y;
    n[2] = fmax(frame.width, grid ? n[4] : 1);
    n[3] = fmax(frame.height, grid ? n[5] : 1);
}

static tr_point centre_of_rect(tr_rect rect)
{
    return (tr_point){rect.x + (rect.width - 1.0) / 2, rect.y + (rect.height - 1.0) / 2};
}

/* A polygon's is the mean of its vertices, which turning leaves where it is. */
static tr_point centre_of(const tr_outline *outline)
{
    const double *n = outline->numbers;
    if (!tr_rect_is_empty(tr_outline_frame(outline)))
        return centre_of_rect(tr_outline_frame(outline));
    if (outline->kind != TR_OUTLINE_POLYGON)
        return (tr_point){n[0], n[1]};
    tr_point sum = {0, 0};
    for (size_t i = 0; i < outline->count; i += 2)
        sum = (tr_point){sum.x + n[i], sum.y + n[i + 1]};
    return (tr_point){2 * sum.x / (double)outline->count, 2 * sum.y / (double)outline->count};
}

/* Of a circle whose pixels run from `first`. Where the image cuts one side off, the other tells. */
static double middle_of(int32_t first, uint32_t length, double radius, uint32_t size)
{
    const double start = first - 0.5, end = start + length;
    const bool cut_at_start = first == 0, cut_at_end = first + length == size;
    return cut_at_start == cut_at_end ? (start + end) / 2
           : cut_at_start             ? end - radius
                                      : start + radius;
}

static tr_point shown_centre(const tr_shown_outline *shown)
{
    if (shown->outline->kind != TR_OUTLINE_POINTS)
        return centre_of(shown->outline);
    const tr_rect box = shown->box;
    const double radius = shown->outline->numbers[1];
    return (tr_point){middle_of(box.x, box.width, radius, shown->viewport->image_width),
                      middle_of(box.y, box.height, radius, shown->viewport->image_height)};
}

static double angle_of(const tr_outline *outline)
{
    return outline->kind == TR_OUTLINE_ELLIPSE && outline->count > 4 ? outline->numbers[4] : 0;
}

/* The image's y runs down, so anticlockwise takes right to up. */
static tr_point turned(tr_point way, double degrees)
{
    const double c = cos(degrees * RADIANS), s = sin(degrees * RADIANS);
    return (tr_point){way.x * c + way.y * s, way.y * c - way.x * s};
}

/* Which number is the radius at a handle. An annulus has its outer handles first. */
static size_t radius_index(tr_outline_kind kind, uint32_t handle)
{
    return kind == TR_OUTLINE_POINTS    ? 1
           : kind == TR_OUTLINE_ELLIPSE ? 2 + handle % 2
           : kind == TR_OUTLINE_ANNULUS ? 3 - handle / 4
                                        : 2;
}

/* The longer side of what an outline covers, in the image's pixels. */
static double size_of(const tr_outline *outline)
{
    const double *n = outline->numbers;
    if (!tr_rect_is_empty(tr_outline_frame(outline)))
        return fmax(n[2], n[3]);
    if (outline->kind != TR_OUTLINE_POLYGON)
        return 2 * fmax(n[radius_index(outline->kind, 0)], n[radius_index(outline->kind, 1)]);
    const tr_point centre = centre_of(outline);
    double most = 0;
    for (size_t i = 0; i < outline->count; i += 2)
        most = fmax(most, 2 * distance(centre, (tr_point){n[i], n[i + 1]}));
    return most;
}

static bool has_room(const tr_shown_outline *shown)
{
    return shown->outline->numbers &&
           size_of(shown->outline) * shown->viewport->zoom >= ROOM_FOR_HANDLES;
}

uint32_t tr_handle_count(const tr_shown_outline *shown)
{
    const tr_outline *outline = shown->outline;
    if (!has_room(shown) || !tr_rect_is_empty(tr_outline_frame(outline)))
        return 0;
    if (outline->kind == TR_OUTLINE_POLYGON)
        return outline->count / 2 <= MOST_VERTEX_HANDLES ? (uint32_t)(outline->count / 2) : 0;
    return outline->kind == TR_OUTLINE_ANNULUS ? 8 : 4;
}

tr_point tr_handle_place(const tr_shown_outline *shown, uint32_t index)
{
    const tr_outline *outline = shown->outline;
    const double *n = outline->numbers;
    if (outline->kind == TR_OUTLINE_POLYGON)
        return tr_viewport_to_screen(shown->viewport,
                                     (tr_point){n[2 * (size_t)index], n[2 * (size_t)index + 1]});
    const tr_point centre = shown_centre(shown);
    const tr_point way = turned(compass[index % 4], angle_of(outline));
    const double radius = n[radius_index(outline->kind, index)];
    return tr_viewport_to_screen(shown->viewport,
                                 (tr_point){centre.x + radius * way.x, centre.y + radius * way.y});
}

bool tr_outline_can_turn(const tr_outline *outline)
{
    return outline->numbers &&
           (outline->kind == TR_OUTLINE_RECT || outline->kind == TR_OUTLINE_ELLIPSE ||
            outline->kind == TR_OUTLINE_POLYGON);
}

bool tr_turn_handle(const tr_shown_outline *shown, tr_point *foot, tr_point *handle)
{
    const tr_outline *outline = shown->outline;
    if (!tr_outline_can_turn(outline) || !has_room(shown))
        return false;
    const tr_point centre = tr_viewport_to_screen(shown->viewport, centre_of(outline));
    if (outline->kind == TR_OUTLINE_RECT)
        *foot = (tr_point){centre.x, centre.y - outline->numbers[3] * shown->viewport->zoom / 2};
    else
        *foot = tr_handle_place(shown, outline->kind == TR_OUTLINE_ELLIPSE);
    const double length = distance(centre, *foot);
    const tr_point way =
        length > 0 ? (tr_point){(foot->x - centre.x) / length, (foot->y - centre.y) / length}
                   : compass[1];
    *handle = (tr_point){foot->x + TURN_CLEARANCE * way.x, foot->y + TURN_CLEARANCE * way.y};
    return true;
}

tr_grip tr_grip_at(const tr_shown_outline *shown, tr_point point)
{
    tr_grip grip = {TR_PART_NONE, 0};
    double nearest = REACH;
    for (uint32_t i = 0, count = tr_handle_count(shown); i < count; i++) {
        const double away = distance(point, tr_handle_place(shown, i));
        if (away < nearest) {
            grip = (tr_grip){TR_PART_HANDLE, i};
            nearest = away;
        }
    }
    tr_point foot, handle;
    if (tr_turn_handle(shown, &foot, &handle) && distance(point, handle) < nearest)
        return (tr_grip){TR_PART_TURN, 0};
    const uint32_t edges = tr_region_grip(shown->viewport, tr_outline_frame(shown->outline), point);
    return edges && edges != TR_EDGE_ALL ? (tr_grip){TR_PART_EDGES, edges} : grip;
}

bool tr_region_is_at(const tr_region *region, const tr_viewport *viewport, tr_point point)
{
    const tr_point at = tr_viewport_to_image(viewport, point);
    const double reach = 0.5 + LEAST_TARGET / viewport->zoom;
    const tr_rect box = region->box;
    const tr_point centre = centre_of_rect(box);
    if (tr_rect_is_empty(box) || fabs(at.x - centre.x) > (box.width - 1.0) / 2 + reach ||
        fabs(at.y - centre.y) > (box.height - 1.0) / 2 + reach)
        return false;
    for (size_t i = 0; region->runs && i < region->run_count; i++) {
        const tr_pixel_run run = region->runs[i];
        if (fabs(at.y - run.y) <= reach && at.x >= run.x - reach &&
            at.x <= run.x + (run.length - 1.0) + reach)
            return true;
    }
    return !region->runs;
}

void tr_outline_move(tr_outline *outline, tr_point by, tr_rect bounds)
{
    const tr_rect frame = tr_outline_frame(outline);
    if (!tr_rect_is_empty(frame)) {
        set_frame(outline, tr_selection_moved((tr_selection){.region = frame}, by, bounds).region);
    } else if (outline->kind != TR_OUTLINE_POINTS) {
        const tr_shape centre = {TR_SHAPE_RADIAL, .from = centre_of(outline)};
        const tr_point to =
            tr_selection_moved((tr_selection){.shape = centre}, by, bounds).shape.from;
        const double shift[] = {round(to.x - centre.from.x), round(to.y - centre.from.y)};
        for (size_t i = 0; i < (outline->kind == TR_OUTLINE_POLYGON ? outline->count : 2); i++)
            outline->numbers[i] = as_typed(outline->numbers[i] + shift[i % 2]);
    }
}

/* An annulus keeps its two radii apart, and in order. */
static void set_radius(tr_outline *outline, size_t index, double radius)
{
    double *n = outline->numbers;
    if (outline->kind == TR_OUTLINE_ANNULUS)
        n[index] = as_typed(index == 2 ? fmax(fmin(radius, n[3] - 1), 0) : fmax(radius, n[2] + 1));
    else
        n[index] = as_typed(fmax(radius, 0.5));
}

static void stretch_polygon(tr_outline *outline, size_t axis, double by)
{
    double *n = outline->numbers, low = INFINITY, high = -INFINITY;
    for (size_t i = axis; i < outline->count; i += 2) {
        low = fmin(low, n[i]);
        high = fmax(high, n[i]);
    }
    for (size_t i = axis; by != 0 && high > low && i < outline->count; i += 2)
        n[i] = hundredths(low + (n[i] - low) * fmax(high - low + by, 1) / (high - low));
}

void tr_outline_stretch(tr_outline *outline, tr_point by, tr_rect bounds)
{
    const tr_rect frame = tr_outline_frame(outline);
    const size_t outer = radius_index(outline->kind, 0);
    if (!tr_rect_is_empty(frame)) {
        set_frame(outline,
                  tr_selection_stretched((tr_selection){.region = frame}, by, bounds).region);
    } else if (outline->kind == TR_OUTLINE_POLYGON) {
        stretch_polygon(outline, 0, by.x);
        stretch_polygon(outline, 1, by.y);
    } else if (outline->kind == TR_OUTLINE_ELLIPSE) {
        /* Each key changes the radius that lies nearer to its own direction. */
        const bool upright = fabs(remainder(angle_of(outline), 180)) > 45;
        set_radius(outline, 2, outline->numbers[2] + (upright ? by.y : by.x));
        set_radius(outline, 3, outline->numbers[3] + (upright ? by.x : by.y));
    } else {
        set_radius(outline, outer, outline->numbers[outer] + by.x + by.y);
    }
}

bool tr_outline_turn(tr_outline *outline, double degrees, tr_error *error)
{
    const double *n = outline->numbers;
    if (degrees == 0 || !tr_outline_can_turn(outline))
        return true;
    if (outline->kind == TR_OUTLINE_ELLIPSE) {
        const double angle = hundredths(remainder(angle_of(outline) + degrees, 360));
        return set_numbers(outline, (double[]){n[0], n[1], n[2], n[3], angle}, 5, error);
    }
    if (outline->kind == TR_OUTLINE_RECT) {
        const double left = n[0] - 0.5, top = n[1] - 0.5, right = left + n[2], bottom = top + n[3];
        if (!set_numbers(outline, (double[]){left, top, right, top, right, bottom, left, bottom}, 8,
                         error))
            return false;
        outline->kind = TR_OUTLINE_POLYGON;
    }
    const tr_point centre = centre_of(outline);
    for (double *at = outline->numbers; at < outline->numbers + outline->count; at += 2) {
        const tr_point way = turned((tr_point){at[0] - centre.x, at[1] - centre.y}, degrees);
        at[0] = hundredths(centre.x + way.x);
        at[1] = hundredths(centre.y + way.y);
    }
    return true;
}

/* The points keep their pattern, so dragging one spreads them all about the centre. */
static bool spread_points(const tr_shown_outline *shown, tr_point by, tr_error *error)
{
    const double *n = shown->outline->numbers;
    const double *p = shown->panel;
    const double width = p ? (p[2] - p[0] + p[4] - p[6]) / 2 : shown->viewport->image_width;
    const double height = p ? (p[5] - p[3] + p[7] - p[1]) / 2 : shown->viewport->image_height;
    const tr_point centre = p ? centre_of(&(tr_outline){TR_OUTLINE_POLYGON, 8, (double *)p})
                              : (tr_point){(width - 1) / 2, (height - 1) / 2};
    const tr_point at = shown_centre(shown);
    const tr_point out = {(at.x - centre.x) / width, (at.y - centre.y) / height};
    const double square = out.x * out.x + out.y * out.y;
    const double half = 0.5 - (shown->outline->count > 2 ? n[2] : TR_USUAL_MARGIN);
    if (!isfinite(square) || square < half * half / 4)
        return true;
    const double spread = 1 + (by.x / width * out.x + by.y / height * out.y) / square;
    const double margin = round(tr_clamp(0.5 - half * spread, 0, 0.45) * 1000) / 1000;
    return set_numbers(shown->outline, (double[]){n[0], n[1], margin}, 3, error);
}

/* A grid that would be too small for its cells stops short, and its opposite edge stays put. */
static void drag_edges(const tr_shown_outline *shown, uint32_t edges, tr_point from, tr_point to)
{
    double *n = shown->outline->numbers;
    const tr_rect old = tr_outline_frame(shown->outline);
    const tr_rect frame = tr_region_drag(shown->viewport, old, edges, from, to);
    set_frame(shown->outline, frame);
    if (n[2] > frame.width)
        n[0] = old.x + (edges & TR_EDGE_LEFT ? old.width - n[2] : 0);
    if (n[3] > frame.height)
        n[1] = old.y + (edges & TR_EDGE_TOP ? old.height - n[3] : 0);
}

static void drag_handle(const tr_shown_outline *shown, uint32_t handle, tr_point to)
{
    tr_outline *outline = shown->outline;
    if (outline->kind == TR_OUTLINE_POLYGON) {
        const tr_point vertex = tr_viewport_pixel_at(shown->viewport, to);
        outline->numbers[2 * (size_t)handle] = vertex.x + 0;
        outline->numbers[2 * (size_t)handle + 1] = vertex.y + 0;
        return;
    }
    const tr_point centre = shown_centre(shown), at = tr_viewport_to_image(shown->viewport, to);
    const tr_point way = turned(compass[handle % 4], angle_of(outline));
    const double along = fabs((at.x - centre.x) * way.x + (at.y - centre.y) * way.y);
    set_radius(outline, radius_index(outline->kind, handle),
               round(outline->kind == TR_OUTLINE_ELLIPSE ? along : distance(at, centre)));
}

static double degrees_turned(const tr_shown_outline *shown, tr_point from, tr_point to, bool snap)
{
    const tr_point c = tr_viewport_to_screen(shown->viewport, centre_of(shown->outline));
    const double by = (atan2(c.y - to.y, to.x - c.x) - atan2(c.y - from.y, from.x - c.x)) / RADIANS;
    const double before = angle_of(shown->outline), step = snap ? SNAP_DEGREES : 0.5;
    return round((before + by) / step) * step - before;
}

bool tr_outline_drag(const tr_shown_outline *shown, tr_grip grip, tr_point from, tr_point to,
                     bool snap, tr_error *error)
{
    const tr_viewport *viewport = shown->viewport;
    tr_outline *outline = shown->outline;
    const tr_point by = {round((to.x - from.x) / viewport->zoom),
                         round((to.y - from.y) / viewport->zoom)};
    if (grip.part == TR_PART_TURN)
        return tr_outline_turn(outline, degrees_turned(shown, from, to, snap), error);
    if (grip.part == TR_PART_EDGES)
        drag_edges(shown, grip.index, from, to);
    else if (grip.part == TR_PART_HANDLE)
        drag_handle(shown, grip.index, to);
    else if (outline->kind == TR_OUTLINE_POINTS)
        return spread_points(shown, by, error);
    else
        tr_outline_move(outline, by,
                        (tr_rect){0, 0, viewport->image_width, viewport->image_height});
    return true;
}

bool tr_outline_draw(tr_outline *outline, tr_outline_kind kind, const tr_viewport *viewport,
                     tr_point from, tr_point to, tr_error *error)
{
    const tr_rect box = tr_region_drag(viewport, (tr_rect){0}, 0, from, to);
    const tr_point at = tr_nearest_pixel(viewport, from), end = tr_viewport_pixel_at(viewport, to);
    const double radius = fmax(round(distance(at, end)), 1);
    outline->kind = kind;
    switch (kind) {
    case TR_OUTLINE_CIRCLE:
        return set_numbers(outline, (double[]){at.x, at.y, radius}, 3, error);
    case TR_OUTLINE_ANNULUS:
        return set_numbers(outline, (double[]){at.x, at.y, floor(radius * HOLE_SHARE), radius}, 4,
                           error);
    case TR_OUTLINE_ELLIPSE:
        return set_numbers(
            outline,
            (double[]){at.x, at.y, fmax(fabs(end.x - at.x), 1), fmax(fabs(end.y - at.y), 1)}, 4,
            error);
    case TR_OUTLINE_POLYGON:
        return set_numbers(outline,
                           (double[]){round((at.x + end.x) / 2), at.y, end.x, end.y, at.x, end.y},
                           6, error);
    default:
        outline->kind = TR_OUTLINE_RECT;
        return set_numbers(outline, (double[]){box.x, box.y, box.width, box.height}, 4, error);
    }
}
