/* The state of a document that is being written. export.h has what can be done with one. */
#pragma once

#include "base/escape.h"
#include "model/axes.h"
#include "model/result.h"

typedef enum {
    TR_FORMAT_CSV,
    TR_FORMAT_JSON,
    TR_FORMAT_TEXT,
} tr_table_format;

/* {0} is plain CSV. */
typedef struct {
    tr_table_format format;
    char delimiter; /* 0 for ',', or for ';' with a decimal comma */
    bool decimal_comma;
} tr_export_style;

/* Where a table came from. JSON always records it; the other formats only as columns. Those of
 * the position come with the column `frame`, and stand last but for `pass` and `warnings`. */
typedef struct {
    const char *file; /* may be NULL */
    uint32_t frame;
    tr_position position;
} tr_origin;

/* Writes tables one after another as one document, with the columns of the first. Fill in the first
 * five fields and zero the rest. Between calls `out` may be drained. Check it with tr_text_ok(). */
typedef struct {
    tr_text *out;
    tr_export_style style;
    bool file_column;
    bool frame_column;
    bool live_columns; /* time and dropped, after all the others */
    tr_table header;
    uint32_t index_column, time_column; /* where c and time_s are in it, or 0 */
    uint64_t rows_written;
    int64_t time_ns;  /* see tr_exporter_set_time() */
    uint64_t dropped; /* frames that no row has told of yet */
    tr_text held; /* what must wait for the end: JSON's account of the runs, or unaligned text */
} tr_exporter;
