/* What a section's limits mean for the numbers that it prints. */
#pragma once

#include "render/report/section.h"

/* Whether some limit is on this column of the table. */
bool tr_section_judges(const tr_section *self, uint32_t column);

/* These two are of a row of `rows`. The second says which of its cells make it fail. */
bool tr_section_row_fails(const tr_section *self, size_t row);
void tr_section_find_outside(const tr_section *self, size_t row, bool outside[TR_MAX_COLUMNS]);

/* Whether a reader would judge the printed number as the exact one was judged. */
bool tr_section_is_faithful(const tr_section *self, const tr_shown_column *column, double value,
                            const char *text);

/* Adds the limits in words, and gives the section's plot those that it can draw. */
void tr_section_print_limits(tr_section *self, GPtrArray *blocks);
