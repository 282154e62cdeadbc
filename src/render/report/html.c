/* A report as one HTML file, which loads nothing and runs nothing. */
#include "render/report/blocks.h"

/* In pixels. All else is sized as in the PDF, in proportion to this. */
#define BODY_WIDTH 800
#define BODY_WIDTH_TEXT G_STRINGIFY(BODY_WIDTH)
/* A cell of more bytes may be broken anywhere, so that no name widens its table. */
#define LONGEST_UNBROKEN 24

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"generator\" content=\"" TR_DRAWN_BY "\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
    "<style>\n"
    "html { color-scheme: only light; print-color-adjust: exact }\n"
    "body { font: 14px/1.45 sans-serif; color: #111; background: #fff; margin: 40px auto;\n"
    "       max-width: " BODY_WIDTH_TEXT "px; padding: 0 16px; overflow-wrap: break-word }\n"
    "h1 { font-size: 26px; margin: 0 0 4px }\n"
    "h2 { font-size: 17px; margin: 30px 0 6px }\n"
    "h2, h2 ~ p:has(+ p, + figure, + .table) { break-after: avoid }\n"
    "p, figcaption { margin: 6px 0 }\n"
    ".note { color: #595959; font-size: 12.5px }\n"
    ".warning, .pass, .fail { padding: 8px 12px; border-left: 4px solid }\n"
    ".pass, .fail { font-weight: bold; margin: 16px 0 }\n"
    ".warning { background: #fdf5e0; border-color: #c88800 }\n"
    ".pass { background: #e6f5ec; border-color: #1b8553 }\n"
    ".fail { background: #fceaea; border-color: #c01c28 }\n"
    "figure { margin: 14px 0 }\n"
    "img { display: block; max-width: 100% }\n"
    ".table { overflow-x: auto; margin: 12px 0 20px }\n"
    "table { border-collapse: collapse; font-size: 12.5px }\n"
    "th, td { padding: 4px 7px; text-align: left; vertical-align: top;\n"
    "         border-bottom: 1px solid #ddd; box-sizing: border-box }\n"
    "th { border-color: #111; white-space: pre-line }\n"
    "tr, figure, .warning { break-inside: avoid }\n"
    ".number { text-align: right; font-variant-numeric: tabular-nums }\n"
    "td.number:not(.long) { white-space: nowrap }\n"
    ".long { overflow-wrap: anywhere; min-width: 10em }\n"
    ".checksum { font: 11px/1.6 monospace }\n"
    ".outside { background: #fceaea }\n"
    "strong { color: #a51d2d }\n"
    "@media (max-width: 600px) { body { margin: 16px auto } }\n"
    /* Pictures that follow one another are made small enough for two to share a
       page. */
    "@media print {\n"
    "  @page { margin: 16mm 14mm }\n"
    "  body { margin: 0; padding: 0; zoom: 0.85 }\n"
    "  .table { overflow: visible }\n"
    "  .table:not(:has(tr:nth-child(12))) { break-inside: avoid }\n"
    "  figure + figure img, figure:has(+ figure) img {\n"
    "    max-height: 455px; object-fit: contain; object-position: left }\n"
    "}\n"
    "</style>\n";

/* The only way in which anyone's text reaches the file. */
static void append_text(tr_text *out, const char *before, const char *text, const char *after)
{
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    tr_text_printf(out, "%s%s%s", before, escaped, after);
}

static void append_cell(const tr_block *table, size_t row, uint32_t column, tr_text *out)
{
    static const char *const classes[] = {[TR_CELLS_TEXT] = "text",
                                          [TR_CELLS_NUMBER] = "number",
                                          [TR_CELLS_NOTE] = "note",
                                          [TR_CELLS_CHECKSUM] = "checksum"};
    const bool header = table->has_header && row == 0;
    const bool fails = tr_block_cell_fails(table, row, column);
    const char *text = tr_block_cell(table, row, column), *tag = header ? "th" : "td";
    const tr_cell_style style = tr_block_column_at(table, column)->style;
    const bool is_number = style == TR_CELLS_NUMBER;
    tr_text_printf(out, "<%s class=\"%s%s\">", tag,
                   classes[header && !is_number ? TR_CELLS_TEXT : style],
                   strlen(text) > LONGEST_UNBROKEN ? " long" : "");
    append_text(out, fails ? "<strong>" : "", text, fails ? "</strong>" : "");
    tr_text_printf(out, "</%s>", tag);
}

static void append_row(const tr_block *table, size_t row, tr_text *out)
{
    tr_text_append(out, tr_block_row_fails(table, row) ? "<tr class=\"outside\">" : "<tr>");
    for (uint32_t i = 0; i < table->columns->len; i++)
        append_cell(table, row, i, out);
    tr_text_append(out, "</tr>\n");
}

static long pixels_for(double width)
{
    return lround(BODY_WIDTH * width / TR_REPORT_WIDTH);
}

static void append_table(const tr_block *table, tr_text *out)
{
    double width = 0;
    for (uint32_t i = 0; i < table->columns->len; i++)
        width += tr_block_column_at(table, i)->width;
    tr_text_printf(out,
                   "<div class=\"table\"><table style=\"width: min(%ldpx, 100%%)\">\n<colgroup>",
                   pixels_for(width));
    for (uint32_t i = 0; i < table->columns->len; i++)
        tr_text_printf(out, "<col style=\"width: %ld%%\">",
                       lround(100 * tr_block_column_at(table, i)->width / width));
    tr_text_append(out, "</colgroup>\n");
    if (table->has_header) {
        tr_text_append(out, "<thead>");
        append_row(table, 0, out);
        tr_text_append(out, "</thead>\n");
    }
    tr_text_append(out, "<tbody>\n");
    for (size_t row = table->has_header; row < table->row_count; row++)
        append_row(table, row, out);
    tr_text_append(out, "</tbody></table></div>\n");
}

/* As an image and not inline, since cairo gives the parts of every drawing the same ids. */
static bool append_figure(const tr_block *figure, tr_text *out, tr_error *error)
{
    tr_text svg = {0};
    const bool done = tr_page_write(&figure->page, "figure.svg", &svg, error);
    if (done) {
        g_autofree char *encoded = g_base64_encode((const guchar *)svg.data, svg.length);
        tr_text_printf(out, "<figure><img width=\"%ld\"", pixels_for(figure->page.width));
        append_text(out, " alt=\"", figure->text, "\" src=\"data:image/svg+xml;base64,");
        tr_text_append(out, encoded);
        tr_text_append(out, "\">\n");
        append_text(out, "<figcaption class=\"note\">", figure->text, "</figcaption></figure>\n");
    }
    tr_text_clear(&svg);
    return done;
}

bool tr_blocks_write_html(const GPtrArray *blocks, const char *subject, tr_text *out,
                          tr_error *error)
{
    static const char *const tags[][2] = {
        [TR_BLOCK_TITLE] = {"<h1>", "</h1>\n"},
        [TR_BLOCK_HEADING] = {"<h2>", "</h2>\n"},
        [TR_BLOCK_TEXT] = {"<p>", "</p>\n"},
        [TR_BLOCK_NOTE] = {"<p class=\"note\">", "</p>\n"},
        [TR_BLOCK_WARNING] = {"<p class=\"warning\">", "</p>\n"},
        [TR_BLOCK_PASS] = {"<p class=\"pass\">", "</p>\n"},
        [TR_BLOCK_FAIL] = {"<p class=\"fail\">", "</p>\n"},
    };
    tr_text_append(out, head);
    append_text(out, "<title>", subject, "</title>\n</head>\n<body>\n");
    for (guint i = 0; i < blocks->len; i++) {
        const tr_block *block = blocks->pdata[i];
        if (block->kind == TR_BLOCK_TABLE)
            append_table(block, out);
        else if (block->kind != TR_BLOCK_FIGURE)
            append_text(out, tags[block->kind][0], block->text, tags[block->kind][1]);
        else if (!append_figure(block, out, error))
            return false;
    }
    tr_text_append(out, "</body>\n</html>\n");
    return tr_text_ok(out, error);
}
