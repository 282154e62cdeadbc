/* From a measurement back to the transect-cli line that gives it. */
#pragma once

#include "analysis/analysis.h"

/* Appends a line for a POSIX shell that runs a flattened measurement on some files. `program` is
 * NULL for plain transect-cli, and `device` for the automatic one. */
void tr_command_line(const char *program, const tr_measurement *measurement, const char *device,
                     const char *const *files, uint32_t file_count, tr_text *out);
