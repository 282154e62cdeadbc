#include "export/writer.h"

#include <math.h>
#include <string.h>

static char delimiter_of(const tr_export_style *style)
{
    if (style->delimiter)
        return style->delimiter;
    return style->decimal_comma ? ';' : ',';
}

/* Whether the text is ASCII that needs no quotes, as numbers and most file names are. */
static bool is_plain(const char *text, char delimiter, size_t *length)
{
    const char *end = text;
    while (*end >= ' ' && (unsigned char)*end < 0x80 && *end != '"' && *end != delimiter)
        end++;
    *length = (size_t)(end - text);
    return *end == '\0';
}

static void write_cell(tr_exporter *exporter, tr_cell cell, char delimiter)
{
    char number[TR_NUMBER_SIZE], character[8];
    const char *text = tr_cell_to_text(cell, exporter->style.decimal_comma, number);
    /* A negative number, as in a file's header, is read as it is meant. */
    double value;
    const bool formula = cell.kind == TR_CELL_TEXT && tr_looks_like_formula(text) &&
                         !(text[0] == '-' && tr_parse_double(text, &value) && isfinite(value));
    tr_text *out = exporter->out;
    size_t length;
    if (is_plain(text, delimiter, &length) && !formula) {
        tr_text_append_bytes(out, text, length);
        return;
    }
    const bool quoted = strchr(text, delimiter) || strpbrk(text, "\"\r\n");
    tr_text_append(out, quoted ? "\"" : "");
    tr_text_append(out, formula ? "'" : "");
    while (*text) {
        tr_text_append(out, *text == '"' ? "\"" : "");
        tr_text_append(out, tr_next_character(&text, character));
    }
    tr_text_append(out, quoted ? "\"" : "");
}

static void write_row(tr_exporter *exporter, const tr_cell *cells)
{
    const char delimiter = delimiter_of(&exporter->style);
    for (uint32_t column = 0; column < exporter->header.column_count; column++) {
        if (column > 0)
            tr_text_append_char(exporter->out, delimiter);
        write_cell(exporter, cells[column], delimiter);
    }
    tr_text_append_char(exporter->out, '\n');
}

const tr_writer tr_csv_writer = {.row = write_row};
