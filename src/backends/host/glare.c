/* Light weighed by solid angle, over many regions. A task takes one slice, and gathers its runs end
 * to end, so that short runs fill the same vector loops as long rows do. */
#include "backends/host/internal.h"

#include "backends/glare.h"
#include "backends/slices.h"
#include "base/clock.h"
#include "base/parallel.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum {
    SLICE_PIXELS = 1 << 16,
    BATCH = 512, /* so that all its arrays stay in the core's first cache */
    LANES = 8,
};

typedef struct {
    tr_host_reader reader;
    const tr_regions *regions;
    const tr_glare_settings *settings;
    const tr_slice *slices;
    tr_glare_accumulator *partials;
} weighing;

typedef struct {
    double values[BATCH];
    int32_t columns[BATCH], rows[BATCH];
    uint32_t count;
} gathered;

typedef struct {
    double solid_angles[BATCH], cosines[BATCH];
} weights;

TR_INLINE void weigh_as(const tr_glare_settings *lens, tr_projection projection,
                        const gathered *restrict batch, weights *restrict out)
{
    for (size_t i = 0; i < batch->count; i++) {
        const tr_pixel_weight weight =
            tr_glare_weigh(lens, projection, batch->columns[i], batch->rows[i]);
        out->solid_angles[i] = weight.solid_angle;
        out->cosines[i] = weight.cosine;
    }
}

/* With a constant for the projection, each case becomes its own vector loop. */
TR_INLINE void weigh(const tr_glare_settings *lens, const gathered *batch, weights *out)
{
    switch (lens->projection) {
    case TR_PROJECTION_EQUIDISTANT:
        weigh_as(lens, TR_PROJECTION_EQUIDISTANT, batch, out);
        break;
    case TR_PROJECTION_EQUISOLID:
        weigh_as(lens, TR_PROJECTION_EQUISOLID, batch, out);
        break;
    case TR_PROJECTION_ORTHOGRAPHIC:
        weigh_as(lens, TR_PROJECTION_ORTHOGRAPHIC, batch, out);
        break;
    case TR_PROJECTION_STEREOGRAPHIC:
        weigh_as(lens, TR_PROJECTION_STEREOGRAPHIC, batch, out);
        break;
    default:
        weigh_as(lens, TR_PROJECTION_PERSPECTIVE, batch, out);
    }
}

/* Counts the pixels, and zeroes the value and the solid angle of those that stay out of the sums.
 */
TR_INLINE tr_glare_accumulator sort_out(double beyond, gathered *restrict batch,
                                        weights *restrict weighed)
{
    uint64_t taken = 0, excess = 0;
    uint32_t top = UINT32_MAX, bottom = 0;
    for (size_t i = 0; i < batch->count; i++) {
        const double value = batch->values[i], solid_angle = weighed->solid_angles[i];
        const uint64_t counts = fabs(value) <= DBL_MAX, take = counts & (value < beyond);
        const uint32_t over = -(uint32_t)(counts ^ take), row = (uint32_t)batch->rows[i];
        taken += take;
        excess += counts ^ take;
        top = TR_MIN(top, row | ~over);
        bottom = TR_MAX(bottom, row & over);
        batch->values[i] = take ? value : 0;
        weighed->solid_angles[i] = take ? solid_angle : 0;
    }
    return (tr_glare_accumulator){
        .count = taken, .excess = excess, .visited = batch->count, .top = top, .bottom = bottom};
}

/* Empties the batch. */
TR_VECTORISED static void add_batch(const tr_glare_settings *settings, gathered *batch,
                                    tr_glare_accumulator *accumulator)
{
    const tr_glare_settings lens = *settings;
    weights weighed;
    weigh(&lens, batch, &weighed);
    tr_glare_accumulator more = sort_out(lens.beyond, batch, &weighed);
    for (size_t i = batch->count; i % LANES != 0; i++) {
        batch->values[i] = weighed.solid_angles[i] = weighed.cosines[i] = 0;
        batch->columns[i] = batch->rows[i] = 0;
    }
    double sums[6][LANES] = {{0}};
    for (size_t first = 0; first < batch->count; first += LANES)
#pragma GCC unroll 0
        for (size_t lane = 0; lane < LANES; lane++) {
            const size_t i = first + lane;
            const double solid_angle = weighed.solid_angles[i], cosine = weighed.cosines[i];
            const double flux = (lens.offset + lens.gain * batch->values[i]) * solid_angle;
            sums[0][lane] += solid_angle;
            sums[1][lane] += solid_angle * cosine;
            sums[2][lane] += flux;
            sums[3][lane] += flux * cosine;
            sums[4][lane] += flux * batch->columns[i];
            sums[5][lane] += flux * batch->rows[i];
        }
    for (size_t lane = 0; lane < LANES; lane++) {
        more.solid_angle += sums[0][lane];
        more.projected += sums[1][lane];
        more.flux += sums[2][lane];
        more.illuminance += sums[3][lane];
        more.sum_x += sums[4][lane];
        more.sum_y += sums[5][lane];
    }
    tr_glare_accumulator_merge(accumulator, &more);
    batch->count = 0;
}

TR_VECTORISED static void gather(const tr_host_reader *reader, tr_pixel_run run, gathered *batch)
{
    const size_t at = batch->count;
    tr_host_read_values(reader, run.x, run.y, run.length, batch->values + at);
    for (int32_t i = 0; i < (int32_t)run.length; i++) {
        batch->columns[at + i] = (int32_t)run.x + i;
        batch->rows[at + i] = (int32_t)run.y;
    }
    batch->count += run.length;
}

static void weigh_slice(void *context, uint32_t index, uint32_t thread)
{
    (void)thread;
    const weighing *work = context;
    const tr_slice *slice = &work->slices[index];
    tr_error unused;
    if (!tr_progress_check(work->reader.job->progress, &unused))
        return;
    tr_glare_accumulator accumulator;
    tr_accumulators_start(&tr_glare_accumulator_kind, &accumulator, 1);
    gathered batch;
    batch.count = 0;
    for (uint32_t i = slice->first_run; i < slice->first_run + slice->run_count; i++) {
        const tr_pixel_run run = tr_region_run(&work->regions->items[slice->region], i);
        for (uint32_t done = 0, count; done < run.length; done += count) {
            count = TR_MIN(run.length - done, BATCH - batch.count);
            gather(&work->reader, (tr_pixel_run){run.x + done, run.y, count}, &batch);
            if (batch.count == BATCH)
                add_batch(work->settings, &batch, &accumulator);
        }
    }
    add_batch(work->settings, &batch, &accumulator);
    work->partials[index] = accumulator;
}

bool tr_host_glare(tr_device *device, const tr_job *job, const tr_regions *regions,
                   const tr_glare_settings *settings, tr_glare_accumulator *accumulators,
                   tr_error *error)
{
    weighing work = {.regions = regions, .settings = settings};
    const double began = tr_clock_ms();
    size_t count;
    tr_slice *slices = tr_slices_cut(regions, SLICE_PIXELS, &count, error);
    work.slices = slices;
    bool done =
        slices && tr_host_reader_open((tr_host *)device, job, &work.reader, error) &&
        (work.partials = tr_host_scratch((tr_host *)device, count * sizeof *work.partials, error));
    for (uint32_t i = 0; done && job->one_thread && i < count; i++)
        weigh_slice(&work, i, 0);
    if (done && !job->one_thread)
        tr_parallel_for((uint32_t)count, weigh_slice, &work);
    done = done && tr_progress_check(job->progress, error);
    if (done) {
        tr_accumulators_start(&tr_glare_accumulator_kind, accumulators, regions->count);
        tr_glare_merge_slices(slices, work.partials, count, accumulators);
        job->timing->bytes +=
            tr_slices_pixels(slices, count) * tr_job_bytes(job, (tr_rect){0, 0, 1, 1});
    }
    free(slices);
    job->timing->kernel_ms += tr_clock_ms() - began;
    return done;
}
