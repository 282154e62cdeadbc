#include "formats/text/layout.h"

#include "base/text.h"
#include "formats/format.h"

#include <math.h>
#include <stdio.h>

#define SAMPLED_LINES 64
#define SAMPLED_BYTES 65536
#define QUOTED_SIZE 40

typedef struct {
    tr_span text; /* NULL if there is none */
    size_t line;
} sighting;

/* What the cells say about the decimal mark. */
typedef struct {
    sighting needs[2]; /* a number that makes sense only with that mark */
    sighting either;   /* a number such as 1,234 or 1.234, that the choice changes */
    bool doubtful[2];  /* there is such a number with that mark */
    bool small_integer;
    bool ungrouped; /* four digits in a row before any mark */
    bool long_integer;
} evidence;

typedef struct {
    size_t cells;
    size_t numbers;
    size_t first_filled;
    size_t end_filled;
    sighting word; /* the first cell that is no number */
    size_t word_column;
    bool starts_empty;
} line_summary;

static bool next_line(const char **cursor, tr_span *line)
{
    if (**cursor == '\0')
        return false;
    *line = (tr_span){*cursor, strchrnul(*cursor, '\n')};
    *cursor = line->end + (*line->end == '\n');
    return true;
}

/* A cell, short and safe enough for a message. */
static const char *quote(tr_span cell, char text[QUOTED_SIZE])
{
    snprintf(text, QUOTED_SIZE, "%.*s", (int)TR_MIN(cell.end - cell.start, QUOTED_SIZE),
             cell.start);
    for (char *at = text; *at; at += TR_MAX(tr_utf8_length(at), 1))
        if ((unsigned char)*at < ' ' || *at == 0x7f || tr_utf8_length(at) == 0)
            *at = '?';
    return text;
}

static void see(sighting *first, sighting seen)
{
    if (!first->text.start)
        *first = seen;
}

/* False if the cell is no number with either mark. */
static bool weigh(sighting cell, char delimiter, evidence *found)
{
    const size_t length = (size_t)(cell.text.end - cell.text.start);
    const bool has_point = memchr(cell.text.start, '.', length);
    const bool has_mark = has_point || memchr(cell.text.start, ',', length);
    double value;
    const bool as_point = tr_parse_cell(cell.text, TR_MARK_POINT, delimiter == ';', &value);
    const bool as_comma =
        has_mark && tr_parse_cell(cell.text, TR_MARK_COMMA, delimiter == ';', &value);
    if (!as_point && !as_comma)
        return false;
    const size_t digits = strspn(cell.text.start + (*cell.text.start == '-'), "0123456789");
    found->ungrouped |= digits >= 4;
    found->small_integer |= !has_mark && digits >= 1 && digits < 4;
    found->long_integer |= !has_mark && digits >= 16 && fabs(value) >= 0x1p53;
    if (as_point && as_comma) {
        see(&found->either, cell);
        found->doubtful[has_point ? TR_MARK_POINT : TR_MARK_COMMA] = true;
    } else if (has_mark) {
        see(&found->needs[as_point ? TR_MARK_POINT : TR_MARK_COMMA], cell);
    }
    return true;
}

static line_summary summarise(tr_span line, size_t number, const tr_text_layout *layout,
                              evidence *found)
{
    line_summary summary = {0};
    for (tr_span cell; tr_next_cell(&line, layout->delimiter, &cell); summary.cells++) {
        summary.starts_empty |= summary.cells == 0 && tr_span_is_empty(cell);
        if (tr_span_is_empty(cell) || (summary.cells == 0 && layout->has_labels))
            continue;
        if (summary.end_filled == 0)
            summary.first_filled = summary.cells;
        summary.end_filled = summary.cells + 1;
        if (weigh((sighting){cell, number}, layout->delimiter, found)) {
            summary.numbers++;
        } else if (!summary.word.text.start) {
            summary.word = (sighting){cell, number};
            summary.word_column = summary.cells;
        }
    }
    return summary;
}

static size_t score_lines(const char *text, const tr_text_layout *trial)
{
    size_t score = 0;
    evidence ignored = {0};
    for (tr_span line; next_line(&text, &line);) {
        const line_summary summary = summarise(line, 0, trial, &ignored);
        if (summary.numbers > 0 && !summary.word.text.start)
            score += 1 + (summary.cells > 1) + (summary.numbers > 1);
    }
    return score;
}

/* The last lines, which are more likely to be numbers than the first. */
static const char *find_sample(const char *text)
{
    const char *end = text + strlen(text);
    const char *start = end;
    for (size_t lines = 0; start > text; start--) {
        if (start[-1] != '\n' || strspn(start, " \t,;") >= strcspn(start, "\n"))
            continue;
        if (++lines >= SAMPLED_LINES && end - start >= SAMPLED_BYTES)
            break;
    }
    return start;
}

/* Of the delimiters that make the most lines numbers, the least likely to be part of a number. */
static bool choose_delimiter(const char *text, tr_text_layout *layout, tr_error *error)
{
    const char *sample = find_sample(text);
    size_t best = 0;
    for (int labels = 0; labels < 2 && best == 0; labels++)
        for (const char *delimiter = labels ? ";\t," : ";\t|, "; *delimiter; delimiter++) {
            const tr_text_layout trial = {.delimiter = *delimiter, .has_labels = labels};
            const size_t score = score_lines(sample, &trial);
            if (score > best) {
                best = score;
                *layout = trial;
            }
        }
    return best > 0 ||
           tr_fail(error, TR_ERROR_INPUT,
                   "this is text without rows of numbers, and no image in a known format");
}

static bool fail_word(const line_summary *summary, tr_error *error)
{
    char text[QUOTED_SIZE];
    return tr_fail(error, TR_ERROR_INPUT, "line %zu, cell %zu: '%s' is not a number",
                   summary->word.line, summary->word_column + 1, quote(summary->word.text, text));
}

static bool starts_with_number(const line_summary *summary)
{
    return summary->word_column > summary->first_filled ||
           strchr("+-.0123456789", *summary->word.text.start);
}

/* Text beside the matrix is a title or a footer, unless it looks like a row with a slip in it. */
static bool looks_like_row(const line_summary *summary, size_t cells)
{
    const size_t width = summary->end_filled - summary->first_filled;
    return summary->cells == cells && summary->numbers > 0 &&
           (starts_with_number(summary) || 2 * summary->numbers > width);
}

typedef struct {
    tr_text_layout *layout;
    evidence found;
    line_summary text_line; /* the last above the matrix, then the first below it */
    size_t pending_empty_rows;
} scan;

static bool add_row(scan *state, tr_text_row row, const line_summary *summary, tr_error *error)
{
    tr_text_layout *layout = state->layout;
    const line_summary *above = &state->text_line;
    if (layout->lines_below > 0 ||
        (layout->row_count == 0 && looks_like_row(above, summary->cells)))
        return fail_word(above, error);
    if (layout->row_count == 0) {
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
    if (!tr_grow(&layout->rows, layout->row_count, sizeof row, error))
        return false;
    layout->rows[layout->row_count++] = row;
    return true;
}

static bool is_comment(tr_span line)
{
    const char *first = line.start + strspn(line.start, " \t");
    return (*first == '#' && (first[1] < 'A' || first[1] > 'Z')) || *first == '%';
}

static bool scan_line(scan *state, tr_span line, size_t number, tr_error *error)
{
    tr_text_layout *layout = state->layout;
    if (is_comment(line))
        return true;
    evidence found = state->found;
    const line_summary summary = summarise(line, number, layout, &found);
    if (summary.end_filled == 0) {
        state->pending_empty_rows += summary.cells > 1;
        return true;
    }
    if (!summary.word.text.start) {
        state->found = found;
        return add_row(state, (tr_text_row){line, number, summary.cells}, &summary, error);
    }
    if (layout->row_count == 0) {
        /* One such line may be a setting, but two in a row are the start of the matrix. */
        if (looks_like_row(&state->text_line, summary.cells) &&
            looks_like_row(&summary, summary.cells) && state->text_line.numbers > 2)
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

static bool check_rows(const tr_text_layout *layout, tr_error *error)
{
    if (layout->row_count == 0)
        return tr_fail(error, TR_ERROR_INPUT, "the text has no rows of numbers outside comments");
    for (size_t i = 0; i < layout->row_count; i++)
        if (layout->rows[i].cells < layout->end_column)
            return tr_fail(
                error, TR_ERROR_INPUT,
                "line %zu has %zu cells where another has %zu: the matrix is ragged or cut off",
                layout->rows[i].number, layout->rows[i].cells, layout->end_column);
    const tr_text_row *last = &layout->rows[layout->row_count - 1];
    if (*last->text.end == '\0' && last->text.end[-1] == layout->delimiter &&
        layout->delimiter != ' ' && last->cells == layout->end_column)
        return tr_fail(error, TR_ERROR_INPUT,
                       "line %zu stops at an empty cell, so the file may be cut off; if it is "
                       "whole, end it with a line break",
                       last->number);
    return true;
}

static bool choose_mark(tr_text_layout *layout, const evidence *found, tr_error *error)
{
    const sighting *needs = found->needs;
    char first[QUOTED_SIZE];
    char second[QUOTED_SIZE];
    if (needs[TR_MARK_POINT].text.start && needs[TR_MARK_COMMA].text.start)
        return tr_fail(error, TR_ERROR_INPUT,
                       "'%s' in line %zu has a decimal point, but '%s' in line %zu a decimal "
                       "comma; use one of them",
                       quote(needs[TR_MARK_POINT].text, first), needs[TR_MARK_POINT].line,
                       quote(needs[TR_MARK_COMMA].text, second), needs[TR_MARK_COMMA].line);
    layout->mark = needs[TR_MARK_COMMA].text.start ? TR_MARK_COMMA : TR_MARK_POINT;
    if (needs[layout->mark].text.start || !found->either.text.start)
        return true;
    /* Semicolons come from the locales that write a decimal comma, and a point for thousands. */
    const bool comma = found->doubtful[TR_MARK_COMMA];
    const bool usual =
        comma ? layout->delimiter == ';' : layout->delimiter != ';' || !found->small_integer;
    layout->mark = comma ? TR_MARK_COMMA : TR_MARK_POINT;
    if ((usual || found->ungrouped) && !(comma && found->doubtful[TR_MARK_POINT]))
        return true;
    return tr_fail(
        error, TR_ERROR_INPUT,
        "line %zu: '%s' is ambiguous, since its mark may be decimal or may group thousands; save "
        "the numbers without grouping, or with another number of decimals than 3",
        found->either.line, quote(found->either.text, first));
}

bool tr_find_text_layout(const char *text, tr_text_layout *layout, tr_progress *progress,
                         tr_error *error)
{
    if (!choose_delimiter(text, layout, error))
        return false;
    scan state = {.layout = layout};
    const size_t length = strlen(text);
    const char *cursor = text;
    tr_span line;
    for (size_t number = 1; next_line(&cursor, &line); number++)
        if (!tr_progress_step(progress, (size_t)(cursor - text), 2 * length, error) ||
            !scan_line(&state, line, number, error))
            return false;
    layout->has_long_integer = state.found.long_integer;
    return check_rows(layout, error) && choose_mark(layout, &state.found, error);
}

bool tr_text_layout_parse(const tr_text_layout *layout, tr_span cell, double *value)
{
    *value = NAN;
    return tr_span_is_empty(cell) ||
           tr_parse_cell(cell, layout->mark, layout->delimiter == ';', value);
}
