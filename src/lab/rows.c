#include "lab/rows.h"

#include "export/writer.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *status_name(tr_lab_status status)
{
    static const char *const names[] = {"timed", "cannot-run", "wrong", "failed"};
    return names[status];
}

/* To six significant digits, which is more than any clock here repeats to. */
static tr_cell figure(double value)
{
    if (!(value > 1e-17 && value < 1e5))
        return tr_cell_real(value);
    const double scale = pow(10, 5 - floor(log10(value)));
    return tr_cell_real(round(value * scale) / scale);
}

static tr_cell count_or_empty(uint32_t count)
{
    return count > 0 ? tr_cell_integer(count) : tr_cell_empty();
}

static tr_cell cell_for(const char *column, const tr_lab_experiment *experiment,
                        const tr_lab_point *point)
{
    const tr_lab_setting setting = point->setting ? *point->setting : (tr_lab_setting){0};
    const struct {
        const char *column;
        tr_cell cell;
    } cells[] = {
        {"experiment", tr_cell_text(experiment->name)},
        {"variant", tr_cell_text(point->variant)},
        {"device", tr_cell_text(point->device)},
        {"sample", tr_cell_text(tr_sample_names[point->sample])},
        {"width", tr_cell_integer(point->size.width)},
        {"height", tr_cell_integer(point->size.height)},
        {"median_ms", figure(point->median_ms)},
        {"gb_per_s", figure(point->gb_per_s)},
        {"verified", tr_cell_boolean(point->status == TR_LAB_TIMED)},
        {"q1_ms", figure(point->q1_ms)},
        {"q3_ms", figure(point->q3_ms)},
        {"iterations", count_or_empty(point->iterations)},
        {"channels", tr_cell_integer(point->channels)},
        {"setting", tr_cell_text(setting.name)},
        {"shared_cost", count_or_empty(setting.shared_cost)},
        {"own_cost", count_or_empty(setting.own_cost)},
        {"ceiling_share", figure(point->ceiling_share)},
        {"error_deg", figure(point->error_deg)},
        {"upload_ms", figure(point->upload_ms)},
        {"kernel_ms", figure(point->kernel_ms)},
        {"download_ms", figure(point->download_ms)},
        {"wall_ms", figure(point->wall_ms)},
        {"setup_ms", figure(point->setup_ms)},
        {"status", tr_cell_text(status_name(point->status))},
        {"reason", tr_cell_text(point->reason)},
    };
    for (size_t i = 0; i < TR_COUNT(cells); i++)
        if (strcmp(cells[i].column, column) == 0)
            return cells[i].cell;
    return tr_cell_empty();
}

bool tr_lab_export_point(tr_exporter *exporter, const tr_lab_experiment *experiment,
                         const tr_lab_point *point, tr_error *error)
{
    tr_table table = {0};
    tr_table_add_columns(&table, TR_LAB_COLUMNS ",%s,status,reason", experiment->columns);
    for (uint32_t column = 0; column < table.column_count; column++)
        tr_table_add(&table, cell_for(table.names[column], experiment, point));
    const bool made = tr_table_ok(&table, error);
    if (made)
        tr_exporter_add_table(exporter, &table, (tr_origin){0});
    tr_table_clear(&table);
    return made;
}

void tr_lab_export_verdict(tr_exporter *exporter, const char *verdict)
{
    if (exporter->style.format != TR_FORMAT_JSON)
        return;
    tr_text_append(&exporter->held, "\"verdict\": ");
    tr_json_string(&exporter->held, verdict);
}
