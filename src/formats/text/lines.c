#include "formats/text/lines.h"

#include "base/text.h"
#include "formats/format.h"

#include <math.h>
#include <stdio.h>

#define SAMPLED_LINES 64
#define SAMPLED_BYTES 65536

bool tr_next_line(const char **cursor, tr_span *line)
{
    if (**cursor == '\0')
        return false;
    *line = (tr_span){*cursor, strchrnul(*cursor, '\n')};
    *cursor = line->end + (*line->end == '\n');
    return true;
}

const char *tr_quote_cell(tr_span cell, char text[TR_QUOTED_SIZE])
{
    snprintf(text, TR_QUOTED_SIZE, "%.*s", (int)TR_MIN(cell.end - cell.start, TR_QUOTED_SIZE),
             cell.start);
    for (char *at = text; *at; at += TR_MAX(tr_utf8_length(at), 1))
        if ((unsigned char)*at < ' ' || *at == 0x7f || tr_utf8_length(at) == 0)
            *at = '?';
    return text;
}

static void see(tr_sighting *first, tr_sighting seen)
{
    if (!first->text.start)
        *first = seen;
}

/* False if the cell is no number with either mark. */
static bool weigh(tr_sighting cell, char delimiter, tr_mark_evidence *found)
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

tr_line_summary tr_summarise_line(tr_span line, size_t number, const tr_text_layout *layout,
                                  tr_mark_evidence *found)
{
    tr_line_summary summary = {.text = line};
    for (tr_span cell; tr_next_cell(&line, layout->delimiter, &cell); summary.cells++) {
        summary.starts_empty |= summary.cells == 0 && tr_span_is_empty(cell);
        if (tr_span_is_empty(cell) ||
            (summary.cells == 0 && layout->has_labels && !tr_is_error_cell(cell)))
            continue;
        if (summary.end_filled == 0)
            summary.first_filled = summary.cells;
        summary.end_filled = summary.cells + 1;
        if (weigh((tr_sighting){cell, number}, layout->delimiter, found)) {
            summary.numbers++;
            continue;
        }
        summary.errors += tr_is_error_cell(cell);
        if (summary.words++ == 0) {
            summary.word = (tr_sighting){cell, number};
            summary.word_column = summary.cells;
        }
    }
    return summary;
}

static size_t score_lines(const char *text, const tr_text_layout *trial)
{
    size_t score = 0;
    tr_mark_evidence ignored = {0};
    for (tr_span line; tr_next_line(&text, &line);) {
        const tr_line_summary summary = tr_summarise_line(line, 0, trial, &ignored);
        if (summary.numbers > 0 && summary.words == summary.errors)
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
bool tr_choose_delimiter(const char *text, tr_text_layout *layout, tr_error *error)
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

bool tr_choose_mark(tr_text_layout *layout, const tr_mark_evidence *found, tr_error *error)
{
    const tr_sighting *needs = found->needs;
    char first[TR_QUOTED_SIZE];
    char second[TR_QUOTED_SIZE];
    if (needs[TR_MARK_POINT].text.start && needs[TR_MARK_COMMA].text.start)
        return tr_fail(error, TR_ERROR_INPUT,
                       "'%s' in line %zu has a decimal point, but '%s' in line %zu a decimal "
                       "comma; use one of them",
                       tr_quote_cell(needs[TR_MARK_POINT].text, first), needs[TR_MARK_POINT].line,
                       tr_quote_cell(needs[TR_MARK_COMMA].text, second), needs[TR_MARK_COMMA].line);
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
        found->either.line, tr_quote_cell(found->either.text, first));
}
