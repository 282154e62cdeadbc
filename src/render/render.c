#include "render/render.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#define OUTSIDE UINT32_MAX
#define OPAQUE UINT32_C(0xff000000)

/* A standout this far beyond black or white, in spans of the ramp, is drawn larger. */
#define FAR_BEYOND 0.25
#define MOST_ENLARGED 1024

typedef struct {
    const tr_picture *picture;
    const uint32_t *map; /* NULL for colour */
    double black;
    double gain;
    bool mark_clipped;
    bool logarithmic; /* `black` and `gain` are then for the value's logarithm */
} painter;

typedef struct {
    uint32_t *pixels;
    uint32_t width;
    uint32_t height;
    const tr_viewport *viewport;
    double scale; /* device pixels to one of the viewport's */
} screen;

static painter painter_for(const tr_picture *picture, const tr_display *display)
{
    const tr_image_info *info = &picture->image->info;
    const bool colour = tr_display_is_colour(display, picture);
    const tr_range range = tr_display_range(display);
    double black = range.from, white = range.to;
    if (range.logarithmic) {
        black = log(black);
        white = log(white);
    } else if (colour) {
        black = tr_unscaled(picture->scaling, black);
        white = tr_unscaled(picture->scaling, white);
    }
    if (!range.logarithmic && colour && picture->mix.linear) {
        /* Colour looks right only while it stays encoded. */
        black = tr_transfer_encode(&info->transfer, info->full_scale, black);
        white = tr_transfer_encode(&info->transfer, info->full_scale, white);
    }
    return (painter){picture,
                     colour ? NULL : tr_colour_map_table(display->map),
                     black,
                     255 / (white - black),
                     display->mark_clipped,
                     range.logarithmic};
}

static uint32_t index_inside(double coordinate, uint32_t count)
{
    return coordinate >= 0 && coordinate < count ? (uint32_t)coordinate : OUTSIDE;
}

static uint32_t level(const painter *paint, double value)
{
    if (paint->logarithmic)
        value = value > 0 ? log(value) : -INFINITY;
    const double scaled = (value - paint->black) * paint->gain + 0.5;
    return scaled >= 255 ? 255 : scaled > 0 ? (uint32_t)scaled : 0;
}

static uint32_t pixel_colour(const painter *paint, uint32_t x, uint32_t y)
{
    const tr_image *image = paint->picture->image;
    if (!tr_picture_holds(paint->picture, x, y))
        return TR_NOT_FINITE_COLOUR;
    if (paint->mark_clipped && tr_pixel_is_clipped(paint->picture, x, y))
        return TR_CLIPPED_COLOUR;
    if (paint->map) {
        const double value = tr_picture_value(paint->picture, x, y);
        return isfinite(value) ? paint->map[level(paint, value)] : TR_NOT_FINITE_COLOUR;
    }

    uint32_t colour = 0;
    for (uint32_t channel = 0; channel < 3; channel++) {
        const double sample =
            paint->logarithmic
                ? tr_scaled(paint->picture->scaling,
                            tr_mix_sample(&paint->picture->mix, image, x, y, channel))
                : tr_image_sample(image, x, y, channel);
        if (!isfinite(sample))
            return TR_NOT_FINITE_COLOUR;
        colour = colour << 8 | level(paint, sample);
    }
    return OPAQUE | colour;
}

uint32_t tr_render_pixel(const tr_picture *picture, const tr_display *display, uint32_t x,
                         uint32_t y)
{
    const painter paint = painter_for(picture, display);
    return pixel_colour(&paint, x, y);
}

/* `columns` has room for the image column under each screen column. */
static void paint_nearest(const painter *paint, const screen *out, uint32_t *columns)
{
    const tr_viewport *viewport = out->viewport;
    for (uint32_t i = 0; i < out->width; i++) {
        const tr_point centre = {(i + 0.5) * viewport->width / out->width, 0};
        columns[i] = index_inside(tr_viewport_pixel_at(viewport, centre).x, viewport->image_width);
    }
    uint32_t previous = OUTSIDE;
    for (uint32_t j = 0; j < out->height; j++) {
        const tr_point centre = {0, (j + 0.5) * viewport->height / out->height};
        const uint32_t y =
            index_inside(tr_viewport_pixel_at(viewport, centre).y, viewport->image_height);
        uint32_t *row = out->pixels + (size_t)j * out->width;
        if (y != OUTSIDE && y == previous)
            memcpy(row, row - out->width, out->width * sizeof *row);
        else if (y != OUTSIDE)
            for (uint32_t i = 0; i < out->width; i++)
                if (columns[i] != OUTSIDE)
                    row[i] = pixel_colour(paint, columns[i], y);
        previous = y;
    }
}

typedef struct {
    int64_t first, last;
} span;

/* Along one side, the device pixels up to `reach` from where image pixel `at` falls. They stay on
 * those that paint_nearest() fills, or the image's edge would be ragged. */
static span dot_span(const screen *out, double corner, uint32_t size, uint32_t at, int32_t reach)
{
    const double step = out->viewport->zoom * out->scale, start = corner * out->scale;
    const double first = ceil(start - 0.5), last = fmax(ceil(start + size * step - 0.5) - 1, first);
    const double centre = tr_clamp(floor(start + (at + 0.5) * step), first, last);
    return (span){(int64_t)fmax(centre - reach, first), (int64_t)fmin(centre + reach, last)};
}

static void paint_dot(const screen *out, uint32_t x, uint32_t y, int32_t reach, uint32_t colour)
{
    const tr_viewport *viewport = out->viewport;
    const span columns = dot_span(out, viewport->corner.x, viewport->image_width, x, reach);
    const span rows = dot_span(out, viewport->corner.y, viewport->image_height, y, reach);
    for (int64_t j = TR_MAX(rows.first, 0); j <= rows.last && j < out->height; j++)
        for (int64_t i = TR_MAX(columns.first, 0); i <= columns.last && i < out->width; i++)
            out->pixels[j * out->width + i] = colour;
}

static void paint_standouts(const painter *paint, const tr_display *display,
                            const tr_standouts *standouts, const screen *out)
{
    const tr_range near = tr_range_part(tr_display_range(display), -FAR_BEYOND, 1 + FAR_BEYOND);
    for (size_t i = standouts->count; i-- > 0;) {
        const tr_standout *at = &standouts->pixels[i];
        const double value =
            i < MOST_ENLARGED ? tr_picture_value(paint->picture, at->x, at->y) : NAN;
        const bool far = value > near.to || value < near.from;
        paint_dot(out, at->x, at->y, far ? (int32_t)out->scale : 0,
                  pixel_colour(paint, at->x, at->y));
    }
}

/* There may be millions of blocks inside clipped areas, so those are thinned out. */
static void paint_clipped(const tr_standouts *standouts, const screen *out)
{
    const uint32_t side = TR_STANDOUT_BLOCK, across = standouts->blocks_across;
    const tr_range rows = tr_viewport_y_range(out->viewport);
    const double last = out->viewport->image_height - 1;
    size_t enlarged = 0;
    for (uint32_t j = (uint32_t)tr_clamp(rows.from, 0, last) / side;
         j <= (uint32_t)tr_clamp(rows.to + 1, 0, last) / side; j++) {
        const uint8_t *blocks = standouts->clipped + (size_t)j * across;
        for (uint32_t i = 0; i < across; i++) {
            if (!blocks[i])
                continue;
            const bool before = i > 0 && blocks[i - 1], after = i + 1 < across && blocks[i + 1];
            if (before && after && j > 0 && (blocks - across)[i] && i % 4)
                continue;
            const uint32_t place = blocks[i] - 1U;
            const bool enlarge = !before && !after && enlarged++ < MOST_ENLARGED;
            paint_dot(out, i * side + place % side, j * side + place / side,
                      enlarge ? (int32_t)out->scale : 0, TR_CLIPPED_COLOUR);
        }
    }
}

uint32_t *tr_render(const tr_picture *picture, const tr_display *display,
                    const tr_standouts *standouts, const tr_viewport *viewport, uint32_t width,
                    uint32_t height, tr_error *error)
{
    uint32_t *columns = tr_alloc(width, sizeof *columns, error);
    uint32_t *pixels = columns ? tr_alloc((uint64_t)width * height, sizeof *pixels, error) : NULL;
    if (pixels) {
        const painter paint = painter_for(picture, display);
        const screen out = {pixels, width, height, viewport, width / viewport->width};
        paint_nearest(&paint, &out, columns);
        if (standouts && viewport->zoom < 1)
            paint_standouts(&paint, display, standouts, &out);
        if (standouts && viewport->zoom < 1 && standouts->clipped && paint.mark_clipped)
            paint_clipped(standouts, &out);
    }
    free(columns);
    return pixels;
}
