/* One pass of an operation over a job's region, cut into strips that each lie in one buffer and
 * finish long before a display's watchdog would fire. */
#pragma once

#include "backends/accumulator.h"
#include "backends/opencl/planes.h"

#include <math.h>

typedef struct {
    tr_cl_device *device;
    const tr_job *job;
    tr_cl_program *program;
    uint32_t group;
    uint32_t most_rows;       /* in a strip; the caller may change it */
    bool limits_own_launches; /* the caller may set it; a strip is then as tall as its buffers */
    tr_strip strip;           /* the current one, and its buffers */
    cl_mem pixels, correction, decoded, mask;
    struct {
        tr_cl_resident *pixels, *correction, *mask; /* NULL for what the job lacks */
    } planes;
} tr_cl_pass;

/* A kernel's READER_PARAMETERS. */
#define TR_CL_READER(pass)                                                                         \
    TR_CL_BUFFER((pass)->pixels), TR_CL_BUFFER((pass)->correction), TR_CL_BUFFER((pass)->decoded), \
        TR_CL_BUFFER((pass)->mask), TR_CL_VALUE((pass)->strip)

/* Builds the operation's files after pixels.cl, for this job's kind of pixel. The spec's group is
 * for the GPU shape, and its files under cpu/ are for the other. */
bool tr_cl_pass_begin(tr_cl_pass *pass, tr_device *device, const tr_job *job,
                      const tr_cl_spec *spec, tr_error *error);

/* Calls `visit` for each strip, from the top. It must end by waiting for its launches. */
typedef bool (*tr_cl_visit)(const tr_cl_pass *pass, void *context, tr_error *error);
bool tr_cl_pass_run(tr_cl_pass *pass, tr_cl_visit visit, void *context, tr_error *error);

/* The most that one launch may take on. */
uint64_t tr_cl_pixels_per_launch(const tr_cl_device *device);

/* The same, but on a CPU so few that a drag's next profile does not wait behind the launch. */
uint64_t tr_cl_pixels_per_brief_launch(const tr_cl_device *device);

/* How many work-groups keep the device busy. */
uint32_t tr_cl_busy_groups(const tr_cl_pass *pass);

/* How many to launch for a kernel that goes through `count` things with FOR_MY_SHARE. */
uint32_t tr_cl_share_groups(const tr_cl_pass *pass, uint64_t count);

/* The same for one that goes through the strip with FOR_MY_VALUES. */
uint32_t tr_cl_value_groups(const tr_cl_pass *pass);

/* A threshold for an exact job's values, which are all below UINT32_MAX. */
static inline uint32_t tr_cl_whole_threshold(double least)
{
    return (uint32_t)fmin(fmax(ceil(least), 0), UINT32_MAX);
}

/* A reduction that keeps an accumulator: its file goes before fold.cl. */
typedef struct {
    const tr_accumulator_kind *kind;
    const char *file;
    const char *cpu_files[2]; /* any that go before that on a CPU */
    const char *options;
    tr_cl_argument settings;
    cl_mem extra; /* or NULL */
    bool light;   /* a few work-groups keep a GPU's memory busy, and more would only add merges */
} tr_cl_fold;

/* Keeps a tr_regions on a device, in bands that each hold some slices and then their runs. */
extern const tr_cl_resident_kind tr_cl_regions_kind;

/* Uses scratch slot 0. */
bool tr_cl_run_fold(tr_device *device, const tr_job *job, const tr_cl_fold *fold, tr_axis axis,
                    void *accumulators, tr_error *error);

/* For a kernel that leaves `count` accumulators for each band of rows: the rows in a band, and the
 * launch that merges the bands into the first. */
uint32_t tr_cl_accumulator_band_rows(const tr_cl_pass *pass, uint32_t count,
                                     size_t accumulator_size);
bool tr_cl_merge_bands(const tr_cl_pass *pass, cl_mem accumulators, uint32_t count, uint32_t bands,
                       tr_error *error);

tr_reduce_sums tr_cl_sums;
tr_reduce_spread tr_cl_spread;
tr_reduce_normal tr_cl_normal;
tr_reduce_stats tr_cl_stats;
tr_reduce_line tr_cl_line;
tr_reduce_radial tr_cl_radial;
tr_reduce_histogram tr_cl_histogram;
tr_reduce_any tr_cl_any;
tr_reduce_spot tr_cl_spot;
tr_reduce_moments tr_cl_moments;
tr_reduce_select tr_cl_select;
tr_reduce_regions tr_cl_regions;
tr_reduce_glare tr_cl_glare;
tr_read_all tr_cl_read_all;
