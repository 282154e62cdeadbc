/* A report on pages of A4. It is laid out twice: once to count the pages, and once to draw them. */
#include "render/report/blocks.h"

#define PAGE_WIDTH (210 / 25.4 * 96)
#define PAGE_HEIGHT (297 / 25.4 * 96)
#define TOP 60.0
#define BOTTOM (PAGE_HEIGHT - 72)
#define ROW_PADDING 3.0
#define BOX_PADDING 9.0
#define INK 0x111111
#define DIM 0x595959
#define RED 0xa51d2d
#define PALE_RED 0xfceaea

typedef struct {
    double size;
    bool bold;
    uint32_t ink;
    double before, after;
    uint32_t fill, edge; /* of the box round it, or 0 */
} text_style;

static const text_style styles[] = {
    [TR_BLOCK_TITLE] = {22, true, INK, 0, 4, 0, 0},
    [TR_BLOCK_HEADING] = {14.5, true, INK, 20, 5, 0, 0},
    [TR_BLOCK_TEXT] = {12, false, INK, 0, 5, 0, 0},
    [TR_BLOCK_NOTE] = {TR_TABLE_FONT_SIZE, false, DIM, 0, 4, 0, 0},
    [TR_BLOCK_WARNING] = {11, false, INK, 0, 5, 0xfdf5e0, 0xc88800},
    [TR_BLOCK_PASS] = {13, true, INK, 8, 8, 0xe6f5ec, 0x1b8553},
    [TR_BLOCK_FAIL] = {13, true, INK, 8, 8, PALE_RED, 0xc01c28},
};

typedef struct {
    tr_plot paper; /* its origin is at the top of the page, at the left of the text */
    PangoLayout *layout;
    const char *subject;
    uint32_t page, page_count; /* the count is 0 while they are being counted */
    double y;
} printer;

/* Returns the height. */
static double set_text(const printer *self, const char *text, const char *family, double size,
                       bool bold, double width, PangoAlignment alignment)
{
    int height;
    tr_layout_set_font(self->layout, family, size, bold);
    pango_layout_set_width(self->layout, pango_units_from_double(width));
    pango_layout_set_alignment(self->layout, alignment);
    pango_layout_set_text(self->layout, text, -1);
    pango_layout_get_size(self->layout, NULL, &height);
    return text[0] ? pango_units_to_double(height) : 0;
}

static void show_text(const printer *self, double x, double y, uint32_t ink)
{
    if (self->page_count == 0)
        return;
    tr_plot_set_colour(self->paper.cr, tr_colour_of(ink), 1);
    cairo_move_to(self->paper.cr, x, y);
    pango_cairo_show_layout(self->paper.cr, self->layout);
    cairo_new_path(self->paper.cr);
}

static void fill(const printer *self, double y, double width, double height, uint32_t colour)
{
    if (self->page_count == 0)
        return;
    tr_plot_set_colour(self->paper.cr, tr_colour_of(colour), 1);
    cairo_rectangle(self->paper.cr, 0, y, width, height);
    cairo_fill(self->paper.cr);
}

static void end_page(printer *self)
{
    self->page++;
    self->y = TOP;
    if (self->page_count == 0)
        return;
    tr_plot small = self->paper;
    small.theme.font_size = 9.5;
    g_autofree char *subject = tr_plot_shorten(&small, self->subject, TR_REPORT_WIDTH - 120);
    g_autofree char *number = g_strdup_printf("Page %u of %u", self->page, self->page_count);
    tr_plot_set_colour(small.cr, tr_colour_of(DIM), 1);
    tr_plot_draw_text(&small, subject, (tr_point){0, BOTTOM + 24}, (tr_point){0, 0});
    tr_plot_draw_text(&small, number, (tr_point){TR_REPORT_WIDTH, BOTTOM + 24}, (tr_point){1, 0});
    cairo_show_page(small.cr);
}

/* Whether a new page had to be started. */
static bool make_room(printer *self, double height)
{
    const bool full = self->y > TOP && self->y + height > BOTTOM;
    if (full)
        end_page(self);
    return full;
}

static double set_paragraph(const printer *self, const text_style *style, const char *text)
{
    const double padding = style->fill ? BOX_PADDING : 0;
    return set_text(self, text, self->paper.theme.font_family, style->size, style->bold,
                    TR_REPORT_WIDTH - 3 * padding, PANGO_ALIGN_LEFT) +
           2 * padding;
}

static void print_paragraph(printer *self, const text_style *style, const char *text)
{
    const double height = set_paragraph(self, style, text), padding = style->fill ? BOX_PADDING : 0;
    self->y += self->y > TOP ? style->before : 0;
    make_room(self, height);
    if (style->fill) {
        fill(self, self->y, TR_REPORT_WIDTH, height, style->fill);
        fill(self, self->y, 4, height, style->edge);
    }
    show_text(self, 1.6 * padding, self->y + padding, style->ink);
    self->y += height + style->after;
}

static double set_cell(const printer *self, const tr_block *table, size_t row, uint32_t index)
{
    const tr_block_column *column = tr_block_column_at(table, index);
    const bool header = table->has_header && row == 0;
    const bool checksum = column->style == TR_CELLS_CHECKSUM && !header;
    return set_text(self, tr_block_cell(table, row, index),
                    checksum ? "monospace" : self->paper.theme.font_family,
                    checksum ? TR_TABLE_FONT_SIZE - 1 : TR_TABLE_FONT_SIZE,
                    header || tr_block_cell_fails(table, row, index),
                    column->width - 2 * TR_CELL_PADDING,
                    column->style == TR_CELLS_NUMBER ? PANGO_ALIGN_RIGHT : PANGO_ALIGN_LEFT);
}

static double row_height(const printer *self, const tr_block *table, size_t row)
{
    double height = 0;
    for (uint32_t i = 0; i < table->columns->len; i++)
        if (height == 0 || row == 0 || tr_block_column_at(table, i)->style != TR_CELLS_NUMBER)
            height = fmax(height, set_cell(self, table, row, i));
    return height + 2 * ROW_PADDING + 1;
}

static void print_row(printer *self, const tr_block *table, size_t row, double height)
{
    const bool header = table->has_header && row == 0;
    double width = 0, x = 0;
    for (uint32_t i = 0; i < table->columns->len; i++)
        width += tr_block_column_at(table, i)->width;
    if (tr_block_row_fails(table, row))
        fill(self, self->y, width, height, PALE_RED);
    for (uint32_t i = 0; self->page_count > 0 && i < table->columns->len; i++) {
        const tr_block_column *column = tr_block_column_at(table, i);
        const bool dim = column->style == TR_CELLS_NOTE && !header;
        set_cell(self, table, row, i);
        show_text(self, x + TR_CELL_PADDING, self->y + ROW_PADDING,
                  tr_block_cell_fails(table, row, i) ? RED
                  : dim                              ? DIM
                                                     : INK);
        x += column->width;
    }
    self->y += height;
    fill(self, self->y - 0.7, width, 0.7, header ? INK : 0xdddddd);
}

static double figure_scale(const tr_block *figure)
{
    return fmin(TR_REPORT_WIDTH / figure->page.width, 1);
}

/* The height of what must stay together at the start of a block: all of a short table, and the
 * first rows of a long one. */
static double least_height(const printer *self, const tr_block *block)
{
    if (block->kind == TR_BLOCK_FIGURE)
        return block->page.height * figure_scale(block) + 12 +
               set_paragraph(self, &styles[TR_BLOCK_NOTE], block->text);
    if (block->kind != TR_BLOCK_TABLE)
        return styles[block->kind].before + set_paragraph(self, &styles[block->kind], block->text) +
               styles[block->kind].after;
    double height = 6;
    const size_t rows = block->row_count;
    for (size_t row = 0; row < (rows <= 12 ? rows : 4); row++)
        height += row_height(self, block, row);
    return height;
}

static void print_table(printer *self, const tr_block *table)
{
    self->y += 6;
    for (size_t row = 0; row < table->row_count; row++) {
        const double height = row_height(self, table, row);
        if (make_room(self, height) && table->has_header && row > 0)
            print_row(self, table, 0, row_height(self, table, 0));
        print_row(self, table, row, height);
    }
    self->y += 10;
}

static void print_figure(printer *self, const tr_block *figure)
{
    const double scale = figure_scale(figure);
    self->y += 10;
    if (self->page_count > 0) {
        tr_plot paper = self->paper;
        paper.width = figure->page.width;
        paper.height = figure->page.height;
        cairo_save(paper.cr);
        cairo_translate(paper.cr, 0, self->y);
        cairo_scale(paper.cr, scale, scale);
        figure->page.draw(&paper, figure->page.context);
        cairo_restore(paper.cr);
    }
    self->y += figure->page.height * scale + 2;
    print_paragraph(self, &styles[TR_BLOCK_NOTE], figure->text);
}

/* A heading and its notes stay with what they introduce. */
static double height_from(const printer *self, const GPtrArray *blocks, guint index)
{
    const tr_block *block = blocks->pdata[index];
    double height = least_height(self, block);
    for (bool leads = block->kind == TR_BLOCK_HEADING; leads && ++index < blocks->len;) {
        block = blocks->pdata[index];
        height += least_height(self, block);
        leads = block->kind == TR_BLOCK_NOTE || block->kind == TR_BLOCK_TEXT;
    }
    return height;
}

static void print_all(printer *self, const GPtrArray *blocks)
{
    self->page = 0;
    self->y = TOP;
    for (guint i = 0; i < blocks->len; i++) {
        const tr_block *block = blocks->pdata[i];
        make_room(self, height_from(self, blocks, i));
        if (block->kind == TR_BLOCK_TABLE)
            print_table(self, block);
        else if (block->kind == TR_BLOCK_FIGURE)
            print_figure(self, block);
        else
            print_paragraph(self, &styles[block->kind], block->text);
    }
    end_page(self);
}

bool tr_blocks_write_pdf(const GPtrArray *blocks, const char *subject, tr_text *out,
                         tr_error *error)
{
    printer self = {.paper = tr_pdf_paper(PAGE_WIDTH, PAGE_HEIGHT, subject, out),
                    .subject = subject};
    cairo_translate(self.paper.cr, (PAGE_WIDTH - TR_REPORT_WIDTH) / 2, 0);
    self.layout = tr_plot_layout(&self.paper);
    print_all(&self, blocks);
    self.page_count = self.page;
    print_all(&self, blocks);
    g_object_unref(self.layout);
    return tr_paper_finish(&self.paper, out, error);
}
