/* Where the tables of an analysis go: one to a file or to standard output, each to a file in a
 * folder, or all into one JSON document or one text. An image goes where -o says, and its table
 * then to standard output. */
#pragma once

#include "cli/output.h"

/* {0} is closed. */
typedef struct {
    bool are_optional; /* set before opening: tables with no place to go are then dropped */
    const tr_analysis *analysis;
    tr_output *each; /* one for each measurement */
    uint32_t opened;
    tr_output whole; /* open if those are held */
    tr_paths paths;  /* in the folder */
    const char *made_folder;
} tr_outputs;

/* `arguments` has the style, -o and --force. It reports its own failures, and is TR_EXIT_OK if
 * there were none. Close the outputs after a failure too. */
tr_exit tr_outputs_open(tr_outputs *outputs, const char *command, const tr_arguments *arguments,
                        const tr_inputs *inputs);

/* False if a write has failed. */
bool tr_outputs_close(tr_outputs *outputs);
