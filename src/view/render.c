#include "view/render.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#define OUTSIDE UINT32_MAX
#define OPAQUE UINT32_C(0xff000000)

typedef struct {
    const tr_image *image;
    tr_display display;
    double gain;
    const uint32_t *columns; /* the image column under each screen column */
    uint32_t width;
} painter;

static uint32_t index_inside(double coordinate, uint32_t count)
{
    return coordinate >= 0 && coordinate < count ? (uint32_t)coordinate : OUTSIDE;
}

static uint32_t level(const painter *paint, double sample)
{
    const double scaled = (sample - paint->display.black) * paint->gain + 0.5;
    return scaled >= 255 ? 255 : scaled > 0 ? (uint32_t)scaled : 0;
}

static uint32_t pixel_colour(const painter *paint, uint32_t x, uint32_t y)
{
    if (!paint->display.colour) {
        const double grey = tr_image_sample(paint->image, x, y, paint->display.channel);
        return isfinite(grey) ? OPAQUE | level(paint, grey) * 0x010101 : TR_NOT_FINITE_COLOUR;
    }
    uint32_t colour = 0;
    for (uint32_t channel = 0; channel < 3; channel++) {
        const double sample = tr_image_sample(paint->image, x, y, channel);
        if (!isfinite(sample))
            return TR_NOT_FINITE_COLOUR;
        colour = colour << 8 | level(paint, sample);
    }
    return OPAQUE | colour;
}

static void paint_row(const painter *paint, uint32_t y, uint32_t *restrict row)
{
    for (uint32_t i = 0; i < paint->width; i++)
        if (paint->columns[i] != OUTSIDE)
            row[i] = pixel_colour(paint, paint->columns[i], y);
}

uint32_t *tr_render(const tr_image *image, const tr_display *display, const tr_viewport *viewport,
                    uint32_t width, uint32_t height, tr_error *error)
{
    uint32_t *columns = tr_alloc(width, sizeof *columns, error);
    uint32_t *pixels = columns ? tr_alloc((uint64_t)width * height, sizeof *pixels, error) : NULL;
    if (!pixels) {
        free(columns);
        return NULL;
    }
    for (uint32_t i = 0; i < width; i++) {
        const tr_point centre = {(i + 0.5) * viewport->width / width, 0};
        columns[i] = index_inside(tr_viewport_pixel_at(viewport, centre).x, image->info.width);
    }
    const painter paint = {image, *display, 255 / (display->white - display->black), columns,
                           width};
    uint32_t previous = OUTSIDE;
    for (uint32_t j = 0; j < height; j++) {
        const tr_point centre = {0, (j + 0.5) * viewport->height / height};
        const uint32_t y =
            index_inside(tr_viewport_pixel_at(viewport, centre).y, image->info.height);
        uint32_t *row = pixels + (size_t)j * width;
        if (y != OUTSIDE && y == previous)
            memcpy(row, row - width, width * sizeof *row);
        else if (y != OUTSIDE)
            paint_row(&paint, y, row);
        previous = y;
    }
    free(columns);
    return pixels;
}
