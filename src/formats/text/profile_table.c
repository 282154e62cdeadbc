#include "formats/text/profile_table.h"

#include "base/number.h"
#include "formats/text/cells.h"
#include "formats/text/encoding.h"
#include "model/image.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

static tr_span take_line(const char **text)
{
    const tr_span line = {*text, *text + strcspn(*text, "\n")};
    *text = line.end + (*line.end == '\n');
    return line;
}

static bool read_header(tr_span line, char delimiter, tr_table *table, tr_error *error)
{
    static const char *const axes[] = {"x", "y", "distance", "radius"};
    char name[TR_COLUMN_NAME_SIZE];
    tr_span cell;
    while (table->column_count < TR_MAX_COLUMNS && tr_next_cell(&line, delimiter, &cell)) {
        snprintf(name, sizeof name, "%.*s", (int)(cell.end - cell.start), cell.start);
        tr_table_add_column(table, name);
    }
    for (size_t i = 0; i < TR_COUNT(axes); i++)
        if (strcmp(table->names[0], axes[i]) == 0)
            return true;
    return tr_fail(error, TR_ERROR_INPUT,
                   "not the CSV of one profile, whose first column is x, y, distance or radius");
}

/* Whole numbers stay whole, since a sum may have more digits than a double. */
static bool parse_cell(tr_span span, tr_cell *cell)
{
    char text[2 * TR_NUMBER_SIZE];
    const size_t length = (size_t)(span.end - span.start);
    if (length >= sizeof text)
        return false;
    memcpy(text, span.start, length);
    text[length] = '\0';
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    double real = NAN;
    if (length > 0 && !tr_parse_double(text, &real))
        return false;
    const size_t sign = text[0] == '-';
    if (sign + strspn(text + sign, DIGITS) != length || !(real > -0x1p63 && real < 0x1p64) ||
        real == 0)
        *cell = tr_cell_real(real);
    else if (sign)
        *cell = tr_cell_integer(strtoll(text, NULL, 10));
    else
        *cell = tr_cell_unsigned(strtoull(text, NULL, 10));
    return true;
}

static bool read_row(tr_span line, char delimiter, size_t number, tr_table *table, tr_error *error)
{
    const size_t row = tr_table_row_count(table);
    uint32_t count = 0;
    tr_span span;
    for (tr_cell cell; tr_next_cell(&line, delimiter, &span); count++) {
        char unit[TR_VALUE_UNIT_SIZE];
        if (count < table->column_count && strcmp(table->names[count], "unit") == 0) {
            snprintf(unit, sizeof unit, "%.*s", (int)(span.end - span.start), span.start);
            cell = tr_cell_text(unit);
        } else if (!parse_cell(span, &cell))
            return tr_fail(error, TR_ERROR_INPUT, "line %zu: cell %u is not a number", number,
                           count + 1);
        tr_table_add(table, cell);
    }
    if (count != table->column_count)
        return tr_fail(error, TR_ERROR_INPUT, "line %zu has %u cells, and the header %u", number,
                       count, table->column_count);
    if (!tr_table_ok(table, error))
        return false;
    const double previous = row > 0 ? tr_table_number(table, row - 1, 0) : -INFINITY;
    return tr_table_number(table, row, 0) > previous ||
           tr_fail(error, TR_ERROR_INPUT, "line %zu: %s is empty or does not rise", number,
                   table->names[0]);
}

/* Takes the region's name off a line. `first` is that of the first row, or {0} until then. */
static bool take_region(tr_span *line, char delimiter, tr_span *first, tr_error *error)
{
    tr_span name = {0};
    tr_next_cell(line, delimiter, &name);
    *first = first->start ? *first : name;
    const size_t length = (size_t)(name.end - name.start);
    return (length == (size_t)(first->end - first->start) &&
            memcmp(name.start, first->start, length) == 0) ||
           tr_fail(error, TR_ERROR_INPUT,
                   "it holds several regions' profiles; choose one with --only-roi");
}

static bool parse_table(const char *text, tr_table *table, tr_error *error)
{
    const char delimiter = text[strcspn(text, ",;\t\n")];
    const bool named = strncmp(text, "roi", 3) == 0 && delimiter && text[3] == delimiter;
    tr_span region = {0};
    text += named ? 4 : 0;
    if (!read_header(take_line(&text), delimiter, table, error))
        return false;
    for (size_t number = 2; *text; number++) {
        tr_span line = take_line(&text);
        if (!tr_span_is_empty(line) && ((named && !take_region(&line, delimiter, &region, error)) ||
                                        !read_row(line, delimiter, number, table, error)))
            return false;
    }
    return table->cell_count > 0 || tr_fail(error, TR_ERROR_INPUT, "the table has no rows");
}

bool tr_read_profile_table(const char *path, tr_table *table, tr_error *error)
{
    char *text = tr_read_table_text(path, error);
    const bool done = text && parse_table(text, table, error);
    free(text);
    if (!done)
        tr_table_clear(table);
    return done;
}
