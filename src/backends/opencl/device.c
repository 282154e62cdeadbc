/* Starts and stops an OpenCL device. */
#include "backends/opencl/opencl.h"

#include "backends/opencl/pass.h"
#include "base/memory.h"

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

static uint64_t limit_from(const char *settings, const char *key, uint64_t own)
{
    const char *found = strstr(settings, key);
    const uint64_t wanted = found ? strtoull(found + strlen(key), NULL, 10) : 0;
    return wanted > 0 ? TR_MIN(wanted, own) : own;
}

/* TRANSECT_OPENCL makes a device act as a lesser one; docs/architecture.md lists the words. */
static void choose_shape(tr_cl_device *device)
{
    const char *settings = getenv("TRANSECT_OPENCL");
    settings = settings ? settings : "";
    tr_device_info *info = &device->base.info;
    info->has_fp64 = info->has_fp64 && !strstr(settings, "no-fp64");
    info->max_buffer_bytes = limit_from(settings, "max-buffer=", info->max_buffer_bytes);
    info->memory_bytes = limit_from(settings, "memory=", info->memory_bytes);
    device->max_group = (uint32_t)limit_from(settings, "max-group=", device->max_group);
    const bool like_cpu = strstr(settings, "cpu-shape") ||
                          (info->kind == TR_DEVICE_CPU && !strstr(settings, "gpu-shape"));
    /* The CPU shape is written in vectors of doubles. */
    device->gpu_shape = !like_cpu || !info->has_fp64;
}

static bool ask(tr_cl_device *device, cl_device_info what, void *answer, size_t size,
                tr_error *error)
{
    return tr_cl_check(device, clGetDeviceInfo(device->id, what, size, answer, NULL),
                       "clGetDeviceInfo", error);
}

static bool read_limits(tr_cl_device *device, tr_error *error)
{
    size_t group, sides[16];
    cl_device_fp_config floats;
    if (!ask(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, &group, sizeof group, error) ||
        !ask(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sides, sizeof sides, error) ||
        !ask(device, CL_DEVICE_LOCAL_MEM_SIZE, &device->local_bytes, sizeof(cl_ulong), error) ||
        !ask(device, CL_DEVICE_SINGLE_FP_CONFIG, &floats, sizeof floats, error))
        return false;
    device->max_group = (uint32_t)TR_MIN(TR_MIN(group, sides[0]), 1024);
    device->keeps_tiny_floats = floats & CL_FP_DENORM;
    if (strcmp(device->base.info.platform, "NVIDIA CUDA") == 0)
        clGetDeviceInfo(device->id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof device->nvidia,
                        &device->nvidia, NULL);
    choose_shape(device);
    return true;
}

static bool connect_to(tr_cl_device *device, tr_error *error)
{
    cl_platform_id platform;
    if (!ask(device, CL_DEVICE_PLATFORM, &platform, sizeof(cl_platform_id), error))
        return false;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)platform, 0};
    cl_int status;
    device->context = clCreateContext(properties, 1, &device->id, NULL, NULL, &status);
    if (!tr_cl_check(device, status, "clCreateContext", error))
        return false;
    device->queue =
        clCreateCommandQueue(device->context, device->id, CL_QUEUE_PROFILING_ENABLE, &status);
    return tr_cl_check(device, status, "clCreateCommandQueue", error);
}

static void close_device(tr_device *base)
{
    tr_cl_device *device = (tr_cl_device *)base;
    if (device->queue) {
        tr_cl_unpin(device, &device->staging[0]);
        tr_cl_unpin(device, &device->staging[1]);
        tr_cl_unpin(device, &device->readback);
        tr_cl_abandon(device);
        clReleaseCommandQueue(device->queue);
    }
    tr_cl_residents_drop_all(device);
    tr_cl_release_programs(device);
    tr_cl_release_buffer(&device->decoded);
    for (uint32_t slot = 0; slot < TR_CL_SCRATCH_COUNT; slot++)
        tr_cl_release_buffer(&device->scratch[slot]);
    if (device->context)
        clReleaseContext(device->context);
    free(base->counted.counts);
    free(device);
}

tr_device *tr_opencl_open(const tr_device_info *info, tr_error *error)
{
    static const tr_backend backend = {
        .sums = tr_cl_sums,
        .spread = tr_cl_spread,
        .normal = tr_cl_normal,
        .stats = tr_cl_stats,
        .line = tr_cl_line,
        .radial = tr_cl_radial,
        .histogram = tr_cl_histogram,
        .any = tr_cl_any,
        .spot = tr_cl_spot,
        .moments = tr_cl_moments,
        .select = tr_cl_select,
        .regions = tr_cl_regions,
        .glare = tr_cl_glare,
        .read_all = tr_cl_read_all,
        .close = close_device,
    };
    tr_cl_device *device = tr_alloc(1, sizeof *device, error);
    if (!device)
        return NULL;
    device->base = (tr_device){.backend = &backend, .info = *info};
    device->id = tr_cl_find_listed(info->id);
    if (read_limits(device, error) && connect_to(device, error))
        return &device->base;
    close_device(&device->base);
    return NULL;
}
