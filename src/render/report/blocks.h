/* A report as a list of plain blocks, which says nothing of HTML or of pages. All their text is
 * valid UTF-8 and none of it is markup. */
#pragma once

#include "render/draw/page.h"

/* Of the text on A4, in the units of a page. */
#define TR_REPORT_WIDTH 680.0
#define TR_TABLE_FONT_SIZE 10.5
#define TR_CELL_PADDING 6.0

typedef enum {
    TR_BLOCK_TITLE,
    TR_BLOCK_HEADING,
    TR_BLOCK_TEXT,
    TR_BLOCK_NOTE,
    TR_BLOCK_WARNING,
    TR_BLOCK_PASS,
    TR_BLOCK_FAIL,
    TR_BLOCK_TABLE,
    TR_BLOCK_FIGURE,
} tr_block_kind;

typedef enum {
    TR_CELLS_TEXT,
    TR_CELLS_NUMBER,
    TR_CELLS_NOTE,
    TR_CELLS_CHECKSUM,
} tr_cell_style;

typedef struct {
    tr_cell_style style;
    double width;  /* with its padding; longer text wraps */
    bool repeated; /* in each part of a table that is too wide */
} tr_block_column;

typedef struct {
    tr_block_kind kind;
    char *text;   /* of a figure, what it shows */
    tr_page page; /* of a figure */

    bool has_header;  /* as its first row */
    size_t row_count; /* with the header */
    GArray *columns;
    GPtrArray *cells;    /* in reading order */
    GByteArray *failing; /* for each cell, whether it is or tells of a number outside its limits */
} tr_block;

/* An array of tr_block, which owns them. */
GPtrArray *tr_blocks_new(void);

/* Each takes its text over. The page's context must outlive the blocks. */
void tr_blocks_add(GPtrArray *blocks, tr_block_kind kind, char *text);
void tr_blocks_add_figure(GPtrArray *blocks, tr_page page, char *text);

/* Give a table its columns, and then its cells. */
tr_block *tr_table_block_new(bool has_header);
void tr_block_add_column(tr_block *table, tr_block_column column);
void tr_block_add_cell(tr_block *table, char *text, bool fails);

/* Takes a table over, and adds it in as many parts as its width calls for. A column without a
 * width gets that of its text. */
void tr_blocks_add_table(GPtrArray *blocks, tr_block *table);

static inline tr_block_column *tr_block_column_at(const tr_block *table, uint32_t column)
{
    return &g_array_index(table->columns, tr_block_column, column);
}

static inline const char *tr_block_cell(const tr_block *table, size_t row, uint32_t column)
{
    return table->cells->pdata[row * table->columns->len + column];
}

static inline bool tr_block_cell_fails(const tr_block *table, size_t row, uint32_t column)
{
    return table->failing->data[row * table->columns->len + column];
}

static inline bool tr_block_row_fails(const tr_block *table, size_t row)
{
    return memchr(table->failing->data + row * table->columns->len, 1, table->columns->len) != NULL;
}

/* Each appends a whole file. `subject` names it, in its title and at the foot of its pages. */
bool tr_blocks_write_html(const GPtrArray *blocks, const char *subject, tr_text *out,
                          tr_error *error);
bool tr_blocks_write_pdf(const GPtrArray *blocks, const char *subject, tr_text *out,
                         tr_error *error);
