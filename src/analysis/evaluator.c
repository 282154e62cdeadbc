#include "analysis/evaluator.h"

#include "analysis/combining.h"
#include "analysis/job_values.h"
#include "analysis/reading.h"
#include "analysis/region_runs.h"
#include "analysis/stream.h"
#include "analysis/units.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "operations/colour.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What a GPU costs before its first pixel, and for each byte sent. */
#define GPU_START_MS 500.0
#define GPU_NS_PER_BYTE 0.1

struct tr_evaluator {
    tr_devices *devices;
    tr_pixel_caches caches;
};

tr_evaluator *tr_evaluator_new(tr_error *error)
{
    tr_evaluator *evaluator = tr_alloc(1, sizeof *evaluator, error);
    if (!evaluator)
        return NULL;
    tr_pixel_caches_init(&evaluator->caches);
    if ((evaluator->devices = tr_devices_new(error)))
        return evaluator;
    free(evaluator);
    return NULL;
}

void tr_evaluator_free(tr_evaluator *evaluator)
{
    if (!evaluator)
        return;
    tr_devices_free(evaluator->devices);
    tr_pixel_caches_clear(&evaluator->caches);
    free(evaluator);
}

tr_devices *tr_evaluator_devices(const tr_evaluator *evaluator)
{
    return evaluator->devices;
}

/* An OpenCL CPU uses the host's cores and must be started first, so it never wins. The drivers are
 * not even loaded unless a GPU could. */
static const char *quickest_device(tr_evaluator *evaluator, const tr_image *image, tr_rect box,
                                   const tr_operation *operation)
{
    const double host_ms =
        operation->host_ns_per_pixel * (double)tr_rect_area(box) / tr_thread_count() / 1e6;
    const double bytes = (double)image->row_bytes * image->info.height;
    if (host_ms < GPU_START_MS + GPU_NS_PER_BYTE * bytes / 1e6)
        return "host";
    const tr_device_info *first = &tr_devices_list(evaluator->devices)->devices[0];
    return first->kind == TR_DEVICE_GPU && first->has_fp64 ? first->id : "host";
}

/* A stream has no pixels to look through, and counts the saturated ones as it reads. */
static bool prepare(tr_evaluator *evaluator, const tr_arguments *arguments, tr_device *device,
                    tr_job job, tr_pixel_values *values, tr_error *error)
{
    tr_pixel_caches *caches = &evaluator->caches;
    *values = (tr_pixel_values){0};
    const bool done = tr_prepare_values(caches, arguments, tr_values_of(arguments), &job, error);
    values->mix = job.mix;
    values->correction = job.correction;
    values->scaling = job.scaling;
    snprintf(values->unit, sizeof values->unit, "%s", tr_unit_for(arguments, &job.image->info));
    values->is_estimate = tr_is_estimate(arguments, &job.image->info);
    return done && tr_prepare_usable(caches, arguments, device, &job, &values->usable, error) &&
           tr_prepare_measured(caches, &job, values->usable, NULL, &values->measured, error) &&
           (!job.image->pixels || tr_prepare_saturated(caches, arguments, &job, values->measured,
                                                       &values->saturated, error)) &&
           tr_add_saturated_in_second(caches, arguments, &job, values->measured, &values->saturated,
                                      error);
}

void tr_pixel_values_clear(tr_pixel_values *values)
{
    tr_image_unref(values->correction);
    tr_mask_unref(values->usable);
    tr_mask_unref(values->measured);
    tr_mask_unref(values->saturated);
    *values = (tr_pixel_values){0};
}

bool tr_evaluate_values(tr_evaluator *evaluator, tr_image *image, const tr_arguments *arguments,
                        tr_pixel_values *values, tr_error *error)
{
    tr_timing unused = {0};
    *values = (tr_pixel_values){0};
    tr_device *host = tr_devices_acquire(evaluator->devices, "host", &unused, error);
    if (!host)
        return false;
    const bool done = prepare(evaluator, arguments, host,
                              (tr_job){.image = image, .timing = &unused}, values, error);
    tr_devices_release(evaluator->devices, host, false);
    return done;
}

typedef struct {
    tr_evaluator *evaluator;
    tr_image *image;
    const tr_measurement *measurement;
    const tr_evaluation *how;
    const uint64_t *streamed_saturated; /* or NULL */
    const tr_regions *given_regions;
} evaluating;

/* Whether the measurement names this region as its operation's reference. */
static bool is_reference(const tr_measurement *measurement, const tr_region *region)
{
    const tr_parameter *reference = measurement->operation->reference;
    const char *name = reference ? tr_string(&measurement->arguments, reference) : NULL;
    return name && region->name && strcmp(name, region->name) == 0;
}

/* Returns how many of the chosen regions are left. */
static uint32_t drop_reference(const tr_measurement *measurement, const tr_regions *regions,
                               uint32_t *chosen, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (count == 1 || !is_reference(measurement, &regions->items[chosen[i]]))
            chosen[kept++] = chosen[i];
    return kept;
}

static bool run_with_colours(const evaluating *work, tr_run run, const tr_region_set *set,
                             tr_result *result, tr_error *error)
{
    tr_pixel_caches *caches = &work->evaluator->caches;
    tr_job colours[3] = {0};
    run.colours = tr_given(run.arguments, &tr_parameter_colour) ? colours : NULL;
    const bool done =
        (!run.colours || tr_prepare_colours(caches, run.arguments, &run.job, colours, error)) &&
        tr_run_regions(caches, work->measurement->operation, &run, set, work->streamed_saturated,
                       result, error);
    for (size_t i = 0; i < TR_COUNT(colours); i++) {
        tr_image_unref(colours[i].correction);
        tr_mask_unref(colours[i].mask);
    }
    return done;
}

static bool run_on(const evaluating *work, tr_device *device, const tr_region_set *set,
                   tr_result *result, tr_error *error)
{
    const tr_arguments *arguments = &work->measurement->arguments;
    tr_run run = {.device = device,
                  .job = {.image = work->image,
                          .region = set->box,
                          .progress = work->how->progress,
                          .timing = &result->timing},
                  .arguments = arguments,
                  .scale = tr_scale_of(arguments, &work->image->info),
                  .regions = set->regions,
                  .given_regions = work->given_regions,
                  .for_display = work->how->for_display,
                  .kept_sums = work->how->kept_sums,
                  .context = work->how->context,
                  .masks = &work->evaluator->caches.region_masks};
    tr_pixel_values values = {0};
    uint32_t *chosen = tr_region_set_choose(set, arguments, &run.chosen_count, error);
    bool done = chosen && prepare(work->evaluator, arguments, device, run.job, &values, error);
    run.chosen = chosen;
    if (chosen)
        run.chosen_count =
            drop_reference(work->measurement, set->regions, chosen, run.chosen_count);
    run.job.mix = values.mix;
    run.job.correction = values.correction;
    run.job.mask = run.usable = values.measured;
    run.saturated = values.saturated;
    result->device = device->info;
    memcpy(result->unit, values.unit, sizeof result->unit);
    result->is_estimate = values.is_estimate;
    run.unit = result->unit;
    if (work->measurement->operation->scales_values)
        run.job.scaling = values.scaling;
    else
        done = done && tr_job_fuse_scaling(&work->evaluator->caches.planes, values.scaling,
                                           &run.job, error);
    /* That may have replaced the correction. */
    values.correction = run.job.correction;
    done = done && run_with_colours(work, run, set, result, error);
    tr_pixel_values_clear(&values);
    free(chosen);
    return done;
}

static bool run_on_chosen_device(const evaluating *work, const tr_region_set *set,
                                 tr_result *result, double *waited_ms, tr_error *error)
{
    if (work->how->acquired)
        return run_on(work, work->how->acquired, set, result, error);
    const char *name = work->measurement->operation->on_host ? "host" : work->how->device;
    if (tr_device_is_auto(name))
        name =
            quickest_device(work->evaluator, work->image, set->box, work->measurement->operation);
    const double began = tr_clock_ms();
    tr_device *device = tr_devices_acquire(work->evaluator->devices, name, &result->timing, error);
    *waited_ms = tr_clock_ms() - began - result->timing.start_ms;
    if (!device)
        return false;
    const bool done = run_on(work, device, set, result, error);
    tr_devices_release(work->evaluator->devices, device, !done && error->kind == TR_ERROR_DEVICE);
    return done;
}

static bool finish_companion(tr_result *result, tr_error *error)
{
    tr_result *companion = result->companion;
    if (!companion)
        return true;
    companion->device = result->device;
    memcpy(companion->unit, result->unit, sizeof result->unit);
    companion->is_estimate = result->is_estimate;
    companion->timing = result->timing;
    companion->image_id = result->image_id;
    companion->saturated = result->saturated;
    return tr_arguments_inherit(&companion->arguments, &result->arguments, error);
}

static tr_result *evaluate(evaluating *work, tr_error *error)
{
    const double began = tr_clock_ms();
    const tr_arguments *arguments = &work->measurement->arguments;
    tr_pixel_caches *caches = &work->evaluator->caches;
    const tr_rect bounds = tr_image_bounds(work->image);
    tr_region_set *given = tr_prepare_regions(caches, arguments, bounds, error), *set = given;
    work->given_regions = given ? given->regions : NULL;
    if (given && given->regions->count == 1 &&
        is_reference(work->measurement, given->regions->items))
        set = tr_prepare_regions(caches, &(tr_arguments){0}, bounds, error);
    tr_result *result = set ? tr_result_new(work->measurement->operation->name, error) : NULL;
    bool done = result != NULL;
    if (done) {
        /* Waiting for another thread to finish with the device is no part of this job's time. */
        double waited_ms = 0;
        const tr_scale scale = tr_scale_of(arguments, &work->image->info);
        result->scale = tr_operation_scale(work->measurement->operation, arguments, &scale);
        result->box = set->box;
        result->regions = set->named ? tr_regions_ref(set->regions) : NULL;
        result->image_id = work->image->id;
        done = run_on_chosen_device(work, set, result, &waited_ms, error) &&
               tr_arguments_inherit(&result->arguments, arguments, error);
        tr_timing *timing = &result->timing;
        const double once_ms = timing->start_ms + timing->build_ms + timing->upload_ms + waited_ms;
        timing->wall_ms =
            TR_MAX(tr_clock_ms() - began - once_ms, timing->kernel_ms + timing->readback_ms);
    }
    if (set != given)
        tr_region_set_unref(set);
    tr_region_set_unref(given);
    if (done && finish_companion(result, error))
        return result;
    tr_result_unref(result);
    return NULL;
}

tr_result *tr_evaluate(tr_evaluator *evaluator, tr_image *image, const tr_measurement *measurement,
                       const tr_evaluation *how, tr_error *error)
{
    if (tr_operation_accumulates(measurement->operation, &measurement->arguments)) {
        tr_error_set(error, TR_ERROR_USAGE, "%s takes all the frames together, and not each alone",
                     measurement->operation->name);
        return NULL;
    }
    return evaluate(&(evaluating){evaluator, image, measurement, how, NULL, NULL}, error);
}

/* Leaves `*result` NULL if the frame has to be read whole. */
static bool try_streaming(tr_evaluator *evaluator, tr_source *source, uint32_t frame,
                          const tr_measurement *measurement, const tr_evaluation *how,
                          tr_result **result, tr_error *error)
{
    const bool on_host = tr_device_is_auto(how->device) || strcmp(how->device, "host") == 0;
    tr_stream stream = {0};
    if (!on_host || how->acquired || !tr_can_stream(measurement))
        return true;
    if (!tr_stream_open(&stream, source, frame, error))
        return false;
    const tr_channel channel = tr_values_of(&measurement->arguments).channel;
    if (!stream.source || (stream.header.info.mosaic && tr_channel_is_colour(channel)))
        return true;
    const tr_evaluation streamed = {.acquired = &stream.device, .progress = how->progress};
    *result = evaluate(
        &(evaluating){evaluator, &stream.header, measurement, &streamed, &stream.saturated, NULL},
        error);
    if (!*result)
        return false;
    if (stream.needs_whole_frame) {
        tr_result_unref(*result);
        *result = NULL;
    }
    return true;
}

bool tr_evaluate_frame(tr_evaluator *evaluator, tr_source *source, uint32_t frame,
                       const tr_measurement *measurements, uint32_t count, const tr_evaluation *how,
                       tr_result **results, double *load_ms, tr_error *error)
{
    memset(results, 0, count * sizeof(tr_result *));
    *load_ms = 0;
    if (count == 1 && !try_streaming(evaluator, source, frame, measurements, how, results, error))
        return false;
    if (results[0])
        return true;
    const double began = tr_clock_ms();
    tr_image *image = tr_source_read(source, frame, NULL, error);
    *load_ms = tr_clock_ms() - began;
    bool done = image != NULL;
    for (uint32_t i = 0; done && i < count; i++) {
        done = (results[i] = tr_evaluate(evaluator, image, &measurements[i], how, error)) != NULL;
        if (!done && count > 1)
            tr_error_set(error, error->kind, "%s: %s", measurements[i].name, error->message);
    }
    tr_image_unref(image);
    return done;
}
