/* The times of the latest runs on one image, and what they say of each device. */
#pragma once

#include "backends/devices.h"
#include "model/result.h"

#define TR_HISTORY_LENGTH 2048
#define TR_HISTORY_MEDIAN_RUNS 15

typedef struct {
    uint32_t device; /* an index into the device list */
    tr_rect region;
    tr_timing timing;
} tr_timed_run;

typedef struct {
    tr_timing once; /* the start, build and upload that this image has cost here */
    uint64_t count; /* of runs of the present work */
    tr_timing latest[TR_HISTORY_MEDIAN_RUNS];
} tr_device_history;

/* Starts as {0}. */
typedef struct {
    uint64_t count; /* of runs ever added, of which the last TR_HISTORY_LENGTH are kept */
    tr_timed_run runs[TR_HISTORY_LENGTH];
    tr_arguments work; /* of the last run */
    uint32_t device;   /* of the last run */
    uint32_t rival;    /* the other device that ran before that one took over */
    tr_device_history devices[TR_MAX_DEVICES];
} tr_history;

/* Leaves {0}. */
void tr_history_clear(tr_history *history);

/* Only like is compared with like: a run over other pixels or values starts the medians afresh. */
void tr_history_add(tr_history *history, uint32_t device, const tr_result *result);

/* Counts only what is paid once, for a result that is not a run to be charted. */
void tr_history_add_costs(tr_history *history, uint32_t device, const tr_timing *timing);

/* Runs are numbered from 0, and only the latest are kept. */
const tr_timed_run *tr_history_run(const tr_history *history, uint64_t number);

/* The median kernel and wall time of a device's latest runs of the present work; false if none. */
bool tr_history_median(const tr_history *history, uint32_t device, tr_timing *median);

typedef struct {
    uint32_t faster; /* by wall time */
    uint32_t slower;
    double wall_ratio;   /* the slower's median over the faster's */
    double kernel_ratio; /* the same, so it is below 1 if the slower has the quicker kernel */
} tr_comparison;

/* Compares the last two devices that ran the present work; false if there are not two. */
bool tr_history_compare(const tr_history *history, tr_comparison *comparison);

/* Fills an empty table with a row for each run. The caller clears it, also on failure. */
bool tr_history_table(const tr_history *history, const tr_device_list *devices, tr_table *table,
                      tr_error *error);
