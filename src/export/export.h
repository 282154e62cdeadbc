/* Tables as CSV, JSON or aligned text. Both programs write through here, so their bytes agree. */
#pragma once

#include "base/text.h"
#include "model/result.h"

typedef enum {
    TR_FORMAT_CSV,
    TR_FORMAT_JSON,
    TR_FORMAT_TEXT,
} tr_table_format;

/* Indexed by tr_table_format, and ending in NULL. */
extern const char *const tr_table_format_names[];

/* {0} is plain CSV. */
typedef struct {
    tr_table_format format;
    char delimiter; /* 0 for ',', or for ';' with a decimal comma */
    bool decimal_comma;
} tr_export_style;

/* Where a table came from. JSON always records it; the other formats only as leading columns. */
typedef struct {
    const char *file; /* may be NULL */
    uint32_t frame;
} tr_origin;

/* Writes tables one after another as one document, with the columns of the first. Fill in the first
 * four fields and zero the rest. Between calls `out` may be drained. Check it with tr_text_ok(). */
typedef struct {
    tr_text *out;
    tr_export_style style;
    bool file_column;
    bool frame_column;
    tr_table header;
    uint64_t rows_written;
    tr_text held; /* what must wait for the end: JSON's account of the runs, or unaligned text */
} tr_exporter;

void tr_exporter_add_table(tr_exporter *exporter, const tr_table *table, tr_origin origin);
void tr_exporter_add_result(tr_exporter *exporter, const tr_result *result, tr_origin origin);

/* Makes an exporter with which another thread can write rows for the same document; false while
 * that is not possible. Copy it freely, give each copy its `out`, and only add tables to it. */
bool tr_exporter_fork(const tr_exporter *exporter, tr_exporter *fork);

/* The rest of tr_exporter_add_result(), for a result whose rows have been written. */
void tr_exporter_add_run(tr_exporter *exporter, const tr_result *result, tr_origin origin);

/* The name of a column of `table` for which the document has no place, or NULL. */
const char *tr_exporter_missing_column(const tr_exporter *exporter, const tr_table *table);

/* Ends the document and frees what the exporter holds. */
void tr_exporter_finish(tr_exporter *exporter);

/* One result as a whole document, appended to `out`. */
bool tr_export_result(const tr_result *result, tr_origin origin, tr_export_style style,
                      tr_text *out, tr_error *error);

/* Appends someone's text so that it cannot steer a terminal: control characters and bytes that are
 * not UTF-8 become \xNN. */
void tr_append_printable(tr_text *out, const char *text);
