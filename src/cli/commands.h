/* The commands of transect-cli: one for each operation, and a few of their own. */
#pragma once

#include "cli/options.h"
#include "cli/output.h"

typedef enum {
    TR_EXIT_OK,
    TR_EXIT_FAILED,
    TR_EXIT_USAGE,
} tr_exit;

typedef struct {
    const char *name;
    const char *operands; /* as help shows them */
    const char *summary;
    const char *columns;
    uint32_t option_groups;
    tr_op op;
    /* Writes tables to `output`, and reports its own failures. */
    tr_exit (*run)(const tr_options *options, tr_output *output);
    void (*more_help)(tr_text *out); /* or NULL */
} tr_command;

/* Fills in the commands in the order of the help; false past the last. */
bool tr_command_at(uint32_t index, tr_command *command);
bool tr_command_find(const char *name, tr_command *command);

#define TR_DEVICES_COLUMNS                                                                         \
    "id,kind,name,platform,driver,compute_units,memory_bytes,max_buffer_bytes,fp64"
#define TR_INFO_COLUMNS                                                                            \
    "format,width,height,channels,frames,sample,bits,full_scale,pixel_width,pixel_height,unit,"    \
    "notes"

tr_exit tr_run_devices(const tr_options *options, tr_output *output);
tr_exit tr_run_info(const tr_options *options, tr_output *output);
tr_exit tr_run_measure(const tr_options *options, tr_output *output);
tr_exit tr_run_bench(const tr_options *options, tr_output *output);
void tr_bench_help(tr_text *out);

void tr_program_help(tr_text *out);
void tr_command_help(const tr_command *command, tr_text *out);
