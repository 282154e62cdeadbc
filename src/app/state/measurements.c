#include "app/state/measurements.h"

static const struct {
    tr_op op;
    tr_axis axis;
} measures[TR_MEASURE_COUNT] = {
    [TR_MEASURE_PROFILE] = {TR_OP_PROFILE, TR_AXIS_COLUMNS},
    [TR_MEASURE_NORMAL] = {TR_OP_NORMAL, TR_AXIS_DEFAULT},
};

tr_request tr_measure_request(tr_measure measure, const tr_request *chosen)
{
    tr_request request = *chosen;
    request.op = measures[measure].op;
    request.axis = measures[measure].axis;
    return request;
}
