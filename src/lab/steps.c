/* Steps that several experiments take. */
#include "lab/variant.h"

#include "base/memory.h"

#include <math.h>
#include <stdio.h>

enum {
    WIDE_GROUP = 256, /* or as near as the device allows */
    LEAST_PER_GPU_ITEM = 8,
    LEAST_PER_CPU_ITEM = 1 << 14,
};

bool tr_lab_load(tr_lab_trial *trial, const char *file, const char *options, tr_lab_shape shape,
                 tr_error *error)
{
    const tr_image_info *info = &trial->image->info;
    char all[200];
    snprintf(all, sizeof all, "-DSAMPLE_BYTES=%zu -DCHANNELS=%u %s", tr_sample_size(info->sample),
             info->channels, options);
    const bool wide = shape == TR_LAB_WIDE_GROUPS || tr_workbench_gpu_shape(trial->bench);
    trial->input =
        tr_workbench_input(trial->bench, trial->image->pixels, tr_lab_bytes(trial), error);
    return trial->input &&
           tr_workbench_build(trial->bench, file, all, wide ? WIDE_GROUP : 1, error);
}

uint64_t tr_lab_groups_for(const tr_lab_trial *trial, uint64_t items)
{
    return tr_divide_up(items, tr_workbench_group(trial->bench));
}

uint32_t tr_lab_busy_groups(const tr_lab_trial *trial, uint64_t items)
{
    const uint32_t least = tr_workbench_gpu_shape(trial->bench)
                               ? LEAST_PER_GPU_ITEM * tr_workbench_group(trial->bench)
                               : LEAST_PER_CPU_ITEM;
    return (uint32_t)TR_MIN(tr_divide_up(items, least), 8 * trial->device->info.compute_units);
}

bool tr_lab_check_sums(tr_lab_trial *trial, const tr_total *sums, uint32_t first, uint32_t count,
                       tr_error *error)
{
    const tr_lab_line *lines = tr_lab_oracle_lines(trial->oracle, error);
    if (!lines)
        return false;
    const uint32_t width = trial->image->info.width;
    const bool exact = !tr_sample_is_float(trial->image->info.sample);
    for (uint32_t at = first; at < first + count; at++) {
        const double sum = exact ? (double)sums[at - first].whole : sums[at - first].real;
        if (!(fabs(sum - lines[at].sum) <= (exact ? 0 : 1e-9 * lines[at].magnitude)))
            return tr_lab_wrong(error, "%s %u sums to %.17g, not %.17g",
                                at < width ? "column" : "row", at < width ? at : at - width, sum,
                                lines[at].sum);
    }
    return true;
}
