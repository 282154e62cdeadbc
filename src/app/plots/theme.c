#include "app/plots/theme.h"

#include <adwaita.h>

static tr_colour colour_of(GdkRGBA colour)
{
    return (tr_colour){colour.red, colour.green, colour.blue, colour.alpha};
}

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
    GdkRGBA ink, paper, accent;
    gtk_style_context_get_color(style, &ink);
    gtk_style_context_lookup_color(style, "view_bg_color", &paper);
    gtk_style_context_lookup_color(style, "accent_color", &accent);
    theme.ink = colour_of(ink);
    theme.paper = colour_of(paper);
    theme.accent = colour_of(accent);
    return theme;
}
