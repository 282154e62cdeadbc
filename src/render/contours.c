#include "render/contours.h"

#include "base/memory.h"

#include <stdlib.h>

/* The pixels that are sampled along one side. They are multiples of the stride, so that lines stay
 * put during a pan, and then the image's last one. */
typedef struct {
    uint32_t first, stride, last, count;
} grid_side;

typedef struct {
    tr_point at; /* on screen */
    double value;
} node;

tr_ticks tr_contour_levels(const tr_display *display, double intervals)
{
    const tr_range range = tr_display_range(display);
    const tr_ticks ticks = tr_display_ticks(display, intervals);
    tr_ticks levels = {0};
    for (uint32_t i = 0; i < ticks.count; i++)
        if (fabs(tr_range_fraction(range, ticks.ticks[i].value) - 0.5) < 0.5 - 1e-9)
            levels.ticks[levels.count++] = ticks.ticks[i];
    return levels;
}

static grid_side side_of(tr_range visible, uint32_t size, uint32_t stride)
{
    const uint32_t first = (uint32_t)tr_clamp(floor(visible.from), 0, size - 1) / stride * stride;
    const uint32_t last = (uint32_t)tr_clamp(ceil(visible.to), 0, size - 1);
    return (grid_side){first, stride, size - 1, (uint32_t)tr_divide_up(last - first, stride) + 1};
}

static uint32_t pixel_of(grid_side side, uint32_t index)
{
    return (uint32_t)TR_MIN(side.first + (uint64_t)index * side.stride, side.last);
}

/* It starts from the lower value, so that two squares agree on the side that they share. */
static tr_point crossing(const node *a, const node *b, double level)
{
    const node *low = a->value < b->value ? a : b, *high = low == a ? b : a;
    const double part = (level / 2 - low->value / 2) / (high->value / 2 - low->value / 2);
    return (tr_point){low->at.x + part * (high->at.x - low->at.x),
                      low->at.y + part * (high->at.y - low->at.y)};
}

/* The corners go round the square. */
static bool cross_square(const node *const corners[4], double level, uint32_t index,
                         tr_contours *contours, tr_error *error)
{
    tr_point points[4];
    size_t count = 0;
    double mean = 0;
    for (size_t i = 0; i < 4; i++) {
        const node *here = corners[i], *next = corners[(i + 1) % 4];
        if ((here->value >= level) != (next->value >= level))
            points[count++] = crossing(here, next, level);
        mean += here->value / 4;
    }
    /* At a saddle, the lines cut off the two corners that are unlike the middle. */
    const size_t turn = count == 4 && (corners[0]->value >= level) != (mean >= level);
    for (size_t i = turn; i < count; i += 2) {
        if (!tr_grow(&contours->segments, contours->count, sizeof *contours->segments, error))
            return false;
        contours->segments[contours->count++] =
            (tr_contour_segment){points[i], points[(i + 1) % count], index};
    }
    return true;
}

static bool trace_square(const node *above, const node *below, const tr_ticks *levels,
                         tr_contours *contours, tr_error *error)
{
    const node *const corners[4] = {above, above + 1, below + 1, below};
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < 4; i++) {
        if (!isfinite(corners[i]->value))
            return true;
        low = TR_MIN(low, corners[i]->value);
        high = TR_MAX(high, corners[i]->value);
    }
    for (uint32_t i = 0; i < levels->count; i++) {
        const double level = levels->ticks[i].value;
        if (low < level && level <= high && !cross_square(corners, level, i, contours, error))
            return false;
    }
    return true;
}

/* It stops after the row that passes the limit. */
static bool trace_grid(const tr_picture *picture, const tr_viewport *viewport, uint32_t stride,
                       const tr_ticks *levels, tr_contours *contours, tr_error *error)
{
    const grid_side across = side_of(tr_viewport_x_range(viewport), viewport->image_width, stride);
    const grid_side down = side_of(tr_viewport_y_range(viewport), viewport->image_height, stride);
    node *rows = tr_alloc(2 * (uint64_t)across.count, sizeof *rows, error);
    bool done = rows != NULL;
    for (uint32_t j = 0; done && j < down.count && contours->count <= TR_MAX_CONTOUR_SEGMENTS;
         j++) {
        node *below = rows + (j % 2 ? across.count : 0), *above = rows + (j % 2 ? 0 : across.count);
        for (uint32_t i = 0; i < across.count; i++) {
            const uint32_t x = pixel_of(across, i), y = pixel_of(down, j);
            below[i] = (node){tr_viewport_to_screen(viewport, (tr_point){x, y}),
                              tr_picture_value(picture, x, y)};
        }
        for (uint32_t i = 0; done && j > 0 && i + 1 < across.count; i++)
            done = trace_square(above + i, below + i, levels, contours, error);
    }
    free(rows);
    return done;
}

bool tr_trace_contours(const tr_picture *picture, const tr_viewport *viewport,
                       const tr_ticks *levels, tr_contours *contours, tr_error *error)
{
    for (uint32_t stride = (uint32_t)ceil(1 / viewport->zoom);; stride *= 2) {
        if (!trace_grid(picture, viewport, stride, levels, contours, error))
            return false;
        if (contours->count <= TR_MAX_CONTOUR_SEGMENTS)
            return true;
        free(contours->segments);
        *contours = (tr_contours){0};
    }
}
