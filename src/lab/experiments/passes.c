/* Single passes over the pixels that larger operations repeat or combine, against the speed of only
 * reading. */
#include "lab/experiments/experiments.h"

#include "backends/glare.h"
#include "base/memory.h"
#include "lab/product.h"
#include "operations/moments.h"

#include <stdlib.h>
#include <string.h>

enum {
    BINS = 256,
};

typedef struct {
    double edges[BINS + 1];
    uint64_t counts[BINS];
} histogram;

/* The bins span the sample type's range, and a little more so that the last is open too. */
static bool prepare_counts(tr_lab_trial *trial, tr_error *error)
{
    histogram *bins = trial->memory = tr_alloc(1, sizeof *bins, error);
    for (uint32_t bin = 0; bins && bin <= BINS; bin++)
        bins->edges[bin] = bin * (1.0078125 * trial->image->info.full_scale / BINS);
    return bins != NULL;
}

static bool run_counts(tr_lab_trial *trial, tr_error *error)
{
    histogram *bins = trial->memory;
    const tr_bins layout = {.bins_per_unit = 1 / bins->edges[1], .count = BINS};
    memset(bins->counts, 0, sizeof bins->counts);
    tr_job job;
    return tr_lab_whole_image(trial, &job, error) &&
           trial->device->backend->histogram(trial->device, &job, &layout, bins->edges,
                                             bins->counts, error);
}

static bool check_counts(tr_lab_trial *trial, tr_error *error)
{
    histogram naive = *(const histogram *)trial->memory;
    naive.edges[BINS] = nextafter(naive.edges[BINS], 0);
    uint64_t *counts = tr_lab_oracle_histogram(trial->oracle, naive.edges, BINS, error);
    const bool right = counts && (memcmp(counts, naive.counts, sizeof naive.counts) == 0 ||
                                  tr_lab_wrong(error, "its counts are not the naive ones"));
    free(counts);
    return right;
}

static bool prepare_select(tr_lab_trial *trial, tr_error *error)
{
    (void)error;
    trial->threshold = trial->image->info.full_scale / 2;
    return true;
}

static bool reset_select(tr_lab_trial *trial, tr_error *error)
{
    tr_mask_unref(trial->selected);
    trial->selected = tr_mask_new(tr_image_bounds(trial->image), error);
    return trial->selected != NULL;
}

static bool run_select(tr_lab_trial *trial, tr_error *error)
{
    tr_job job;
    return tr_lab_whole_image(trial, &job, error) &&
           trial->device->backend->select(trial->device, &job, trial->threshold, INFINITY,
                                          trial->selected, error);
}

static bool check_select(tr_lab_trial *trial, tr_error *error)
{
    for (uint32_t y = 0; y < trial->image->info.height; y++)
        for (uint32_t x = 0; x < trial->image->info.width; x++) {
            const double value = tr_lab_oracle_value(trial->oracle, x, y);
            if (tr_mask_holds(trial->selected, x, y) !=
                (value >= trial->threshold && value < INFINITY))
                return tr_lab_wrong(error, "it has pixel %u,%u wrong", x, y);
        }
    return true;
}

/* A beam's costliest round: a turned rectangle that reaches all four edges, a curved background,
 * and nearly every pixel so bright that it is compared with its neighbours. */
static tr_moments_settings beam_area(const tr_lab_trial *trial)
{
    const tr_image_info *info = &trial->image->info;
    const double full = info->full_scale, width = info->width, height = info->height;
    tr_moments_settings area = tr_moments_over(tr_image_bounds(trial->image));
    area.cosine = cos(0.1);
    area.sine = sin(0.1);
    area.offset = 0.0103 * full;
    area.slope_x = 0.00107 * full / width;
    area.slope_y = 0.00211 * full / height;
    area.bend_xx = area.bend_xy = area.slope_x / TR_MAX(width, height);
    area.bend_yy = area.slope_y / height;
    area.hot_least = 0.0509 * full;
    area.lit = 0.0173 * full;
    area.hot_share = 0.123;
    area.end_x = info->width;
    return area;
}

static bool prepare_moments(tr_lab_trial *trial, tr_error *error)
{
    trial->memory = tr_alloc(1, sizeof(tr_moments_accumulator), error);
    return trial->memory != NULL;
}

static bool run_moments(tr_lab_trial *trial, tr_error *error)
{
    const tr_moments_settings area = beam_area(trial);
    tr_job job;
    return tr_lab_whole_image(trial, &job, error) &&
           trial->device->backend->moments(trial->device, &job, &area, trial->memory, error);
}

static bool check_moments(tr_lab_trial *trial, tr_error *error)
{
    const tr_moments_settings area = beam_area(trial);
    const tr_moments_accumulator *got = trial->memory;
    tr_moments_accumulator sizes;
    const tr_moments_accumulator naive = tr_lab_oracle_moments(trial->oracle, &area, &sizes);
    const double sums[][3] = {
        {got->sum, naive.sum, sizes.sum}, {got->squares, naive.squares, sizes.squares},
        {got->x, naive.x, sizes.x},       {got->y, naive.y, sizes.y},
        {got->xx, naive.xx, sizes.xx},    {got->yy, naive.yy, sizes.yy},
        {got->xy, naive.xy, sizes.xy},    {(double)got->count, (double)naive.count, 0}};
    for (size_t i = 0; i < TR_COUNT(sums); i++)
        if (!(fabs(sums[i][0] - sums[i][1]) <= 1e-9 * sums[i][2]))
            return tr_lab_wrong(error, "its sum %zu is %.17g, not %.17g", i, sums[i][0],
                                sums[i][1]);
    return true;
}

/* An equidistant fisheye, whose corners are 80° from its line of sight. */
static tr_glare_settings fisheye_for(const tr_image_info *info)
{
    const double step = 2 * (80 * M_PI / 180) / hypot(info->width, info->height);
    return tr_glare_settings_for(&(tr_lens){.projection = TR_PROJECTION_EQUIDISTANT,
                                            .x = (info->width - 1) / 2.0,
                                            .y = (info->height - 1) / 2.0,
                                            .step_x = step,
                                            .step_y = step});
}

static bool prepare_glare(tr_lab_trial *trial, tr_error *error)
{
    const tr_rect box = tr_image_bounds(trial->image);
    return (trial->memory = tr_alloc(1, sizeof(tr_glare_accumulator), error)) &&
           (trial->regions = tr_regions_new(error)) &&
           tr_regions_add(trial->regions, &(tr_region){.box = box, .area = tr_rect_area(box)},
                          error);
}

static bool run_glare(tr_lab_trial *trial, tr_error *error)
{
    const tr_glare_settings lens = fisheye_for(&trial->image->info);
    tr_job job;
    return tr_lab_whole_image(trial, &job, error) &&
           trial->device->backend->glare(trial->device, &job, trial->regions, &lens, trial->memory,
                                         error);
}

static bool check_glare(tr_lab_trial *trial, tr_error *error)
{
    const tr_glare_settings lens = fisheye_for(&trial->image->info);
    const tr_glare_accumulator *got = trial->memory;
    const tr_lab_line naive = tr_lab_oracle_illuminance(trial->oracle, lens.x, lens.y, lens.step_x);
    return (got->count == naive.count &&
            fabs(got->illuminance - naive.sum) <= 1e-9 * naive.magnitude) ||
           tr_lab_wrong(error, "its illuminance is %.17g, not %.17g", got->illuminance, naive.sum);
}

static const tr_lab_variant passes[] = {
    {.name = "counts",
     .summary = "256 bins of a known range, as in a histogram or a percentile",
     .runs_on_host = true,
     .prepare = prepare_counts,
     .run = run_counts,
     .check = check_counts},
    {.name = "select",
     .summary = "the mask of the brighter half, as in spots or a valid range",
     .runs_on_host = true,
     .prepare = prepare_select,
     .reset = reset_select,
     .run = run_select,
     .check = check_select},
    {.name = "moments",
     .summary = "one round of a beam, with shading and hot pixels",
     .runs_on_host = true,
     .prepare = prepare_moments,
     .run = run_moments,
     .check = check_moments},
    {.name = "glare",
     .summary = "the light through a fisheye, weighed by solid angle",
     .runs_on_host = true,
     .prepare = prepare_glare,
     .run = run_glare,
     .check = check_glare},
};

static const tr_lab_variant *const variants[] = {
    &tr_lab_read_ceiling, &passes[0], &passes[1], &passes[2], &passes[3], NULL,
};

const tr_lab_experiment tr_lab_passes = {
    .name = "passes",
    .summary = "Single passes of larger operations, against the speed of only reading",
    .variants = variants,
    TR_LAB_AGAINST_THE_CEILING,
};
