/* A list of `x y value`. It is known by its first two columns, which visit the points of a grid. */
#include "formats/text/matrix.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

/* Fewer rows than these can form a grid by chance, in no order, with gaps or with a repeat. */
#define FEWEST_SHUFFLED 9
#define FEWEST_WITH_GAPS 12
#define FEWEST_BEFORE_REPEAT 24
#define MOST_COLUMNS 8
#define MOST_PIXELS_A_POINT 4

typedef struct {
    size_t column;
    tr_span heading;
    double *positions; /* distinct and ascending */
    size_t count;
    bool sorted; /* the list never turns back along this axis */
} axis;

static int compare(const void *a, const void *b)
{
    const double first = *(const double *)a;
    const double second = *(const double *)b;
    return (first > second) - (first < second);
}

static double cell_at(const tr_matrix *list, size_t row, size_t column)
{
    return list->values[row * list->width + column];
}

/* Leaves `count` at 0 if a position is missing. */
static bool find_positions(const tr_matrix *list, axis *along, tr_error *error)
{
    double *positions = along->positions = tr_alloc(list->height, sizeof *positions, error);
    if (!positions)
        return false;
    bool rises = false;
    bool falls = false;
    for (size_t row = 0; row < list->height; row++) {
        positions[row] = cell_at(list, row, along->column);
        if (!isfinite(positions[row]))
            return true;
        rises |= row > 0 && positions[row] > positions[row - 1];
        falls |= row > 0 && positions[row] < positions[row - 1];
    }
    along->sorted = !rises || !falls;
    qsort(positions, list->height, sizeof *positions, compare);
    for (size_t row = 0; row < list->height; row++)
        if (row == 0 || positions[row] != positions[along->count - 1])
            positions[along->count++] = positions[row];
    return true;
}

static size_t index_on(const axis *along, const tr_matrix *list, size_t row)
{
    const double position = cell_at(list, row, along->column);
    const double *found =
        bsearch(&position, along->positions, along->count, sizeof position, compare);
    return (size_t)(found - along->positions);
}

/* Whether the heading starts with that word, as "X", "x (mm)" and "x_mm" do with "x". */
static bool is_named(tr_span heading, const char *word)
{
    const size_t length = strlen(word);
    return (size_t)(heading.end - heading.start) >= length &&
           strncasecmp(heading.start, word, length) == 0 &&
           !isalnum((unsigned char)heading.start[length]);
}

static bool names_x(tr_span heading)
{
    return is_named(heading, "x") || is_named(heading, "col") || is_named(heading, "column");
}

static bool names_y(tr_span heading)
{
    return is_named(heading, "y") || is_named(heading, "row");
}

/* Lets the headings say which columns hold x and y. True if they name both. */
static bool name_axes(const tr_text_layout *layout, axis *x, axis *y)
{
    axis named_x = {0};
    axis named_y = {0};
    tr_span line = layout->heading;
    tr_span cell;
    for (size_t at = 0; at < layout->end_column && tr_next_cell(&line, layout->delimiter, &cell);
         at++) {
        if (at < layout->first_column)
            continue;
        const axis here = {.column = at - layout->first_column, .heading = cell};
        if (here.column < 2)
            *(here.column == 0 ? x : y) = here;
        if (names_x(cell))
            named_x = here;
        if (names_y(cell))
            named_y = here;
    }
    if (!named_x.heading.start || !named_y.heading.start)
        return false;
    *x = named_x;
    *y = named_y;
    return true;
}

/* Notes in `sources` which row, from 1, gives each pixel. Returns the first row that repeats a
 * point of its frame, or the list's height. */
static size_t place_rows(const tr_matrix *list, const axis *x, const axis *y, size_t pixels,
                         size_t *sources)
{
    /* Maps are listed from the north down, and stay that way up. */
    const bool falling = y->sorted && index_on(y, list, 0) > 0;
    for (size_t row = 0; row < list->height; row++) {
        const size_t rank = index_on(y, list, row);
        const size_t line = falling ? y->count - 1 - rank : rank;
        size_t *source = &sources[row / pixels * pixels + line * x->count + index_on(x, list, row)];
        if (*source)
            return row;
        *source = row + 1;
    }
    return list->height;
}

static bool fail_list(const tr_text_layout *layout, size_t row, const char *cause, tr_error *error)
{
    return tr_fail(error, TR_ERROR_INPUT,
                   "line %zu: this is a list of x, y and value, but %s; save one value for each "
                   "point of an even grid, or else " TR_AS_STORED_ADVICE,
                   layout->rows[row].number, cause);
}

/* Empty columns after the third come from a delimiter that ends each line. */
static bool has_several_values(const tr_matrix *list)
{
    for (size_t row = 0; row < list->height; row++)
        for (size_t column = 3; column < list->width; column++)
            if (!isnan(cell_at(list, row, column)))
                return true;
    return false;
}

static bool make_image(tr_matrix *list, const tr_text_layout *layout, const axis *x, const axis *y,
                       const size_t *sources, tr_error *error)
{
    const size_t pixels = x->count * y->count;
    const size_t total = tr_round_up(list->height, pixels);
    const double x_step = tr_even_step(x->positions, x->count, 1);
    const double y_step = tr_even_step(y->positions, y->count, 1);
    if (has_several_values(list))
        return fail_list(layout, 0, "each point has several values", error);
    if ((x_step == 0 && x->count > 1) || (y_step == 0 && y->count > 1))
        return fail_list(layout, 0, "its positions are not evenly spaced", error);
    if (total > pixels && total > list->height)
        return fail_list(layout, total - pixels, "the frame that starts here lacks points", error);
    double *values = tr_alloc(total, sizeof *values, error);
    if (!values)
        return false;
    const size_t value_column = 3 - x->column - y->column;
    for (size_t i = 0; i < total; i++)
        values[i] = sources[i] ? cell_at(list, sources[i] - 1, value_column) : NAN;
    tr_image_info_add_note(&list->info, "made from a list of x, y and value");
    if (total > list->height)
        tr_matrix_warn(list, "the list lacks %zu of its grid's points, which are skipped",
                       total - list->height);
    tr_matrix_set_scale(list, x_step, x->heading, y_step, y->heading);
    free(list->values);
    list->values = values;
    list->width = x->count;
    list->height = y->count;
    list->frames = total / pixels;
    return true;
}

/* Whether a matrix of pixels would hardly come as close to a grid, up to the row `repeat`. */
static bool is_beyond_chance(const tr_matrix *list, const axis *x, const axis *y, size_t repeat)
{
    const size_t rows = list->height;
    const size_t pixels = x->count * y->count;
    const bool in_order = x->sorted || y->sorted;
    if (repeat == rows && rows % pixels == 0)
        return rows >= FEWEST_SHUFFLED || (in_order && !has_several_values(list));
    if (rows < FEWEST_WITH_GAPS || TR_MIN(x->count, y->count) < 3)
        return false;
    return (repeat == rows && in_order) || repeat >= TR_MAX(pixels / 2, FEWEST_BEFORE_REPEAT);
}

static bool arrange(tr_matrix *list, const tr_text_layout *layout, const axis *x, const axis *y,
                    bool named, bool *arranged, tr_error *error)
{
    const size_t rows = list->height;
    const size_t pixels = x->count * y->count;
    if (pixels == 0 || pixels > MOST_PIXELS_A_POINT * rows)
        return !named ||
               fail_list(layout, 0,
                         pixels ? "its points do not lie on a grid" : "a point has no position",
                         error);
    if (!named && (x->count < 2 || y->count < 2))
        return true;
    size_t *sources = tr_alloc(tr_round_up(rows, pixels), sizeof *sources, error);
    if (!sources)
        return false;
    const size_t repeat = place_rows(list, x, y, pixels, sources);
    const bool is_list = named || is_beyond_chance(list, x, y, repeat);
    const bool ok =
        !is_list || (repeat == rows ? make_image(list, layout, x, y, sources, error)
                                    : fail_list(layout, repeat, "this point came before", error));
    free(sources);
    *arranged = is_list;
    return ok;
}

bool tr_arrange_points(tr_matrix *matrix, const tr_text_layout *layout, bool *arranged,
                       tr_error *error)
{
    *arranged = false;
    if (matrix->width < 3 || matrix->width > MOST_COLUMNS)
        return true;
    axis x = {.column = 0};
    axis y = {.column = 1};
    const bool named = name_axes(layout, &x, &y);
    const bool ok = find_positions(matrix, &x, error) && find_positions(matrix, &y, error) &&
                    arrange(matrix, layout, &x, &y, named, arranged, error);
    free(x.positions);
    free(y.positions);
    return ok;
}
