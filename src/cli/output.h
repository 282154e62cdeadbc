/* Where a command's table goes: standard output, or a file that is written whole or not at all. */
#pragma once

#include "base/atomic_file.h"
#include "cli/options.h"

typedef struct {
    tr_exporter exporter; /* commands add their tables to this, then flush */
    tr_text pending;
    const char *path;
    tr_atomic_file *file;
    uint32_t terminal_width; /* 0 unless a terminal has made the format text */
    bool failed;
} tr_output;

/* These report their own failures. After one, nothing more is written. */
bool tr_output_open(tr_output *output, const tr_options *options);
bool tr_output_flush(tr_output *output);

/* Writes rows from a fork of the exporter, which must have been flushed, and empties `text`. */
bool tr_output_write(tr_output *output, tr_text *text);

/* An old file is replaced only if there is a table, and all of it was written. */
bool tr_output_close(tr_output *output);
