/* The timing lab. An experiment is a set of variants that do the same job in different ways; a run
 * checks each against a naive answer and then times it, on each device and at each size. */
#pragma once

#include "analysis/evaluator.h"
#include "base/text.h"

#define TR_LAB_VERDICT_SIZE 900

typedef struct tr_lab_variant tr_lab_variant;
typedef struct tr_lab_report tr_lab_report;

/* One of the conditions under which an experiment repeats its variants. */
typedef struct {
    const char *name;
    uint32_t shared_cost, own_cost; /* in `barrier`: A and B */
} tr_lab_setting;

typedef struct {
    uint32_t width, height;
} tr_lab_size;

typedef struct {
    const char *name;
    const char *summary;
    const char *columns;   /* those that it adds to the common ones */
    bool by_wall_clock;    /* what `median_ms` is; otherwise the kernels' own time */
    bool compares_devices; /* rather than variants, so that a chart gives each device a colour */
    tr_sample sample;      /* unless another is asked for */
    double budget_ms;      /* for timing one point of a sweep */
    const tr_lab_variant *const *variants; /* ends with NULL */
    const tr_lab_size *sweep;              /* grows, and ends with {0} */
    const tr_lab_setting *settings;        /* ends with {0}; NULL if there is only one */
    /* Appends what the figures say of one device at the largest size, or nothing if too few. */
    void (*judge)(const tr_lab_report *report, const char *device, tr_text *out);
    /* The same in a few words, with a capital. NULL for tr_lab_say_winner(). */
    void (*headline)(const tr_lab_report *report, const char *device, tr_text *out);
    const tr_lab_variant *unranked; /* one that is there only to measure the others by, or NULL */
} tr_lab_experiment;

/* Ends with NULL. */
extern const tr_lab_experiment *const tr_lab_experiments[];

/* NULL if there is none of that name. */
const tr_lab_experiment *tr_lab_experiment_find(const char *name);
const char *tr_lab_variant_name(const tr_lab_variant *variant);
const char *tr_lab_variant_summary(const tr_lab_variant *variant);

/* What to run. A plain value, but for the image, which the caller keeps alive. */
typedef struct {
    const tr_lab_experiment *experiment;
    const char *variants;  /* names with commas between them; NULL for all */
    uint32_t device_count; /* 0 for every device */
    char devices[TR_MAX_DEVICES][TR_DEVICE_ID_SIZE];
    tr_image *image;     /* or NULL for seeded noise, */
    tr_lab_size size;    /* of this size, or {0} for the experiment's sweep, */
    tr_sample sample;    /* and this type */
    uint32_t iterations; /* 0 for as many as fit the time budget */
} tr_lab_plan;

/* Fails with TR_ERROR_USAGE if the plan names a variant that the experiment lacks. */
bool tr_lab_plan_check(const tr_lab_plan *plan, tr_error *error);

/* What is done to the plan's image before the variants see it, or NULL if nothing is. */
const char *tr_lab_plan_note(const tr_lab_plan *plan);

typedef enum {
    TR_LAB_TIMED,
    TR_LAB_CANNOT_RUN, /* beyond this device or this image */
    TR_LAB_WRONG,      /* it ran, and its answer was not the naive one */
    TR_LAB_FAILED,     /* the device reported an error */
} tr_lab_status;

/* One variant, on one device, at one size and setting. A plain value; its pointers are to static
 * data. Times are medians in milliseconds, and NaN where there is none. */
typedef struct {
    const char *variant;
    const tr_lab_setting *setting; /* or NULL */
    char device[TR_DEVICE_ID_SIZE];
    tr_device_kind device_kind;
    tr_sample sample;
    uint32_t channels;
    tr_lab_size size;
    tr_lab_status status;
    char reason[200]; /* unless it was timed */
    uint32_t iterations;
    double median_ms, q1_ms, q3_ms;
    double kernel_ms, wall_ms, upload_ms, download_ms;
    double setup_ms; /* paid once: building, allocating and pinning */
    double gb_per_s;
    double ceiling_share;
    double error_deg;
} tr_lab_point;

/* The points of a run so far. Starts with its experiment and nothing else. */
struct tr_lab_report {
    const tr_lab_experiment *experiment;
    tr_lab_point *points;
    size_t count, capacity;
};

bool tr_lab_report_add(tr_lab_report *report, const tr_lab_point *point, tr_error *error);

/* Frees the points, and keeps the experiment. */
void tr_lab_report_clear(tr_lab_report *report);

/* How many points were wrong, or failed. */
size_t tr_lab_report_faults(const tr_lab_report *report);

/* Two sentences, worked out from the points: a headline and, after a space, the reason. Returns the
 * headline's length. Where nothing was timed, that is all. */
size_t tr_lab_verdict(const tr_lab_report *report, char verdict[TR_LAB_VERDICT_SIZE]);

/* Told of each point as it is finished, on the thread of the run. False ends the run. */
typedef bool (*tr_lab_listener)(void *context, const tr_lab_point *point, tr_error *error);

/* Runs a plan. A variant that is wrong, fails or cannot run is a point like any other; false means
 * that the run itself ended early. */
bool tr_lab_run(tr_evaluator *evaluator, const tr_lab_plan *plan, tr_progress *progress,
                tr_lab_listener listener, void *context, tr_error *error);
