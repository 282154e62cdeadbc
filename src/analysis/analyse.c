/* From an image and a request to a result. */
#include "analysis/engine.h"

#include "analysis/stream.h"
#include "base/clock.h"
#include "base/parallel.h"
#include "operations/operations.h"

#include <stdio.h>
#include <string.h>

/* What a GPU costs before its first pixel, and for each byte sent. */
#define GPU_START_MS 500.0
#define GPU_NS_PER_BYTE 0.1

/* A smaller frame is done before the threads that would stream it have woken. */
#define LEAST_STREAMED_BYTES (1 << 21)

/* An OpenCL CPU uses the host's cores and must be started first, so it never wins. The drivers are
 * not even loaded unless a GPU could. */
static const char *quickest_device(tr_engine *engine, const tr_job *job, tr_op op)
{
    const double host_ms = tr_operations[op].host_ns_per_pixel * (double)tr_rect_area(job->region) /
                           tr_thread_count() / 1e6;
    const double bytes = (double)job->image->row_bytes * job->image->info.height;
    if (host_ms < GPU_START_MS + GPU_NS_PER_BYTE * bytes / 1e6)
        return "host";
    const tr_device_info *first = &tr_engine_devices(engine)->devices[0];
    return first->kind == TR_DEVICE_GPU && first->has_fp64 ? first->id : "host";
}

static bool clip_region(const tr_image *image, tr_result *result, tr_error *error)
{
    const tr_rect bounds = tr_image_bounds(image), wanted = result->request.region;
    const tr_rect region = tr_rect_is_empty(wanted) ? bounds : tr_rect_intersect(wanted, bounds);
    if (tr_rect_is_empty(region))
        return tr_fail(error, TR_ERROR_INPUT, "the region %d,%d,%u,%u is outside the %u×%u image",
                       wanted.x, wanted.y, wanted.width, wanted.height, bounds.width,
                       bounds.height);
    if (!tr_rect_is_empty(wanted) && !tr_rect_equal(region, wanted))
        tr_result_warn(
            result, "the region sticks out of the %u×%u image, and is clipped to %d,%d,%u,%u",
            bounds.width, bounds.height, region.x, region.y, region.width, region.height);
    result->request.region = region;
    return true;
}

/* Runs on `device`, or if that is NULL on the engine's device that the request names. */
static bool run(tr_engine *engine, tr_device *device, tr_job *job, tr_result *result,
                tr_error *error)
{
    tr_request *request = &result->request;
    if (!clip_region(job->image, result, error) ||
        !tr_mix_for(&request->values, &job->image->info, &job->mix, error))
        return false;
    job->region = request->region;
    if (!tr_scale_is_set(&request->scale))
        request->scale = job->image->info.scale;

    if (request->correction) {
        const double began = tr_clock_ms();
        job->correction =
            tr_correction_plane(request->correction, &job->image->info, &request->values, error);
        job->timing->start_ms += tr_clock_ms() - began;
        if (!job->correction)
            return false;
    }

    if (!device) {
        const char *name = tr_device_is_auto(request->device)
                               ? quickest_device(engine, job, request->op)
                               : request->device;
        device = tr_engine_start(engine, name, job->timing, error);
    }
    if (!device)
        return false;
    result->device = device->info;
    snprintf(request->device, sizeof request->device, "%s", device->info.id);
    if (tr_operations[request->op].run(device, job, result, error))
        return true;
    if (engine && error->kind == TR_ERROR_DEVICE)
        tr_engine_stop(engine, device);
    return false;
}

static tr_result *analyse_on(tr_engine *engine, tr_device *device, tr_image *image,
                             const tr_request *request, tr_progress *progress, tr_error *error)
{
    const double began = tr_clock_ms();
    tr_result *result = tr_result_new(request, error);
    if (!result)
        return NULL;
    tr_timing *timing = &result->timing;
    tr_job job = {.image = image, .progress = progress, .timing = timing};
    const bool done = run(engine, device, &job, result, error);
    tr_image_unref(job.correction);
    if (!done) {
        tr_result_unref(result);
        return NULL;
    }
    result->image_id = image->id;
    const double once_ms = timing->start_ms + timing->build_ms + timing->upload_ms;
    timing->wall_ms =
        TR_MAX(tr_clock_ms() - began - once_ms, timing->kernel_ms + timing->readback_ms);
    if (result->companion) {
        result->companion->device = result->device;
        result->companion->timing = *timing;
        result->companion->image_id = image->id;
    }
    return result;
}

tr_result *tr_analyse(tr_engine *engine, tr_image *image, const tr_request *request,
                      tr_progress *progress, tr_error *error)
{
    return analyse_on(engine, NULL, image, request, progress, error);
}

bool tr_analyse_streaming(tr_source *source, uint32_t frame, const tr_request *request,
                          tr_result **result, tr_error *error)
{
    *result = NULL;
    const bool only_sums = request->op == TR_OP_PROFILE && request->shape.kind == TR_SHAPE_REGION &&
                           request->axis != TR_AXIS_FRAMES && !request->spread;
    const bool on_host = tr_device_is_auto(request->device) || strcmp(request->device, "host") == 0;
    if (!only_sums || !on_host || request->values.linear || request->correction)
        return true;
    tr_image header = {0};
    const tr_image_info *info = &header.info;
    uint32_t band_rows;
    if (!tr_source_prepare_rows(source, frame, &header.info, &band_rows, error))
        return false;
    header.row_bytes = (size_t)info->width * info->channels * tr_sample_size(info->sample);
    /* The last digits of float sums would depend on the bands, and differ from the window's. */
    if (band_rows == 0 || tr_sample_is_float(info->sample) ||
        header.row_bytes * info->height < LEAST_STREAMED_BYTES)
        return true;
    tr_stream stream;
    tr_stream_init(&stream, source, band_rows);
    *result = analyse_on(NULL, &stream.device, &header, request, NULL, error);
    return *result != NULL;
}
