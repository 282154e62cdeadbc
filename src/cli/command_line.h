/* From options back to the transect-cli line that gives them. */
#pragma once

#include "cli/options.h"

/* Appends a line for a POSIX shell that runs options->request on options->operands. It leaves out
 * what is the default, and what the request's operation does not take. `program` is NULL for plain
 * transect-cli. */
void tr_command_line(const char *program, const tr_options *options, tr_text *out);

/* Appends one word, quoted so that a shell takes it exactly as it is. */
void tr_shell_quote(tr_text *out, const char *word);
