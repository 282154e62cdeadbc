#include "formats/text/layout.h"

#include "formats/format.h"
#include "formats/text/lines.h"

#include <math.h>

static bool fail_word(const tr_line_summary *summary, tr_error *error)
{
    char text[TR_QUOTED_SIZE];
    tr_quote_cell(summary->word.text, text);
    return tr_fail(error, TR_ERROR_INPUT, "line %zu, cell %zu: '%s' is not a number; %s",
                   summary->word.line, summary->word_column + 1, text,
                   text[strspn(text, "#*")] ? "correct it, or write NaN to skip the pixel"
                                            : "widen the column and save the file again");
}

static bool fail_ragged(const tr_text_layout *layout, size_t row, tr_error *error)
{
    return tr_fail(error, TR_ERROR_INPUT,
                   "line %zu has %zu cells where another has %zu: the matrix is ragged or cut off",
                   layout->rows[row].number, layout->rows[row].cells, layout->end_column);
}

bool tr_fail_corner(const tr_text_layout *layout, tr_error *error)
{
    char text[TR_QUOTED_SIZE];
    if (layout->corner == TR_CORNER_ABSENT)
        return fail_ragged(layout, 0, error);
    return tr_fail(error, TR_ERROR_INPUT,
                   "line %zu, cell 1: '%s' is not a number; as a label it needs positions that "
                   "advance steadily along its row and column, and no --as-stored",
                   layout->rows[0].number, tr_quote_cell(layout->corner_label, text));
}

static bool starts_with_number(const tr_line_summary *summary)
{
    return summary->word_column > summary->first_filled ||
           strchr("+-.0123456789", *summary->word.text.start);
}

/* Text beside the matrix is a title or a footer, unless it looks like a row with a slip in it. */
static bool looks_like_row(const tr_line_summary *summary, size_t cells)
{
    const size_t width = summary->end_filled - summary->first_filled;
    if (summary->cells != cells || summary->words == 0)
        return false;
    return summary->errors == summary->words ||
           (summary->numbers > 0 && (starts_with_number(summary) || 2 * summary->numbers > width));
}

/* One word and then numbers may be a label over the row positions, and the column positions. */
static bool may_head_positions(const tr_line_summary *summary)
{
    return summary->words == 1 && summary->errors == 0 && summary->word_column == 0 &&
           !starts_with_number(summary);
}

typedef struct {
    tr_text_layout *layout;
    tr_mark_evidence found;
    tr_line_summary text_line; /* the last above the matrix, then the first below it */
    size_t pending_empty_rows;
    size_t all_empty_rows;
    size_t filled_cells;
    tr_line_summary heading;
    tr_span comment; /* the last above the matrix, where NumPy and gnuplot put the headings */
    tr_line_summary hashes; /* the first comment that is nothing but "#####" */
    bool has_other_comments;
    bool empty_corner;
} scan;

static bool add_row(scan *state, tr_text_row row, const tr_line_summary *summary, tr_error *error)
{
    tr_text_layout *layout = state->layout;
    const tr_line_summary *above = &state->text_line;
    if (layout->lines_below > 0)
        return fail_word(above, error);
    if (layout->row_count == 0 && looks_like_row(above, summary->cells)) {
        if (!may_head_positions(above) || summary->first_filled > 0)
            return fail_word(above, error);
        if (!tr_grow(&layout->rows, 0, sizeof row, error))
            return false;
        layout->rows[layout->row_count++] =
            (tr_text_row){above->text, above->word.line, above->cells};
        layout->corner = TR_CORNER_LABEL;
        layout->corner_label = above->word.text;
        layout->end_column = above->end_filled;
        layout->lines_above--;
        state->filled_cells = above->end_filled;
        /* Its numbers, too, tell which mark is the decimal one. */
        tr_summarise_line(above->text, above->word.line, layout, &state->found);
    } else if (layout->row_count == 0) {
        state->heading = *above;
        layout->heading = above->text.start ? above->text : state->comment;
        layout->first_row_unlabelled = layout->has_labels && summary->starts_empty;
        /* Headings that leave the corner empty stand over a column of row numbers. */
        layout->has_labels |= above->starts_empty && above->first_filled == 1 &&
                              above->end_filled == summary->end_filled &&
                              summary->first_filled == 0 && above->end_filled > 2;
        layout->first_column = summary->first_filled;
        state->pending_empty_rows = 0;
    }
    layout->empty_rows += state->pending_empty_rows;
    state->pending_empty_rows = 0;
    layout->first_column =
        TR_MAX(TR_MIN(layout->first_column, summary->first_filled), (size_t)layout->has_labels);
    layout->end_column = TR_MAX(layout->end_column, summary->end_filled);
    state->filled_cells += summary->numbers;
    state->empty_corner |= layout->row_count == 0 && summary->starts_empty;
    if (!tr_grow(&layout->rows, layout->row_count, sizeof row, error))
        return false;
    layout->rows[layout->row_count++] = row;
    return true;
}

/* A spreadsheet's "#####" or "#N/A" in the first cell starts a row, not a comment. */
static bool is_comment(scan *state, tr_span line, size_t number)
{
    const char *first = line.start + strspn(line.start, " \t");
    if (*first != '#' && *first != '%')
        return false;
    tr_mark_evidence ignored = {0};
    const tr_text_layout unlabelled = {.delimiter = state->layout->delimiter};
    const tr_line_summary summary = tr_summarise_line(line, number, &unlabelled, &ignored);
    const bool lone_hash = first[0] == '#' && first[1] == unlabelled.delimiter && first[1] != ' ' &&
                           summary.words == 1 && summary.numbers > 0;
    const bool only_hashes =
        summary.numbers + summary.words == 1 && summary.errors == 1 && first[1] == '#';
    if (only_hashes && !state->hashes.words)
        state->hashes = summary;
    if (lone_hash || (summary.words == summary.errors && !only_hashes) ||
        (summary.errors > 0 && summary.numbers > summary.words))
        return false;
    state->has_other_comments |= !only_hashes;
    return true;
}

static bool scan_line(scan *state, tr_span line, size_t number, tr_error *error)
{
    tr_text_layout *layout = state->layout;
    if (is_comment(state, line, number)) {
        if (layout->row_count == 0)
            state->comment = (tr_span){line.start + strspn(line.start, " \t#%"), line.end};
        return true;
    }
    tr_mark_evidence found = state->found;
    const tr_line_summary summary = tr_summarise_line(line, number, layout, &found);
    if (summary.end_filled == 0) {
        state->pending_empty_rows += summary.cells > 1;
        state->all_empty_rows += summary.cells > 1;
        return true;
    }
    if (!summary.word.text.start) {
        state->found = found;
        return add_row(state, (tr_text_row){line, number, summary.cells}, &summary, error);
    }
    if (summary.errors == summary.words && summary.numbers > 0 && layout->delimiter != ' ')
        return fail_word(&summary, error);
    if (layout->row_count == 0) {
        /* One such line may be a setting, but two in a row are the start of the matrix. */
        if (looks_like_row(&state->text_line, summary.cells) &&
            looks_like_row(&summary, summary.cells) &&
            (state->text_line.numbers > 2 || state->text_line.errors > 0))
            return fail_word(&state->text_line, error);
        layout->lines_above++;
        state->text_line = summary;
        return true;
    }
    if (layout->lines_below++ == 0)
        state->text_line = summary;
    /* A last row that was cut off may have any number of cells, but starts with a number. */
    const bool cut_off = summary.numbers > 0 && starts_with_number(&summary) &&
                         summary.word_column + 1 == summary.cells;
    return !(looks_like_row(&summary, layout->rows[0].cells) || cut_off) ||
           fail_word(&summary, error);
}

static bool check_rows(tr_text_layout *layout, tr_error *error)
{
    if (layout->row_count == 0)
        return tr_fail(error, TR_ERROR_INPUT, "the text has no rows of numbers outside comments");
    if (layout->corner == TR_CORNER_CELL && layout->first_column == 0 && layout->row_count > 2 &&
        layout->rows[0].cells + 1 == layout->end_column)
        layout->corner = TR_CORNER_ABSENT;
    for (size_t i = layout->corner == TR_CORNER_ABSENT; i < layout->row_count; i++)
        if (layout->rows[i].cells < layout->end_column)
            return fail_ragged(layout, i, error);
    const tr_text_row *last = &layout->rows[layout->row_count - 1];
    if (*last->text.end == '\0' && last->text.end[-1] == layout->delimiter &&
        layout->delimiter != ' ' && last->cells == layout->end_column)
        return tr_fail(error, TR_ERROR_INPUT,
                       "line %zu stops at an empty cell, so the file may be cut off; if it is "
                       "whole, end it with a line break",
                       last->number);
    return true;
}

/* Empty outer columns may be pixels without a value, or a margin or a delimiter that ends each
 * line. Those on the right move no coordinate, and so are always kept. Those on the left are pixels
 * if they have headings, or if the matrix leaves other pixels empty too. */
static void settle_margins(const scan *state)
{
    tr_text_layout *layout = state->layout;
    const tr_line_summary *heading = &state->heading;
    const size_t first = layout->has_labels;
    size_t end = SIZE_MAX;
    for (size_t i = 0; i < layout->row_count; i++)
        end = TR_MIN(end, layout->rows[i].cells);
    const size_t width = layout->end_column - layout->first_column;
    const bool has_corner = state->empty_corner && layout->first_column == 0;
    const bool has_holes = state->filled_cells + has_corner < width * layout->row_count;
    if (has_holes)
        layout->empty_rows = state->all_empty_rows;
    if (layout->corner != TR_CORNER_CELL)
        return;
    if (heading->cells == end && heading->first_filled <= layout->first_column &&
        heading->end_filled >= layout->end_column &&
        heading->numbers + heading->words == heading->end_filled - heading->first_filled) {
        layout->first_column = TR_MAX(heading->first_filled, first);
        layout->end_column = heading->end_filled;
    }
    const bool left = layout->first_column != first;
    layout->margin_kept = layout->end_column != end || (left && has_holes);
    layout->margin_dropped = left && !has_holes;
    layout->end_column = end;
    if (has_holes)
        layout->first_column = first;
}

bool tr_find_text_layout(const char *text, tr_text_layout *layout, tr_progress *progress,
                         tr_error *error)
{
    if (!tr_choose_delimiter(text, layout, error))
        return false;
    scan state = {.layout = layout};
    const size_t length = strlen(text);
    const char *cursor = text;
    tr_span line;
    for (size_t number = 1; tr_next_line(&cursor, &line); number++)
        if (!tr_progress_step(progress, (size_t)(cursor - text), 2 * length, error) ||
            !scan_line(&state, line, number, error))
            return false;
    layout->has_long_integer = state.found.long_integer;
    if (!check_rows(layout, error))
        return false;
    /* In a single column, only other comments can show that "#####" is a rule and not a cell. */
    if (layout->end_column == 1 && state.hashes.words && !state.has_other_comments)
        return fail_word(&state.hashes, error);
    settle_margins(&state);
    return tr_choose_mark(layout, &state.found, error);
}

bool tr_text_layout_parse(const tr_text_layout *layout, tr_span cell, double *value)
{
    *value = NAN;
    return tr_span_is_empty(cell) ||
           tr_parse_cell(cell, layout->mark, layout->delimiter == ';', value);
}
