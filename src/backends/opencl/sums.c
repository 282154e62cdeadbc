/* Column and row sums: partial sums by tile, then a small kernel that adds them; or, for integers
 * on a GPU, one launch that adds straight to the totals. */
#include "backends/opencl/tiles.h"

#include "backends/line_counts.h"
#include "base/memory.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    ROOM_FOR_A_TABLE = 48 << 10, /* of local memory, for its copies beside the parts of a tile */
};

typedef struct {
    const tr_sums *sums;
    bool counting; /* the finite values */
} summing;

static void add_strip(const tr_cl_pass *pass, const tr_total *totals, const summing *work)
{
    const tr_sums *sums = work->sums;
    const tr_strip *strip = &pass->strip;
    const bool exact = tr_job_is_exact(pass->job);
    const size_t rows_above = strip->y - (uint32_t)pass->job->region.y;
    const uint32_t *counts = (const uint32_t *)(totals + strip->width + strip->height);
    /* The first strip is copied whole; later ones add to its columns and bring their own rows. */
    const size_t added = rows_above > 0 ? strip->width : 0;
    const size_t copied = strip->width + strip->height - added;
    for (size_t x = 0; x < added; x++) {
        tr_total_add(&sums->totals[x], totals[x], exact);
        sums->counts[x] += work->counting ? counts[x] : 0;
    }
    memcpy(sums->totals + added + rows_above, totals + added, copied * sizeof *totals);
    if (work->counting)
        memcpy(sums->counts + added + rows_above, counts + added, copied * sizeof *counts);
}

static bool sum_strip(const tr_cl_pass *pass, void *context, tr_error *error)
{
    const summing *work = context;
    tr_cl_device *device = pass->device;
    const tr_sums_layout layout = tr_cl_lay_out_tiles(pass);
    const size_t lines = pass->strip.width + pass->strip.height;
    const size_t columns = (size_t)layout.bands * layout.stride;
    const size_t rows = (size_t)layout.tiles * pass->strip.height;
    const size_t count_size = work->counting ? sizeof(uint32_t) : 0;
    const size_t sizes[] = {columns * sizeof(tr_total), rows * sizeof(tr_total),
                            columns * count_size, rows * count_size,
                            lines * (sizeof(tr_total) + count_size)};
    cl_mem buffers[TR_COUNT(sizes)];
    for (uint32_t slot = 0; slot < TR_COUNT(sizes); slot++)
        if (!(buffers[slot] = tr_cl_scratch(device, slot, sizes[slot], error)))
            return false;

    tr_cl_argument arguments[] = {
        TR_CL_READER(pass),
        TR_CL_VALUE(layout),
        TR_CL_BUFFER(buffers[0]),
        TR_CL_BUFFER(buffers[1]),
        TR_CL_BUFFER(buffers[2]),
        TR_CL_BUFFER(buffers[3]),
        {0}, /* the totals, for the second kernel */
        {0},
    };
    if (!tr_cl_launch(device, pass->program, "sums_partial", (size_t)layout.tiles * layout.bands,
                      arguments, error))
        return false;
    arguments[TR_COUNT(arguments) - 2] = TR_CL_BUFFER(buffers[4]);
    if (!tr_cl_launch(device, pass->program, "sums_finish", tr_cl_share_groups(pass, lines),
                      arguments, error))
        return false;
    const tr_total *totals = tr_cl_read(device, buffers[4], sizes[4], error);
    if (totals)
        add_strip(pass, totals, work);
    return totals != NULL;
}

static void add_totals(void *context, const tr_cl_totals *got)
{
    tr_total *totals = ((const summing *)context)->sums->totals + got->first_line;
    for (size_t line = 0; line < got->count; line++)
        totals[line].whole += got->words > 1 ? tr_cl_wide_total(got, 0, line) : got->first[line];
}

static bool sum_strip_directly(const tr_cl_pass *pass, void *context, tr_error *error)
{
    const uint32_t words = tr_job_is_grey_integers(pass->job) ? 1 : 2;
    return tr_cl_add_tiles(pass, words, add_totals, context, error);
}

static tr_cl_spec spec_for(const tr_cl_device *device, const tr_job *job, bool hopeful)
{
    const bool exact = tr_job_is_exact(job);
    const bool floats = tr_job_is_grey_floats(job) && device->keeps_tiny_floats;
    tr_cl_spec spec = {.files = {exact ? "cpu/whole_sums.h" : "cpu/line_sums.h", "sums.cl",
                                 floats ? "sums_cpu_floats.cl" : "sums_cpu.cl"}};
    if (device->gpu_shape)
        spec = (tr_cl_spec){.files = {"sums.cl", "sums_gpu.cl", "tiles.cl"},
                            .group = exact ? 128 : 256};
    const bool local_table = device->gpu_shape && device->local_bytes >= ROOM_FOR_A_TABLE &&
                             job->mix.linear && job->image->info.sample == TR_SAMPLE_U8;
    snprintf(spec.options, sizeof spec.options, "-DHOPEFUL=%d -DTILE_CHUNKS=%u -DLOCAL_TABLE=%d",
             hopeful, tr_cl_tile_chunks(job), local_table);
    return spec;
}

static bool run_pass(tr_device *device, const tr_job *job, const tr_sums *sums, bool hopeful,
                     tr_error *error)
{
    const tr_cl_device *cl = (const tr_cl_device *)device;
    const tr_cl_spec spec = spec_for(cl, job, hopeful);
    const bool direct = cl->gpu_shape && tr_job_is_exact(job);
    tr_cl_pass pass;
    if (!tr_cl_pass_begin(&pass, device, job, &spec, error))
        return false;
    pass.most_rows = TR_DIRECT_SPAN;
    summing work = {sums, .counting = !tr_job_is_exact(job) && !hopeful};
    return tr_cl_pass_run(&pass, direct ? sum_strip_directly : sum_strip, &work, error) &&
           (work.counting || !tr_job_may_skip(job) ||
            tr_count_lines(device, job, sums->counts, error));
}

/* Most float images are finite throughout, decoded ones always are, and counting costs a third of
 * what is read back. */
static bool is_worth_hoping(const tr_device *device, const tr_job *job)
{
    const tr_cl_device *cl = (const tr_cl_device *)device;
    const bool likely = tr_job_is_grey_floats(job) ? cl->gpu_shape || cl->keeps_tiny_floats
                                                   : job->mix.linear && !job->correction;
    return likely && device->info.has_fp64 && device->image_to_count != job->image->id;
}

/* `size` grows by their magnitudes. */
static double add_up(const tr_total *totals, size_t count, double *size)
{
    enum {
        LANES = 8
    };
    double sums[LANES] = {0}, sizes[LANES] = {0}, sum = 0;
    size_t at = 0;
    for (; at + LANES <= count; at += LANES)
        for (size_t lane = 0; lane < LANES; lane++) {
            sums[lane] += totals[at + lane].real;
            sizes[lane] += fabs(totals[at + lane].real);
        }
    for (; at < count; at++) {
        sum += totals[at].real;
        *size += fabs(totals[at].real);
    }
    for (size_t lane = 0; lane < LANES; lane++) {
        sum += sums[lane];
        *size += sizes[lane];
    }
    return sum;
}

/* Floats cannot overflow a double, so finite totals mean finite values. With no counts to show that
 * the device ran its loops to the end, the columns must also add up to what the rows do. */
static bool hope_was_met(tr_rect region, const tr_sums *sums)
{
    double size = 0;
    const double columns = add_up(sums->totals, region.width, &size);
    const double rows = add_up(sums->totals + region.width, region.height, &size);
    return isfinite(size) && fabs(columns - rows) <= 1e-12 * size;
}

bool tr_cl_sums(tr_device *device, const tr_job *job, const tr_sums *sums, tr_error *error)
{
    if (is_worth_hoping(device, job)) {
        const uint64_t bytes_before = job->timing->bytes;
        if (!run_pass(device, job, sums, true, error))
            return false;
        if (hope_was_met(job->region, sums))
            return true;
        device->image_to_count = job->image->id;
        job->timing->bytes = bytes_before;
    }
    return run_pass(device, job, sums, false, error);
}
