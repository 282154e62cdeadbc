#include "compute/opencl/pass.h"

#include "base/memory.h"

typedef struct {
    const tr_rings *rings;
    tr_stats_tally *tallies;
} ringing;

static bool ring_piece(const tr_cl_pass *pass, void *context, tr_error *error)
{
    const ringing *work = context;
    tr_cl_device *device = pass->device;
    const uint32_t count = work->rings->count;
    const uint32_t band_rows = tr_cl_tally_band_rows(pass, count, sizeof *work->tallies);
    const uint32_t bands = (uint32_t)tr_divide_up(pass->piece.height, band_rows);
    cl_mem buffer = tr_cl_scratch(device, 0, sizeof *work->tallies * count * bands, error);
    const tr_cl_argument arguments[] = {TR_CL_VIEW(pass),
                                        TR_CL_VALUE(*work->rings),
                                        TR_CL_VALUE(band_rows),
                                        TR_CL_BUFFER(buffer),
                                        {0}};
    const size_t tiles = device->gpu_shape ? tr_divide_up(count, pass->group) : 1;
    if (!buffer ||
        !tr_cl_launch(device, pass->program, "tally_rings", tiles * bands, arguments, error) ||
        !tr_cl_merge_bands(pass, buffer, count, bands, error))
        return false;
    const void *read = tr_cl_read(device, buffer, count * sizeof *work->tallies, error);
    if (read)
        tr_tallies_merge(&tr_stats_tally_kind, work->tallies, read, count, false);
    return read != NULL;
}

bool tr_cl_radial(tr_device *device, const tr_job *job, const tr_rings *rings,
                  tr_stats_tally *tallies, tr_error *error)
{
    static const tr_cl_recipe recipe = {.files = {"stats.cl", "fold.cl", "radial.cl"},
                                        .group = 128};
    ringing work = {rings, tallies};
    tr_cl_pass pass;
    return tr_cl_pass_begin(&pass, device, job, &recipe, error) &&
           tr_cl_pass_run(&pass, ring_piece, &work, error);
}
