#include "operations/operations.h"

const tr_operation tr_operations[TR_OP_COUNT] = {
    [TR_OP_PROFILE] =
        {"profile", "Average along columns, rows, frames, a line or rings",
         "x (or y, frame, radius),sum,mean,count; for a line, distance,x,y,mean,count",
         tr_run_profile, 0.2},
    [TR_OP_STATS] = {"stats", "Count, mean, sd, and the darkest and brightest pixel",
                     TR_STATS_COLUMNS, tr_run_stats, 0.7},
    [TR_OP_HISTOGRAM] = {"histogram", "Count the pixels in bins of value", "from,to,count",
                         tr_run_histogram, 2},
    [TR_OP_ANY] = {"any", "Say whether any pixel is above a value", "any", tr_run_any, 0.3},
    [TR_OP_SPOT] = {"spot", "Find a bright feature's area, flux and centroid", TR_SPOT_COLUMNS,
                    tr_run_spot, 0.7},
    [TR_OP_NORMAL] = {"normal", "Average the normals of a normal map or a height field",
                      "nx,ny,nz,length,tilt_deg,azimuth_deg,count", tr_run_normal, 3},
    [TR_OP_PEAKS] = {"peaks", "Find a profile's peaks or dips, and their widths",
                     "position,height,prominence,fwhm,area,left,right", tr_run_answer, 0.9},
    [TR_OP_MEASURE] = {"measure", "A profile's centroid, FWHM, edge, contrast and Gaussian fit",
                       "centroid,fwhm,edge_10_90,contrast,uniformity,…,fit_centre,fit_sigma,…",
                       tr_run_answer, 0.9},
    [TR_OP_CURSORS] = {"cursors", "Differences and area between two places on a profile",
                       "dx,dy,area,a,b,value_a,value_b,notes", tr_run_answer, 0.2},
    [TR_OP_SPECTRUM] = {"spectrum", "A profile's amplitude spectrum, or its strongest periods",
                        "frequency,period,amplitude", tr_run_answer, 0.9},
    [TR_OP_BEAM] = {"beam", "A beam's centre, D4σ widths and angle, by ISO 11146",
                    "x,y,d_x,d_y,d_major,d_minor,angle_deg,ellipticity,power,background,…",
                    tr_run_beam, 8},
    [TR_OP_UNIFORMITY] = {"uniformity", "Column, row and pixel non-uniformity, by EMVA 1288",
                          "mean,sd,column_sd,row_sd,pixel_sd,column_percent,…", tr_run_uniformity,
                          1.6},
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
