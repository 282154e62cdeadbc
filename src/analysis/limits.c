#include "analysis/limits.h"

#include "base/guess.h"
#include "base/memory.h"
#include "base/number.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool parse_end(const char *text, size_t length, double *end)
{
    char digits[2 * TR_NUMBER_SIZE];
    snprintf(digits, sizeof digits, "%.*s", (int)length, text);
    return length == 0 || (length < sizeof digits && tr_parse_double(digits, end));
}

/* A region's name may hold any character, so the text is taken apart from its end. */
static bool parse_limit(const char *text, tr_limit *limit)
{
    *limit = (tr_limit){.column = text, .low = -INFINITY, .high = INFINITY};
    const char *equals = strrchr(text, '=');
    const char *dots = equals ? strstr(equals, "..") : NULL;
    /* "1...5" could end at 5 or at 0.5. */
    if (!dots || dots[2] == '.')
        return false;
    const char *colon = memrchr(text, ':', (size_t)(equals - text));
    if (colon) {
        limit->roi = text;
        limit->roi_length = (size_t)(colon - text);
        limit->column = colon + 1;
    }
    limit->column_length = (size_t)(equals - limit->column);
    return limit->column_length > 0 && colon != text &&
           parse_end(equals + 1, (size_t)(dots - equals - 1), &limit->low) &&
           parse_end(dots + 2, strlen(dots + 2), &limit->high);
}

static bool check_limit(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)tidy;
    tr_limit limit;
    return parse_limit(argument->text, &limit) &&
           (limit.low <= limit.high ||
            tr_fail(error, TR_ERROR_USAGE, "its low end is above its high end"));
}

const tr_parameter tr_parameter_limit = {
    .name = "limit",
    .kind = TR_PARAMETER_TEXT,
    .value = "[ROI:]COLUMN=LO..HI",
    .help = "add the column pass, and exit with 3 if a row fails",
    .expected = "[ROI:]COLUMN=LO..HI, such as mean=90..110 or centre:sd=..2",
    .check = check_limit,
    .repeats = 10 * TR_MAX_REGIONS,
};

tr_limit tr_limit_of(const tr_argument *argument)
{
    tr_limit limit;
    parse_limit(argument->text, &limit);
    return limit;
}

static bool find_column(const tr_limit *limit, const tr_table *table, uint32_t *column,
                        tr_error *error)
{
    tr_guess guess = {.typed = limit->column, .length = limit->column_length};
    for (*column = 0; *column < table->column_count; ++*column) {
        const char *name = table->names[*column];
        if (strlen(name) == guess.length && strncmp(name, guess.typed, guess.length) == 0)
            return true;
        tr_guess_offer(&guess, name);
    }
    return tr_fail(error, TR_ERROR_USAGE, "the table has no column '%.*s'%s%s%s", (int)guess.length,
                   guess.typed, guess.best ? "; did you mean " : "", guess.best ? guess.best : "",
                   guess.best ? "?" : "");
}

static bool find_rows(const tr_limit *limit, const tr_region_set *set, const size_t *starts,
                      const bool *chosen, size_t rows[2], tr_error *error)
{
    char *name = tr_copy_part(limit->roi, limit->roi_length, error);
    if (!name)
        return false;
    const tr_region_name *found = tr_region_set_find(set, name, error);
    free(name);
    if (!found)
        return false;
    if (!starts || !memchr(chosen + found->first, true, found->count))
        return tr_fail(error, TR_ERROR_USAGE, "the table has no rows for that region");
    rows[0] = starts[found->first];
    rows[1] = starts[found->first + found->count];
    return true;
}

/* A double would round a large integer sum onto the limit. */
static bool is_within(const tr_limit *limit, tr_cell cell)
{
    const long double number = cell.kind == TR_CELL_INTEGER    ? (long double)cell.integer
                               : cell.kind == TR_CELL_UNSIGNED ? (long double)cell.unsigned_integer
                                                               : tr_cell_number(cell);
    return number >= limit->low && number <= limit->high;
}

bool tr_apply_limits(const tr_arguments *arguments, const tr_table *table, const tr_region_set *set,
                     const size_t *starts, const bool *chosen, bool *passes, tr_error *error)
{
    const tr_arguments limits = tr_arguments_of(arguments, tr_parameter_limit.name);
    for (uint32_t i = 0; i < limits.count; i++) {
        const tr_limit limit = tr_limit_of(limits.items[i]);
        uint32_t column;
        size_t rows[2] = {0, tr_table_row_count(table)};
        if (!find_column(&limit, table, &column, error) ||
            (limit.roi && !find_rows(&limit, set, starts, chosen, rows, error)))
            return tr_fail(error, error->kind, "the limit %s: %s", limits.items[i]->text,
                           error->message);
        for (size_t row = rows[0]; row < rows[1]; row++)
            passes[row] = passes[row] && is_within(&limit, tr_table_cell(table, row, column));
    }
    return true;
}
