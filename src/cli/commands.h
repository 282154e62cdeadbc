/* The commands of transect-cli: one for each operation, and a few of their own. */
#pragma once

#include "cli/command.h"

/* Fills in the commands in the order of the help; false past the last. */
bool tr_command_at(uint32_t index, tr_command *command);
bool tr_command_find(const char *name, tr_command *command);
