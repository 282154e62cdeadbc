#include "app/plots/plot.h"

#include <adwaita.h>

tr_plot_theme tr_plot_theme_of(GtkWidget *widget)
{
    GtkStyleContext *style = gtk_widget_get_style_context(widget);
    const PangoFontDescription *font =
        pango_context_get_font_description(gtk_widget_get_pango_context(widget));
    const double size = pango_units_to_double(pango_font_description_get_size(font));
    const double pixels = pango_font_description_get_size_is_absolute(font) ? size : size * 4 / 3;
    tr_plot_theme theme = {.font_family = pango_font_description_get_family(font),
                           .font_size = round(0.8 * pixels),
                           .scale = gtk_widget_get_scale_factor(widget),
                           .dark = adw_style_manager_get_dark(adw_style_manager_get_default())};
    gtk_style_context_get_color(style, &theme.ink);
    gtk_style_context_lookup_color(style, "view_bg_color", &theme.paper);
    gtk_style_context_lookup_color(style, "accent_color", &theme.accent);
    return theme;
}

GdkRGBA tr_plot_palette(const tr_plot_theme *theme, uint32_t index)
{
    static const char *const colours[][2] = {
        {"#1b8553", "#57e389"}, {"#e66100", "#ffa348"}, {"#9141ac", "#dc8add"},
        {"#1c71d8", "#78aeed"}, {"#c01c28", "#ff7b63"}, {"#865e3c", "#cdab8f"},
        {"#00838f", "#5bd6d6"}, {"#9c8400", "#f8e45c"}, {"#5e5c64", "#c0bfbc"},
    };
    GdkRGBA colour;
    gdk_rgba_parse(&colour, colours[index % TR_COUNT(colours)][theme->dark]);
    return colour;
}

void tr_plot_set_colour(cairo_t *cr, GdkRGBA colour, double opacity)
{
    cairo_set_source_rgba(cr, colour.red, colour.green, colour.blue, colour.alpha * opacity);
}
