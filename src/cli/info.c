/* transect-cli info */
#include "cli/batch.h"

static bool describe(void *context, tr_item *item, tr_error *error)
{
    const tr_request *request = context;
    tr_image_info info;
    tr_mix mix;
    if (!tr_source_describe(item->source, item->origin.frame, &info, error) ||
        !tr_mix_for(&request->values, &info, &mix, error))
        return false;
    tr_values_add_notes(&request->values, &info);
    const tr_scale *scale = tr_scale_is_set(&request->scale) ? &request->scale : &info.scale;
    const bool scaled = tr_scale_is_set(scale);
    tr_table *table = &item->table;
    tr_table_add_columns(table, TR_INFO_COLUMNS);
    tr_table_add(table, tr_cell_text(tr_source_format(item->source)));
    tr_table_add(table, tr_cell_integer(info.width));
    tr_table_add(table, tr_cell_integer(info.height));
    tr_table_add(table, tr_cell_integer(info.channels));
    tr_table_add(table, tr_cell_integer(tr_source_frame_count(item->source)));
    tr_table_add(table, tr_cell_text(tr_sample_names[info.sample]));
    tr_table_add(table, tr_cell_integer(info.bits));
    tr_table_add(table, tr_cell_real(info.full_scale));
    tr_table_add(table, scaled ? tr_cell_real(scale->x) : tr_cell_empty());
    tr_table_add(table, scaled ? tr_cell_real(scale->y) : tr_cell_empty());
    tr_table_add(table, tr_cell_text(scale->unit));
    tr_table_add(table, tr_cell_text(info.notes));
    return tr_table_ok(table, error);
}

tr_exit tr_run_info(const tr_options *options, tr_output *output)
{
    tr_request request = options->request;
    return tr_batch_run(options, output, false, describe, &request);
}
