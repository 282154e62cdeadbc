/* Text for a terminal. Rows are held, with a tab after each cell, until the widths are known. */
#include "export/writer.h"

#include <string.h>

static void hold_row(tr_exporter *exporter, const tr_cell *cells)
{
    char number[TR_NUMBER_SIZE];
    for (uint32_t column = 0; column < exporter->header.column_count; column++) {
        const tr_cell cell = cells[column];
        /* Text goes to the left, and a column with any text takes its heading along. */
        const bool left = cell.kind == TR_CELL_TEXT && exporter->rows_written > 0;
        tr_text_append_char(&exporter->held, left ? '<' : '>');
        tr_append_printable(&exporter->held,
                            tr_cell_to_text(cell, exporter->style.decimal_comma, number));
        tr_text_append_char(&exporter->held, '\t');
    }
}

static int32_t width_of(const char *cell, size_t length)
{
    int32_t width = 0;
    for (size_t i = 0; i < length; i++)
        width += (cell[i] & 0xC0) != 0x80;
    return width;
}

static void align(tr_exporter *exporter)
{
    const uint32_t columns = exporter->header.column_count;
    const char *held = exporter->held.data;
    if (!held || exporter->held.out_of_memory)
        return;
    int32_t widths[TR_MAX_COLUMNS] = {0};
    bool left[TR_MAX_COLUMNS] = {false};
    uint32_t column = 0;
    for (const char *cell = held; *cell; column = (column + 1) % columns) {
        const size_t length = strcspn(cell + 1, "\t");
        widths[column] = TR_MAX(widths[column], width_of(cell + 1, length));
        left[column] = left[column] || cell[0] == '<';
        cell += length + 2;
    }
    int32_t owed = 0; /* spaces are written only before something, so that no line ends in them */
    for (const char *cell = held; *cell; column = (column + 1) % columns) {
        const size_t length = strcspn(cell + 1, "\t");
        const int32_t padding = widths[column] - width_of(cell + 1, length);
        owed += left[column] ? 0 : padding;
        if (length > 0) {
            tr_text_printf(exporter->out, "%*s%.*s", owed, "", (int)length, cell + 1);
            owed = 0;
        }
        owed += (left[column] ? padding : 0) + 2;
        if (column + 1 == columns) {
            tr_text_append_char(exporter->out, '\n');
            owed = 0;
        }
        cell += length + 2;
    }
}

const tr_writer tr_aligned_writer = {.row = hold_row, .end = align};
