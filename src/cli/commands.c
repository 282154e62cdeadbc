#include "cli/commands.h"

#include "operations/operations.h"

#include <string.h>

bool tr_command_at(uint32_t index, tr_command *command)
{
    static tr_command (*const others[])(void) = {
        tr_command_picture, tr_command_run,    tr_command_info, tr_command_devices,
        tr_command_cameras, tr_command_record, tr_command_bench};
    for (const tr_operation *const *operation = tr_operations; *operation; operation++)
        if (index-- == 0) {
            *command = tr_command_measure(*operation);
            return true;
        }
    if (index < TR_COUNT(others))
        *command = others[index]();
    return index < TR_COUNT(others);
}

bool tr_command_find(const char *name, tr_command *command)
{
    for (uint32_t index = 0; tr_command_at(index, command); index++)
        if (strcmp(command->name, name) == 0)
            return true;
    return false;
}
