#include "cli/commands.h"

#include "operations/operations.h"

#include <string.h>

static const tr_command others[] = {
    {.name = "info",
     .operands = "FILE…",
     .summary = "Describe each file, and what is done to it on the way in",
     .columns = TR_INFO_COLUMNS,
     .option_groups = TR_OPTIONS_READING,
     .run = tr_run_info},
    {.name = "devices",
     .operands = "",
     .summary = "List the devices that can compute",
     .columns = TR_DEVICES_COLUMNS,
     .option_groups = TR_OPTIONS_TABLE,
     .run = tr_run_devices},
    {.name = "bench",
     .operands = "EXPERIMENT [FILE]",
     .summary = "Time competing kernels on each device",
     .columns = "experiment,variant,device,sample,width,height,median_ms,gb_per_s,verified,…",
     .option_groups = TR_OPTIONS_TABLE | TR_OPTIONS_LOAD | TR_OPTIONS_DEVICE | TR_OPTIONS_BENCH,
     .run = tr_run_bench,
     .more_help = tr_bench_help},
};

bool tr_command_at(uint32_t index, tr_command *command)
{
    if (index >= TR_OP_COUNT + TR_COUNT(others))
        return false;
    if (index >= TR_OP_COUNT) {
        *command = others[index - TR_OP_COUNT];
        return true;
    }
    const tr_operation *operation = &tr_operations[index];
    *command = (tr_command){.name = operation->name,
                            .operands = "FILE…",
                            .summary = operation->summary,
                            .columns = operation->columns,
                            .option_groups = tr_options_of((tr_op)index),
                            .op = (tr_op)index,
                            .run = tr_run_measure};
    return true;
}

bool tr_command_find(const char *name, tr_command *command)
{
    for (uint32_t index = 0; tr_command_at(index, command); index++)
        if (strcmp(command->name, name) == 0)
            return true;
    return false;
}
