/* What the lines of a text file hold, and which delimiter and decimal mark they are written with.
 */
#pragma once

#include "formats/text/text_layout.h"

#define TR_QUOTED_SIZE 40

typedef struct {
    tr_span text; /* NULL if there is none */
    size_t line;
} tr_sighting;

/* What the cells say about the decimal mark. */
typedef struct {
    tr_sighting needs[2]; /* a number that makes sense only with that mark */
    tr_sighting either;   /* a number such as 1,234 or 1.234, that the choice changes */
    bool doubtful[2];     /* there is such a number with that mark */
    bool small_integer;
    bool ungrouped; /* four digits in a row before any mark */
    bool long_integer;
} tr_mark_evidence;

typedef struct {
    size_t cells;
    size_t numbers;
    size_t first_filled;
    size_t end_filled;
    tr_sighting word; /* the first cell that is no number */
    size_t word_column;
    size_t words;
    size_t errors; /* of the words, those that stand for a number: see tr_is_error_cell() */
    tr_span text;
    bool starts_empty;
} tr_line_summary;

/* Takes the next line off `*cursor`. False at the end of the text. */
bool tr_next_line(const char **cursor, tr_span *line);

/* A cell, short and safe enough for a message. Returns `text`. */
const char *tr_quote_cell(tr_span cell, char text[TR_QUOTED_SIZE]);

/* Counts the line's cells by kind, and adds what its numbers show to `found`. */
tr_line_summary tr_summarise_line(tr_span line, size_t number, const tr_text_layout *layout,
                                  tr_mark_evidence *found);

/* Starts the layout with its `delimiter` and `has_labels`. Fails if no line holds numbers. */
bool tr_choose_delimiter(const char *text, tr_text_layout *layout, tr_error *error);

/* Sets the layout's `mark`, or names the numbers that leave it in doubt. */
bool tr_choose_mark(tr_text_layout *layout, const tr_mark_evidence *found, tr_error *error);
