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

bool tr_fill_single_row(tr_result *result, const tr_entry *entries, size_t count,
                        const tr_entry *physical, size_t physical_count, tr_error *error)
{
    tr_table *table = &result->table;
    const tr_scale *scale = &result->request.scale;
    physical_count = tr_scale_is_set(scale) ? physical_count : 0;
    for (size_t i = 0; i < count; i++) {
        tr_table_add_column(table, entries[i].name);
        result->why_empty[i] = reason_for(&entries[i]);
    }
    tr_table_add_column(table, "notes");
    for (size_t i = 0; i < physical_count; i++)
        tr_table_add_columns(table, "%s_%s", physical[i].name, scale->unit);

    tr_text notes = {0};
    write_notes(entries, count, &notes);
    for (size_t i = 0; i < count; i++)
        tr_table_add(table, tr_cell_real(entries[i].value));
    tr_table_add(table, tr_cell_text(notes.data));
    for (size_t i = 0; i < physical_count; i++)
        tr_table_add(table, tr_cell_real(physical[i].value));
    table->out_of_memory = table->out_of_memory || notes.out_of_memory;
    tr_text_clear(&notes);
    return tr_table_ok(table, error);
}
