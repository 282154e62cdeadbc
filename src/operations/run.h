/* What an operation is given: a device, the pixels of a region, and the arguments. */
#pragma once

#include "backends/device.h"
#include "base/cache.h"
#include "model/result.h"
#include "operations/kept_sums.h"

/* All of it is borrowed. */
typedef struct {
    tr_device *device;
    tr_job job; /* of `region`; or, while that is NULL, of a box that holds all the regions */
    const tr_arguments *arguments;
    tr_scale scale;        /* it may be unset */
    const char *unit;      /* of the values; "" if they have none */
    const tr_job *colours; /* with --colour, like `job` for linear red, green and blue; else NULL */

    const tr_regions *regions;
    const tr_regions *given_regions; /* the same, unless the operation's reference was alone */
    const uint32_t *chosen;          /* the indices of those that get rows */
    uint32_t chosen_count;
    const tr_region *region; /* it has pixels; a name only if the user's regions have names */

    tr_mask *usable;           /* the mix's sites that are not skipped; NULL for all pixels */
    const tr_mask *saturated;  /* those of them that are saturated; NULL for none */
    double background;         /* the mean of the region that --background names, or NaN */
    uint32_t background_index; /* that region's, or TR_ALL_REGIONS */
    tr_stats_accumulator background_stats;
    bool for_display; /* a picture of what was found is wanted too */
    tr_cache *masks;
    tr_kept_sums *kept_sums; /* or NULL */
    void *context;           /* the evaluation's */
} tr_run;

/* Makes the run for one region that has pixels. Close it after a failure too. */
bool tr_run_open_region(const tr_run *all, uint32_t index, tr_run *one, tr_error *error);
void tr_run_close_region(tr_run *one);

/* The statistics of one region, which may have no pixels. */
bool tr_run_region_stats(const tr_run *all, uint32_t index, tr_stats_accumulator *stats,
                         tr_error *error);

/* The index of the region that a parameter names, which must have been given. An unknown name is
 * TR_ERROR_USAGE. */
bool tr_run_find_region(const tr_run *run, const tr_parameter *parameter, uint32_t *index,
                        tr_error *error);

/* Every row rests on the region that such a parameter names, which may have no row of its own. */
void tr_warn_if_saturated(const tr_run *run, const tr_parameter *parameter, uint32_t index,
                          tr_result *result);

/* Sets `background`, if the run's arguments name one. */
extern const tr_parameter tr_parameter_background;
bool tr_run_measure_background(tr_run *all, tr_error *error);

/* For an operation that needs values in proportion to the light. */
void tr_warn_unless_linear(const tr_run *run, tr_result *result);

/* For a cache of masks. */
void tr_cached_mask_ref(void *mask);
void tr_cached_mask_unref(void *mask);
