/* The answer to a request: immutable once analyse() returns it, and reference-counted. */
#pragma once

#include "model/device_info.h"
#include "model/request.h"
#include "model/table.h"

#define TR_MAX_WARNINGS 6

/* Milliseconds. The first three are paid once, are 0 afterwards, and are no part of `wall_ms`. */
typedef struct {
    double start_ms;  /* starting the device and checking its arithmetic */
    double build_ms;  /* compiling kernels */
    double upload_ms; /* sending the image */
    double kernel_ms;
    double readback_ms;
    double wall_ms; /* from the request to the numbers on the host */
    uint64_t bytes; /* of the image that the kernel read */
} tr_timing;

typedef struct tr_result {
    tr_request request; /* as it ran: the region clipped, and every default filled in */
    tr_table table;
    tr_device_info device;
    tr_timing timing;
    uint64_t image_id;
    uint32_t warning_count;
    char warnings[TR_MAX_WARNINGS][192];
    /* In a table of one row, the reason for each column's empty cell: a literal, or NULL. */
    const char *why_empty[TR_MAX_COLUMNS];
    /* One pass gives both axes: this is the rows of a result by columns, and the reverse. Owned by
     * this result; NULL for other operations and shapes, and in the companion itself. */
    struct tr_result *companion;
    /* If a spot's was wanted and it has pixels: a u8 image of its bounding box, 1 inside the spot
     * and 0 outside. Owned by this result. */
    tr_image *mask;
    atomic_uint references;
} tr_result;

/* An empty result with one reference, for analyse() to fill. */
tr_result *tr_result_new(const tr_request *request, tr_error *error);

/* The same, with the request, device, times and warnings of another. */
tr_result *tr_result_new_like(const tr_result *model, tr_error *error);

void tr_result_warn(tr_result *result, const char *format, ...) TR_PRINTF(2);

/* Both accept NULL, and may be called from any thread. */
tr_result *tr_result_ref(tr_result *result);
void tr_result_unref(tr_result *result);

/* Bytes read over kernel time; NaN if the device gave no time. */
double tr_timing_gb_per_s(const tr_timing *timing);
