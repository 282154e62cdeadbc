#include "app/state/measurements.h"

static const struct {
    tr_op op;
    tr_axis axis;
    bool optional;
} measures[TR_MEASURE_COUNT] = {
    [TR_MEASURE_PROFILE] = {TR_OP_PROFILE, TR_AXIS_COLUMNS, false},
    [TR_MEASURE_CROSS_COLUMN] = {TR_OP_PROFILE, TR_AXIS_ROWS, true},
    [TR_MEASURE_RED] = {TR_OP_PROFILE, TR_AXIS_COLUMNS, true},
    [TR_MEASURE_GREEN] = {TR_OP_PROFILE, TR_AXIS_COLUMNS, true},
    [TR_MEASURE_BLUE] = {TR_OP_PROFILE, TR_AXIS_COLUMNS, true},
    [TR_MEASURE_CROSS_RED] = {TR_OP_PROFILE, TR_AXIS_ROWS, true},
    [TR_MEASURE_CROSS_GREEN] = {TR_OP_PROFILE, TR_AXIS_ROWS, true},
    [TR_MEASURE_CROSS_BLUE] = {TR_OP_PROFILE, TR_AXIS_ROWS, true},
    [TR_MEASURE_NORMAL_COLUMNS] = {TR_OP_NORMAL, TR_AXIS_COLUMNS, true},
    [TR_MEASURE_NORMAL_ROWS] = {TR_OP_NORMAL, TR_AXIS_ROWS, true},
    [TR_MEASURE_CURSORS] = {TR_OP_CURSORS, TR_AXIS_DEFAULT, true},
    [TR_MEASURE_PEAKS] = {TR_OP_PEAKS, TR_AXIS_DEFAULT, true},
    [TR_MEASURE_SUMMARY] = {TR_OP_MEASURE, TR_AXIS_DEFAULT, true},
    [TR_MEASURE_PERIODS] = {TR_OP_SPECTRUM, TR_AXIS_DEFAULT, true},
    [TR_MEASURE_SPECTRUM] = {TR_OP_SPECTRUM, TR_AXIS_DEFAULT, true},
    [TR_MEASURE_BEAM] = {TR_OP_BEAM, TR_AXIS_DEFAULT, true},
    [TR_MEASURE_UNIFORMITY] = {TR_OP_UNIFORMITY, TR_AXIS_DEFAULT, true},
    [TR_MEASURE_NORMAL] = {TR_OP_NORMAL, TR_AXIS_DEFAULT, false},
    [TR_MEASURE_STATS] = {TR_OP_STATS, TR_AXIS_DEFAULT, true},
    [TR_MEASURE_HISTOGRAM] = {TR_OP_HISTOGRAM, TR_AXIS_DEFAULT, true},
    [TR_MEASURE_CLIPPED_RED] = {TR_OP_ANY, TR_AXIS_DEFAULT, true},
    [TR_MEASURE_CLIPPED_GREEN] = {TR_OP_ANY, TR_AXIS_DEFAULT, true},
    [TR_MEASURE_CLIPPED_BLUE] = {TR_OP_ANY, TR_AXIS_DEFAULT, true},
    [TR_MEASURE_SPOT] = {TR_OP_SPOT, TR_AXIS_DEFAULT, true},
};

bool tr_measure_is_optional(tr_measure measure)
{
    return measures[measure].optional;
}

tr_op tr_measure_op(tr_measure measure)
{
    return measures[measure].op;
}

bool tr_measure_follows_shape(tr_measure measure)
{
    return measures[measure].op == TR_OP_PROFILE || tr_op_reads_profile(measures[measure].op);
}

/* Clipping happened in the camera, so it is sought in the samples as the file has them. */
static void seek_clipping(tr_request *request, tr_channel channel, const tr_image_info *info)
{
    request->values = (tr_values){.channel = info->channels < 3 ? TR_CHANNEL_LUMA : channel};
    request->correction = NULL;
    request->has_above = true;
    request->above = info->full_scale - 1;
}

tr_request tr_measure_request(tr_measure measure, const tr_request *chosen,
                              const tr_image_info *info)
{
    tr_request request = *chosen;
    request.op = measures[measure].op;
    request.axis = measures[measure].axis;
    if (tr_op_reads_profile(request.op) && chosen->curve.on_rows)
        request.axis = TR_AXIS_ROWS;
    request.curve.periods = measure == TR_MEASURE_PERIODS;
    if (!tr_measure_follows_shape(measure))
        request.shape = (tr_shape){0};
    request.spot.wants_mask = measure == TR_MEASURE_SPOT;
    if (request.op == TR_OP_ANY)
        seek_clipping(&request, TR_CHANNEL_RED + (measure - TR_MEASURE_CLIPPED_RED), info);
    if (measure >= TR_MEASURE_RED && measure <= TR_MEASURE_CROSS_BLUE) {
        request.values.channel = TR_CHANNEL_RED + (measure - TR_MEASURE_RED) % 3;
        request.spread = false;
    }
    return request;
}
