#include "analysis/rgb_profile.h"

#include "analysis/line_up.h"

tr_result *tr_result_with_channels(const tr_result *profile, tr_result *const channels[3],
                                   tr_error *error)
{
    tr_result *result = tr_result_new_like(profile, error);
    if (!result)
        return NULL;
    const tr_table *from = &profile->table;
    const uint32_t leading = from->column_count - (tr_physical_column(from) >= 0);
    const int32_t mean = tr_table_find(&channels[0]->table, "mean");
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
            tr_table_add(table, tr_table_cell(&channels[i]->table, row, (uint32_t)mean));
        if (leading < from->column_count)
            tr_table_add(table, tr_table_cell(from, row, leading));
    }
    if (tr_table_ok(table, error))
        return result;
    tr_result_unref(result);
    return NULL;
}
