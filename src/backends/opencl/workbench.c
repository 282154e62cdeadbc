#include "backends/opencl/workbench.h"

#include "backends/opencl/resident.h"
#include "base/clock.h"
#include "base/memory.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_BUFFERS = 6,
    MOST_ARGUMENTS = 12,
    PATTERN_BYTES = 4 << 20,
};

struct tr_workbench_buffer {
    cl_mem memory;
    size_t bytes;
    cl_event posted;
};

struct tr_workbench {
    tr_cl_device *device;
    tr_cl_program *program;
    cl_ulong constant_bytes;
    tr_cl_pinned pinned;
    uint64_t bytes_held;
    uint32_t buffer_count;
    tr_workbench_buffer buffers[MOST_BUFFERS];
};

tr_workbench *tr_workbench_open(tr_device *device, tr_timing *timing, tr_error *error)
{
    assert(device->info.kind != TR_DEVICE_HOST);
    tr_workbench *bench = tr_alloc(1, sizeof *bench, error);
    if (!bench)
        return NULL;
    bench->device = (tr_cl_device *)device;
    bench->device->timing = timing;
    const cl_int status = clGetDeviceInfo(bench->device->id, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE,
                                          sizeof(cl_ulong), &bench->constant_bytes, NULL);
    if (tr_cl_check(bench->device, status, "clGetDeviceInfo", error))
        return bench;
    free(bench);
    return NULL;
}

void tr_workbench_close(tr_workbench *bench)
{
    if (!bench)
        return;
    tr_cl_unpin(bench->device, &bench->pinned);
    tr_cl_abandon(bench->device);
    for (uint32_t i = 0; i < bench->buffer_count; i++) {
        if (bench->buffers[i].posted)
            clReleaseEvent(bench->buffers[i].posted);
        tr_cl_release_buffer(&bench->buffers[i].memory);
    }
    free(bench);
}

bool tr_workbench_gpu_shape(const tr_workbench *bench)
{
    return bench->device->gpu_shape;
}

uint64_t tr_workbench_constant_bytes(const tr_workbench *bench)
{
    return bench->constant_bytes;
}

void tr_workbench_forget_image(tr_workbench *bench)
{
    tr_cl_residents_drop_all(bench->device);
}

bool tr_workbench_build(tr_workbench *bench, const char *file, const char *options, uint32_t group,
                        tr_error *error)
{
    tr_cl_spec spec = {.files = {"lab/common.cl", file}, .group = group};
    snprintf(spec.options, sizeof spec.options, "%s", options);
    bench->program = tr_cl_program_get(bench->device, &spec, error);
    return bench->program != NULL;
}

uint32_t tr_workbench_group(const tr_workbench *bench)
{
    return tr_cl_program_group(bench->program);
}

static bool check_room(const tr_workbench *bench, uint64_t bytes, tr_error *error)
{
    const tr_device_info *info = &bench->device->base.info;
    if (bytes > info->max_buffer_bytes)
        return tr_fail(error, TR_ERROR_INPUT,
                       "it needs a buffer of %llu KiB, and the device's largest holds %llu KiB",
                       (unsigned long long)tr_divide_up(bytes, 1024),
                       (unsigned long long)info->max_buffer_bytes / 1024);
    if (bench->bytes_held + bench->device->resident_bytes + bytes > info->memory_bytes)
        return tr_fail(error, TR_ERROR_INPUT, "it needs more than the device's %llu MiB of memory",
                       (unsigned long long)info->memory_bytes >> 20);
    return true;
}

static tr_workbench_buffer *create(tr_workbench *bench, cl_mem_flags flags, void *data,
                                   uint64_t bytes, tr_error *error)
{
    assert(bench->buffer_count < MOST_BUFFERS);
    if (!check_room(bench, bytes, error))
        return NULL;
    cl_int status;
    cl_mem memory = clCreateBuffer(bench->device->context, flags, bytes, data, &status);
    if (!tr_cl_check(bench->device, status, "clCreateBuffer", error))
        return NULL;
    bench->bytes_held += bytes;
    bench->buffers[bench->buffer_count] = (tr_workbench_buffer){.memory = memory, .bytes = bytes};
    return &bench->buffers[bench->buffer_count++];
}

tr_workbench_buffer *tr_workbench_buffer_new(tr_workbench *bench, uint64_t bytes, tr_error *error)
{
    tr_workbench_buffer *buffer = create(bench, CL_MEM_READ_WRITE, NULL, bytes, error);
    /* Written from here, because Oclgrind's checks do not follow clEnqueueFillBuffer. */
    const size_t strip = TR_MIN(bytes, PATTERN_BYTES);
    void *pattern = buffer ? tr_alloc(strip, 1, error) : NULL;
    bool filled = pattern && memset(pattern, 0x5A, strip);
    for (size_t at = 0; filled && at < bytes; at += strip)
        filled =
            tr_cl_check(bench->device,
                        clEnqueueWriteBuffer(bench->device->queue, buffer->memory, CL_TRUE, at,
                                             TR_MIN(strip, bytes - at), pattern, 0, NULL, NULL),
                        "clEnqueueWriteBuffer", error);
    free(pattern);
    filled = filled && tr_cl_finish(bench->device, error);
    return filled ? buffer : NULL;
}

tr_workbench_buffer *tr_workbench_input(tr_workbench *bench, void *data, uint64_t bytes,
                                        tr_error *error)
{
    if (!bench->device->gpu_shape)
        return create(bench, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, data, bytes, error);
    tr_workbench_buffer *buffer = create(bench, CL_MEM_READ_ONLY, NULL, bytes, error);
    return buffer && tr_workbench_upload(bench, buffer, data, error) ? buffer : NULL;
}

void *tr_workbench_pin(tr_workbench *bench, uint64_t bytes, tr_error *error)
{
    const bool pinned =
        check_room(bench, bytes, error) && tr_cl_pin(bench->device, &bench->pinned, bytes, error);
    return pinned ? bench->pinned.memory : NULL;
}

tr_workbench_argument tr_workbench_pass(const tr_workbench_buffer *buffer)
{
    return (tr_workbench_argument){&buffer->memory, sizeof(cl_mem)};
}

bool tr_workbench_launch(tr_workbench *bench, const char *kernel, uint64_t groups,
                         const tr_workbench_argument *arguments, tr_error *error)
{
    tr_cl_argument passed[MOST_ARGUMENTS + 1] = {{0}};
    for (size_t i = 0; arguments[i].size > 0; i++) {
        assert(i < MOST_ARGUMENTS);
        passed[i] = (tr_cl_argument){arguments[i].value, arguments[i].size};
    }
    return tr_cl_launch(bench->device, bench->program, kernel, groups, passed, error);
}

bool tr_workbench_finish(tr_workbench *bench, tr_error *error)
{
    return tr_cl_finish(bench->device, error);
}

const void *tr_workbench_read(tr_workbench *bench, const tr_workbench_buffer *buffer, size_t bytes,
                              tr_error *error)
{
    return tr_cl_read(bench->device, buffer->memory, bytes, error);
}

/* Copies are timed by the clock: for ordinary memory, an event leaves out the driver's own copy. */
bool tr_workbench_upload(tr_workbench *bench, tr_workbench_buffer *buffer, const void *from,
                         tr_error *error)
{
    const double began = tr_clock_ms();
    /* A blocking write may return as soon as the driver has its own copy. */
    const bool done = tr_cl_write(bench->device, buffer->memory, from, buffer->bytes, error) &&
                      tr_cl_finish(bench->device, error);
    bench->device->timing->upload_ms += tr_clock_ms() - began;
    return done;
}

bool tr_workbench_download(tr_workbench *bench, tr_workbench_buffer *buffer, void *to,
                           tr_error *error)
{
    const double began = tr_clock_ms();
    const cl_int status = clEnqueueReadBuffer(bench->device->queue, buffer->memory, CL_TRUE, 0,
                                              buffer->bytes, to, 0, NULL, NULL);
    bench->device->timing->readback_ms += tr_clock_ms() - began;
    return tr_cl_check(bench->device, status, "clEnqueueReadBuffer", error);
}

bool tr_workbench_post(tr_workbench *bench, tr_workbench_buffer *buffer, const void *from,
                       tr_error *error)
{
    assert(!buffer->posted);
    const cl_int status = clEnqueueWriteBuffer(bench->device->queue, buffer->memory, CL_FALSE, 0,
                                               buffer->bytes, from, 0, NULL, &buffer->posted);
    return tr_cl_check(bench->device, status, "clEnqueueWriteBuffer", error);
}

bool tr_workbench_await(tr_workbench *bench, tr_workbench_buffer *buffer, tr_error *error)
{
    if (!buffer->posted)
        return true;
    const cl_int status = clWaitForEvents(1, &buffer->posted);
    clReleaseEvent(buffer->posted);
    buffer->posted = NULL;
    return tr_cl_check(bench->device, status, "clWaitForEvents", error);
}

bool tr_workbench_copy_mapped(tr_workbench *bench, tr_workbench_buffer *buffer, void *memory,
                              bool upload, tr_error *error)
{
    tr_cl_device *device = bench->device;
    cl_int status;
    void *mapped = clEnqueueMapBuffer(device->queue, buffer->memory, CL_TRUE,
                                      upload ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ, 0,
                                      buffer->bytes, 0, NULL, NULL, &status);
    if (!tr_cl_check(device, status, "clEnqueueMapBuffer", error))
        return false;
    memcpy(upload ? mapped : memory, upload ? memory : mapped, buffer->bytes);
    status = clEnqueueUnmapMemObject(device->queue, buffer->memory, mapped, 0, NULL, NULL);
    return tr_cl_check(device, status, "clEnqueueUnmapMemObject", error) &&
           tr_cl_finish(device, error);
}
