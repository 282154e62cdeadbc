/* A plot's text, which is always plain. */
#include "render/draw/plot.h"

#define MOST_KEPT_LAYOUTS 512

void tr_layout_set_font(PangoLayout *layout, const char *family, double size, bool bold)
{
    g_autoptr(PangoFontDescription) font = pango_font_description_new();
    pango_font_description_set_family(font, family);
    pango_font_description_set_absolute_size(font, size * PANGO_SCALE);
    pango_font_description_set_weight(font, bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    pango_layout_set_font_description(layout, font);
}

PangoLayout *tr_plot_layout(const tr_plot *plot)
{
    PangoLayout *layout = pango_cairo_create_layout(plot->cr);
    if (plot->on_paper) {
        /* Unhinted, text is the same size on every surface. */
        PangoContext *context = pango_layout_get_context(layout);
        cairo_font_options_t *options = cairo_font_options_create();
        cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
        cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
        cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
        pango_cairo_context_set_font_options(context, options);
        pango_context_set_round_glyph_positions(context, FALSE);
        cairo_font_options_destroy(options);
        /* With ligatures, a search of a PDF would not find a name such as "file.tif". */
        g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
        pango_attr_list_insert(attributes, pango_attr_font_features_new("liga=0"));
        pango_layout_set_attributes(layout, attributes);
    }
    pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
    tr_layout_set_font(layout, plot->theme.font_family, plot->theme.font_size, false);
    return layout;
}

static PangoLayout *layout_new(const tr_plot *plot, const char *text)
{
    PangoLayout *layout = tr_plot_layout(plot);
    pango_layout_set_text(layout, text, -1);
    return layout;
}

/* Most labels on the screen are those of the last frame, and shaping them is a tenth of a frame. */
static PangoLayout *kept_layout(const tr_plot *plot, const char *text)
{
    static GHashTable *kept;
    if (!kept)
        kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);
    g_autofree char *key = g_strdup_printf("%s %d\n%s", plot->theme.font_family,
                                           (int)(plot->theme.font_size * PANGO_SCALE), text);
    PangoLayout *layout = g_hash_table_lookup(kept, key);
    if (layout)
        return layout;
    if (g_hash_table_size(kept) == MOST_KEPT_LAYOUTS)
        g_hash_table_remove_all(kept);
    layout = layout_new(plot, text);
    g_hash_table_insert(kept, g_steal_pointer(&key), layout);
    return layout;
}

static PangoLayout *lay_out(const tr_plot *plot, const char *text, tr_point *size)
{
    PangoLayout *layout =
        plot->on_paper ? layout_new(plot, text) : g_object_ref(kept_layout(plot, text));
    int width;
    int height;
    pango_layout_get_size(layout, &width, &height);
    *size = (tr_point){ceil(pango_units_to_double(width)), ceil(pango_units_to_double(height))};
    return layout;
}

tr_point tr_plot_text_size(const tr_plot *plot, const char *text)
{
    tr_point size;
    g_object_unref(lay_out(plot, text, &size));
    return size;
}

char *tr_plot_shorten(const tr_plot *plot, const char *text, double width)
{
    const glong length = g_utf8_strlen(text, -1);
    char *shortened = g_strdup(text);
    for (glong kept = length; kept > 0;) {
        const double taken = tr_plot_text_size(plot, shortened).x;
        if (taken <= width)
            break;
        kept = MIN(kept - 1, (glong)((double)kept * fmax(width, 0) / taken));
        g_autofree char *head = g_utf8_substring(text, 0, kept / 2);
        g_free(shortened);
        shortened =
            g_strconcat(head, "…", g_utf8_offset_to_pointer(text, length - (kept + 1) / 2), NULL);
    }
    return shortened;
}

static void append_numbers(GString *svg, const char *before, const double *numbers, size_t count)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(svg, "%s%s", i ? " " : before,
                               g_ascii_formatd(text, sizeof text, "%.6g", numbers[i]));
}

/* Anchored as it is aligned, so that it stays in place in a viewer with another font. */
static void append_svg(const tr_plot *plot, const char *text, tr_point baseline, double align)
{
    GString *svg = plot->svg_text;
    double red = 0, green = 0, blue = 0, alpha = 1;
    cairo_pattern_get_rgba(cairo_get_source(plot->cr), &red, &green, &blue, &alpha);
    cairo_matrix_t matrix;
    cairo_get_matrix(plot->cr, &matrix);
    cairo_matrix_translate(&matrix, baseline.x, baseline.y);
    append_numbers(svg, "<text transform=\"matrix(",
                   (double[]){matrix.xx, matrix.yx, matrix.xy, matrix.yy, matrix.x0, matrix.y0}, 6);
    append_numbers(svg, ")\" font-size=\"", &plot->theme.font_size, 1);
    append_numbers(svg, "\" fill-opacity=\"", &alpha, 1);
    const char *anchor = align < 0.25 ? "start" : align > 0.75 ? "end" : "middle";
    g_autofree char *rest = g_markup_printf_escaped(
        "\" fill=\"#%02lx%02lx%02lx\" font-family=\"%s\" text-anchor=\"%s\">%s</text>\n",
        lround(255 * red), lround(255 * green), lround(255 * blue), plot->theme.font_family, anchor,
        text);
    g_string_append(svg, rest);
}

void tr_plot_draw_text(const tr_plot *plot, const char *text, tr_point at, tr_point align)
{
    tr_point size;
    g_autoptr(PangoLayout) layout = lay_out(plot, text, &size);
    const tr_point corner = {at.x - align.x * size.x, at.y - align.y * size.y};
    if (plot->svg_text) {
        const double baseline = pango_units_to_double(pango_layout_get_baseline(layout));
        append_svg(plot, text, (tr_point){at.x, corner.y + baseline}, align.x);
        return;
    }
    cairo_move_to(plot->cr, round(corner.x), round(corner.y));
    pango_cairo_show_layout(plot->cr, layout);
    cairo_new_path(plot->cr);
}

double tr_plot_draw_paragraph(const tr_plot *plot, const char *text, double top)
{
    g_autoptr(PangoLayout) layout = layout_new(plot, text);
    pango_layout_set_width(layout, pango_units_from_double(plot->width));
    const double pitch = round(1.35 * plot->theme.font_size);
    const int count = pango_layout_get_line_count(layout);
    for (int i = 0; !isnan(top) && i < count; i++) {
        const PangoLayoutLine *line = pango_layout_get_line_readonly(layout, i);
        g_autofree char *part = g_strndup(text + line->start_index, (size_t)line->length);
        tr_plot_draw_text(plot, part, (tr_point){0, top + i * pitch}, (tr_point){0, 0});
    }
    return count * pitch;
}
