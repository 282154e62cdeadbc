#include "render/draw/bars.h"

static void fill_as_paths(const tr_plot *plot, const tr_extent *bars, size_t count)
{
    const double width = tr_plot_length(plot) / (double)count;
    for (size_t i = 0; i < count; i++) {
        const double at = (double)i * width, length = bars[i].high - bars[i].low;
        if (isnan(length))
            continue;
        if (plot->transposed)
            cairo_rectangle(plot->cr, bars[i].low, at, length, width);
        else
            cairo_rectangle(plot->cr, at, bars[i].low, width, length);
    }
    cairo_fill(plot->cr);
}

/* One line of a mask, whose pixels lie `step` bytes apart. Those at its ends are partly covered. */
static void cover(uint8_t *line, size_t step, double from, double to)
{
    if (!(from < to))
        return;
    const size_t first = (size_t)from, last = (size_t)ceil(to) - 1;
    for (size_t at = first + 1; at < last; at++)
        line[at * step] = UINT8_MAX;
    line[last * step] = (uint8_t)(UINT8_MAX * (to - (double)last) + 0.5);
    line[first * step] = (uint8_t)(UINT8_MAX * (MIN(to, (double)first + 1) - from) + 0.5);
}

/* Cairo takes milliseconds to sort a thousand rectangles into spans, at every frame of a drag. */
static void fill_as_mask(const tr_plot *plot, const tr_extent *bars, size_t count)
{
    const int scale = plot->theme.scale;
    const int along = (int)count * scale;
    const int across = (int)ceil(plot->transposed ? plot->width : plot->height) * scale;
    cairo_surface_t *mask = cairo_image_surface_create(
        CAIRO_FORMAT_A8, plot->transposed ? across : along, plot->transposed ? along : across);
    uint8_t *pixels = cairo_image_surface_get_data(mask);
    const size_t stride = (size_t)cairo_image_surface_get_stride(mask);
    for (int line = 0; pixels && line < along; line++) {
        const tr_extent bar = bars[line / scale];
        cover(pixels + (size_t)line * (plot->transposed ? stride : 1),
              plot->transposed ? 1 : stride, tr_clamp(bar.low * scale, 0, across),
              tr_clamp(bar.high * scale, 0, across));
    }
    if (pixels) {
        cairo_surface_mark_dirty(mask);
        cairo_surface_set_device_scale(mask, scale, scale);
        cairo_mask_surface(plot->cr, mask, 0, 0);
    }
    cairo_surface_destroy(mask);
}

void tr_plot_fill_bars(const tr_plot *plot, const tr_extent *bars, size_t count)
{
    (plot->on_paper ? fill_as_paths : fill_as_mask)(plot, bars, count);
}
