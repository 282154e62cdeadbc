/* What each format provides, and what they share. */
#pragma once

#include "base/number.h"
#include "export/exporter.h"

/* Rows are as wide as the exporter's header. Without `begin`, the names are the first row. */
typedef struct {
    void (*begin)(tr_exporter *exporter);
    void (*row)(tr_exporter *exporter, const tr_cell *cells);
    void (*end)(tr_exporter *exporter);
} tr_writer;

extern const tr_writer tr_csv_writer, tr_json_writer, tr_aligned_writer;

/* A cell as it reads, without quoting. Numbers are written into `buffer`. */
const char *tr_cell_to_text(tr_cell cell, bool decimal_comma, char buffer[TR_NUMBER_SIZE]);

/* Whether a spreadsheet would take this text for a formula. */
bool tr_looks_like_formula(const char *text);

void tr_json_cell(tr_text *out, tr_cell cell);

/* The members that say how a result came about, without the braces around them. */
void tr_json_run(tr_text *out, const tr_result *result, tr_origin origin);
