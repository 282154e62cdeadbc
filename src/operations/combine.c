/* combine: one image from many frames, pixel by pixel. */
#include "backends/host/host.h"
#include "base/memory.h"
#include "base/vectorised.h"
#include "operations/exposures.h"
#include "operations/made_image.h"
#include "operations/pixel_medians.h"
#include "operations/pixel_sums.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef enum {
    BY_MEAN,
    BY_MEDIAN,
    BY_SUM,
    BY_MIN,
    BY_MAX,
    BY_SD,
    BY_HDR
} method;

static const tr_parameter by = {
    .name = "by",
    .kind = TR_PARAMETER_CHOICE,
    .value = "mean|median|sum|min|max|sd|hdr",
    .help = "what each pixel becomes; hdr merges exposures into value per second",
    .usual = "mean",
};

typedef struct {
    method by;
    tr_image_info made;
    uint32_t frames;
    /* For each of the region's pixels. Only hdr has weights. */
    double *values, *weights;
    uint32_t *counts;
    tr_pixel_sums sums;
    tr_pixel_medians *medians;

    /* For hdr: of the first frame, and of the one that is being added. */
    tr_exposure first_exposure;
    tr_merge_weight weight;
    const tr_mask *clipped;
} combining;

static method method_of(const tr_arguments *arguments)
{
    return (method)tr_number(arguments, &by, BY_MEAN);
}

static bool check(const tr_arguments *arguments, tr_error *error)
{
    return method_of(arguments) == BY_HDR || !tr_given(arguments, &tr_parameter_exposures) ||
           tr_fail(error, TR_ERROR_USAGE, "--exposures needs --by hdr");
}

/* The image is cut to the region's box, which moves its mosaic and the origins of its axes. */
static tr_image_info describe(const tr_run *run, method how)
{
    const tr_image_info *frame = &run->job.image->info;
    const tr_rect box = run->region->box;
    const bool picks_samples = (how == BY_MIN || how == BY_MAX || how == BY_MEDIAN) &&
                               tr_job_is_exact(&run->job) && tr_job_is_whole(&run->job);
    tr_image_info made = {.width = box.width,
                          .height = box.height,
                          .sample = picks_samples ? frame->sample : TR_SAMPLE_F32,
                          .scale = run->scale,
                          .is_top_down_fits = frame->is_top_down_fits};
    if (frame->mosaic)
        made.mosaic = tr_mosaic_with_red_at(tr_mosaic_red_x(frame->mosaic) + (uint32_t)box.x,
                                            tr_mosaic_red_y(frame->mosaic) + (uint32_t)box.y);
    made.scale.axes[0].origin += made.scale.axes[0].step * box.x;
    made.scale.axes[1].origin += made.scale.axes[1].step * box.y;
    snprintf(made.value_unit, sizeof made.value_unit, "%s", run->unit);
    return made;
}

static bool begin(void *state, const tr_run *run, tr_error *error)
{
    combining *self = state;
    const uint64_t area = run->region->area;
    self->by = method_of(run->arguments);
    self->made = describe(run, self->by);
    self->first_exposure = run->job.image->info.exposure;
    if (self->by == BY_MEAN || self->by == BY_SUM || self->by == BY_SD)
        return (self->values = tr_alloc(area, sizeof(double), error)) != NULL;
    return (self->values = tr_alloc(area, sizeof(double), error)) &&
           (self->counts = tr_alloc(area, sizeof(uint32_t), error)) &&
           (self->by != BY_HDR || (self->weights = tr_alloc(area, sizeof(double), error))) &&
           (self->by != BY_MEDIAN || (self->medians = tr_pixel_medians_new(area, error)));
}

TR_VECTORISED static void add_extremes(void *context, uint64_t index, tr_pixel_run run,
                                       const double *values)
{
    const combining *self = context;
    const double sign = self->by == BY_MAX ? 1 : -1;
    double *restrict extremes = self->values + index;
    uint32_t *restrict counts = self->counts + index;
    for (size_t i = 0; i < run.length; i++) {
        const bool beats = (counts[i] == 0) | (sign * values[i] > sign * extremes[i]);
        extremes[i] = beats ? values[i] : extremes[i];
        counts[i] += !isnan(values[i]);
    }
}

static void add_unclipped(void *context, uint64_t index, tr_pixel_run run, const double *values)
{
    const combining *self = context;
    for (uint32_t i = 0; i < run.length; i++) {
        self->counts[index + i] += !isnan(values[i]);
        if (isnan(values[i]) || (self->clipped && tr_mask_holds(self->clipped, run.x + i, run.y)))
            continue;
        self->values[index + i] += self->weight.factor * values[i];
        self->weights[index + i] += self->weight.weight;
    }
}

static bool add(void *state, const tr_run *run, const tr_added_frame *frame, tr_result *warnings,
                tr_error *error)
{
    combining *self = state;
    self->frames++;
    if (self->by == BY_MEDIAN)
        return tr_pixel_medians_add(self->medians, run, error);
    if (self->by == BY_MIN || self->by == BY_MAX)
        return tr_host_each_value(run->device, &run->job, run->region, add_extremes, self, error);
    if (self->by != BY_HDR)
        return tr_pixel_sums_add(&self->sums, run, self->by == BY_SD, error);
    tr_warn_unless_linear(run, warnings);
    self->clipped = run->saturated;
    return tr_merge_weight_of(run, frame->index, &self->first_exposure, &self->weight, error) &&
           tr_host_each_value(run->device, &run->job, run->region, add_unclipped, self, error);
}

static double value_of(const combining *self, uint64_t pixel)
{
    switch (self->by) {
    case BY_MEAN:
        return tr_pixel_sums_mean(&self->sums, pixel);
    case BY_SUM:
        return self->sums.sums[pixel];
    case BY_SD:
        return sqrt(tr_pixel_sums_variance(&self->sums, pixel));
    case BY_HDR:
        return self->weights[pixel] > 0 ? self->values[pixel] / self->weights[pixel] : NAN;
    default:
        return self->values[pixel];
    }
}

static void finish_values(combining *self, uint64_t area, tr_result *result)
{
    const uint32_t *counts = self->counts ? self->counts : self->sums.counts;
    uint64_t partial = 0, lost = 0;
    for (uint64_t i = 0; i < area; i++) {
        const double value = counts[i] > 0 ? value_of(self, i) : NAN;
        self->values[i] = isfinite(value) ? value : NAN;
        partial += counts[i] > 0 && counts[i] < self->frames;
        lost += counts[i] > (self->by == BY_SD) && !isfinite(value);
    }
    if (partial > 0)
        tr_result_warn(result, "%" PRIu64 " %s no value in some frames, which are left out there",
                       partial, partial == 1 ? "pixel has" : "pixels have");
    if (lost > 0)
        tr_result_warn(result, "%" PRIu64 " %s %s, and left without a value", lost,
                       lost == 1 ? "pixel is" : "pixels are",
                       self->by == BY_HDR ? "saturated in every frame" : "too large for a double");
}

static bool finish(void *state, const tr_run *run, tr_result *result, tr_error *error)
{
    combining *self = state;
    const tr_region *region = run->region;
    if (self->by == BY_SD && self->frames < 2)
        return tr_fail(error, TR_ERROR_INPUT, "--by sd needs two frames or more");
    if (!tr_check_exposure_count(run->arguments, self->frames, error) ||
        (self->medians && !tr_pixel_medians_finish(self->medians, self->values, self->counts,
                                                   run->job.progress, error)))
        return false;
    finish_values(self, region->area, result);
    tr_pixel_sums_clear(&self->sums);
    if (self->by == BY_HDR && !self->weight.is_luminance)
        snprintf(self->made.value_unit, sizeof self->made.value_unit, "%s/s",
                 run->unit[0] ? run->unit : "1");
    double *boxed = region->runs ? tr_spread_over_box(region, self->values, error) : self->values;
    const bool done = boxed && tr_set_made_image(result, self->made, boxed, self->frames, error);
    if (region->runs)
        free(boxed);
    return done;
}

static void clear(void *state)
{
    combining *self = state;
    free(self->values);
    free(self->weights);
    free(self->counts);
    tr_pixel_sums_clear(&self->sums);
    tr_pixel_medians_free(self->medians);
}

/* An exposure series clips on purpose. */
static bool count_saturated(const tr_run *run, const tr_result *result, uint64_t *count,
                            tr_error *error)
{
    (void)result;
    (void)error;
    *count =
        method_of(run->arguments) == BY_HDR ? 0 : tr_region_count_in(run->region, run->saturated);
    return true;
}

static const tr_accumulation accumulation = {
    sizeof(combining), begin, add, finish, clear, .makes_image = true,
};

const tr_operation tr_operation_combine = {
    .name = "combine",
    .title = "Combine Frames",
    .summary = "Make one image from all frames, pixel by pixel",
    .parameters = (const tr_parameter *const[]){&by, &tr_parameter_exposures, NULL},
    .columns = tr_made_image_columns,
    .accumulation = &accumulation,
    .on_host = true,
    .check = check,
    .count_saturated = count_saturated,
    .scales_values = true,
};
