#include "operations/single_row.h"

#include "base/text.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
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

bool tr_add_single_row(tr_result *result, const tr_entry *entries, size_t count, tr_error *error)
{
    tr_table *table = &result->table;
    tr_text notes = {0};
    write_notes(entries, count, &notes);
    tr_cell cells[TR_MAX_COLUMNS] = {0};
    cells[tr_table_find(table, "notes")] = tr_cell_text(notes.data);
    for (const tr_entry *entry = entries; entry < entries + count; entry++) {
        char name[TR_COLUMN_NAME_SIZE];
        snprintf(name, sizeof name, "%s_%s", entry->name, result->scale.unit);
        const int32_t column = tr_table_find(table, entry->name), twin = tr_table_find(table, name);
        assert(column >= 0);
        cells[column] = tr_cell_real(entry->value);
        result->why_empty[column] = reason_for(entry);
        /* A twin stands after `notes`, which tells it from a column that only has the unit's name.
         */
        if (twin > tr_table_find(table, "notes"))
            cells[twin] = tr_cell_real(entry->physical);
    }
    for (uint32_t column = 0; column < table->column_count; column++)
        tr_table_add(table, cells[column]);
    const bool done = tr_text_ok(&notes, error);
    tr_text_clear(&notes);
    return done;
}
