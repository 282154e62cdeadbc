/* Tells a first row or column of positions from one of pixels. Positions advance steadily, but so
 * do the pixels of a ramp; the difference is that pixels carry on the trend of their neighbours. */
#include "formats/text/matrix.h"

#include <math.h>
#include <stdlib.h>

/* So many values are not evenly spaced, or sorted, by chance or by a typist's habit. */
#define CERTAIN_FROM_ORIGIN 8
#define CERTAIN_ANYWHERE 16
#define COMPARED_LINES 8

/* The first row or column, and those that run beside it. */
typedef struct {
    const double *values;
    size_t count;
    size_t along;  /* from one value to the next */
    size_t across; /* from one line to the next */
    size_t lines;
} border;

typedef enum {
    PIXELS,
    DOUBTFUL,
    POSITIONS,
} verdict;

static border top_row(const tr_matrix *matrix, size_t skipped)
{
    return (border){matrix->values + skipped, matrix->width - skipped, 1, matrix->width,
                    matrix->height};
}

static border left_column(const tr_matrix *matrix, size_t skipped)
{
    return (border){matrix->values + skipped * matrix->width, matrix->height - skipped,
                    matrix->width, 1, matrix->width};
}

static double value_at(const border *edge, size_t line, size_t index)
{
    return edge->values[line * edge->across + index * edge->along];
}

static double step_of(const border *edge, size_t line)
{
    return tr_even_step(edge->values + line * edge->across, edge->count, edge->along);
}

static double extent_of(const border *edge, size_t line)
{
    return value_at(edge, line, edge->count - 1) - value_at(edge, line, 0);
}

static bool is_sorted(const border *edge, size_t line)
{
    const double direction = extent_of(edge, line);
    for (size_t i = 1; i < edge->count; i++)
        if (!((value_at(edge, line, i) - value_at(edge, line, i - 1)) * direction > 0))
            return false;
    return edge->count >= 2;
}

static bool is_whole(const border *edge, size_t line)
{
    for (size_t i = 0; i < edge->count; i++)
        if (value_at(edge, line, i) > floor(value_at(edge, line, i)))
            return false;
    return true;
}

/* How far a line lies, on average, from where the next two lead. */
static double departure(const border *edge, size_t line)
{
    double sum = 0;
    size_t count = 0;
    for (size_t i = 0; i < edge->count; i++) {
        const double distance = fabs(value_at(edge, line, i) - 2 * value_at(edge, line + 1, i) +
                                     value_at(edge, line + 2, i));
        if (isfinite(distance)) {
            sum += distance;
            count++;
        }
    }
    return count ? sum / (double)count : INFINITY;
}

static bool carries_on_trend(const border *edge)
{
    const bool beside_ramp = step_of(edge, 1) != 0;
    if (edge->lines < 3)
        return beside_ramp;
    double usual = 0;
    for (size_t line = 1; line + 2 < edge->lines && line <= COMPARED_LINES; line++)
        usual = fmax(usual, departure(edge, line));
    const double extent = fabs(extent_of(edge, 0));
    const double own = departure(edge, 0);
    /* Among noisy pixels any line departs as much as the others do, which shows nothing. */
    return own <= 3 * usual + extent / 1000 && (beside_ramp || own < extent / 10);
}

/* It starts at 0, counts from 1, or is centred on 0. */
static bool has_origin(const border *edge)
{
    const double first = value_at(edge, 0, 0);
    return first == 0 || (first == 1 && step_of(edge, 0) == 1) ||
           first == -value_at(edge, 0, edge->count - 1);
}

static verdict judge(const border *edge)
{
    if (edge->count < 3 || edge->lines < 2 || !is_sorted(edge, 0) || carries_on_trend(edge))
        return PIXELS;
    const double step = step_of(edge, 0);
    if (step == 0)
        return edge->count >= CERTAIN_ANYWHERE && !is_sorted(edge, 1) ? DOUBTFUL : PIXELS;
    const bool among_whole = !is_whole(edge, 0) && is_whole(edge, 1);
    if (has_origin(edge) || among_whole) {
        if (edge->count >= CERTAIN_FROM_ORIGIN)
            return POSITIONS;
        /* Many a small matrix starts with 1, 2, 3. */
        const bool from_zero = value_at(edge, 0, 0) == 0 && (step == 1 || among_whole);
        return edge->lines > 2 && (edge->count > 3 || from_zero) ? DOUBTFUL : PIXELS;
    }
    if (edge->count < CERTAIN_FROM_ORIGIN || fabs(step - step_of(edge, 1)) < fabs(step) / 10)
        return PIXELS;
    return edge->count >= CERTAIN_ANYWHERE ? POSITIONS : DOUBTFUL;
}

/* With a corner that holds no number, less evidence is enough. */
static bool frame_the_pixels(const border *top, const border *left, bool labelled)
{
    if (!is_sorted(top, 0) || !is_sorted(left, 0))
        return false;
    const bool even = step_of(top, 0) != 0 && step_of(left, 0) != 0;
    const size_t count = top->count + left->count;
    if (count < (!even ? CERTAIN_FROM_ORIGIN : labelled ? 5 : 6))
        return even && has_origin(top) && has_origin(left);
    return !carries_on_trend(top) || !carries_on_trend(left);
}

/* Drops so many rows and columns from the top and the left of every frame. */
static void crop(tr_matrix *matrix, size_t rows, size_t columns)
{
    const size_t width = matrix->width - columns;
    double *to = matrix->values;
    for (size_t y = 0; y < matrix->frames * matrix->height; y++)
        if (y % matrix->height >= rows) {
            memmove(to, matrix->values + y * matrix->width + columns, width * sizeof *to);
            to += width;
        }
    matrix->width = width;
    matrix->height -= rows;
}

/* Positions are the same in every frame. */
static bool recurs(const tr_matrix *matrix, const border *edge)
{
    const size_t pixels = matrix->width * matrix->height;
    for (size_t frame = 1; frame < matrix->frames; frame++)
        for (size_t i = 0; i < edge->count; i++)
            if (edge->values[frame * pixels + i * edge->along] != edge->values[i * edge->along])
                return false;
    return true;
}

static verdict judge_in_every_frame(const tr_matrix *matrix, const border *edge)
{
    const verdict first = judge(edge);
    return first == POSITIONS && !recurs(matrix, edge) ? DOUBTFUL : first;
}

static bool strip_both(tr_matrix *matrix, const tr_text_layout *layout)
{
    if (matrix->width < 3 || matrix->height < 3)
        return false;
    const border top = top_row(matrix, 1);
    const border left = left_column(matrix, 1);
    const bool marked = isnan(matrix->values[0]);
    if (!recurs(matrix, &top) || !recurs(matrix, &left) ||
        !(marked ? frame_the_pixels(&top, &left, layout->corner != TR_CORNER_CELL)
                 : TR_MIN(judge(&top), judge(&left)) >= DOUBTFUL &&
                       TR_MAX(judge(&top), judge(&left)) == POSITIONS))
        return false;
    if (marked)
        tr_image_info_add_note(&matrix->info, "row and column positions left out");
    else
        tr_matrix_warn(matrix, "line %zu and the first column left out as positions (%s)",
                       layout->rows[0].number, TR_AS_STORED_ADVICE);
    const double x_step = step_of(&top, 0);
    const double y_step = step_of(&left, 0);
    if (x_step == 0 || y_step == 0)
        tr_matrix_warn(matrix, "the positions are not evenly spaced, but pixels are taken to be");
    tr_matrix_set_scale(matrix, x_step, layout->corner_label, y_step, layout->corner_label);
    crop(matrix, 1, 1);
    return true;
}

/* The number at the start of a cell such as "0.5 um", or NaN. */
static double leading_number(const tr_text_layout *layout, tr_span cell)
{
    double value;
    const char *end = cell.start + strspn(cell.start, "+-.,0123456789");
    const tr_span number = {cell.start, TR_MIN(end, cell.end)};
    return tr_text_layout_parse(layout, number, &value) ? value : NAN;
}

/* Positions that each carry a unit are words, so they are a heading and labels, not in the matrix.
 */
static bool scale_from_words(tr_matrix *matrix, const tr_text_layout *layout, tr_error *error)
{
    double *positions = tr_alloc(TR_MAX(matrix->width, matrix->height), sizeof *positions, error);
    if (!positions)
        return false;
    tr_span x_cell = {0};
    for (size_t x = 0; x < matrix->width; x++)
        positions[x] = NAN;
    tr_span line = layout->heading;
    for (size_t x = 0; x < layout->first_column + matrix->width &&
                       tr_next_cell(&line, layout->delimiter, &x_cell);
         x++)
        if (x >= layout->first_column)
            positions[x - layout->first_column] = leading_number(layout, x_cell);
    const double x_step = tr_even_step(positions, matrix->width, 1);
    tr_span y_cell = {0};
    for (size_t y = 0; layout->has_labels && y < matrix->height; y++) {
        line = layout->rows[y].text;
        positions[y] =
            tr_next_cell(&line, layout->delimiter, &y_cell) ? leading_number(layout, y_cell) : NAN;
    }
    const double y_step = layout->has_labels ? tr_even_step(positions, matrix->height, 1) : 0;
    free(positions);
    tr_matrix_set_scale(matrix, x_step, x_cell, y_step != 0 ? y_step : x_step,
                        y_step != 0 ? y_cell : x_cell);
    if (y_step == 0 && tr_scale_is_set(&matrix->info.scale))
        tr_image_info_add_note(&matrix->info, "pixels taken as square");
    return true;
}

static bool fail_doubtful(size_t line, const char *which, tr_error *error)
{
    return tr_fail(error, TR_ERROR_INPUT,
                   "line %zu: the first %s advances steadily, so it may hold positions or pixels; "
                   "delete it if it holds positions, or else " TR_AS_STORED_ADVICE,
                   line, which);
}

bool tr_strip_positions(tr_matrix *matrix, const tr_text_layout *layout, tr_error *error)
{
    if (strip_both(matrix, layout))
        return true;
    if (layout->corner != TR_CORNER_CELL)
        return tr_fail_corner(layout, error);
    const size_t line = layout->rows[0].number;
    const border top = top_row(matrix, 0);
    const border left = left_column(matrix, 0);
    const bool over_labels = layout->first_row_unlabelled && matrix->height > 1 &&
                             is_sorted(&top, 0) && recurs(matrix, &top);
    const verdict row = over_labels ? POSITIONS : judge_in_every_frame(matrix, &top);
    const verdict column =
        layout->has_labels || row == POSITIONS ? PIXELS : judge_in_every_frame(matrix, &left);
    if (row == POSITIONS) {
        if (over_labels)
            tr_image_info_add_note(&matrix->info, "column positions left out");
        else
            tr_matrix_warn(matrix, "line %zu left out as column positions (%s)", line,
                           TR_AS_STORED_ADVICE);
        crop(matrix, 1, 0);
    } else if (column == POSITIONS) {
        tr_matrix_warn(matrix, "the first column left out as row positions (%s)",
                       TR_AS_STORED_ADVICE);
        crop(matrix, 0, 1);
    } else if (row == DOUBTFUL || column == DOUBTFUL) {
        return fail_doubtful(line, row == DOUBTFUL ? "row" : "column", error);
    } else if (layout->heading.start) {
        return scale_from_words(matrix, layout, error);
    }
    return true;
}
