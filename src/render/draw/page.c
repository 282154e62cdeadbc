#include "render/draw/page.h"

#include "base/atomic_file.h"
#include "render/draw/cairo_text.h"
#include "sources/stamp.h"
#include "sources/suffixes.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>

#define FONT_SIZE 12.0
#define POINTS (72 / 96.0)
#define PNG_HEADER_BYTES 33
#define LARGEST_DRAWING (256 << 20)

/* It takes the surface over. */
static tr_plot paper_on(cairo_surface_t *surface, double scale)
{
    const tr_plot paper = {
        .cr = cairo_create(surface), .theme = tr_paper_theme(FONT_SIZE), .on_paper = true};
    cairo_surface_destroy(surface);
    cairo_scale(paper.cr, scale, scale);
    return paper;
}

tr_plot tr_scratch_paper(void)
{
    return paper_on(cairo_recording_surface_create(CAIRO_CONTENT_COLOR, NULL), 1);
}

tr_plot tr_pdf_paper(double width, double height, const char *title, tr_text *out)
{
    cairo_surface_t *surface =
        cairo_pdf_surface_create_for_stream(tr_cairo_append, out, width * POINTS, height * POINTS);
    /* Later versions may compress the name of the creator, which must be found again. */
    cairo_pdf_surface_restrict_to_version(surface, CAIRO_PDF_VERSION_1_4);
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATOR, TR_DRAWN_BY);
    if (title)
        cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_TITLE, title);
    return paper_on(surface, POINTS);
}

bool tr_paper_finish(tr_plot *paper, const tr_text *out, tr_error *error)
{
    cairo_surface_t *surface = cairo_get_target(paper->cr);
    cairo_status_t status = cairo_status(paper->cr);
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    g_clear_pointer(&paper->cr, cairo_destroy);
    return status ? tr_fail(error, TR_ERROR_MEMORY, "%s", cairo_status_to_string(status))
                  : tr_text_ok(out, error);
}

static void draw(const tr_page *page, tr_plot *paper)
{
    paper->width = page->width;
    paper->height = page->height;
    tr_plot_set_colour(paper->cr, paper->theme.paper, 1);
    cairo_paint(paper->cr);
    page->draw(paper, page->context);
}

static bool write_pdf(const tr_page *page, tr_text *out, tr_error *error)
{
    tr_plot paper = tr_pdf_paper(page->width, page->height, NULL, out);
    draw(page, &paper);
    return tr_paper_finish(&paper, out, error);
}

/* Cairo would turn text into outlines, so it is gathered apart and put in at the end. */
static bool write_svg(const tr_page *page, tr_text *out, tr_error *error)
{
    cairo_surface_t *surface = cairo_svg_surface_create_for_stream(
        tr_cairo_append, out, page->width * POINTS, page->height * POINTS);
    cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PT);
    tr_plot paper = paper_on(surface, POINTS);
    g_autoptr(GString) text = paper.svg_text = g_string_new("");
    draw(page, &paper);
    if (!tr_paper_finish(&paper, out, error))
        return false;
    out->length = (size_t)(g_strrstr(out->data, "</svg>") - out->data);
    tr_text_append(out, text->str);
    tr_text_append(out, "<!-- " TR_DRAWN_BY " -->\n</svg>\n");
    return tr_text_ok(out, error);
}

/* Cairo cannot add text to a PNG, so a whole chunk, with its length and its CRC, follows the
 * header.
 */
static bool write_png(const tr_page *page, tr_text *out, tr_error *error)
{
    static const char chunk[] = "\0\0\0\032tEXtSoftware\0" TR_DRAWN_BY "\x56\x2c\x22\x1a";
    tr_plot paper = paper_on(cairo_image_surface_create(CAIRO_FORMAT_RGB24,
                                                        (int)round(page->width * page->dots),
                                                        (int)round(page->height * page->dots)),
                             page->dots);
    tr_text png = {0};
    draw(page, &paper);
    png.out_of_memory |=
        cairo_surface_write_to_png_stream(cairo_get_target(paper.cr), tr_cairo_append, &png) != 0;
    const bool done = tr_paper_finish(&paper, &png, error);
    if (done) {
        tr_text_append_bytes(out, png.data, PNG_HEADER_BYTES);
        tr_text_append_bytes(out, chunk, sizeof chunk - 1);
        tr_text_append_bytes(out, png.data + PNG_HEADER_BYTES, png.length - PNG_HEADER_BYTES);
    }
    tr_text_clear(&png);
    return done && tr_text_ok(out, error);
}

bool tr_page_write(const tr_page *page, const char *name, tr_text *out, tr_error *error)
{
    static const struct {
        const char *ending;
        bool (*write)(const tr_page *page, tr_text *out, tr_error *error);
    } formats[] = {{"svg", write_svg}, {"pdf", write_pdf}, {"png", write_png}};
    for (size_t i = 0; i < TR_COUNT(formats); i++)
        if (tr_has_suffix(name, formats[i].ending))
            return formats[i].write(page, out, error);
    return tr_fail(error, TR_ERROR_USAGE, "the name must end in .svg, .pdf or .png");
}

bool tr_page_may_replace(const char *path)
{
    g_autofree char *bytes = NULL;
    gsize length;
    return !tr_holds_data(path) || (tr_stamp_of(path).size <= LARGEST_DRAWING &&
                                    g_file_get_contents(path, &bytes, &length, NULL) &&
                                    memmem(bytes, length, TR_DRAWN_BY, strlen(TR_DRAWN_BY)));
}
