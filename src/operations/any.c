/* Is any pixel above a value? */
#include "operations/operations.h"

#include <math.h>

bool tr_run_any(tr_device *device, const tr_job *job, tr_result *result, tr_error *error)
{
    tr_request *request = &result->request;
    request->above = request->has_above ? request->above : 0;
    request->has_above = true;
    const double least = tr_job_threshold(job, nextafter(request->above, INFINITY));
    bool found = false;
    if (!device->backend->any(device, job, least, &found, error))
        return false;
    tr_table_add_columns(&result->table, "any");
    tr_table_add(&result->table, tr_cell_boolean(found));
    return tr_table_ok(&result->table, error);
}
