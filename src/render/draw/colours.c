#include "render/draw/plot.h"

#define BLUE 3

tr_colour tr_colour_of(uint32_t rgb)
{
    return (tr_colour){(float)(rgb >> 16 & 255) / 255, (float)(rgb >> 8 & 255) / 255,
                       (float)(rgb & 255) / 255, 1};
}

tr_colour tr_plot_palette(const tr_plot_theme *theme, uint32_t index)
{
    static const uint32_t colours[][2] = {
        {0x1b8553, 0x57e389}, {0xe66100, 0xffa348}, {0x9141ac, 0xdc8add},
        {0x1c71d8, 0x78aeed}, {0xc01c28, 0xff7b63}, {0x865e3c, 0xcdab8f},
        {0x00838f, 0x5bd6d6}, {0x9c8400, 0xf8e45c}, {0x5e5c64, 0xc0bfbc},
    };
    return tr_colour_of(colours[index % TR_COUNT(colours)][theme->dark]);
}

tr_plot_theme tr_paper_theme(double font_size)
{
    tr_plot_theme theme = {.ink = {0, 0, 0, 1},
                           .paper = {1, 1, 1, 1},
                           .font_family = "sans-serif",
                           .font_size = font_size};
    theme.accent = tr_plot_palette(&theme, BLUE);
    return theme;
}

void tr_plot_set_colour(cairo_t *cr, tr_colour colour, double opacity)
{
    cairo_set_source_rgba(cr, colour.red, colour.green, colour.blue, colour.alpha * opacity);
}
