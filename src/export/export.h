/* Tables as CSV, JSON or aligned text. Both programs write through here, so their bytes agree. */
#pragma once

#include "export/exporter.h"

/* The style that --format, --delimiter and --decimal-comma ask for. */
tr_export_style tr_export_style_of(const tr_arguments *arguments);

void tr_exporter_add_table(tr_exporter *exporter, const tr_table *table, tr_origin origin);
void tr_exporter_add_result(tr_exporter *exporter, const tr_result *result, tr_origin origin);

/* For live columns, before each frame's table: its time, since 1970, and how many frames were not
 * measured since the last call. */
void tr_exporter_set_time(tr_exporter *exporter, int64_t time_ns, uint64_t dropped);

/* Makes an exporter with which another thread can write rows for the same document; false while
 * that is not possible. Copy it freely, give each copy its `out`, and only add tables to it. */
bool tr_exporter_fork(const tr_exporter *exporter, tr_exporter *fork);

/* The rest of tr_exporter_add_result(), for a result whose rows have been written. */
void tr_exporter_add_run(tr_exporter *exporter, const tr_result *result, tr_origin origin);

/* The name of a column of `table` for which the document has no place, or NULL. */
const char *tr_exporter_missing_column(const tr_exporter *exporter, const tr_table *table);

/* The same for a frame's position, as "columns c, z and t are" or "column time_s is". */
const char *tr_exporter_missing_position(const tr_exporter *exporter, tr_origin origin);

/* Writes the aligned text that is waiting for the end. The next rows get a header of their own. */
void tr_exporter_release(tr_exporter *exporter);

/* Ends the document and frees what the exporter holds. */
void tr_exporter_finish(tr_exporter *exporter);

/* One result as a whole document, appended to `out`. */
bool tr_export_result(const tr_result *result, tr_origin origin, tr_export_style style,
                      tr_text *out, tr_error *error);

/* Several measurements as one JSON document: this, then each finished document under its name with
 * tr_export_member(), and then the end. */
#define TR_JSON_MEASUREMENTS_START "{\n\"measurements\": {"
#define TR_JSON_MEASUREMENTS_END "\n}\n}\n"
void tr_export_member(const char *name, const tr_text *document, bool first, tr_text *out);
