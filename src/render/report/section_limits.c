#include "render/report/section_limits.h"

#include "base/number.h"
#include "render/draw/words.h"

#define MOST_LIMITS 40

static bool is_on(const tr_limit *limit, const char *column)
{
    return strlen(column) == limit->column_length &&
           strncmp(column, limit->column, limit->column_length) == 0;
}

bool tr_section_judges(const tr_section *self, uint32_t column)
{
    for (uint32_t i = 0; i < self->limit_count; i++)
        if (is_on(&self->limits[i], self->first->table.names[column]))
            return true;
    return false;
}

/* What follows the limit's region in a name that starts with it, or else NULL. */
static const char *after_region(const tr_limit *limit, const char *name)
{
    return name && strncmp(name, limit->roi, limit->roi_length) == 0 ? name + limit->roi_length
                                                                     : NULL;
}

/* A name that is no region's own stands for a grid or for points, which add numbers to it. */
static bool applies_to(const tr_section *self, const tr_limit *limit, const char *region)
{
    if (!limit->roi || !region)
        return true;
    const char *rest = after_region(limit, region);
    if (!rest || rest[0] != '_' || rest[strspn(rest, "_0123456789")])
        return rest && !rest[0];
    const tr_regions *regions = self->first->regions;
    for (uint32_t i = 0; regions && i < regions->count; i++)
        if (g_strcmp0(after_region(limit, regions->items[i].name), "") == 0)
            return false;
    return true;
}

bool tr_section_row_fails(const tr_section *self, size_t row)
{
    return tr_table_get(&self->rows, row, "pass") == 0;
}

void tr_section_find_outside(const tr_section *self, size_t row, bool outside[TR_MAX_COLUMNS])
{
    const tr_table *rows = &self->rows;
    memset(outside, 0, TR_MAX_COLUMNS * sizeof *outside);
    if (!tr_section_row_fails(self, row))
        return;
    const int32_t roi = tr_table_find(rows, "roi");
    const char *region = roi < 0 ? NULL : tr_table_cell(rows, row, (uint32_t)roi).text;
    for (const tr_limit *limit = self->limits; limit < self->limits + self->limit_count; limit++) {
        if (!applies_to(self, limit, region))
            continue;
        for (uint32_t column = 0; column < rows->column_count; column++) {
            const double value = tr_table_number(rows, row, (int32_t)column);
            outside[column] |=
                is_on(limit, rows->names[column]) && !(value >= limit->low && value <= limit->high);
        }
    }
}

bool tr_section_is_faithful(const tr_section *self, const tr_shown_column *column, double value,
                            const char *text)
{
    const double printed = g_ascii_strtod(text, NULL);
    for (uint32_t i = 0; i < MIN(self->limit_count, MOST_LIMITS); i++) {
        const tr_limit *limit = &self->limits[i];
        if (is_on(limit, tr_section_name_of(self, column)) &&
            ((value < limit->low) != (printed < limit->low) ||
             (value > limit->high) != (printed > limit->high)))
            return false;
    }
    return true;
}

static char *limit_in_words(const tr_section *self, const tr_limit *limit)
{
    g_autofree char *column = g_strndup(limit->column, limit->column_length);
    const tr_shown_column *shown = &(tr_shown_column){.title = column};
    for (size_t i = 0; i < self->shown_count; i++)
        shown = is_on(limit, tr_section_name_of(self, &self->shown[i])) ? &self->shown[i] : shown;
    char low[TR_NUMBER_SIZE], high[TR_NUMBER_SIZE];
    g_autoptr(GString) text = g_string_new("Limit: ");
    g_string_append(text, shown->title);
    if (limit->roi)
        g_string_append_printf(text, " of %.*s", (int)limit->roi_length, limit->roi);
    if (isfinite(limit->low) && isfinite(limit->high))
        g_string_append_printf(text, " from %s to %s", tr_format_double(limit->low, low),
                               tr_format_double(limit->high, high));
    else if (isfinite(limit->low))
        g_string_append_printf(text, " at least %s", tr_format_double(limit->low, low));
    else if (isfinite(limit->high))
        g_string_append_printf(text, " at most %s", tr_format_double(limit->high, high));
    else
        g_string_append(text, " has a value");
    g_string_append_printf(text, "%s%s", shown->unit[0] ? " " : "", shown->unit);
    return tr_paper_sentence(text->str);
}

void tr_section_print_limits(tr_section *self, GPtrArray *blocks)
{
    tr_extent within = {-INFINITY, INFINITY};
    for (uint32_t i = 0; i < self->limit_count; i++) {
        const tr_limit limit = self->limits[i];
        if (i < MOST_LIMITS)
            tr_blocks_add(blocks, TR_BLOCK_TEXT, limit_in_words(self, &limit));
        if (self->value && !limit.roi && is_on(&limit, tr_section_name_of(self, self->value)))
            within = (tr_extent){fmax(within.low, limit.low), fmin(within.high, limit.high)};
    }
    if (self->limit_count > MOST_LIMITS)
        tr_blocks_add(
            blocks, TR_BLOCK_TEXT,
            g_strdup_printf("There are %u more limits.", self->limit_count - MOST_LIMITS));
    self->curves.limit_count = 0;
    if (isfinite(within.low))
        self->curves.limits[self->curves.limit_count++] = within.low;
    if (isfinite(within.high))
        self->curves.limits[self->curves.limit_count++] = within.high;
}
