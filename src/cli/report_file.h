/* --report, which writes a run as a document. */
#pragma once

#include "analysis/batch.h"
#include "cli/drawn_file.h"
#include "cli/report.h"

#define TR_MAX_REPORT_PICTURES 6

extern const tr_parameter tr_parameter_report;

/* {0} writes no report, and every function then does nothing. */
typedef struct tr_report_file {
    tr_drawn_file file;
    tr_reporter *reporter;
    const tr_arguments *given;
    const tr_arguments *style; /* of the pictures */
    const tr_inputs *inputs;
    tr_stamp *stamps; /* of the inputs' files */
    uint32_t pictured_count;
    tr_reported_frame pictured[TR_MAX_REPORT_PICTURES];
    bool has_result, has_failing_picture;
} tr_report_file;

/* For before the measuring, which may take hours. These report their own failures. */
tr_exit tr_report_file_open(tr_report_file *self, const char *command, const tr_arguments *given,
                            const tr_inputs *inputs);
void tr_report_file_add(tr_report_file *self, const tr_batch_item *item);

/* After the frames of a measurement that accumulates: its result, or NULL if it failed. */
void tr_report_file_add_accumulated(tr_report_file *self, tr_result *result);

/* Draws and writes the report, unless `wanted` is false or nothing was measured. Call it after a
 * failure too. */
bool tr_report_file_close(tr_report_file *self, bool wanted);
