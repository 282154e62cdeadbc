/* Writes the results of an analysis, some of whose measurements may take all the frames together.
 */
#pragma once

#include "analysis/batch.h"
#include "cli/output.h"

/* As tr_write_batch(). The files are read again for each measurement that accumulates. */
tr_exit tr_write_results(const char *command, tr_batch batch, const tr_arguments *arguments,
                         const tr_inputs *inputs, tr_output *outputs);

/* Writes the table, the image and the warnings of one such measurement. `file` is the one that was
 * measured, or NULL for several. */
tr_exit tr_write_accumulated(tr_result *result, const char *file, const tr_arguments *arguments,
                             tr_output *output);
