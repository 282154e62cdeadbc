/* any: is any pixel above a value? */
#include "operations/operation.h"

#include <math.h>

static const tr_parameter above = {
    .name = "above",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "T",
    .help = "the threshold",
    .expected = "a number",
    .usual = "0",
};

static const tr_column columns[] = {
    {"any", "Any above", "", .help = "Whether a pixel's value is above the threshold."},
    {0},
};

static bool run_any(const tr_run *run, tr_result *result, tr_error *error)
{
    const double threshold = tr_number(run->arguments, &above, 0);
    const double least = tr_job_threshold(&run->job, nextafter(threshold, INFINITY));
    bool found = false;
    if (!run->device->backend->any(run->device, &run->job, least, &found, error))
        return false;
    tr_table_add(&result->table, tr_cell_boolean(found));
    return true;
}

const tr_operation tr_operation_any = {
    .name = "any",
    .title = "Any Above",
    .summary = "Say whether any pixel is above a value",
    .parameters = (const tr_parameter *const[]){&above, NULL},
    .columns = columns,
    .run = run_any,
    .scales_values = true,
    .host_ns_per_pixel = 0.2,
};
