/* What the window measures whenever the image or the request changes. */
#pragma once

#include "model/result.h"

/* In the order in which they run. All but the first give way to a newer request. */
typedef enum {
    TR_MEASURE_PROFILE,
    TR_MEASURE_CROSS_COLUMN, /* of a crosshair, whose row is the profile */
    TR_MEASURE_RED, /* from here to TR_MEASURE_NORMAL_ROWS, what is plotted in place of the profile
                     */
    TR_MEASURE_GREEN,
    TR_MEASURE_BLUE,
    TR_MEASURE_CROSS_RED,
    TR_MEASURE_CROSS_GREEN,
    TR_MEASURE_CROSS_BLUE,
    TR_MEASURE_NORMAL_COLUMNS,
    TR_MEASURE_NORMAL_ROWS,
    TR_MEASURE_CURSORS,
    TR_MEASURE_PEAKS,
    TR_MEASURE_SUMMARY,
    TR_MEASURE_PERIODS,
    TR_MEASURE_SPECTRUM,
    TR_MEASURE_BEAM,
    TR_MEASURE_UNIFORMITY,
    TR_MEASURE_NORMAL,
    TR_MEASURE_STATS,
    TR_MEASURE_HISTOGRAM,
    TR_MEASURE_CLIPPED_RED, /* or grey */
    TR_MEASURE_CLIPPED_GREEN,
    TR_MEASURE_CLIPPED_BLUE,
    TR_MEASURE_SPOT, /* last, since it alone may take seconds */
    TR_MEASURE_COUNT,
} tr_measure;

/* The latest answer for one of them: a result, an error, or neither yet. */
typedef struct {
    tr_result *result;
    tr_error error;
    bool stale; /* it answers an older request, and a new answer is on its way */
} tr_measurement;

/* Whether another device might do better. Otherwise the image or the request is at fault. */
static inline bool tr_blames_device(const tr_error *error)
{
    return error->kind == TR_ERROR_DEVICE || error->kind == TR_ERROR_MEMORY;
}

/* The request for one measurement, made from what the user has chosen. */
tr_request tr_measure_request(tr_measure measure, const tr_request *chosen,
                              const tr_image_info *info);

/* Whether it waits for tr_session_want(). */
bool tr_measure_is_optional(tr_measure measure);

tr_op tr_measure_op(tr_measure measure);

/* Whether it is a profile or is worked out from one, and so depends on the shape. */
bool tr_measure_follows_shape(tr_measure measure);
