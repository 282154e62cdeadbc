/* Column and row sums: partial sums by tile, then a small kernel that adds them; or, for grey
 * integers on a GPU, one launch that adds straight to the totals. */
#include "backends/opencl/pass.h"

#include "backends/line_counts.h"
#include "base/memory.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    ROW_MULTIPLE = 8, /* of every STEP in the kernels */
    LEAST_ROWS = 32,
    GPU_PACKED_ROWS = 256, /* so that 8-bit column sums fit 16 bits */
    GPU_MOST_ROWS = 1024,
};

typedef struct {
    const tr_sums *sums;
    bool counting; /* the finite values */
} summing;

static uint32_t chunk_of(const tr_cl_pass *pass)
{
    return 16 / (uint32_t)tr_sample_size(pass->job->image->info.sample);
}

/* The tallest bands that still give every compute unit work: each costs a row of partial sums. */
static uint32_t choose_band_rows(const tr_cl_pass *pass, uint32_t tiles)
{
    const uint32_t bands = TR_MAX(tr_cl_busy_groups(pass) / tiles, 1);
    const uint64_t rows = tr_divide_up(pass->strip.height, bands);
    if (!pass->device->gpu_shape)
        return (uint32_t)tr_round_up(TR_MAX(rows / 2, LEAST_ROWS), ROW_MULTIPLE);
    /* Short bands cost a GPU more than idle units do, until only a quarter are busy. */
    const uint64_t worthwhile =
        TR_MAX(rows, TR_MIN(4 * rows, tr_job_is_exact(pass->job) ? LEAST_ROWS : 2 * LEAST_ROWS));
    const uint32_t most = chunk_of(pass) == 16 ? GPU_PACKED_ROWS : GPU_MOST_ROWS;
    return (uint32_t)TR_MIN(tr_round_up(worthwhile, ROW_MULTIPLE), most);
}

tr_sums_layout tr_cl_lay_out_tiles(const tr_cl_pass *pass)
{
    const tr_strip *strip = &pass->strip;
    const bool gpu = pass->device->gpu_shape;
    const uint32_t tile = gpu ? pass->group * chunk_of(pass) : TR_CPU_TILE;
    /* Tiles start at a whole memory transaction. */
    tr_sums_layout layout = {.lead = gpu ? strip->x % (8 * chunk_of(pass)) : 0};
    layout.tiles = (uint32_t)tr_divide_up(layout.lead + strip->width, tile);
    layout.stride = (uint32_t)tr_round_up(layout.lead + strip->width, gpu ? tile : 16);
    /* A column's partial sums would all fall in one set of a CPU's cache, at a power of two. */
    layout.stride |= gpu ? 0 : 16;
    layout.band_rows = choose_band_rows(pass, layout.tiles);
    layout.bands = (uint32_t)tr_divide_up(strip->height, layout.band_rows);
    return layout;
}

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

static bool make_room_for_totals(tr_cl_device *device, size_t bytes, tr_error *error)
{
    for (uint32_t slot = TR_CL_SUMS_SLOT; slot < TR_CL_SUMS_SLOT + 2; slot++) {
        if (device->scratch[slot] && device->scratch_bytes[slot] >= bytes)
            continue;
        cl_mem buffer = tr_cl_scratch(device, slot, bytes, error);
        if (!buffer || !tr_cl_clear(device, buffer, device->scratch_bytes[slot], error))
            return false;
    }
    return true;
}

static void add_direct_strip(const tr_cl_pass *pass, const tr_sums_layout *layout,
                             const uint32_t *words, uint32_t spans, const tr_sums *sums)
{
    const tr_strip *strip = &pass->strip;
    const uint32_t chunk = chunk_of(pass), group = pass->group;
    for (uint32_t left = 0; left < layout->stride; left += group * chunk)
        for (uint32_t item = 0; item < group; item++)
            for (uint32_t lane = 0; lane < chunk; lane++) {
                const uint32_t column = left + item * chunk + lane - layout->lead;
                if (column < strip->width)
                    sums->totals[column].whole += words[left + lane * group + item];
            }
    tr_total *rows = sums->totals + strip->width + (strip->y - (uint32_t)pass->job->region.y);
    for (uint32_t span = 0; span < spans; span++)
        for (uint32_t row = 0; row < strip->height; row++)
            rows[row].whole += words[layout->stride + span * strip->height + row];
}

static bool sum_strip_directly(const tr_cl_pass *pass, void *context, tr_error *error)
{
    const summing *work = context;
    tr_cl_device *device = pass->device;
    const tr_sums_layout layout = tr_cl_lay_out_tiles(pass);
    const uint32_t spans = (uint32_t)tr_divide_up(layout.stride, TR_DIRECT_SPAN);
    const uint32_t word_count = layout.stride + spans * pass->strip.height;
    if (!make_room_for_totals(device, word_count * sizeof(uint32_t), error))
        return false;
    cl_mem totals = device->scratch[TR_CL_SUMS_SLOT + device->sums_turn];
    cl_mem spent = device->scratch[TR_CL_SUMS_SLOT + !device->sums_turn];
    const tr_cl_argument arguments[] = {TR_CL_READER(pass),
                                        TR_CL_VALUE(layout),
                                        TR_CL_BUFFER(totals),
                                        TR_CL_BUFFER(spent),
                                        TR_CL_VALUE(device->sums_spent_words),
                                        {0}};
    if (!tr_cl_launch(device, pass->program, "sums_direct", (size_t)layout.tiles * layout.bands,
                      arguments, error))
        return false;
    device->sums_turn = !device->sums_turn;
    device->sums_spent_words = word_count;
    const uint32_t *words = tr_cl_read(device, totals, word_count * sizeof *words, error);
    if (words)
        add_direct_strip(pass, &layout, words, spans, work->sums);
    return words != NULL;
}

static bool run_pass(tr_device *device, const tr_job *job, const tr_sums *sums, bool hopeful,
                     tr_error *error)
{
    const bool gpu = ((tr_cl_device *)device)->gpu_shape, grey = tr_job_is_grey_integers(job);
    const bool direct = gpu && grey;
    const bool floats = tr_job_is_grey_floats(job) && ((tr_cl_device *)device)->keeps_tiny_floats;
    const char *for_cpu = floats ? "sums_cpu_floats.cl" : "sums_cpu.cl";
    tr_cl_spec spec = {.files = {tr_job_is_exact(job) ? "cpu/whole_sums.h" : "cpu/line_sums.h",
                                 "sums.cl", gpu ? "sums_gpu.cl" : for_cpu},
                       .group = direct ? 128 : 256};
    snprintf(spec.options, sizeof spec.options, "-DHOPEFUL=%d", hopeful);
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
