#include "export/writer.h"

void tr_json_cell(tr_text *out, tr_cell cell)
{
    char number[TR_NUMBER_SIZE];
    if (cell.kind == TR_CELL_TEXT)
        tr_json_string(out, cell.text);
    else
        tr_text_append(out,
                       cell.kind == TR_CELL_EMPTY ? "null" : tr_cell_to_text(cell, false, number));
}

static void begin(tr_exporter *exporter)
{
    tr_text_append(exporter->out, "{\n\"columns\": [");
    for (uint32_t column = 0; column < exporter->header.column_count; column++) {
        tr_text_append(exporter->out, column ? ", " : "");
        tr_json_string(exporter->out, exporter->header.names[column]);
    }
    tr_text_append(exporter->out, "],\n\"rows\": [");
}

static void write_row(tr_exporter *exporter, const tr_cell *cells)
{
    tr_text *out = exporter->out;
    tr_text_append(out, exporter->rows_written ? ",\n  {" : "\n  {");
    for (uint32_t column = 0; column < exporter->header.column_count; column++) {
        tr_text_append(out, column ? ", " : "");
        tr_json_string(out, exporter->header.names[column]);
        tr_text_append(out, ": ");
        tr_json_cell(out, cells[column]);
    }
    tr_text_append_char(out, '}');
}

static void end(tr_exporter *exporter)
{
    const bool batch = exporter->file_column || exporter->frame_column;
    tr_text_append(exporter->out, "\n]");
    if (exporter->held.length > 0) {
        tr_text_append(exporter->out, batch ? ",\n\"runs\": [\n" : ",\n");
        tr_text_append(exporter->out, exporter->held.data);
        tr_text_append(exporter->out, batch ? "\n]" : "");
    }
    tr_text_append(exporter->out, "\n}\n");
}

const tr_writer tr_json_writer = {begin, write_row, end};
