/* Where a table goes: standard output, a file that is written whole or not at all, a log, or
 * memory. */
#pragma once

#include "base/atomic_file.h"
#include "cli/image_output.h"
#include "cli/inputs.h"
#include "cli/report.h"
#include "export/export.h"
#include "export/log.h"

extern const tr_parameter tr_parameter_output, tr_parameter_force, tr_parameter_log_file;

/* The first two, and NULL. */
extern const tr_parameter *const tr_output_parameters[];

bool tr_output_is_log(const tr_arguments *arguments);

/* What -o or --log names, or NULL for standard output. */
const char *tr_output_path(const tr_arguments *arguments);

/* It must not be moved once it is open. */
typedef struct {
    tr_exporter exporter; /* commands add their tables to this, then flush */
    tr_text pending;
    const char *path;
    tr_atomic_file *file;
    tr_log *log;
    uint32_t terminal_width; /* 0 unless a terminal has made the format text */
    bool held;               /* it stays in `pending`, to become part of another output */
    bool dropped;            /* nothing is written */
    bool has_parts;          /* such outputs have been written into this one */
    bool failed;
    struct tr_report_file *report; /* in the first output, or NULL: it is given every frame */
    tr_image_output image;         /* open if the measurement makes one */
    tr_result *first_result;       /* or NULL; it is held until the outputs are closed */
} tr_output;

/* The style that the arguments ask for, or else the one that suits the place. */
tr_export_style tr_output_style(const tr_arguments *arguments, const char *path);

/* These report their own failures. After one, nothing more is written. A NULL path is standard
 * output. */
bool tr_output_open(tr_output *output, const tr_arguments *arguments, const char *path,
                    const tr_inputs *inputs);
bool tr_output_flush(tr_output *output);

/* Opens one that is held, in the style of another. */
void tr_output_hold(tr_output *output, const tr_output *whole);

/* Writes rows from a fork of the exporter, which must have been flushed, and empties `text`. */
bool tr_output_write(tr_output *output, tr_text *text);

/* An old file is replaced only if there is a table, and all of it was written. */
bool tr_output_close(tr_output *output);

/* Runs a command that reads no file: opens its output, has `list` add the table, and closes it.
 * `list` reports its own failures. */
tr_exit tr_output_listing(const tr_arguments *arguments, bool (*list)(tr_exporter *exporter));
