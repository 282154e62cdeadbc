#include "backends/opencl/tiles.h"

#include "base/memory.h"

enum {
    ROW_MULTIPLE = 8, /* of every STEP in the kernels */
    LEAST_ROWS = 32,
    GPU_PACKED_ROWS = 256, /* so that 8-bit column sums fit 16 bits */
    GPU_MOST_ROWS = 1024,
};

static uint32_t chunk_of(const tr_job *job)
{
    return 16 / (uint32_t)tr_sample_size(job->image->info.sample);
}

/* A tile costs a part for each of its rows and columns, so it should be nearly square. */
uint32_t tr_cl_tile_chunks(const tr_job *job)
{
    return tr_sample_is_float(job->image->info.sample) ? 128 : 32;
}

/* The tallest bands that still give every compute unit work: each costs a row of partial sums. */
static uint32_t choose_band_rows(const tr_cl_pass *pass, uint32_t tiles)
{
    /* A GPU has the registers for half as many work-items that hold doubles. */
    const bool fewer = pass->device->gpu_shape && !tr_job_is_exact(pass->job);
    const uint32_t bands = TR_MAX(tr_cl_busy_groups(pass) / (fewer ? 2 : 1) / tiles, 1);
    const uint64_t rows = tr_divide_up(pass->strip.height, bands);
    if (!pass->device->gpu_shape)
        return (uint32_t)tr_round_up(TR_MAX(rows, LEAST_ROWS), ROW_MULTIPLE);
    const uint32_t most = chunk_of(pass->job) == 16 ? GPU_PACKED_ROWS : GPU_MOST_ROWS;
    return (uint32_t)TR_MIN(tr_round_up(rows, LEAST_ROWS), most);
}

tr_sums_layout tr_cl_lay_out_tiles(const tr_cl_pass *pass)
{
    const tr_strip *strip = &pass->strip;
    const bool gpu = pass->device->gpu_shape;
    const uint32_t chunk = chunk_of(pass->job);
    const uint32_t tile =
        gpu ? TR_MIN(pass->group, tr_cl_tile_chunks(pass->job)) * chunk : TR_CPU_TILE;
    /* Tiles start at a whole memory transaction. */
    tr_sums_layout layout = {.lead = gpu ? strip->x % (8 * chunk) : 0};
    layout.tiles = (uint32_t)tr_divide_up(layout.lead + strip->width, tile);
    layout.stride = (uint32_t)tr_round_up(layout.lead + strip->width, gpu ? tile : 16);
    /* A column's partial sums would all fall in one set of a CPU's cache, at a power of two. */
    layout.stride |= gpu ? 0 : 16;
    layout.band_rows = choose_band_rows(pass, layout.tiles);
    layout.bands = (uint32_t)tr_divide_up(strip->height, layout.band_rows);
    return layout;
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

bool tr_cl_add_tiles(const tr_cl_pass *pass, uint32_t words, tr_cl_merge_totals *merge,
                     void *context, tr_error *error)
{
    tr_cl_device *device = pass->device;
    const tr_strip *strip = &pass->strip;
    const tr_sums_layout layout = tr_cl_lay_out_tiles(pass);
    const uint32_t spans = (uint32_t)tr_divide_up(layout.stride, TR_DIRECT_SPAN);
    const uint32_t apart = layout.stride + spans * strip->height;
    const size_t bytes = (size_t)words * apart * sizeof(uint32_t);
    if (!make_room_for_totals(device, bytes, error))
        return false;
    cl_mem totals = device->scratch[TR_CL_SUMS_SLOT + device->sums_turn];
    cl_mem spent = device->scratch[TR_CL_SUMS_SLOT + !device->sums_turn];
    const tr_cl_argument arguments[] = {TR_CL_READER(pass),
                                        TR_CL_VALUE(layout),
                                        TR_CL_VALUE(apart),
                                        TR_CL_BUFFER(totals),
                                        TR_CL_BUFFER(spent),
                                        TR_CL_VALUE(device->sums_spent_words),
                                        {0}};
    if (!tr_cl_launch(device, pass->program, "add_tiles", (size_t)layout.tiles * layout.bands,
                      arguments, error))
        return false;
    device->sums_turn = !device->sums_turn;
    device->sums_spent_words = words * apart;
    const uint32_t *read = tr_cl_read(device, totals, bytes, error);
    if (!read)
        return false;
    merge(context, &(tr_cl_totals){read + layout.lead, words, apart, 0, strip->width});
    const size_t first_row = strip->width + strip->y - (uint32_t)pass->job->region.y;
    for (size_t span = 0; span < spans; span++)
        merge(context, &(tr_cl_totals){read + layout.stride + span * strip->height, words, apart,
                                       first_row, strip->height});
    return true;
}
