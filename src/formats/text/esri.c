/* An ESRI ASCII grid: lines of a keyword and a number, then the cells from the top left. Line
 * breaks among the cells mean nothing. */
#include "base/number.h"
#include "formats/text/matrix.h"

#include <float.h>
#include <math.h>
#include <strings.h>

#define HEADER_WITHIN 1024
#define SPACE " \t\n\""
#define DEFAULT_NO_DATA (-9999)

enum {
    COLUMNS,
    ROWS,
    NO_DATA,
    CELL_SIZE,
    CELL_WIDTH,
    CELL_HEIGHT,
    KEYWORDS = 10
};

static const char *const keywords[KEYWORDS] = {"ncols",     "nrows",    "nodata_value", "cellsize",
                                               "dx",        "dy",       "xllcorner",    "yllcorner",
                                               "xllcenter", "yllcenter"};

/* The keyword that `text` starts with, or KEYWORDS. */
static size_t find_keyword(const char *text)
{
    const size_t length = strcspn(text, SPACE ",;");
    size_t index = 0;
    while (index < KEYWORDS &&
           (strlen(keywords[index]) != length || strncasecmp(text, keywords[index], length) != 0))
        index++;
    return index;
}

char *tr_find_esri_header(char *text)
{
    char *header = NULL;
    uint32_t seen = 0;
    for (char *line = text; *line && line - text < HEADER_WITHIN; line = strchrnul(line, '\n')) {
        line += strspn(line, SPACE);
        const size_t keyword = find_keyword(line);
        if (keyword < KEYWORDS && !header)
            header = line;
        seen |= keyword < KEYWORDS ? 1U << keyword : 0;
    }
    /* A size alone is what many a program writes above a plain matrix. */
    return (seen & 1U << COLUMNS) && (seen & 1U << ROWS) && seen >> NO_DATA ? header : NULL;
}

/* A spreadsheet may have put its delimiter between the cells. Any other comma is a decimal one. */
static void unify_marks(char *header)
{
    const char after_keyword = header[strcspn(header, " \t\n,;")];
    for (char *at = header; *at; at++)
        if (*at == ';' || *at == ',')
            *at = *at == after_keyword ? ' ' : '.';
}

static bool take_number(const char **cursor, double *value)
{
    const char *start = *cursor + strspn(*cursor, SPACE);
    const tr_span cell = {start, start + strcspn(start, SPACE)};
    *cursor = cell.end + strspn(cell.end, SPACE);
    return tr_parse_cell(cell, TR_MARK_POINT, false, value);
}

static bool read_header(const char **cursor, double header[KEYWORDS], tr_error *error)
{
    for (size_t keyword; (keyword = find_keyword(*cursor)) < KEYWORDS;) {
        *cursor += strlen(keywords[keyword]);
        if (!take_number(cursor, &header[keyword]))
            return tr_fail(error, TR_ERROR_INPUT, "the ESRI grid's %s is not a number",
                           keywords[keyword]);
    }
    for (size_t side = COLUMNS; side <= ROWS; side++)
        if (!(header[side] >= 1 && header[side] <= TR_MAX_SIDE) ||
            header[side] != floor(header[side]))
            return tr_fail(error, TR_ERROR_INPUT,
                           "the ESRI grid's %s is not a whole number from 1 to %u", keywords[side],
                           TR_MAX_SIDE);
    return true;
}

/* The largest float is a usual choice, and is printed to more digits in the header than below it.
 */
static bool is_no_data(double value, double no_data)
{
    return value == no_data || (fabs(no_data) > FLT_MAX / 2 && fabs(value / no_data - 1) < 1e-5);
}

static void add_notes(tr_matrix *matrix, const double header[KEYWORDS], size_t skipped)
{
    char first[TR_NUMBER_SIZE];
    char second[TR_NUMBER_SIZE];
    const double width = header[CELL_WIDTH] > 0 ? header[CELL_WIDTH] : header[CELL_SIZE];
    const double height = header[CELL_HEIGHT] > 0 ? header[CELL_HEIGHT] : header[CELL_SIZE];
    tr_image_info_add_note(&matrix->info, "ESRI grid");
    /* The unit, which may be metres, feet or degrees, is in another file. */
    if (width > 0 && height > 0)
        tr_image_info_add_note(&matrix->info, "cells of %s × %s in an unnamed unit",
                               tr_format_double(width, first), tr_format_double(height, second));
    if (skipped > 0)
        tr_image_info_add_note(&matrix->info, "%zu no-data cell%s of %s skipped", skipped,
                               skipped == 1 ? "" : "s", tr_format_double(header[NO_DATA], first));
}

static bool fail_count(const tr_matrix *matrix, const char *fewer_or_more, tr_error *error)
{
    return tr_fail(error, TR_ERROR_INPUT,
                   "the ESRI grid is cut off or damaged: it has %s cells than the %zu×%zu in its "
                   "header",
                   fewer_or_more, matrix->width, matrix->height);
}

bool tr_read_esri_grid(char *header, bool skip_no_data, tr_matrix *matrix, tr_progress *progress,
                       tr_error *error)
{
    double numbers[KEYWORDS] = {[NO_DATA] = DEFAULT_NO_DATA};
    const char *cursor = header;
    unify_marks(header);
    if (!read_header(&cursor, numbers, error))
        return false;
    matrix->width = (size_t)numbers[COLUMNS];
    matrix->height = (size_t)numbers[ROWS];
    matrix->frames = 1;
    matrix->preamble = (size_t)(cursor - header);
    const size_t count = matrix->width * matrix->height;
    if (2 * count - 1 > strlen(cursor))
        return fail_count(matrix, "fewer", error);
    matrix->values = tr_alloc(count, sizeof *matrix->values, error);
    if (!matrix->values)
        return false;
    size_t skipped = 0;
    for (size_t i = 0; i < count; i++) {
        double *value = &matrix->values[i];
        if (i % matrix->width == 0 && !tr_progress_step(progress, i, count, error))
            return false;
        if (!*cursor)
            return fail_count(matrix, "fewer", error);
        if (!take_number(&cursor, value))
            return tr_fail(error, TR_ERROR_INPUT,
                           "row %zu, cell %zu of the ESRI grid is not a number",
                           i / matrix->width + 1, i % matrix->width + 1);
        if (skip_no_data && is_no_data(*value, numbers[NO_DATA])) {
            *value = NAN;
            skipped++;
        }
    }
    add_notes(matrix, numbers, skipped);
    return !*cursor || fail_count(matrix, "more", error);
}
