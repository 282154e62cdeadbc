/* The buffers that a device keeps from job to job: scratch on the device, and pinned on the host.
 */
#include "backends/opencl/context.h"

#include "base/clock.h"

void tr_cl_release_buffer(cl_mem *buffer)
{
    if (*buffer)
        clReleaseMemObject(*buffer);
    *buffer = NULL;
}

/* With room to spare, so that a region growing under the pointer does not allocate at each step. */
static size_t roomy(const tr_cl_device *device, size_t bytes)
{
    const uint64_t spare = TR_MIN(TR_MAX(bytes / 2, 1 << 16), 16 << 20);
    return TR_MAX(bytes, TR_MIN(bytes + spare, device->base.info.max_buffer_bytes));
}

cl_mem tr_cl_scratch(tr_cl_device *device, uint32_t slot, size_t bytes, tr_error *error)
{
    if (device->scratch[slot] && device->scratch_bytes[slot] >= bytes)
        return device->scratch[slot];
    const double began = tr_clock_ms();
    tr_cl_release_buffer(&device->scratch[slot]);
    device->scratch_bytes[slot] = roomy(device, bytes);
    cl_int status;
    device->scratch[slot] = clCreateBuffer(device->context, CL_MEM_READ_WRITE,
                                           device->scratch_bytes[slot], NULL, &status);
    device->timing->start_ms += tr_clock_ms() - began;
    return tr_cl_check(device, status, "clCreateBuffer", error) ? device->scratch[slot] : NULL;
}

void tr_cl_unpin(tr_cl_device *device, tr_cl_pinned *pinned)
{
    if (pinned->memory)
        clEnqueueUnmapMemObject(device->queue, pinned->buffer, pinned->memory, 0, NULL, NULL);
    tr_cl_release_buffer(&pinned->buffer);
    *pinned = (tr_cl_pinned){0};
}

bool tr_cl_pin(tr_cl_device *device, tr_cl_pinned *pinned, size_t bytes, tr_error *error)
{
    if (pinned->memory && pinned->bytes >= bytes)
        return true;
    /* Launches that are still running must not be counted as this set-up's time. */
    if (!tr_cl_finish(device, error))
        return false;
    const double began = tr_clock_ms();
    tr_cl_unpin(device, pinned);
    pinned->bytes = roomy(device, bytes);
    cl_int status;
    pinned->buffer = clCreateBuffer(device->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                    pinned->bytes, NULL, &status);
    if (!tr_cl_check(device, status, "clCreateBuffer", error))
        return false;
    pinned->memory =
        clEnqueueMapBuffer(device->queue, pinned->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                           pinned->bytes, 0, NULL, NULL, &status);
    device->timing->start_ms += tr_clock_ms() - began;
    return tr_cl_check(device, status, "clEnqueueMapBuffer", error);
}
