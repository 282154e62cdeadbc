/* What a variant is, and what it works with while it is checked and timed. */
#pragma once

#include "backends/opencl/workbench.h"
#include "lab/lab.h"
#include "lab/oracle.h"

/* One variant at work on one point. All that it points to at the end is released for it. */
typedef struct {
    const tr_lab_variant *variant;
    const tr_lab_setting *setting;
    tr_image *image;
    tr_lab_oracle *oracle; /* of that image */
    tr_evaluator *evaluator;
    tr_device *device;
    tr_progress *progress;
    tr_lab_point *point;
    tr_timing timing; /* of the current run */

    tr_workbench *bench; /* NULL on the host */
    tr_workbench_buffer *input, *output, *spare[2];
    void *memory; /* for free() */
    void *pinned;
    uint32_t repeats; /* how often one run does the job, if more than once */
    double threshold;
    tr_measurement measurement;
    tr_regions *regions;

    /* What a run leaves for the check: whichever suits it. */
    const void *answer;
    uint64_t number;
    tr_result *result;
    tr_mask *selected;
} tr_lab_trial;

typedef bool tr_lab_step(tr_lab_trial *trial, tr_error *error);

typedef enum {
    TR_LAB_GREY,    /* one channel of u8, u16 or f32 */
    TR_LAB_MAP,     /* a normal map of integers */
    TR_LAB_SURFACE, /* a normal map where there is one, else grey, as heights */
    TR_LAB_CIRCLE,  /* grey, of which the oracle takes the largest circle about the middle */
    TR_LAB_FRAMED,  /* grey, with a dark frame and a flat field in the oracle */
    TR_LAB_COLOUR,  /* RGB of integers, which the oracle takes as luma */
    TR_LAB_ENCODED, /* the same, which the oracle decodes first */
    TR_LAB_INPUT_COUNT,
} tr_lab_input;

/* A step that fails with TR_ERROR_INPUT says that the variant cannot run here; a check that does,
 * that it is wrong. */
struct tr_lab_variant {
    const char *name;
    const char *summary;
    tr_lab_input input;
    bool runs_on_host;
    bool by_kernel_time;  /* even where the experiment goes by the wall clock */
    const char *kernel;   /* for steps that variants share, */
    uint32_t parameter;   /* and likewise */
    tr_lab_step *prepare; /* once; may be NULL */
    tr_lab_step *reset;   /* before each run, off the clock; may be NULL */
    tr_lab_step *run;
    tr_lab_step *check;
};

#define tr_lab_wrong(error, ...) tr_fail(error, TR_ERROR_INPUT, __VA_ARGS__)

/* trial.c */

/* Checks and times the trial's variant, and fills in its point, which has a reason unless it was
 * timed. False only if cancelled. */
bool tr_lab_measure(tr_lab_trial *trial, const tr_lab_plan *plan, tr_error *error);

/* steps.c: what the lab's own kernels share */

static inline uint64_t tr_lab_pixels(const tr_lab_trial *trial)
{
    return tr_rect_area(tr_image_bounds(trial->image));
}

static inline uint64_t tr_lab_bytes(const tr_lab_trial *trial)
{
    return (uint64_t)trial->image->row_bytes * trial->image->info.height;
}

typedef enum {
    TR_LAB_WIDE_GROUPS, /* on every device, as the textbooks write it */
    TR_LAB_OWN_SHAPE,   /* wide on a GPU; on a CPU, one work-item to a group */
} tr_lab_shape;

/* Builds a file for the image's type, with any more `options`, and puts the image in `input`. */
bool tr_lab_load(tr_lab_trial *trial, const char *file, const char *options, tr_lab_shape shape,
                 tr_error *error);

/* The work-groups that hold `items` work-items. */
uint64_t tr_lab_groups_for(const tr_lab_trial *trial, uint64_t items);

/* Enough work-groups to fill the device, for kernels that share out `items` among themselves. */
uint32_t tr_lab_busy_groups(const tr_lab_trial *trial, uint64_t items);

/* Compares `count` sums with the oracle's, from its `first`: columns come before rows. */
bool tr_lab_check_sums(tr_lab_trial *trial, const tr_total *sums, uint32_t first, uint32_t count,
                       tr_error *error);
