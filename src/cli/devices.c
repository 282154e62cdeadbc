/* transect-cli devices */
#include "cli/commands.h"

#include "analysis/engine.h"
#include "cli/report.h"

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

tr_exit tr_run_devices(const tr_options *options, tr_output *output)
{
    (void)options;
    tr_error error;
    tr_table table = {0};
    tr_engine *engine = tr_engine_new(&error);
    const tr_device_list *list = engine ? tr_engine_devices(engine) : NULL;
    tr_table_add_columns(&table, TR_DEVICES_COLUMNS);
    for (uint32_t i = 0; list && i < list->count; i++)
        add_device(&table, &list->devices[i]);
    const bool done = list && tr_table_ok(&table, &error);
    if (done)
        tr_exporter_add_table(&output->exporter, &table, (tr_origin){0});
    else
        tr_report(NULL, "%s", error.message);
    if (done && list->gpu_advice[0])
        tr_report(NULL, "no GPU was found. %s", list->gpu_advice);
    tr_table_clear(&table);
    tr_engine_free(engine);
    return done ? TR_EXIT_OK : TR_EXIT_FAILED;
}
