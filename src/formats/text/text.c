/* A matrix of numbers as text. Only its values tell its sample type, so it is parsed when opened.
 */
#include "base/memory.h"
#include "formats/sniff.h"
#include "formats/text/encoding.h"
#include "formats/text/layout.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Fewer values than this count upwards too often by chance. */
#define SHORTEST_HEADING 3

typedef struct {
    double *values;
    size_t stride;
    size_t first; /* the index of the image's top left pixel */
} text_state;

static bool parse_rows(text_state *matrix, const tr_text_layout *layout, tr_progress *progress,
                       tr_error *error)
{
    double *value = matrix->values;
    for (size_t y = 0; y < layout->row_count; y++) {
        if (!tr_progress_step(progress, layout->row_count + y, 2 * layout->row_count, error))
            return false;
        tr_span line = layout->rows[y].text;
        tr_span cell;
        for (size_t x = 0; x < layout->end_column && tr_next_cell(&line, layout->delimiter, &cell);
             x++)
            if (x >= layout->first_column && !tr_text_layout_parse(layout, cell, value++))
                return tr_fail(error, TR_ERROR_INPUT,
                               "line %zu, cell %zu is not written as the other numbers are",
                               layout->rows[y].number, x + 1);
    }
    return true;
}

static bool counts_up(const double *values, size_t count, size_t stride)
{
    for (size_t i = 1; i < count; i++)
        if (values[i * stride] != values[0] + (double)i)
            return false;
    return count >= 2;
}

static bool numbers_from_start(const double *values, size_t count, size_t stride)
{
    return counts_up(values, count, stride) && (values[0] == 0 || values[0] == 1);
}

/* As coordinates are, printed to a few digits. */
static bool evenly_spaced(const double *values, size_t count, size_t stride)
{
    if (count < SHORTEST_HEADING)
        return false;
    const double step = (values[(count - 1) * stride] - values[0]) / (double)(count - 1);
    for (size_t i = 1; i < count; i++)
        if (!(fabs(values[i * stride] - values[0] - step * (double)i) < fabs(step) / 10))
            return false;
    return true;
}

/* Numbers may head the rows and columns. That is certain only if they leave the corner empty. */
static void find_headings(text_state *matrix, tr_frame *frame)
{
    const double *values = matrix->values;
    const size_t width = frame->info.width;
    const size_t height = frame->info.height;
    if (width < SHORTEST_HEADING || height < SHORTEST_HEADING)
        return;
    if (isnan(values[0]) && numbers_from_start(values + 1, width - 1, 1) &&
        numbers_from_start(values + width, height - 1, width)) {
        matrix->first = width + 1;
        frame->info.width--;
        frame->info.height--;
        tr_image_info_add_note(&frame->info, "row and column numbers left out");
    } else if (isnan(values[0]) && evenly_spaced(values + 1, width - 1, 1) &&
               evenly_spaced(values + width, height - 1, width)) {
        tr_frame_warn(frame,
                      "the first row and column look like coordinates, but are measured as pixels");
    } else if (width > SHORTEST_HEADING && numbers_from_start(values, width, 1) &&
               !evenly_spaced(values + width, width, 1)) {
        tr_frame_warn(frame, "the first row looks like column numbers, but is measured as pixels");
    } else if (height > SHORTEST_HEADING && numbers_from_start(values, height, width) &&
               !evenly_spaced(values + 1, height, width)) {
        tr_frame_warn(frame, "the first column looks like row numbers, but is measured as pixels");
    }
}

static void choose_sample(const text_state *matrix, tr_image_info *info)
{
    bool whole = true;
    bool natural = true;
    bool single = true;
    double largest = 0;
    for (size_t y = 0; y < info->height; y++)
        for (size_t x = 0; x < info->width; x++) {
            const double value = matrix->values[matrix->first + y * matrix->stride + x];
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
    tr_encoding_describe(encoding, info);
    info->whole_numbers = whole;
}

static void note_count(tr_image_info *info, size_t count, const char *where)
{
    if (count > 0)
        tr_image_info_add_note(info, "%zu line%s of text %s skipped", count, count == 1 ? "" : "s",
                               where);
}

static void add_notes(const tr_text_layout *layout, tr_frame *frame)
{
    note_count(&frame->info, layout->lines_above, "above");
    note_count(&frame->info, layout->lines_below, "below");
    if (layout->has_labels)
        tr_image_info_add_note(&frame->info, "row labels left out");
    if (layout->mark == TR_MARK_COMMA)
        tr_image_info_add_note(&frame->info, "decimal commas");
    if (layout->first_column > layout->has_labels)
        tr_frame_warn(frame, "empty columns on the left not counted");
    if (layout->rows[0].cells > layout->end_column)
        tr_image_info_add_note(&frame->info, "empty cells on the right left out");
    if (layout->empty_rows > 0)
        tr_frame_warn(frame, "rows of empty cells inside the matrix skipped");
    if (layout->has_long_integer)
        tr_frame_warn(frame, TR_ROUNDED_WARNING);
}

static bool open_text(tr_reader *reader, tr_progress *progress, tr_error *error)
{
    text_state *matrix = reader->state;
    tr_frame *frame = &reader->frame;
    tr_text_layout layout = {0};
    char *text = tr_read_text(&reader->input, error);
    bool ok = text && tr_find_text_layout(text, &layout, progress, error) &&
              tr_frame_set_size(frame, layout.end_column - layout.first_column, layout.row_count, 1,
                                error);
    if (ok) {
        matrix->stride = frame->info.width;
        matrix->values = tr_alloc(matrix->stride * layout.row_count, sizeof *matrix->values, error);
        ok = matrix->values && parse_rows(matrix, &layout, progress, error);
    }
    if (ok) {
        add_notes(&layout, frame);
        find_headings(matrix, frame);
        choose_sample(matrix, &frame->info);
        frame->band_rows = 1;
    }
    free(layout.rows);
    free(text);
    return ok;
}

static bool read_text(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    (void)error;
    const text_state *matrix = reader->state;
    const tr_image_info *info = &reader->frame.info;
    for (size_t y = 0; y < rows->count; y++) {
        const double *values = matrix->values + matrix->first + (rows->first + y) * matrix->stride;
        for (size_t x = 0; x < info->width; x++)
            tr_sample_set(info->sample, rows->pixels, y * info->width + x, values[x]);
    }
    return true;
}

static void close_text(tr_reader *reader)
{
    free(((text_state *)reader->state)->values);
}

const tr_format tr_format_text = {
    .name = "text",
    .state_size = sizeof(text_state),
    .sniff = tr_looks_like_text,
    .open = open_text,
    .read = read_text,
    .close = close_text,
};
