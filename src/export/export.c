/* Turns tables into rows under one header, and hands those to the format's writer. */
#include "export/export.h"

#include "analysis/table_parameters.h"
#include "base/clock.h"
#include "export/writer.h"

#include <string.h>

tr_export_style tr_export_style_of(const tr_arguments *arguments)
{
    const char *delimiter = tr_string(arguments, &tr_parameter_delimiter);
    tr_export_style style = {
        .format = (tr_table_format)tr_number(arguments, &tr_parameter_format, TR_FORMAT_CSV),
        .decimal_comma = tr_given(arguments, &tr_parameter_decimal_comma)};
    if (delimiter)
        style.delimiter = (char)(strcmp(delimiter, "tab") == 0 ? '\t' : delimiter[0]);
    return style;
}

static const tr_writer *writer_of(const tr_exporter *exporter)
{
    static const tr_writer *const writers[] = {&tr_csv_writer, &tr_json_writer, &tr_aligned_writer};
    return writers[exporter->style.format];
}

static void add_position_columns(tr_exporter *exporter, const tr_position *position)
{
    tr_table *header = &exporter->header;
    if (position->has_index) {
        exporter->index_column = header->column_count;
        tr_table_add_columns(header, "c,z,t");
    }
    if (position->has_time) {
        exporter->time_column = header->column_count;
        tr_table_add_columns(header, "time_s");
    }
}

static void set_position_cells(const tr_exporter *exporter, const tr_position *position,
                               tr_cell *cells)
{
    for (uint32_t axis = 0; exporter->index_column && axis < TR_STACK_AXES; axis++)
        cells[exporter->index_column + axis] =
            position->has_index ? tr_cell_integer(position->index[axis]) : tr_cell_empty();
    if (exporter->time_column)
        cells[exporter->time_column] =
            position->has_time ? tr_cell_real(position->time_s) : tr_cell_empty();
}

static void write_names(tr_exporter *exporter)
{
    tr_cell names[TR_MAX_COLUMNS];
    for (uint32_t column = 0; column < exporter->header.column_count; column++)
        names[column] = tr_cell_text(exporter->header.names[column]);
    writer_of(exporter)->row(exporter, names);
    exporter->rows_written++;
}

static void begin(tr_exporter *exporter, const tr_table *table, const tr_position *position)
{
    tr_table *header = &exporter->header;
    if (exporter->file_column)
        tr_table_add_columns(header, "file");
    if (exporter->frame_column)
        tr_table_add_columns(header, "frame");
    uint32_t measured = table->column_count;
    measured -= measured > 0 && strcmp(table->names[measured - 1], "warnings") == 0;
    measured -= measured > 0 && strcmp(table->names[measured - 1], "pass") == 0;
    for (uint32_t column = 0; column < measured; column++)
        tr_table_add_column(header, table->names[column]);
    if (exporter->frame_column)
        add_position_columns(exporter, position);
    for (uint32_t column = measured; column < table->column_count; column++)
        tr_table_add_column(header, table->names[column]);
    if (exporter->live_columns)
        tr_table_add_columns(header, "time,dropped");
    if (writer_of(exporter)->begin)
        writer_of(exporter)->begin(exporter);
    else
        write_names(exporter);
}

void tr_exporter_add_table(tr_exporter *exporter, const tr_table *table, tr_origin origin)
{
    if (exporter->header.column_count == 0)
        begin(exporter, table, &origin.position);
    else if (exporter->style.format == TR_FORMAT_TEXT && exporter->rows_written == 0)
        write_names(exporter);
    tr_cell cells[TR_MAX_COLUMNS];
    uint32_t leading = 0;
    tr_text file = {0};
    if (exporter->file_column) {
        /* "./" keeps it from being a formula, and still names the same file. */
        const char *name = origin.file ? origin.file : "";
        tr_text_printf(&file, "%s%s", tr_looks_like_formula(name) ? "./" : "", name);
        cells[leading++] = tr_cell_text(file.data);
    }
    if (exporter->frame_column)
        cells[leading++] = tr_cell_integer(origin.frame);

    const uint32_t columns = exporter->header.column_count;
    int32_t sources[TR_MAX_COLUMNS];
    for (uint32_t column = leading; column < columns; column++)
        sources[column] = tr_table_find(table, exporter->header.names[column]);
    char time[TR_TIME_SIZE];
    if (exporter->live_columns)
        tr_format_time(exporter->time_ns, time);
    for (size_t row = 0, rows = tr_table_row_count(table); row < rows; row++) {
        for (uint32_t column = leading; column < columns; column++)
            cells[column] = sources[column] < 0
                                ? tr_cell_empty()
                                : tr_table_cell(table, row, (uint32_t)sources[column]);
        set_position_cells(exporter, &origin.position, cells);
        if (exporter->live_columns) {
            cells[columns - 2] = tr_cell_text(time);
            cells[columns - 1] = tr_cell_unsigned(exporter->dropped);
            exporter->dropped = 0;
        }
        writer_of(exporter)->row(exporter, cells);
        exporter->rows_written++;
    }
    exporter->out->out_of_memory |= file.out_of_memory;
    tr_text_clear(&file);
}

void tr_exporter_set_time(tr_exporter *exporter, int64_t time_ns, uint64_t dropped)
{
    exporter->time_ns = time_ns;
    exporter->dropped += dropped;
}

void tr_exporter_add_result(tr_exporter *exporter, const tr_result *result, tr_origin origin)
{
    tr_exporter_add_table(exporter, &result->table, origin);
    tr_exporter_add_run(exporter, result, origin);
}

bool tr_exporter_fork(const tr_exporter *exporter, tr_exporter *fork)
{
    /* Aligned text is held to the end, JSON's first row differs from the others, and a live row
     * counts what was dropped before it. */
    if (exporter->style.format == TR_FORMAT_TEXT || exporter->rows_written == 0 ||
        exporter->live_columns)
        return false;
    *fork = *exporter;
    fork->out = NULL;
    fork->held = (tr_text){0};
    return true;
}

void tr_exporter_add_run(tr_exporter *exporter, const tr_result *result, tr_origin origin)
{
    /* A live run may have no end, so only its first frame is accounted for. */
    if (exporter->style.format != TR_FORMAT_JSON ||
        (exporter->live_columns && exporter->held.length))
        return;
    const bool batch = exporter->file_column || exporter->frame_column;
    if (batch)
        tr_text_append(&exporter->held, exporter->held.length ? ",\n{" : "{");
    tr_json_run(&exporter->held, result, origin);
    if (batch)
        tr_text_append_char(&exporter->held, '}');
}

const char *tr_exporter_missing_column(const tr_exporter *exporter, const tr_table *table)
{
    for (uint32_t column = 0; column < table->column_count; column++)
        if (tr_table_find(&exporter->header, table->names[column]) < 0)
            return table->names[column];
    return NULL;
}

const char *tr_exporter_missing_position(const tr_exporter *exporter, tr_origin origin)
{
    if (exporter->frame_column && origin.position.has_index && !exporter->index_column)
        return "columns c, z and t are";
    if (exporter->frame_column && origin.position.has_time && !exporter->time_column)
        return "column time_s is";
    return NULL;
}

void tr_exporter_release(tr_exporter *exporter)
{
    if (exporter->style.format != TR_FORMAT_TEXT)
        return;
    tr_exporter_finish(exporter);
    exporter->rows_written = 0;
}

void tr_exporter_finish(tr_exporter *exporter)
{
    if (exporter->header.column_count > 0 && writer_of(exporter)->end)
        writer_of(exporter)->end(exporter);
    exporter->out->out_of_memory |= exporter->held.out_of_memory;
    tr_text_clear(&exporter->held);
}

bool tr_export_result(const tr_result *result, tr_origin origin, tr_export_style style,
                      tr_text *out, tr_error *error)
{
    tr_exporter exporter = {.out = out, .style = style};
    tr_exporter_add_result(&exporter, result, origin);
    tr_exporter_finish(&exporter);
    return tr_text_ok(out, error);
}

void tr_export_member(const char *name, const tr_text *document, bool first, tr_text *out)
{
    tr_text_append(out, first ? "\n" : ",\n");
    tr_json_string(out, name);
    tr_text_append(out, ": ");
    /* Without the document's last line break. */
    tr_text_append_bytes(out, document->data, document->length - 1);
}
