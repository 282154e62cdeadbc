#include "render/draw/page.h"

#include "render/draw/cairo_text.h"
#include "sources/suffixes.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>

#define FONT_SIZE 12.0

static tr_plot paper_on(cairo_surface_t *surface)
{
    return (tr_plot){
        .cr = cairo_create(surface), .theme = tr_paper_theme(FONT_SIZE), .on_paper = true};
}

tr_plot tr_scratch_paper(void)
{
    cairo_surface_t *surface = cairo_recording_surface_create(CAIRO_CONTENT_COLOR, NULL);
    const tr_plot paper = paper_on(surface);
    cairo_surface_destroy(surface);
    return paper;
}

static cairo_status_t draw(const tr_page *page, cairo_surface_t *surface, double scale,
                           GString *svg_text)
{
    tr_plot paper = paper_on(surface);
    paper.width = page->width;
    paper.height = page->height;
    paper.svg_text = svg_text;
    tr_plot_set_colour(paper.cr, paper.theme.paper, 1);
    cairo_paint(paper.cr);
    cairo_scale(paper.cr, scale, scale);
    page->draw(&paper, page->context);
    const cairo_status_t status = cairo_status(paper.cr);
    cairo_destroy(paper.cr);
    return status;
}

static cairo_status_t draw_and_finish(const tr_page *page, cairo_surface_t *surface,
                                      GString *svg_text)
{
    const cairo_status_t drawn = draw(page, surface, TR_POINTS, svg_text);
    cairo_surface_finish(surface);
    const cairo_status_t finished = cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    return drawn ? drawn : finished;
}

static cairo_status_t write_pdf(const tr_page *page, tr_text *out)
{
    cairo_surface_t *surface = cairo_pdf_surface_create_for_stream(
        tr_cairo_append, out, page->width * TR_POINTS, page->height * TR_POINTS);
    return draw_and_finish(page, surface, NULL);
}

/* Cairo would turn text into outlines, so it is gathered apart and put in at the end. */
static cairo_status_t write_svg(const tr_page *page, tr_text *out)
{
    g_autoptr(GString) text = g_string_new("");
    cairo_surface_t *surface = cairo_svg_surface_create_for_stream(
        tr_cairo_append, out, page->width * TR_POINTS, page->height * TR_POINTS);
    cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PT);
    const cairo_status_t status = draw_and_finish(page, surface, text);
    const char *end = out->data ? g_strrstr(out->data, "</svg>") : NULL;
    if (status || !end)
        return status ? status : CAIRO_STATUS_NO_MEMORY;
    out->length = (size_t)(end - out->data);
    tr_text_append(out, text->str);
    tr_text_append(out, "</svg>\n");
    return CAIRO_STATUS_SUCCESS;
}

static cairo_status_t write_png(const tr_page *page, tr_text *out)
{
    cairo_surface_t *surface =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)round(page->width * page->dots),
                                   (int)round(page->height * page->dots));
    cairo_status_t status = draw(page, surface, page->dots, NULL);
    if (!status)
        status = cairo_surface_write_to_png_stream(surface, tr_cairo_append, out);
    cairo_surface_destroy(surface);
    return status;
}

bool tr_page_write(const tr_page *page, const char *name, tr_text *out, tr_error *error)
{
    static const struct {
        const char *ending;
        cairo_status_t (*write)(const tr_page *page, tr_text *out);
    } formats[] = {{"svg", write_svg}, {"pdf", write_pdf}, {"png", write_png}};
    for (size_t i = 0; i < TR_COUNT(formats); i++) {
        if (!tr_has_suffix(name, formats[i].ending))
            continue;
        const cairo_status_t status = formats[i].write(page, out);
        return status ? tr_fail(error, TR_ERROR_MEMORY, "%s", cairo_status_to_string(status))
                      : tr_text_ok(out, error);
    }
    return tr_fail(error, TR_ERROR_USAGE, "the name must end in .svg, .pdf or .png");
}
