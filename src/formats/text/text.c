/* Numbers as text. Only the values tell the sample type, so a file is parsed when it is opened. */
#include "base/memory.h"
#include "formats/sniff.h"
#include "formats/text/encoding.h"
#include "formats/text/matrix.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    tr_matrix matrix;
    uint32_t selected;
} text_state;

static bool parse_rows(tr_matrix *matrix, const tr_text_layout *layout, tr_progress *progress,
                       tr_error *error)
{
    for (size_t y = 0; y < layout->row_count; y++) {
        if (!tr_progress_step(progress, layout->row_count + y, 2 * layout->row_count, error))
            return false;
        double *value = matrix->values + y * matrix->width;
        tr_span line = layout->rows[y].text;
        tr_span cell;
        size_t x = 0;
        if (y == 0 && layout->corner != TR_CORNER_CELL) {
            if (layout->corner == TR_CORNER_LABEL)
                tr_next_cell(&line, layout->delimiter, &cell);
            *value++ = NAN;
            x++;
        }
        for (; x < layout->end_column && tr_next_cell(&line, layout->delimiter, &cell); x++)
            if (x >= layout->first_column && !tr_text_layout_parse(layout, cell, value++))
                return tr_fail(error, TR_ERROR_INPUT,
                               "line %zu, cell %zu is not written as the other numbers are",
                               layout->rows[y].number, x + 1);
    }
    return true;
}

static void choose_sample(tr_matrix *matrix)
{
    bool whole = true;
    bool natural = true;
    bool single = true;
    double largest = 0;
    for (size_t i = 0; i < matrix->frames * matrix->height * matrix->width; i++) {
        const double value = matrix->values[i];
        natural = natural && value >= 0 && isfinite(value);
        if (!isfinite(value))
            continue;
        largest = TR_MAX(largest, fabs(value));
        whole = whole && largest < 0x1p53 && value == (double)(int64_t)value;
        single = single && largest <= FLT_MAX && value == (float)value;
    }
    tr_encoding encoding = {TR_STORED_FLOAT, single ? 32 : 64, false};
    if (whole && natural && largest <= UINT16_MAX)
        encoding = (tr_encoding){TR_STORED_UNSIGNED, largest <= UINT8_MAX ? 8 : 16, false};
    tr_encoding_describe(encoding, &matrix->info);
    matrix->info.whole_numbers = whole;
}

static void note_count(tr_image_info *info, size_t count, const char *where)
{
    if (count > 0)
        tr_image_info_add_note(info, "%zu line%s of text %s skipped", count, count == 1 ? "" : "s",
                               where);
}

static void add_notes(tr_matrix *matrix, const tr_text_layout *layout)
{
    note_count(&matrix->info, layout->lines_above, "above");
    note_count(&matrix->info, layout->lines_below, "below");
    if (layout->has_labels)
        tr_image_info_add_note(&matrix->info, "row labels left out");
    if (layout->mark == TR_MARK_COMMA)
        tr_image_info_add_note(&matrix->info, "decimal commas");
    if (layout->margin_dropped)
        tr_matrix_warn(matrix, "empty columns at the start left out as a margin (write NaN in them "
                               "if they are pixels)");
    if (layout->margin_kept)
        tr_matrix_warn(matrix, "empty columns at the side taken as skipped pixels (delete them if "
                               "they are a margin, or a delimiter that ends each line)");
    if (layout->empty_rows > 0 && matrix->frames == 1)
        tr_matrix_warn(matrix,
                       "rows of empty cells left out (write NaN in them if they are pixels)");
    if (layout->has_long_integer)
        tr_matrix_warn(matrix, TR_ROUNDED_WARNING);
}

static bool interpret(tr_matrix *matrix, tr_text_layout *layout, tr_error *error)
{
    bool arranged;
    if (!tr_arrange_points(matrix, layout, &arranged, error))
        return false;
    /* A list's empty columns never become pixels. */
    layout->margin_kept &= !arranged;
    return arranged ||
           (tr_split_frames(matrix, layout, error) && tr_strip_positions(matrix, layout, error));
}

static bool read_matrix(const char *text, bool as_stored, tr_matrix *matrix, tr_progress *progress,
                        tr_error *error)
{
    tr_text_layout layout = {0};
    if (tr_find_text_layout(text, &layout, progress, error)) {
        matrix->width = layout.end_column - layout.first_column;
        matrix->height = layout.row_count;
        matrix->frames = 1;
        matrix->preamble = (size_t)(layout.rows[0].text.start - text);
        matrix->values = tr_alloc(matrix->width * matrix->height, sizeof *matrix->values, error);
    }
    const bool ok = matrix->values && parse_rows(matrix, &layout, progress, error) &&
                    (as_stored ? layout.corner == TR_CORNER_CELL || tr_fail_corner(&layout, error)
                               : interpret(matrix, &layout, error));
    if (ok)
        add_notes(matrix, &layout);
    free(layout.rows);
    return ok;
}

static bool select_text(tr_reader *reader, uint32_t index, tr_error *error)
{
    text_state *state = reader->state;
    const tr_matrix *matrix = &state->matrix;
    state->selected = index;
    reader->frame.info = matrix->info;
    reader->frame.band_rows = 1;
    snprintf(reader->frame.info.warnings, sizeof reader->frame.info.warnings, "%s",
             matrix->warning);
    return tr_frame_set_size(&reader->frame, matrix->width, matrix->height, 1, error);
}

static bool open_text(tr_reader *reader, tr_progress *progress, tr_error *error)
{
    tr_matrix *matrix = &((text_state *)reader->state)->matrix;
    const bool as_stored = reader->options.as_stored;
    char *text = tr_read_text(&reader->input, error);
    if (!text)
        return false;
    char *header = tr_find_esri_header(text);
    const bool ok = header ? tr_read_esri_grid(header, tr_takes_declared_no_data(&reader->options),
                                               matrix, progress, error)
                           : read_matrix(text, as_stored, matrix, progress, error);
    matrix->preamble += header ? (size_t)(header - text) : 0;
    free(text);
    if (!ok)
        return false;
    choose_sample(matrix);
    reader->frame_count = (uint32_t)matrix->frames;
    return select_text(reader, 0, error);
}

static bool read_text(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    (void)error;
    const text_state *state = reader->state;
    const tr_matrix *matrix = &state->matrix;
    const double *values =
        matrix->values + (state->selected * matrix->height + rows->first) * matrix->width;
    for (size_t i = 0; i < rows->count * matrix->width; i++)
        tr_sample_set(matrix->info.sample, rows->pixels, i, values[i]);
    return true;
}

static void close_text(tr_reader *reader)
{
    free(((text_state *)reader->state)->matrix.values);
}

static bool header_text(tr_reader *reader, tr_table *header, tr_error *error)
{
    const text_state *state = reader->state;
    char *text = tr_read_text(&reader->input, error);
    if (!text)
        return false;
    const bool is_grid = tr_find_esri_header(text) != NULL;
    text[strnlen(text, state->matrix.preamble)] = '\0';
    tr_header_add_lines(header, text, is_grid ? " \t,;" : "=:");
    free(text);
    return true;
}

const tr_format tr_format_text = {
    .name = "text",
    .state_size = sizeof(text_state),
    .sniff = tr_looks_like_text,
    .open = open_text,
    .select = select_text,
    .header = header_text,
    .read = read_text,
    .close = close_text,
};
