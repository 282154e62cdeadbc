#include "backends/opencl/pass.h"

#include "base/memory.h"

typedef struct {
    const tr_rings *rings;
    tr_stats_accumulator *accumulators;
} ringing;

static bool ring_strip(const tr_cl_pass *pass, void *context, tr_error *error)
{
    const ringing *work = context;
    tr_cl_device *device = pass->device;
    const uint32_t count = work->rings->count;
    const uint32_t band_rows = tr_cl_accumulator_band_rows(pass, count, sizeof *work->accumulators);
    const uint32_t bands = (uint32_t)tr_divide_up(pass->strip.height, band_rows);
    cl_mem buffer = tr_cl_scratch(device, 0, sizeof *work->accumulators * count * bands, error);
    const tr_cl_argument arguments[] = {TR_CL_READER(pass),
                                        TR_CL_VALUE(*work->rings),
                                        TR_CL_VALUE(band_rows),
                                        TR_CL_BUFFER(buffer),
                                        {0}};
    const size_t tiles = device->gpu_shape ? tr_divide_up(count, pass->group) : 1;
    if (!buffer ||
        !tr_cl_launch(device, pass->program, "accumulator_rings", tiles * bands, arguments,
                      error) ||
        !tr_cl_merge_bands(pass, buffer, count, bands, error))
        return false;
    const void *read = tr_cl_read(device, buffer, count * sizeof *work->accumulators, error);
    if (read)
        tr_accumulators_merge(&tr_stats_accumulator_kind, work->accumulators, read, count, false);
    return read != NULL;
}

static bool sum_strip_on_gpu(const tr_cl_pass *pass, void *context, tr_error *error)
{
    const ringing *work = context;
    tr_cl_device *device = pass->device;
    const tr_strip *strip = &pass->strip;
    const uint32_t count = work->rings->count;
    const uint32_t chunk = 16 / (uint32_t)tr_sample_size(pass->job->image->info.sample);
    const size_t tiles = tr_divide_up(strip->x % chunk + strip->width, TR_RING_TILE_WIDTH) *
                         tr_divide_up(strip->height, TR_RING_TILE_HEIGHT);
    const size_t bytes = 3 * sizeof(uint32_t) * (count + 1);
    cl_mem buffer = tr_cl_scratch(device, 0, bytes, error);
    const tr_cl_argument arguments[] = {
        TR_CL_READER(pass), TR_CL_VALUE(*work->rings), TR_CL_BUFFER(buffer), {0}};
    const uint32_t *words =
        buffer && tr_cl_clear(device, buffer, bytes, error) &&
                tr_cl_launch(device, pass->program, "ring_sums", tiles, arguments, error)
            ? tr_cl_read(device, buffer, bytes, error)
            : NULL;
    if (!words)
        return false;
    for (uint32_t ring = 0; ring < count; ring++, words += 3)
        tr_add_ring_sums(&work->accumulators[ring],
                         &(tr_ring_sum){words[0] + 0x1p32 * words[1], words[2]}, 1);
    work->accumulators->skipped += words[2];
    return true;
}

static bool sum_strip_on_cpu(const tr_cl_pass *pass, void *context, tr_error *error)
{
    const ringing *work = context;
    tr_cl_device *device = pass->device;
    const uint32_t count = work->rings->count + 1;
    const uint32_t bands = (uint32_t)tr_divide_up(
        pass->strip.height, tr_cl_accumulator_band_rows(pass, count, sizeof(tr_ring_sum)));
    cl_mem buffer = tr_cl_scratch(device, 0, sizeof(tr_ring_sum) * count * bands, error);
    const tr_cl_argument arguments[] = {
        TR_CL_READER(pass), TR_CL_VALUE(*work->rings), TR_CL_BUFFER(buffer), {0}};
    const tr_cl_argument merging[] = {
        TR_CL_VALUE(count), TR_CL_VALUE(bands), TR_CL_BUFFER(buffer), {0}};
    const tr_ring_sum *sums =
        buffer && tr_cl_launch(device, pass->program, "ring_sums", bands, arguments, error) &&
                tr_cl_launch(device, pass->program, "ring_sums_finish",
                             tr_cl_share_groups(pass, 4 * (uint64_t)count), merging, error)
            ? tr_cl_read(device, buffer, count * sizeof *sums, error)
            : NULL;
    if (!sums)
        return false;
    tr_add_ring_sums(work->accumulators, sums, count - 1);
    work->accumulators->skipped += (uint64_t)sums[count - 1].count;
    return true;
}

bool tr_cl_radial(tr_device *device, const tr_job *job, const tr_rings *rings,
                  tr_stats_accumulator *accumulators, tr_error *error)
{
    static const tr_cl_spec for_sums = {.files = {"cpu/rings.h", "ring_sums.cl"}, .group = 256};
    static const tr_cl_spec for_stats = {
        .files = {"cpu/summary.h", "cpu/rings.h", "stats.cl", "fold.cl", "radial.cl"},
        .group = 128};
    const bool gpu = ((tr_cl_device *)device)->gpu_shape;
    const bool only_sums = !rings->with_spread && (!gpu || tr_job_is_exact(job));
    const tr_cl_visit visit = !only_sums ? ring_strip : gpu ? sum_strip_on_gpu : sum_strip_on_cpu;
    ringing work = {rings, accumulators};
    tr_cl_pass pass;
    return tr_cl_pass_begin(&pass, device, job, only_sums ? &for_sums : &for_stats, error) &&
           tr_cl_pass_run(&pass, visit, &work, error);
}
