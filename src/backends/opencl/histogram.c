#include "backends/opencl/pass.h"

#include "backends/bins.h"

#include <stdio.h>

enum {
    LOCAL_WORDS = 32 * 257, /* the usual bins and the one for the rest, on every bank */
    MOST_CPU_BYTES = 64 << 20,
};

typedef struct {
    const tr_bins *bins;
    tr_bin_rule rule;
    cl_mem thresholds;
    uint64_t *counts;
} counting;

static bool count_strip(const tr_cl_pass *pass, void *context, tr_error *error)
{
    const counting *work = context;
    tr_cl_device *device = pass->device;
    const bool gpu = device->gpu_shape;
    const tr_bin_copies copies = tr_bin_copies_for(work->bins);
    const size_t set_bytes = (gpu ? work->bins->count + 1 : copies.words) * sizeof(uint32_t);
    const size_t groups = TR_MIN(tr_cl_value_groups(pass),
                                 gpu ? tr_cl_busy_groups(pass) : MOST_CPU_BYTES / set_bytes);
    const size_t bytes = (gpu ? 1 : groups) * set_bytes;
    cl_mem buffer = tr_cl_scratch(device, 0, bytes, error);
    const tr_cl_argument arguments[] = {TR_CL_READER(pass),        TR_CL_VALUE(*work->bins),
                                        TR_CL_VALUE(work->rule),   TR_CL_BUFFER(work->thresholds),
                                        TR_CL_VALUE(copies.apart), TR_CL_VALUE(copies.words),
                                        TR_CL_BUFFER(buffer),      {0}};
    if (!buffer || (gpu && !tr_cl_clear(device, buffer, bytes, error)) ||
        !tr_cl_launch(device, pass->program, "count_values", groups, arguments, error))
        return false;
    const uint32_t *counts = tr_cl_read(device, buffer, bytes, error);
    if (counts && !gpu)
        tr_bins_add_copies(work->bins, counts, groups, work->counts);
    for (size_t bin = 0; counts && gpu && bin < work->bins->count; bin++)
        work->counts[bin] += counts[bin];
    return counts != NULL;
}

bool tr_cl_histogram(tr_device *device, const tr_job *job, const tr_bins *bins,
                     const double *thresholds, uint64_t *counts, tr_error *error)
{
    tr_cl_device *cl = (tr_cl_device *)device;
    /* A driver may need some local memory for itself. */
    const uint64_t room = cl->gpu_shape ? cl->local_bytes * 3 / 4 / sizeof(uint32_t) : 0;
    const uint32_t local_words = (uint32_t)TR_MIN(room, LOCAL_WORDS);
    const tr_bin_rule rule = tr_bin_rule_for(job, bins, thresholds);
    tr_cl_spec spec = {.files = {"cpu/counts.h", "histogram.cl"}, .group = 256};
    snprintf(spec.options, sizeof spec.options, "-DLOCAL_WORDS=%u -DBY_RULE=%d -DNARROW_RULE=%d",
             bins->count < local_words ? local_words : 0, rule.count > 0 && cl->gpu_shape,
             rule.is_narrow && cl->gpu_shape);
    tr_cl_pass pass;
    if (!tr_cl_pass_begin(&pass, device, job, &spec, error))
        return false;
    const size_t bytes = (bins->count + 1) * sizeof *thresholds;
    counting work = {.bins = bins, .rule = rule, .thresholds = tr_cl_scratch(cl, 1, bytes, error)};
    work.counts = counts;
    return work.thresholds &&
           (rule.count > 0 || tr_cl_write(cl, work.thresholds, thresholds, bytes, error)) &&
           tr_cl_pass_run(&pass, count_strip, &work, error);
}
