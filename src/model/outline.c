/* Outlines to and from text. */
#include "model/outline.h"

#include "base/memory.h"
#include "base/number.h"
#include "model/shape.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"
#define MOST_QUOTED 40

static const struct {
    const char *name, *form;
    size_t least, most; /* numbers */
} kinds[] = {
    [TR_OUTLINE_RECT] = {"rect", "X,Y,W,H", 4, 4},
    [TR_OUTLINE_CIRCLE] = {"circle", "X,Y,R", 3, 3},
    [TR_OUTLINE_ANNULUS] = {"annulus", "X,Y,R0,R1", 4, 4},
    [TR_OUTLINE_ELLIPSE] = {"ellipse", "X,Y,RX,RY[,ANGLE]", 4, 5},
    [TR_OUTLINE_POLYGON] = {"polygon", "X,Y,X,Y,…", 0, SIZE_MAX},
    [TR_OUTLINE_GRID] = {"grid", "X,Y,W,H,COLUMNS,ROWS[,FILL]", 6, 7},
    [TR_OUTLINE_POINTS] = {"points", "N,R[,MARGIN]", 2, 3},
};

void tr_outline_clear(tr_outline *outline)
{
    free(outline->numbers);
    *outline = (tr_outline){0};
}

static bool require(bool condition, const char *complaint, tr_error *error)
{
    return condition || tr_fail(error, TR_ERROR_USAGE, "%s", complaint);
}

static bool is_whole(double number, double low)
{
    return number == floor(number) && number >= low && number <= INT32_MAX;
}

static bool check_radius(double radius, tr_error *error)
{
    return require(radius >= 0, "a radius cannot be negative", error);
}

static bool check_count(tr_outline_kind kind, size_t count, tr_error *error)
{
    if (count < kinds[kind].least || count > kinds[kind].most)
        return tr_fail(error, TR_ERROR_USAGE, "%s takes %s, but has %zu number%s", kinds[kind].name,
                       kinds[kind].form, count, count == 1 ? "" : "s");
    if (kind != TR_OUTLINE_POLYGON)
        return true;
    if (count % 2)
        return tr_fail(error, TR_ERROR_USAGE,
                       "a polygon takes an X and a Y for each point, but has %zu number%s", count,
                       count == 1 ? "" : "s");
    if (count / 2 < 3)
        return tr_fail(error, TR_ERROR_USAGE, "a polygon needs at least 3 points, but has %zu",
                       count / 2);
    return count / 2 <= TR_MAX_VERTICES ||
           tr_fail(error, TR_ERROR_USAGE, "a polygon may have at most %d points, but has %zu",
                   TR_MAX_VERTICES, count / 2);
}

static bool check_grid(const double *n, size_t count, tr_error *error)
{
    if (!require(is_whole(n[4], 1) && is_whole(n[5], 1),
                 "a grid's COLUMNS and ROWS must be whole numbers from 1", error))
        return false;
    if (n[4] * n[5] > TR_MAX_REGIONS)
        return tr_fail(error, TR_ERROR_USAGE, "a grid may have at most %d cells, but has %.0f",
                       TR_MAX_REGIONS, n[4] * n[5]);
    return require(n[2] >= n[4] && n[3] >= n[5],
                   "a grid's W and H must give each cell at least one pixel", error) &&
           require(count < 7 || (n[6] > 0 && n[6] <= 1),
                   "a grid's FILL must be above 0 and at most 1", error);
}

bool tr_outline_check(const tr_outline *outline, tr_error *error)
{
    const double *n = outline->numbers;
    if (!check_count(outline->kind, outline->count, error))
        return false;
    for (size_t i = 0; outline->kind != TR_OUTLINE_RECT && i < outline->count; i++) {
        char number[TR_NUMBER_SIZE];
        if (!(fabs(n[i]) <= TR_MAX_COORDINATE))
            return tr_fail(error, TR_ERROR_USAGE, "%s is beyond the limit of ±%.0f for a shape",
                           tr_format_double(n[i], number), TR_MAX_COORDINATE);
    }
    switch (outline->kind) {
    case TR_OUTLINE_RECT:
        return require(is_whole(n[0], INT32_MIN) && is_whole(n[1], INT32_MIN),
                       "a rectangle's X and Y must be whole numbers within ±2147483647", error) &&
               require(is_whole(n[2], 1) && is_whole(n[3], 1),
                       "a rectangle's W and H must be whole numbers from 1 to 2147483647", error);
    case TR_OUTLINE_CIRCLE:
        return check_radius(n[2], error);
    case TR_OUTLINE_ANNULUS:
        return check_radius(fmin(n[2], n[3]), error) &&
               require(n[2] < n[3], "an annulus's inner radius R0 must be less than R1", error);
    case TR_OUTLINE_ELLIPSE:
        return check_radius(fmin(n[2], n[3]), error);
    case TR_OUTLINE_GRID:
        return check_grid(n, outline->count, error);
    case TR_OUTLINE_POINTS:
        return require(n[0] == 5 || n[0] == 9 || n[0] == 13,
                       "the number of points must be 5, 9 or 13", error) &&
               check_radius(n[1], error) &&
               require(outline->count < 3 || (n[2] >= 0 && n[2] < 0.5),
                       "the points' MARGIN must be at least 0 and less than 0.5", error);
    default:
        return true;
    }
}

/* How much of a user's word a message repeats: never part of a character. */
static int quoted_length(const char *text, const char *ends)
{
    size_t length = TR_MIN(strcspn(text, ends), MOST_QUOTED);
    while (length > 0 && (text[length] & 0xC0) == 0x80)
        length--;
    return (int)length;
}

/* Returns what follows the colon. Case is folded by hand, as Turkish has another capital I. */
static const char *parse_kind(const char *text, tr_outline_kind *kind, tr_error *error)
{
    text += strspn(text, SPACES);
    for (size_t k = 0; k < TR_COUNT(kinds); k++) {
        const char *name = kinds[k].name, *rest = text;
        for (; *name && (*rest | ('a' - 'A')) == *name; name++)
            rest++;
        rest += strspn(rest, SPACES);
        *kind = (tr_outline_kind)k;
        if (!*name && (*rest == ':' || !*rest))
            return *rest ? rest + 1 : rest;
    }
    tr_error_set(error, TR_ERROR_USAGE,
                 "'%.*s' is not a shape: start with rect:, circle:, annulus:, ellipse:, polygon:, "
                 "grid: or points:",
                 quoted_length(text, ":"), text);
    return NULL;
}

static bool parse_numbers(const char *text, tr_outline *outline, tr_error *error)
{
    for (bool more = text[strspn(text, SPACES)] != '\0'; more;) {
        char *end;
        const double number = tr_strtod(text, &end);
        const char *next = end + strspn(end, SPACES);
        if (end == text || !isfinite(number) || (*next && *next != ','))
            return tr_fail(error, TR_ERROR_USAGE, "%s takes %s, and '%.*s' is not a number",
                           kinds[outline->kind].name, kinds[outline->kind].form,
                           quoted_length(text, ","), text);
        if (!tr_grow(&outline->numbers, outline->count, sizeof number, error))
            return false;
        /* Adding 0 turns −0 into the 0 that is printed for it. */
        outline->numbers[outline->count++] = number + 0.0;
        more = *next == ',';
        text = next + 1;
    }
    return true;
}

bool tr_outline_parse(const char *text, tr_outline *outline, tr_error *error)
{
    *outline = (tr_outline){0};
    const char *numbers = parse_kind(text, &outline->kind, error);
    if (numbers && parse_numbers(numbers, outline, error) && tr_outline_check(outline, error))
        return true;
    tr_outline_clear(outline);
    return false;
}

void tr_outline_print(const tr_outline *outline, tr_text *out)
{
    tr_text_append(out, kinds[outline->kind].name);
    for (size_t i = 0; i < outline->count; i++) {
        char number[TR_NUMBER_SIZE];
        tr_text_append_char(out, i ? ',' : ':');
        tr_text_append(out, tr_format_double(outline->numbers[i], number));
    }
}
