/* transect-cli devices */
#include "backends/devices.h"
#include "analysis/table_parameters.h"
#include "cli/command.h"
#include "cli/output.h"

static const tr_column columns[] = {
    {"id", .help = "What --device calls it."},
    {"kind", .help = "gpu, cpu or other, through OpenCL; or host, for plain C."},
    {"name", .help = "What its driver calls it."},
    {"platform", .help = "The OpenCL platform."},
    {"driver", .help = "The driver's version."},
    {"compute_units", .help = "Its cores, or a GPU's multiprocessors."},
    {"memory_bytes", .help = "All of its memory."},
    {"max_buffer_bytes", .help = "The largest buffer that it can hold."},
    {"fp64", .help = "Whether it has double precision of its own."},
    {0},
};

static void add_device(tr_table *table, const tr_device_info *info)
{
    tr_table_add(table, tr_cell_text(info->id));
    tr_table_add(table, tr_cell_text(tr_device_kind_name(info->kind)));
    tr_table_add(table, tr_cell_text(info->name));
    tr_table_add(table, tr_cell_text(info->platform));
    tr_table_add(table, tr_cell_text(info->driver));
    tr_table_add(table, tr_cell_unsigned(info->compute_units));
    tr_table_add(table, tr_cell_unsigned(info->memory_bytes));
    tr_table_add(table, tr_cell_unsigned(info->max_buffer_bytes));
    tr_table_add(table, tr_cell_boolean(info->has_fp64));
}

static bool list_devices(tr_exporter *exporter)
{
    tr_error error;
    tr_table table = {0};
    tr_devices *devices = tr_devices_new(&error);
    const tr_device_list *list = devices ? tr_devices_list(devices) : NULL;
    for (const tr_column *column = columns; column->name; column++)
        tr_table_add_column(&table, column->name);
    for (uint32_t i = 0; list && i < list->count; i++)
        add_device(&table, &list->devices[i]);
    const bool done = list && tr_table_ok(&table, &error);
    if (done)
        tr_exporter_add_table(exporter, &table, (tr_origin){0});
    else
        tr_report(NULL, "%s", error.message);
    if (done && list->gpu_advice[0])
        tr_report(NULL, "no GPU was found. %s", list->gpu_advice);
    tr_table_clear(&table);
    tr_devices_free(devices);
    return done;
}

static tr_exit run(const tr_command *command, const tr_options *options)
{
    (void)command;
    return tr_output_listing(&options->arguments, list_devices);
}

tr_command tr_command_devices(void)
{
    return (tr_command){.name = "devices",
                        .operands = "",
                        .summary = "List the devices that can compute",
                        .columns = columns,
                        .syntax = {{tr_style_parameters, tr_output_parameters}},
                        .run = run};
}
