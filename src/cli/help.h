/* What --help prints. The man page and the shell completions are made from this text. */
#pragma once

#include "cli/command.h"

void tr_program_help(tr_text *out);
void tr_command_help(const tr_command *command, tr_text *out);
