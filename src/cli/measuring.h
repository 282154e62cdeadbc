/* Runs an analysis on files and writes its tables: what the measuring commands and `run` share. */
#pragma once

#include "analysis/options.h"
#include "cli/report.h"

/* --device, -o, --force and --timing, and NULL. */
extern const tr_parameter *const tr_running_parameters[];

typedef struct {
    const char *command;
    tr_analysis *analysis;     /* its files are loaded here */
    const char *analysis_path; /* that it was read from, or NULL */
    const char *save_path;     /* or NULL */
    const tr_arguments *given; /* has the running parameters */
    char *const *operands;
    uint32_t operand_count;
} tr_measuring;

/* It reports its own failures. */
tr_exit tr_measure_files(const tr_measuring *job);
