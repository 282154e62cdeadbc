#include "render/draw/lettering.h"

PangoLayout *tr_lettering_new(cairo_t *cr)
{
    PangoLayout *layout = pango_cairo_create_layout(cr);
    PangoFontDescription *font = pango_font_description_from_string("Sans 11px");
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);
    return layout;
}

static tr_point size_of(PangoLayout *layout)
{
    int width, height;
    pango_layout_get_pixel_size(layout, &width, &height);
    return (tr_point){width, height};
}

tr_point tr_lettering_set(PangoLayout *layout, const char *text)
{
    pango_layout_set_text(layout, text, -1);
    return size_of(layout);
}

void tr_lettering_show(cairo_t *cr, PangoLayout *layout, tr_point at, tr_point align)
{
    const tr_point size = size_of(layout);
    cairo_move_to(cr, round(at.x - align.x * size.x), round(at.y - align.y * size.y));
    pango_cairo_show_layout(cr, layout);
    cairo_new_path(cr);
}

void tr_set_source_ramp(cairo_t *cr, tr_colour_map map, tr_point dark, tr_point light)
{
    const uint32_t *colours = tr_colour_map_table(map);
    cairo_pattern_t *ramp = cairo_pattern_create_linear(dark.x, dark.y, light.x, light.y);
    for (uint32_t level = 0; level < TR_MAP_LEVELS; level += 5)
        cairo_pattern_add_color_stop_rgb(
            ramp, level / (TR_MAP_LEVELS - 1.0), (colours[level] >> 16 & 255) / 255.0,
            (colours[level] >> 8 & 255) / 255.0, (colours[level] & 255) / 255.0);
    cairo_set_source(cr, ramp);
    cairo_pattern_destroy(ramp);
}
