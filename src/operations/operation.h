/* An operation: what it is called, what it takes, the columns that it gives, and its work. All else
 * about a command comes from this declaration. docs/extending.md walks through one. */
#pragma once

#include "operations/run.h"

typedef struct {
    /* UNIT stands for the scale's unit, and such a column is there only with a scale. With `each`,
     * N stands for a number. */
    const char *name;
    const char *title;
    const char *unit; /* "value" for the pixels' own, "px", "°", "%", "UNIT", …, or "" */
    const char *help; /* one plain sentence */

    /* Optional. It is there only if this parameter is given, once for each of this one's numbers,
     * or only if this function says so, or only with a scale. The function may ask only what is
     * given, and which word a choice has. */
    const tr_parameter *with;
    const tr_parameter *each;
    bool (*when)(const tr_arguments *arguments);
    bool needs_scale;
} tr_column;

/* Whether the conditions of its declaration are met. */
bool tr_column_is_present(const tr_column *column, const tr_arguments *arguments,
                          const tr_scale *scale);

/* The twin of a column in pixels. */
#define TR_COLUMN_IN_UNIT(base)                                                                    \
    {                                                                                              \
        .name = base "_UNIT", .unit = "UNIT", .help = "The same as " base ", in the scale's unit." \
    }

/* Adds cells to the result's table, which has its columns already, and any warnings. */
typedef bool tr_operation_run(const tr_run *run, tr_result *result, tr_error *error);

/* Which frame is being added. */
typedef struct {
    uint32_t index; /* among those that are added, from 0; dark frames are counted apart */
    double time_s;  /* NaN if it has none */
    bool is_dark;
} tr_added_frame;

/* The work of an operation that gives one result for many frames of one size. Each region that has
 * pixels gets its own state, of `state_size` zeroed bytes. Frames are added in order. */
typedef struct {
    size_t state_size;

    /* Optional. It is called with the first frame, before that is added. */
    bool (*begin)(void *state, const tr_run *run, tr_error *error);

    /* `warnings` has no table. A warning that many frames give is reported once. */
    bool (*add)(void *state, const tr_run *run, const tr_added_frame *frame, tr_result *warnings,
                tr_error *error);

    /* As tr_operation_run, but the run has no device, image or masks. */
    bool (*finish)(void *state, const tr_run *run, tr_result *result, tr_error *error);

    /* Optional. Releases what the state points to, whatever has failed or has not been called. */
    void (*clear)(void *state);

    const tr_parameter *with; /* optional: without this, the operation runs on each frame alone */
    const tr_column *columns; /* optional: in place of those of the operation */
    /* Optional: with this, no frame is added, and only `finish` is called. */
    const tr_parameter *instead_of_frames;
    bool makes_image; /* `finish` sets the result's image, so there is only one region */
    /* No dark or flat is applied. Each frame of --dark is added too, after the others. */
    bool adds_darks;
} tr_accumulation;

typedef struct {
    const char *name;
    const char *title;
    const char *summary;
    const tr_parameter *const *parameters; /* ends in NULL */
    const tr_column *columns;              /* ends in {0} */
    const char *chart; /* optional: the title over the curves that it adds to its results */

    /* Optional: what the window asks for before it adds a card. These are the parameters that
     * `check` wants, each with an `expected`, and the size of a pixel if the image has none. */
    const tr_parameter *const *needed; /* ends in NULL */
    bool needs_pixel_size;

    /* One of these. `run` is called for each region. `run_all` is called once, and gives one row
     * for each chosen region, or with `pools` given, rows that are of no one region. */
    tr_operation_run *run, *run_all;
    const tr_parameter *pools;

    /* In place of those or, with its `with`, beside them. See analysis/accumulator.h. */
    const tr_accumulation *accumulation;

    /* Optional: refuses arguments that contradict each other, as TR_ERROR_USAGE. */
    bool (*check)(const tr_arguments *arguments, tr_error *error);

    /* Optional: how many saturated pixels to warn of, if not all of the region's. It is called
     * after `run`, and only if the image has some. */
    bool (*count_saturated)(const tr_run *run, const tr_result *result, uint64_t *count,
                            tr_error *error);

    /* Optional: whether it takes the alpha channel for a value, and not for transparency. */
    bool (*reads_alpha)(const tr_run *run);

    /* Optional, for speed and exact sums: it applies job.scaling itself, as the functions of job.h
     * and accumulated.h do. Otherwise the devices scale each pixel, and job.scaling is {0}. */
    bool scales_values;

    bool needs_luminance; /* it implies --luminance */
    bool on_host; /* it reads pixels itself, so the host runs it whatever device is chosen */

    /* Optional, for an operation on a whole view: a parameter that may name a region. That region
     * only serves the operation and gets no rows; if it is the only one, the whole image does. */
    const tr_parameter *reference;

    double host_ns_per_pixel; /* roughly, on one core, for choosing a device */
} tr_operation;

/* A `count_saturated` for an operation whose `run` has warned in its own words. */
bool tr_warns_of_saturation_itself(const tr_run *run, const tr_result *result, uint64_t *count,
                                   tr_error *error);

/* Whether, with these arguments, it gives one result for all frames; and whether that is an image.
 */
bool tr_operation_accumulates(const tr_operation *operation, const tr_arguments *arguments);
bool tr_operation_makes_image(const tr_operation *operation);

/* The declarations of the columns that it gives with these arguments. */
const tr_column *tr_operation_columns(const tr_operation *operation, const tr_arguments *arguments);

/* The parameter among these arguments that takes the place of all frames, or NULL. */
const tr_parameter *tr_operation_instead_of_frames(const tr_operation *operation,
                                                   const tr_arguments *arguments);

/* The scale of its results. Only a profile by columns or rows, and what is measured on one, follows
 * a linear axis. */
tr_scale tr_operation_scale(const tr_operation *operation, const tr_arguments *arguments,
                            const tr_scale *of_image);

/* A result for the operation to fill, with the columns that the run's arguments and scale call for.
 */
tr_result *tr_operation_begin(const tr_operation *operation, const tr_run *run, tr_error *error);

/* Begins a result and runs the operation on the run's one region. The caller owns the result. */
tr_result *tr_operation_apply(const tr_operation *operation, const tr_run *run, tr_error *error);

/* The declaration of a column of the result's table, or NULL for one that a later step added. */
const tr_column *tr_operation_column(const tr_operation *operation, const tr_result *result,
                                     const char *name);
