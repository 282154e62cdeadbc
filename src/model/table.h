/* Named columns of cells: the form in which every number is plotted and exported. */
#pragma once

#include "base/error.h"

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#define TR_MAX_COLUMNS 128
#define TR_COLUMN_NAME_SIZE 48

typedef enum {
    TR_CELL_EMPTY, /* undefined */
    TR_CELL_INTEGER,
    TR_CELL_UNSIGNED, /* a sum of 32-bit samples can pass 2⁶³ */
    TR_CELL_REAL,     /* always finite */
    TR_CELL_BOOLEAN,
    TR_CELL_TEXT,
} tr_cell_kind;

typedef struct {
    tr_cell_kind kind;
    union {
        int64_t integer;
        uint64_t unsigned_integer;
        double real;
        bool boolean;
        const char *text;
    };
} tr_cell;

static inline tr_cell tr_cell_empty(void)
{
    return (tr_cell){.kind = TR_CELL_EMPTY};
}

static inline tr_cell tr_cell_integer(int64_t value)
{
    return (tr_cell){.kind = TR_CELL_INTEGER, .integer = value};
}

static inline tr_cell tr_cell_unsigned(uint64_t value)
{
    return (tr_cell){.kind = TR_CELL_UNSIGNED, .unsigned_integer = value};
}

/* NaN and infinities make an empty cell. */
static inline tr_cell tr_cell_real(double value)
{
    return (tr_cell){.kind = __builtin_isfinite(value) ? TR_CELL_REAL : TR_CELL_EMPTY,
                     .real = value};
}

static inline tr_cell tr_cell_boolean(bool value)
{
    return (tr_cell){.kind = TR_CELL_BOOLEAN, .boolean = value};
}

/* NULL and "" make an empty cell. The table copies the text. */
static inline tr_cell tr_cell_text(const char *text)
{
    return (tr_cell){.kind = text && text[0] ? TR_CELL_TEXT : TR_CELL_EMPTY, .text = text};
}

/* A boolean is 0 or 1, and an empty cell or text is NaN. */
static inline double tr_cell_number(tr_cell cell)
{
    switch (cell.kind) {
    case TR_CELL_INTEGER:
        return (double)cell.integer;
    case TR_CELL_UNSIGNED:
        return (double)cell.unsigned_integer;
    case TR_CELL_REAL:
        return cell.real;
    case TR_CELL_BOOLEAN:
        return cell.boolean;
    default:
        return NAN;
    }
}

/* Starts as {0}. Name the columns, add cells in reading order, then ask tr_table_ok() once. */
typedef struct {
    uint32_t column_count;
    char names[TR_MAX_COLUMNS][TR_COLUMN_NAME_SIZE];
    size_t cell_count;
    size_t capacity;
    tr_cell *cells;
    bool has_text;
    bool out_of_memory;
} tr_table;

void tr_table_add_column(tr_table *table, const char *name);

/* Adds the columns in a comma-separated list, formatted as by printf. */
void tr_table_add_columns(tr_table *table, const char *format, ...) TR_PRINTF(2);

/* Makes room for this many more rows at once. Adding cells does so anyway, in steps. */
void tr_table_reserve(tr_table *table, size_t rows);

/* Use tr_table_add(), which comes here only for text or for more room. */
void tr_table_add_slowly(tr_table *table, tr_cell cell);

static inline void tr_table_add(tr_table *table, tr_cell cell)
{
    if (table->cell_count < table->capacity && cell.kind != TR_CELL_TEXT)
        table->cells[table->cell_count++] = cell;
    else
        tr_table_add_slowly(table, cell);
}

/* Adds a cell for each number, as tr_cell_real() makes them. */
void tr_table_add_numbers(tr_table *table, const double *numbers, size_t count);
#define TR_ADD_NUMBERS(table, ...)                                                                 \
    tr_table_add_numbers(table, (const double[]){__VA_ARGS__},                                     \
                         TR_COUNT(((const double[]){__VA_ARGS__})))

bool tr_table_ok(const tr_table *table, tr_error *error);

/* Frees the cells and leaves {0}. */
void tr_table_clear(tr_table *table);

static inline size_t tr_table_row_count(const tr_table *table)
{
    return table->column_count ? table->cell_count / table->column_count : 0;
}

static inline tr_cell tr_table_cell(const tr_table *table, size_t row, uint32_t column)
{
    return table->cells[row * table->column_count + column];
}

/* The column's index, or -1. */
int32_t tr_table_find(const tr_table *table, const char *name);

/* A cell as a number; NaN also if `column` is -1. */
static inline double tr_table_number(const tr_table *table, size_t row, int32_t column)
{
    return column < 0 ? NAN : tr_cell_number(tr_table_cell(table, row, (uint32_t)column));
}

/* The same by the column's name, for reading a few cells. */
double tr_table_get(const tr_table *table, size_t row, const char *name);
