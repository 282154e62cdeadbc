/* Launches and copies, each timed by its event. */
#include "backends/opencl/context.h"

#include "base/clock.h"

double tr_cl_span_ms(cl_event first, cl_event last)
{
    cl_ulong start, end;
    if (clGetEventProfilingInfo(first, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL) ||
        clGetEventProfilingInfo(last, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL))
        return 0;
    return end > start ? (double)(end - start) / 1e6 : 0;
}

void tr_cl_abandon(tr_cl_device *device)
{
    clFinish(device->queue);
    while (device->pending_count > 0)
        clReleaseEvent(device->pending[--device->pending_count]);
}

static bool is_launch(cl_event event)
{
    cl_command_type type = 0;
    clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL);
    return type != CL_COMMAND_WRITE_BUFFER;
}

/* A command that failed on the device says so only through its event, and those after it may run
 * all the same. */
static bool count_launches(tr_cl_device *device, tr_error *error)
{
    bool succeeded = true;
    while (device->pending_count > 0) {
        cl_event event = device->pending[--device->pending_count];
        cl_int state = CL_COMPLETE;
        const cl_int status =
            clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
        succeeded = succeeded && tr_cl_check(device, status, "clGetEventInfo", error) &&
                    tr_cl_check(device, TR_MIN(state, 0), "a queued command", error);
        device->timing->kernel_ms += is_launch(event) ? tr_cl_span_ms(event, event) : 0;
        clReleaseEvent(event);
    }
    return succeeded;
}

bool tr_cl_finish(tr_cl_device *device, tr_error *error)
{
    return tr_cl_check(device, clFinish(device->queue), "clFinish", error) &&
           count_launches(device, error);
}

static bool enqueue(tr_cl_device *device, cl_kernel kernel, size_t groups, size_t group,
                    tr_error *error)
{
    const size_t items = groups * group;
    const cl_int status = clEnqueueNDRangeKernel(device->queue, kernel, 1, NULL, &items, &group, 0,
                                                 NULL, &device->pending[device->pending_count]);
    device->pending_count += status == CL_SUCCESS;
    return tr_cl_check(device, status, "clEnqueueNDRangeKernel", error);
}

bool tr_cl_launch(tr_cl_device *device, tr_cl_program *program, const char *kernel, size_t groups,
                  const tr_cl_argument *arguments, tr_error *error)
{
    bool first_use;
    cl_kernel handle = tr_cl_program_kernel(program, kernel, &first_use);
    if (!handle)
        return tr_fail(error, TR_ERROR_DEVICE,
                       "%s built a program without its kernel %s; delete the driver's cache",
                       device->base.info.id, kernel);
    for (cl_uint i = 0; arguments[i].size > 0; i++)
        if (!tr_cl_check(device, clSetKernelArg(handle, i, arguments[i].size, arguments[i].value),
                         "clSetKernelArg", error))
            return false;
    if ((first_use || device->pending_count == TR_CL_PENDING_COUNT) && !tr_cl_finish(device, error))
        return false;
    if (!first_use)
        return enqueue(device, handle, groups, tr_cl_program_group(program), error);

    /* Drivers finish compiling at a kernel's first launch, and no event shows it. */
    const double began = tr_clock_ms(), kernel_ms = device->timing->kernel_ms;
    if (!enqueue(device, handle, groups, tr_cl_program_group(program), error) ||
        !tr_cl_finish(device, error))
        return false;
    const double unexplained = tr_clock_ms() - began - (device->timing->kernel_ms - kernel_ms);
    device->timing->build_ms += TR_MAX(unexplained, 0);
    return true;
}

const void *tr_cl_read(tr_cl_device *device, cl_mem buffer, size_t bytes, tr_error *error)
{
    if (!tr_cl_pin(device, &device->readback, bytes, error))
        return NULL;
    cl_event event;
    cl_int status = clEnqueueReadBuffer(device->queue, buffer, CL_FALSE, 0, bytes,
                                        device->readback.memory, 0, NULL, &event);
    if (!tr_cl_check(device, status, "clEnqueueReadBuffer", error))
        return NULL;
    status = clWaitForEvents(1, &event);
    device->timing->readback_ms += tr_cl_span_ms(event, event);
    clReleaseEvent(event);
    const bool done =
        tr_cl_check(device, status, "clWaitForEvents", error) && count_launches(device, error);
    return done ? device->readback.memory : NULL;
}

bool tr_cl_write(tr_cl_device *device, cl_mem buffer, const void *data, size_t bytes,
                 tr_error *error)
{
    const cl_int status =
        clEnqueueWriteBuffer(device->queue, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL);
    return tr_cl_check(device, status, "clEnqueueWriteBuffer", error);
}

/* Not clEnqueueFillBuffer, whose bytes Oclgrind takes for unwritten. */
bool tr_cl_clear(tr_cl_device *device, cl_mem buffer, size_t bytes, tr_error *error)
{
    static uint8_t zeros[1 << 20];
    for (size_t at = 0; at < bytes; at += sizeof zeros) {
        if (device->pending_count == TR_CL_PENDING_COUNT && !tr_cl_finish(device, error))
            return false;
        const cl_int status = clEnqueueWriteBuffer(device->queue, buffer, CL_FALSE, at,
                                                   TR_MIN(bytes - at, sizeof zeros), zeros, 0, NULL,
                                                   &device->pending[device->pending_count]);
        if (!tr_cl_check(device, status, "clEnqueueWriteBuffer", error))
            return false;
        device->pending_count++;
    }
    return true;
}
