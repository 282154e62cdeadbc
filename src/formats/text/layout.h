/* The first pass over a text file: where its matrix is, and how its numbers are written. */
#pragma once

#include "base/progress.h"
#include "formats/text/text_layout.h"

/* Fills a zeroed layout, or names the line that makes the matrix ragged, ambiguous or no matrix. */
bool tr_find_text_layout(const char *text, tr_text_layout *layout, tr_progress *progress,
                         tr_error *error);

/* Says why the first row is wrong, once it has turned out not to hold positions. Returns false. */
bool tr_fail_corner(const tr_text_layout *layout, tr_error *error);

/* Reads a cell as the layout found them written. An empty one is NaN. */
bool tr_text_layout_parse(const tr_text_layout *layout, tr_span cell, double *value);
