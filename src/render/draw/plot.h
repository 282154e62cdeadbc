/* Plots from axes and series, in plain cairo, so that they draw on any surface. */
#pragma once

#include "analysis/line_up.h"
#include "numerics/series.h"
#include "render/viewport.h"

#include <pango/pangocairo.h>

/* In sRGB, each from 0 to 1. */
typedef struct {
    float red, green, blue, alpha;
} tr_colour;

typedef struct {
    tr_colour ink;
    tr_colour paper;
    tr_colour accent;
    const char *font_family;
    double font_size;
    int scale; /* device pixels to a unit, on the screen */
    bool dark;
} tr_plot_theme;

typedef struct {
    tr_range range;
    double least_step; /* between ticks: 1 for whole numbers, otherwise 0 */
    bool unlabelled;
    tr_physical_line line; /* labels are in its unit, unless its step is 0 */
} tr_plot_axis;

typedef struct {
    cairo_t *cr;
    tr_plot_theme theme;
    double width; /* of the area for data, whose top left is cr's origin; labels go outside it */
    double height;
    tr_plot_axis position;
    tr_plot_axis value;
    bool transposed;      /* positions run downwards and values to the right */
    bool labels_at_right; /* for the upright axis */
    bool on_paper;        /* a figure, which has no pixels to fit */
    GString *svg_text;    /* if not NULL, text is not drawn but appended here as SVG elements */
} tr_plot;

typedef struct {
    tr_colour colour;
    bool filled;   /* a tint between the curve and the position axis */
    bool bare;     /* no dots, however far apart the points are */
    uint32_t dash; /* 0 is solid, and each other number a pattern of its own */
} tr_curve_style;

/* Black on white, for print. */
tr_plot_theme tr_paper_theme(double font_size);

/* From 0xRRGGBB. It is opaque, whatever the top byte holds. */
tr_colour tr_colour_of(uint32_t rgb);

/* Colours that tell curves apart, in light and dark. */
tr_colour tr_plot_palette(const tr_plot_theme *theme, uint32_t index);
void tr_plot_set_colour(cairo_t *cr, tr_colour colour, double opacity);

/* Of the area for data, along its positions. */
static inline double tr_plot_length(const tr_plot *plot)
{
    return plot->transposed ? plot->height : plot->width;
}

tr_point tr_plot_point(const tr_plot *plot, double position, double value);

/* The paper, the grid, the ticks and their labels. */
void tr_plot_draw_axes(const tr_plot *plot);

/* The room that the labels of upright values take. */
double tr_plot_value_labels_width(const tr_plot *plot);

/* Restricts drawing to the area for data, until cairo_restore(). */
void tr_plot_clip(const tr_plot *plot);

/* A line through the points, or their envelope where there are more of them than pixels. */
void tr_plot_draw_series(const tr_plot *plot, const tr_series *series, tr_curve_style style);

/* Makes a curve's colour, width and dashes the current ones. */
void tr_plot_set_stroke(const tr_plot *plot, tr_curve_style style);

/* Tints what lies between two series that have the same positions. */
void tr_plot_draw_band(const tr_plot *plot, const tr_series *low, const tr_series *high,
                       tr_colour colour, double opacity);

/* Plain text in the current colour. `align` is the point of its box that is put `at`: {0, 0} is
 * the top left and {1, 1} the bottom right. */
void tr_plot_draw_text(const tr_plot *plot, const char *text, tr_point at, tr_point align);
tr_point tr_plot_text_size(const tr_plot *plot, const char *text);

/* A copy of the text, with "…" for as much of its middle as does not fit. */
char *tr_plot_shorten(const tr_plot *plot, const char *text, double width);

/* Lines as wide as the plot, downwards from `top` unless that is NaN. Returns their height. */
double tr_plot_draw_paragraph(const tr_plot *plot, const char *text, double top);

/* An empty layout in the plot's font, for the caller to release. */
PangoLayout *tr_plot_layout(const tr_plot *plot);
void tr_layout_set_font(PangoLayout *layout, const char *family, double size, bool bold);
