/* Runs a batch and writes its tables, with what the user must be told of each frame. */
#pragma once

#include "analysis/batch.h"
#include "cli/output.h"

extern const tr_parameter tr_parameter_timing;

/* `batch` has its work, and the rest is filled in here. There is an output for each of its results.
 * `arguments` has the frames, the load options and what is to be reported. */
tr_exit tr_write_batch(const char *command, tr_batch batch, const tr_arguments *arguments,
                       const tr_inputs *inputs, tr_output *outputs);
