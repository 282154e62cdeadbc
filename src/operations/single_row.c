#include "operations/single_row.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

static const char *reason_for(const tr_entry *entry)
{
    return isfinite(entry->value) ? NULL
           : entry->why_empty     ? entry->why_empty
                                  : "it is beyond a double's range";
}

static void write_notes(const tr_entry *entries, size_t count, tr_text *notes)
{
    for (size_t i = 0; i < count; i++) {
        const char *reason = reason_for(&entries[i]);
        if (reason && !(notes->data && strstr(notes->data, reason)))
            tr_text_printf(notes, "%s%s: %s", notes->length ? "; " : "", entries[i].name, reason);
    }
}

bool tr_fill_row_groups(tr_result *result, const tr_entry_group *groups, size_t count,
                        tr_error *error)
{
    tr_table *table = &result->table;
    const tr_scale *scale = &result->request.scale;
    const bool scaled = tr_scale_is_set(scale);
    tr_text notes = {0};
    for (const tr_entry_group *group = groups; group < groups + count; group++) {
        for (size_t i = 0; i < group->count; i++) {
            result->why_empty[table->column_count] = reason_for(&group->entries[i]);
            tr_table_add_column(table, group->entries[i].name);
        }
        if (group == groups)
            tr_table_add_column(table, "notes");
        for (size_t i = 0; scaled && i < group->physical_count; i++)
            tr_table_add_columns(table, "%s_%s", group->physical[i].name, scale->unit);
        write_notes(group->entries, group->count, &notes);
    }
    for (const tr_entry_group *group = groups; group < groups + count; group++) {
        for (size_t i = 0; i < group->count; i++)
            tr_table_add(table, tr_cell_real(group->entries[i].value));
        if (group == groups)
            tr_table_add(table, tr_cell_text(notes.data));
        for (size_t i = 0; scaled && i < group->physical_count; i++)
            tr_table_add(table, tr_cell_real(group->physical[i].value));
    }
    table->out_of_memory = table->out_of_memory || notes.out_of_memory;
    tr_text_clear(&notes);
    return tr_table_ok(table, error);
}

bool tr_fill_single_row(tr_result *result, const tr_entry *entries, size_t count,
                        const tr_entry *physical, size_t physical_count, tr_error *error)
{
    const tr_entry_group group = {entries, count, physical, physical_count};
    return tr_fill_row_groups(result, &group, 1, error);
}
