#include "model/table.h"

#include "base/memory.h"

#include <assert.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void tr_table_add_column(tr_table *table, const char *name)
{
    assert(table->cell_count == 0 && table->column_count < TR_MAX_COLUMNS);
    snprintf(table->names[table->column_count++], TR_COLUMN_NAME_SIZE, "%s", name);
}

void tr_table_add_columns(tr_table *table, const char *format, ...)
{
    char list[TR_MAX_COLUMNS * TR_COLUMN_NAME_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(list, sizeof list, format, arguments);
    va_end(arguments);
    char *rest;
    for (const char *name = strtok_r(list, ",", &rest); name; name = strtok_r(NULL, ",", &rest))
        tr_table_add_column(table, name);
}

static bool grow(tr_table *table, size_t capacity)
{
    tr_error unused;
    tr_cell *cells = tr_resize(table->cells, capacity, sizeof *cells, &unused);
    if (!cells) {
        table->out_of_memory = true;
        return false;
    }
    table->cells = cells;
    table->capacity = capacity;
    return true;
}

void tr_table_reserve(tr_table *table, size_t rows)
{
    const size_t needed = table->cell_count + rows * table->column_count;
    if (needed > table->capacity)
        grow(table, needed);
}

void tr_table_add_slowly(tr_table *table, tr_cell cell)
{
    if (table->out_of_memory ||
        (table->cell_count == table->capacity && !grow(table, TR_MAX(2 * table->capacity, 64))))
        return;
    if (cell.kind == TR_CELL_TEXT) {
        tr_error unused;
        cell.text = tr_copy_string(cell.text, &unused);
        table->has_text = true;
        table->out_of_memory = !cell.text;
    }
    if (!table->out_of_memory)
        table->cells[table->cell_count++] = cell;
}

void tr_table_add_numbers(tr_table *table, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        tr_table_add(table, tr_cell_real(numbers[i]));
}

bool tr_table_ok(const tr_table *table, tr_error *error)
{
    return !table->out_of_memory || tr_fail(error, TR_ERROR_MEMORY, "out of memory");
}

void tr_table_clear(tr_table *table)
{
    for (size_t i = 0; table->has_text && i < table->cell_count; i++)
        if (table->cells[i].kind == TR_CELL_TEXT)
            free((char *)table->cells[i].text);
    free(table->cells);
    *table = (tr_table){0};
}

int32_t tr_table_find(const tr_table *table, const char *name)
{
    for (uint32_t column = 0; column < table->column_count; column++)
        if (strcmp(table->names[column], name) == 0)
            return (int32_t)column;
    return -1;
}

double tr_table_get(const tr_table *table, size_t row, const char *name)
{
    return tr_table_number(table, row, tr_table_find(table, name));
}
