/* A command of transect-cli. */
#pragma once

#include "analysis/options.h"
#include "cli/report.h"

typedef struct tr_command {
    const char *name;
    const char *operands; /* as help shows them */
    const char *summary;
    const tr_column *columns; /* or NULL */
    tr_syntax syntax;
    const tr_operation *operation; /* or NULL */
    /* It reports its own failures. */
    tr_exit (*run)(const struct tr_command *command, const tr_options *options);
    void (*more_help)(tr_text *out); /* or NULL */
} tr_command;

/* Each is in the file of its name. */
tr_command tr_command_measure(const tr_operation *operation);
tr_command tr_command_picture(void);
tr_command tr_command_run(void);
tr_command tr_command_info(void);
tr_command tr_command_devices(void);
tr_command tr_command_cameras(void);
tr_command tr_command_record(void);
tr_command tr_command_bench(void);
