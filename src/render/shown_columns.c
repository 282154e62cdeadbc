#include "render/shown_columns.h"

#include "model/luminance.h"

#include <stdio.h>
#include <string.h>

const char *tr_shown_unit(const tr_scale *scale)
{
    return strcmp(scale->unit, "um") == 0         ? "µm"
           : strcmp(scale->unit, "angstrom") == 0 ? "Å"
                                                  : scale->unit;
}

static int32_t find_twin(const tr_table *table, int32_t index, const char *ending)
{
    char name[2 * TR_COLUMN_NAME_SIZE];
    if (index < 0 || !ending[0])
        return -1;
    snprintf(name, sizeof name, "%s_%s", table->names[index], ending);
    return tr_table_find(table, name);
}

static void replace(tr_shown_column *column, const char *mark, const char *word)
{
    const tr_shown_column old = *column;
    const char *at = strstr(old.unit, mark);
    if (at)
        snprintf(column->unit, sizeof column->unit, "%.*s%s%s", (int)(at - old.unit), old.unit,
                 word, at + strlen(mark));
}

/* The values' unit is the user's text, so it goes in last and is never searched for a mark. */
static void spell_unit(tr_shown_column *column, const char *declared, const tr_result *result,
                       bool scaled)
{
    snprintf(column->unit, sizeof column->unit, "%s", declared ? declared : "");
    replace(column, scaled ? "px" : "UNIT", tr_shown_unit(&result->scale));
    if (result->unit[0] || strcmp(column->unit, "value") == 0)
        replace(column, "value", tr_unit_for_reading(result->unit));
}

static tr_shown_column describe(const tr_operation *operation, const tr_result *result,
                                uint32_t index, bool scaled)
{
    const char *name = result->table.names[index];
    const tr_column *declared = tr_operation_column(operation, result, name);
    tr_shown_column column = {
        .index = index,
        .error_index = -1,
        .title = declared && declared->title && !declared->each ? declared->title : name,
        .help = declared ? declared->help : NULL,
        .why_empty = result->why_empty[index]};
    spell_unit(&column, declared ? declared->unit : NULL, result, scaled);
    return column;
}

tr_shown_column tr_shown_column_alone(const tr_operation *operation, const tr_result *result,
                                      uint32_t index)
{
    return describe(operation, result, index, false);
}

/* Marks the column as taken, and with it the twins that are shown in its place or beside it. */
static tr_shown_column take(const tr_operation *operation, const tr_result *result, int32_t index,
                            bool *taken)
{
    const tr_table *table = &result->table;
    const int32_t error = find_twin(table, index, "error");
    const int32_t scaled = find_twin(table, index, result->scale.unit);
    const int32_t scaled_error = find_twin(table, error, result->scale.unit);
    const int32_t all[] = {index, error, scaled, scaled_error};
    for (size_t i = 0; i < TR_COUNT(all); i++)
        if (all[i] >= 0)
            taken[all[i]] = true;
    tr_shown_column column = describe(operation, result, (uint32_t)index, scaled >= 0);
    column.index = (uint32_t)(scaled < 0 ? index : scaled);
    column.error_index = scaled < 0 ? error : scaled_error;
    return column;
}

size_t tr_shown_columns(const tr_operation *operation, const tr_result *result, const char *leading,
                        tr_shown_column shown[TR_MAX_COLUMNS], size_t *leading_count)
{
    const tr_table *table = &result->table;
    bool taken[TR_MAX_COLUMNS] = {0};
    size_t count = 0;
    for (const char *next = leading; *next; next += strspn(next, " ")) {
        char name[TR_COLUMN_NAME_SIZE];
        const size_t length = strcspn(next, " ");
        snprintf(name, sizeof name, "%.*s", (int)length, next);
        next += length;
        const int32_t index = tr_table_find(table, name);
        if (index >= 0 && !taken[index])
            shown[count++] = take(operation, result, index, taken);
    }
    *leading_count = count;
    /* The unit is shown beside each number, and the notes beside the cells that they explain. */
    for (uint32_t i = 0; i < table->column_count; i++)
        if (!taken[i] && strcmp(table->names[i], "unit") != 0 &&
            strcmp(table->names[i], "notes") != 0)
            shown[count++] = take(operation, result, (int32_t)i, taken);
    return count;
}
