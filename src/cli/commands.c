#include "cli/commands.h"

#include "compute/operations.h"

#include <string.h>

enum {
    TABLE = TR_OPTIONS_STYLE | TR_OPTIONS_OUTPUT,
    READING = TABLE | TR_OPTIONS_LOAD | TR_OPTIONS_VALUES,
    MEASURING = READING | TR_OPTIONS_DEVICE | TR_OPTIONS_REGION | TR_OPTIONS_TIMING,
};

/* What an operation takes besides the options that all do. */
static const uint32_t own_options[TR_OP_COUNT] = {
    [TR_OP_PROFILE] = TR_OPTIONS_AXIS | TR_OPTIONS_SPREAD,
    [TR_OP_HISTOGRAM] = TR_OPTIONS_BINS,
    [TR_OP_ANY] = TR_OPTIONS_ABOVE,
    [TR_OP_SPOT] = TR_OPTIONS_ABOVE | TR_OPTIONS_AT,
    [TR_OP_NORMAL] = TR_OPTIONS_AXIS | TR_OPTIONS_NORMAL,
};

static const tr_command others[] = {
    {.name = "info",
     .operands = "FILE…",
     .summary = "Describe each file, and what is done to it on the way in",
     .columns = TR_INFO_COLUMNS,
     .option_groups = READING,
     .run = tr_run_info},
    {.name = "devices",
     .operands = "",
     .summary = "List the devices that can compute",
     .columns = TR_DEVICES_COLUMNS,
     .option_groups = TABLE,
     .run = tr_run_devices},
    {.name = "bench",
     .operands = "EXPERIMENT [FILE]",
     .summary = "Time competing kernels on each device",
     .columns = "experiment,variant,device,sample,width,height,median_ms,gb_per_s,verified,…",
     .option_groups = TABLE | TR_OPTIONS_LOAD | TR_OPTIONS_DEVICE | TR_OPTIONS_BENCH,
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
                            .option_groups = MEASURING | own_options[index],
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
