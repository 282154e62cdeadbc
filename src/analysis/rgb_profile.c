#include "analysis/rgb_profile.h"

#include "analysis/line_up.h"

#include <string.h>

/* A colour of a mosaic may have only some of the profile's columns or rows. `next` follows the
 * channel's rows. */
static tr_cell mean_at(const tr_table *profile, size_t row, const tr_table *channel, size_t *next)
{
    const uint32_t mean = (uint32_t)tr_table_find(channel, "mean");
    if (strcmp(profile->names[0], "x") != 0 && strcmp(profile->names[0], "y") != 0)
        return tr_table_cell(channel, row, mean);
    const double place = tr_table_number(profile, row, 0);
    const size_t rows = tr_table_row_count(channel);
    while (*next < rows && tr_table_number(channel, *next, 0) < place)
        ++*next;
    return *next < rows && tr_table_number(channel, *next, 0) == place
               ? tr_table_cell(channel, *next, mean)
               : tr_cell_empty();
}

tr_result *tr_result_with_channels(const tr_result *profile, tr_result *const channels[3],
                                   tr_error *error)
{
    tr_result *result = tr_result_new_like(profile, error);
    if (!result)
        return NULL;
    const tr_table *from = &profile->table;
    const uint32_t leading = from->column_count - (tr_physical_column(from) >= 0);
    size_t next[3] = {0};
    tr_table *table = &result->table;
    for (uint32_t column = 0; column < leading; column++)
        tr_table_add_column(table, from->names[column]);
    tr_table_add_columns(table, "red,green,blue");
    if (leading < from->column_count)
        tr_table_add_column(table, from->names[leading]);
    for (size_t row = 0, rows = tr_table_row_count(from); row < rows; row++) {
        for (uint32_t column = 0; column < leading; column++)
            tr_table_add(table, tr_table_cell(from, row, column));
        for (uint32_t i = 0; i < 3; i++)
            tr_table_add(table, mean_at(from, row, &channels[i]->table, &next[i]));
        if (leading < from->column_count)
            tr_table_add(table, tr_table_cell(from, row, leading));
    }
    if (tr_table_ok(table, error))
        return result;
    tr_result_unref(result);
    return NULL;
}
