/* The one way to measure an image. An evaluator holds the devices and what has been prepared for
 * recent frames, and any number of threads may use it at once. Any call here may take seconds: keep
 * it off the GTK thread. */
#pragma once

#include "analysis/analysis.h"
#include "backends/devices.h"
#include "operations/kept_sums.h"
#include "sources/source.h"

typedef struct tr_evaluator tr_evaluator;

/* Cheap: OpenCL is not touched until a device of its own is asked for. */
tr_evaluator *tr_evaluator_new(tr_error *error);

/* Accepts NULL. */
void tr_evaluator_free(tr_evaluator *evaluator);

tr_devices *tr_evaluator_devices(const tr_evaluator *evaluator);

/* How to go about it. {0} runs on whichever device would finish this one job first. */
typedef struct {
    const char *device;      /* an id, "gpu", "cpu" or "host": that one, and no other */
    tr_device *acquired;     /* or else a device that the caller holds */
    tr_progress *progress;   /* or NULL */
    bool for_display;        /* a picture of what was found is wanted too */
    tr_kept_sums *kept_sums; /* or NULL. They hasten a profile whose rectangle has moved a little */
    void *context;           /* for an operation that the caller has made up, as run->context */
} tr_evaluation;

/* Applies a flattened measurement, whose files are loaded, to a frame. The image stays on the
 * device while anyone else holds it. The caller owns the result. An unknown name of a region or a
 * column is TR_ERROR_USAGE, as is a measurement that accumulates: see accumulator.h. */
tr_result *tr_evaluate(tr_evaluator *evaluator, tr_image *image, const tr_measurement *measurement,
                       const tr_evaluation *how, tr_error *error);

/* The same numbers as reading a frame and evaluating each measurement, for when the image itself is
 * not wanted. Where it can, the host sums bands as they are read and never holds the frame; the
 * wall time then includes the reading, and `load_ms` is 0. The caller owns the results, after a
 * failure too. */
bool tr_evaluate_frame(tr_evaluator *evaluator, tr_source *source, uint32_t frame,
                       const tr_measurement *measurements, uint32_t count, const tr_evaluation *how,
                       tr_result **results, double *load_ms, tr_error *error);

/* An image's pixels as a measurement with these arguments sees them, for showing them. */
typedef struct {
    tr_mix mix;
    tr_image *correction; /* from tr_correction_plane(), or NULL */
    tr_mask *usable;      /* those that are not skipped; NULL for all */
    tr_mask *measured;    /* those of them that are the mix's sites, if it has any */
    tr_mask *saturated;   /* NULL for none */
    tr_scaling scaling;   /* after the correction; its factor is not negative */
    char unit[TR_VALUE_UNIT_SIZE];
    bool is_estimate; /* see tr_is_estimate() */
} tr_pixel_values;

/* Clear them after a failure too. */
bool tr_evaluate_values(tr_evaluator *evaluator, tr_image *image, const tr_arguments *arguments,
                        tr_pixel_values *values, tr_error *error);
void tr_pixel_values_clear(tr_pixel_values *values);
