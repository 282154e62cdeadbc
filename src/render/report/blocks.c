#include "render/report/blocks.h"

#define WIDEST_TEXT 180.0
#define NARROWEST_COLUMN 44.0

static void block_free(gpointer data)
{
    tr_block *block = data;
    g_free(block->text);
    if (block->kind == TR_BLOCK_TABLE) {
        g_array_unref(block->columns);
        g_ptr_array_unref(block->cells);
        g_byte_array_unref(block->failing);
    }
    g_free(block);
}

GPtrArray *tr_blocks_new(void)
{
    return g_ptr_array_new_with_free_func(block_free);
}

void tr_blocks_add(GPtrArray *blocks, tr_block_kind kind, char *text)
{
    tr_block *block = g_new0(tr_block, 1);
    block->kind = kind;
    block->text = text;
    g_ptr_array_add(blocks, block);
}

void tr_blocks_add_figure(GPtrArray *blocks, tr_page page, char *text)
{
    tr_blocks_add(blocks, TR_BLOCK_FIGURE, text);
    ((tr_block *)blocks->pdata[blocks->len - 1])->page = page;
}

tr_block *tr_table_block_new(bool has_header)
{
    tr_block *table = g_new(tr_block, 1);
    *table = (tr_block){.kind = TR_BLOCK_TABLE,
                        .has_header = has_header,
                        .columns = g_array_new(FALSE, FALSE, sizeof(tr_block_column)),
                        .cells = g_ptr_array_new_with_free_func(g_free),
                        .failing = g_byte_array_new()};
    return table;
}

void tr_block_add_column(tr_block *table, tr_block_column column)
{
    g_array_append_val(table->columns, column);
}

void tr_block_add_cell(tr_block *table, char *text, bool fails)
{
    table->row_count += table->cells->len % table->columns->len == 0;
    g_byte_array_append(table->failing, &(guint8){fails}, 1);
    g_ptr_array_add(table->cells, text);
}

/* Measuring every cell would take seconds, so the longest stands for them all. It is measured in
 * bold, as a cell that fails is printed. */
static double natural_width(PangoLayout *layout, const tr_block *table, uint32_t column)
{
    const char *samples[] = {tr_block_cell(table, 0, column), ""};
    for (size_t row = table->has_header; row < table->row_count; row++)
        if (strlen(tr_block_cell(table, row, column)) > strlen(samples[1]))
            samples[1] = tr_block_cell(table, row, column);
    double widest = 0;
    for (size_t i = 0; i < TR_COUNT(samples); i++) {
        int width;
        pango_layout_set_text(layout, samples[i], -1);
        pango_layout_get_pixel_size(layout, &width, NULL);
        widest = fmax(widest, width);
    }
    return tr_clamp(widest + 2 * TR_CELL_PADDING + 2, NARROWEST_COLUMN, WIDEST_TEXT);
}

static void measure_columns(tr_block *table)
{
    tr_plot paper = tr_scratch_paper();
    g_autoptr(PangoLayout) layout = tr_plot_layout(&paper);
    tr_layout_set_font(layout, paper.theme.font_family, TR_TABLE_FONT_SIZE, true);
    for (uint32_t i = 0; i < table->columns->len; i++)
        if (tr_block_column_at(table, i)->width == 0)
            tr_block_column_at(table, i)->width = natural_width(layout, table, i);
    cairo_destroy(paper.cr);
}

/* The repeated columns and those from `first` up to `end`. */
static tr_block *part_of(const tr_block *table, uint32_t first, uint32_t end)
{
    tr_block *part = tr_table_block_new(table->has_header);
    uint32_t taken[2 * TR_MAX_COLUMNS] = {0};
    double width = 0;
    for (uint32_t i = 0; i < table->columns->len; i++) {
        const tr_block_column *column = tr_block_column_at(table, i);
        if (!column->repeated && (i < first || i >= end))
            continue;
        taken[part->columns->len] = i;
        tr_block_add_column(part, *column);
        width += column->width;
    }
    /* It fills the page, unless that would leave a few numbers far from their names. */
    const double stretch = width > TR_REPORT_WIDTH / 2 ? TR_REPORT_WIDTH / width : 1.4;
    for (uint32_t i = 0; i < part->columns->len; i++)
        tr_block_column_at(part, i)->width *= stretch;
    for (size_t row = 0; row < table->row_count; row++)
        for (uint32_t i = 0; i < part->columns->len; i++)
            tr_block_add_cell(part, g_strdup(tr_block_cell(table, row, taken[i])),
                              tr_block_cell_fails(table, row, taken[i]));
    return part;
}

void tr_blocks_add_table(GPtrArray *blocks, tr_block *table)
{
    measure_columns(table);
    const uint32_t count = table->columns->len;
    double repeated = 0, rest = 0;
    for (uint32_t i = 0; i < count; i++) {
        const tr_block_column *column = tr_block_column_at(table, i);
        *(column->repeated ? &repeated : &rest) += column->width;
    }
    /* The parts are of about equal width, so that the last is not a lone column. */
    const double room = fmax(TR_REPORT_WIDTH - repeated, WIDEST_TEXT);
    uint32_t first = 0;
    do {
        const double share = rest / ceil(rest / room);
        uint32_t end = first;
        double width = 0;
        for (; end < count; end++) {
            const tr_block_column *column = tr_block_column_at(table, end);
            if (!column->repeated && width > 0 && (width + column->width > room || width >= share))
                break;
            width += column->repeated ? 0 : column->width;
        }
        g_ptr_array_add(blocks, part_of(table, first, end));
        rest -= width;
        first = end;
    } while (first < count);
    block_free(table);
}
