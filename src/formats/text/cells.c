#include "formats/text/cells.h"

#include "base/error.h"
#include "base/number.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#define NUMBER_SIZE 400 /* DBL_MAX written out in full, with decimals */
#define MOST_EXACT_DIGITS 15
#define NO_BREAK_SPACE "\u00a0"

/* Moves the start of `span` past `prefix`, if that is there. */
static bool take(tr_span *span, const char *prefix)
{
    const size_t length = strlen(prefix);
    if ((size_t)(span->end - span->start) < length || memcmp(span->start, prefix, length) != 0)
        return false;
    span->start += length;
    return true;
}

static bool is_space(char character)
{
    return character == ' ' || character == '\t' || character == '\f' || character == '\v';
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static tr_span trim(tr_span span)
{
    while (span.start < span.end && !is_digit(*span.start)) {
        if (is_space(*span.start))
            span.start++;
        else if (!take(&span, NO_BREAK_SPACE) && !take(&span, "\ufeff") && !take(&span, "\u200b"))
            break;
    }
    while (span.start < span.end && !is_digit(span.end[-1])) {
        if (is_space(span.end[-1]))
            span.end--;
        else if (span.end - span.start >= 2 && memcmp(span.end - 2, NO_BREAK_SPACE, 2) == 0)
            span.end -= 2;
        else
            break;
    }
    return span;
}

bool tr_next_cell(tr_span *line, char delimiter, tr_span *cell)
{
    if (!line->start)
        return false;
    if (delimiter == ' ') {
        *line = trim(*line);
        if (tr_span_is_empty(*line))
            return false;
    }
    const char *end = line->start;
    for (bool quoted = false; end < line->end; end++) {
        quoted ^= *end == '"';
        if (!quoted && (delimiter == ' ' ? is_space(*end) : *end == delimiter))
            break;
    }
    *cell = trim((tr_span){line->start, end});
    line->start = end < line->end ? end + 1 : NULL;
    if (cell->end - cell->start >= 2 && *cell->start == '"' && cell->end[-1] == '"')
        *cell = trim((tr_span){cell->start + 1, cell->end - 1});
    return true;
}

bool tr_is_error_cell(tr_span cell)
{
    const size_t length = (size_t)(cell.end - cell.start);
    if (length < 2)
        return false;
    if (*cell.start == '#' && cell.start[1] >= 'A' && cell.start[1] <= 'Z')
        return cell.end[-1] == '!' || cell.end[-1] == '?';
    return strspn(cell.start, "#") >= length || strspn(cell.start, "*") >= length ||
           take(&cell, "Err:");
}

static bool is_one_of(tr_span span, const char *const *words)
{
    const size_t length = (size_t)(span.end - span.start);
    for (; *words; words++)
        if (strlen(*words) == length && strncasecmp(span.start, *words, length) == 0)
            return true;
    return false;
}

static bool parse_word(tr_span word, double *value)
{
    static const char *const infinite[] = {"inf", "infinity", "\u221e", NULL};
    static const char *const missing[] = {"nan",  "nan(ind)", "na",      "n/a",   "null",    "none",
                                          "#n/a", "#nv",      "#div/0!", "#num!", "#value!", NULL};
    *value = is_one_of(word, infinite) ? INFINITY : NAN;
    return isinf(*value) || is_one_of(word, missing);
}

static bool take_group_mark(tr_span *span, tr_decimal_mark mark, bool spaced_groups)
{
    return take(span, mark == TR_MARK_POINT ? "," : ".") || take(span, "'") ||
           take(span, "\u2019") || take(span, NO_BREAK_SPACE) || take(span, "\u202f") ||
           (spaced_groups && take(span, " "));
}

static size_t copy_digits(tr_span *span, char **end)
{
    size_t count = 0;
    for (; span->start < span->end && is_digit(*span->start); count++)
        *(*end)++ = *span->start++;
    return count;
}

/* Writes the number as C would, without its sign. */
static bool normalise(tr_span cell, tr_decimal_mark mark, bool spaced_groups, char *text)
{
    char *end = text;
    size_t digits = copy_digits(&cell, &end);
    if (digits >= 1 && digits <= 3 && text[0] != '0')
        while (!tr_span_is_empty(cell) && take_group_mark(&cell, mark, spaced_groups))
            if (copy_digits(&cell, &end) != 3)
                return false;
    if (take(&cell, mark == TR_MARK_POINT ? "." : ",")) {
        *end++ = '.';
        const size_t decimals = copy_digits(&cell, &end);
        if (decimals == 0 && mark == TR_MARK_COMMA)
            return false;
        digits += decimals;
    }
    if (!tr_span_is_empty(cell) && strchr("eEdD", *cell.start)) {
        cell.start++;
        *end++ = 'e';
        if (take(&cell, "-") || take(&cell, "\u2212"))
            *end++ = '-';
        else
            take(&cell, "+");
        if (copy_digits(&cell, &end) == 0)
            return false;
    }
    *end = '\0';
    return digits > 0 && tr_span_is_empty(cell);
}

/* The usual number, without strtod: both sides of the division are exact, so it rounds once. */
static bool parse_short(tr_span cell, tr_decimal_mark mark, double *value)
{
    if (cell.end - cell.start > MOST_EXACT_DIGITS)
        return false;
    int64_t digits = 0;
    int64_t divisor = 1;
    bool in_fraction = false;
    for (const char *at = cell.start; at < cell.end; at++) {
        if (is_digit(*at)) {
            digits = 10 * digits + (*at - '0');
            divisor *= in_fraction ? 10 : 1;
        } else if (*at == (mark == TR_MARK_POINT ? '.' : ',') && !in_fraction &&
                   at + 1 < cell.end) {
            in_fraction = true;
        } else {
            return false;
        }
    }
    *value = (double)digits / (double)divisor;
    return true;
}

static bool parse_size(tr_span cell, tr_decimal_mark mark, bool spaced_groups, double *value)
{
    if (tr_span_is_empty(cell) || cell.end - cell.start >= NUMBER_SIZE)
        return false;
    if (parse_short(cell, mark, value))
        return true;
    char text[NUMBER_SIZE];
    if (normalise(cell, mark, spaced_groups, text))
        return tr_parse_double(text, value);
    return parse_word(cell, value);
}

bool tr_parse_cell(tr_span cell, tr_decimal_mark mark, bool spaced_groups, double *value)
{
    const bool negative = take(&cell, "-") || take(&cell, "\u2212");
    if (!negative)
        take(&cell, "+");
    if (!parse_size(cell, mark, spaced_groups, value))
        return false;
    if (negative)
        *value = 0 - *value;
    return true;
}
