/* Writes the results of an analysis, some of whose measurements may take all the frames together.
 */
#pragma once

#include "analysis/batch.h"
#include "cli/output.h"

/* As tr_write_batch(). The files are read again for each measurement that accumulates. */
tr_exit tr_write_results(const char *command, tr_batch batch, const tr_arguments *arguments,
                         const tr_inputs *inputs, tr_output *outputs);
