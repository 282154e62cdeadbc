#include "formats/text/named_columns.h"

#include "base/text.h"
#include "formats/text/encoding.h"
#include "formats/text/layout.h"
#include "formats/text/lines.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *const *names;
    uint32_t count;
    size_t places[TR_MAX_COLUMNS]; /* of each name, among a line's cells */
    size_t width;                  /* the header's cells */
    size_t line;                   /* the header's number */
    const char *body;
    tr_text_layout layout;
} header;

/* Takes the next letter or digit off a span, in lower case, or gives 0 at its end. The micro sign
 * and mu are a u; their last bytes stand for them, and the first is also Latin-1's micro sign. */
static int32_t next_letter(tr_span *span)
{
    while (span->start < span->end) {
        const int32_t byte = (unsigned char)*span->start++, lower = byte | 0x20;
        if (byte == 0xb5 || byte == 0xbc)
            return 'u';
        if ((byte >= '0' && byte <= '9') || (lower >= 'a' && lower <= 'z'))
            return lower;
    }
    return 0;
}

static bool is_named(tr_span cell, const char *name)
{
    tr_span wanted = {name, name + strlen(name)};
    for (int32_t letter; (letter = next_letter(&wanted));)
        if (next_letter(&cell) != letter)
            return false;
    return next_letter(&cell) == 0;
}

/* Whether the line has every name. `twice` becomes one that it has more than once, or NULL. */
static bool read_header(tr_span line, header *found, const char **twice)
{
    uint32_t seen[TR_MAX_COLUMNS] = {0}, count = 0;
    *twice = NULL;
    found->width = 0;
    for (tr_span cell; tr_next_cell(&line, found->layout.delimiter, &cell); found->width++)
        for (uint32_t i = 0; i < found->count; i++)
            if (is_named(cell, found->names[i])) {
                found->places[i] = found->width;
                if (seen[i]++)
                    *twice = found->names[i];
                else
                    count++;
            }
    return count == found->count;
}

static bool find_header(const char *text, header *found, tr_error *error)
{
    const char *twice;
    found->body = text;
    for (tr_span line; tr_next_line(&found->body, &line);) {
        found->line++;
        for (const char *delimiter = "\t;,| "; *delimiter; delimiter++) {
            found->layout.delimiter = *delimiter;
            if (read_header(line, found, &twice))
                return !twice || tr_fail(error, TR_ERROR_INPUT, "line %zu has two columns %s",
                                         found->line, twice);
        }
    }
    tr_text names = {0};
    for (uint32_t i = 0; i < found->count; i++)
        tr_text_printf(&names, "%s%s", i ? ", " : "", found->names[i]);
    if (tr_text_ok(&names, error))
        tr_error_set(error, TR_ERROR_INPUT, "no line has the column names %s", names.data);
    tr_text_clear(&names);
    return false;
}

static bool choose_mark(header *found, tr_error *error)
{
    tr_mark_evidence evidence = {0};
    size_t number = found->line;
    const char *cursor = found->body;
    for (tr_span line; tr_next_line(&cursor, &line);)
        tr_summarise_line(line, ++number, &found->layout, &evidence);
    return tr_choose_mark(&found->layout, &evidence, error);
}

/* Adds a row, unless all the wanted cells are empty. */
static bool read_row(const header *found, tr_span line, size_t number, tr_table *table,
                     tr_error *error)
{
    double values[TR_MAX_COLUMNS];
    for (uint32_t i = 0; i < found->count; i++)
        values[i] = NAN;
    bool has_value = false;
    size_t place = 0;
    char quoted[TR_QUOTED_SIZE];
    for (tr_span cell; tr_next_cell(&line, found->layout.delimiter, &cell); place++) {
        if (place == 0 && !tr_span_is_empty(cell) && *cell.start == '#' && !tr_is_error_cell(cell))
            return true;
        if (place >= found->width && !tr_span_is_empty(cell))
            return tr_fail(error, TR_ERROR_INPUT, "line %zu has more cells than the header",
                           number);
        for (uint32_t i = 0; i < found->count; i++) {
            if (found->places[i] != place)
                continue;
            if (!tr_text_layout_parse(&found->layout, cell, &values[i]))
                return tr_fail(error, TR_ERROR_INPUT, "line %zu: %s is '%s', which is no number",
                               number, found->names[i], tr_quote_cell(cell, quoted));
            has_value |= !tr_span_is_empty(cell);
        }
    }
    /* Between spaces an empty cell cannot be seen, and the later ones would move up. */
    if (has_value && found->layout.delimiter == ' ' && place < found->width)
        return tr_fail(error, TR_ERROR_INPUT, "line %zu has fewer cells than the header", number);
    if (has_value)
        tr_table_add_numbers(table, values, found->count);
    return true;
}

static bool parse(const char *text, const char *const *names, tr_table *table, tr_error *error)
{
    header found = {.names = names};
    while (names[found.count])
        tr_table_add_column(table, names[found.count++]);
    if (!find_header(text, &found, error) || !choose_mark(&found, error))
        return false;
    size_t number = found.line;
    for (tr_span line; tr_next_line(&found.body, &line);)
        if (!read_row(&found, line, ++number, table, error))
            return false;
    return tr_table_ok(table, error);
}

bool tr_read_named_columns(const char *path, const char *const *names, tr_table *table,
                           tr_error *error)
{
    char *text = tr_read_table_text(path, error);
    const bool done = text && parse(text, names, table, error);
    free(text);
    if (!done)
        tr_table_clear(table);
    return done;
}
