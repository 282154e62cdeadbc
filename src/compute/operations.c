#include "compute/operations.h"

const tr_operation tr_operations[TR_OP_COUNT] = {
    [TR_OP_PROFILE] = {"profile", "Sum and average each column or row", "x (or y),sum,mean,count",
                       tr_run_profile, 0.2},
    [TR_OP_NORMAL] = {"normal", "Average the normals of a normal map or a height field",
                      "nx,ny,nz,length,tilt_deg,azimuth_deg,count", tr_run_normal, 3},
};

void tr_add_position_column(tr_result *result)
{
    if (tr_scale_is_set(&result->request.scale))
        tr_table_add_columns(&result->table, "position_%s", result->request.scale.unit);
}

void tr_add_position_cell(tr_result *result, tr_axis axis, uint32_t index)
{
    const tr_scale *scale = &result->request.scale;
    if (tr_scale_is_set(scale))
        tr_table_add(&result->table,
                     tr_cell_real(index * (axis == TR_AXIS_ROWS ? scale->y : scale->x)));
}
