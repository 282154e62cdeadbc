/* The calls to OpenCL. The kinds of fault:
 *   opencl    a call on a started device returns an error
 *   command   a queued command is accepted and never runs, as only its event tells
 *   listing   a call that lists or describes devices returns an error
 * While the file FAULT_LOST exists, every call on a started device fails, and while FAULT_STALL
 * does, each one waits. FAULT_GROUP is the largest work-group that any kernel can have. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "fault.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

enum {
    MOST_PROGRAMS = 16
};

/* A sweep would build each program hundreds of times, so it keeps them, and their context. It
 * measures one kind of pixel, so their options never differ. */
static cl_context kept_context;
static struct {
    uintptr_t sources;
    cl_program program;
    bool built;
} kept[MOST_PROGRAMS];

static cl_context last_context;
static cl_event dropped;

static bool fails(void)
{
    const char *lost = getenv("FAULT_LOST"), *stall = getenv("FAULT_STALL");
    while (stall && access(stall, F_OK) == 0)
        usleep(10000);
    return fault_due("opencl") || (lost && access(lost, F_OK) == 0);
}

static void *refuse(cl_int *status)
{
    *status = CL_OUT_OF_RESOURCES;
    return NULL;
}

static void *count(void *object)
{
    fault_held += object != NULL;
    return object;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments come with their own */
// NOLINTBEGIN(bugprone-macro-parentheses): the lists bring their own.
#define FALLIBLE(condition, name, parameters, arguments)                                           \
    cl_int name parameters                                                                         \
    {                                                                                              \
        return (condition) ? CL_OUT_OF_RESOURCES : NEXT(name) arguments;                           \
    }
// NOLINTEND(bugprone-macro-parentheses)
/* NOLINTEND(bugprone-macro-parentheses) */

#define RELEASE(name, type)                                                                        \
    cl_int name(type object)                                                                       \
    {                                                                                              \
        fault_held--;                                                                              \
        return NEXT(name)(object);                                                                 \
    }

#define QUERY size_t size, void *value, size_t *used
#define WAITS cl_uint waits, const cl_event *list, cl_event *event

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
FALLIBLE(fault_due("listing"), clGetPlatformIDs, (cl_uint n, cl_platform_id *ids, cl_uint *found),
         (n, ids, found))
FALLIBLE(fault_due("listing"), clGetPlatformInfo, (cl_platform_id id, cl_platform_info what, QUERY),
         (id, what, size, value, used))
FALLIBLE(fault_due("listing"), clGetDeviceIDs,
         (cl_platform_id id, cl_device_type type, cl_uint n, cl_device_id *ids, cl_uint *found),
         (id, type, n, ids, found))
FALLIBLE(fault_due("listing") || fault_due("opencl"), clGetDeviceInfo,
         (cl_device_id id, cl_device_info what, QUERY), (id, what, size, value, used))
FALLIBLE(fails(), clGetKernelInfo, (cl_kernel kernel, cl_kernel_info what, QUERY),
         (kernel, what, size, value, used))
FALLIBLE(fails(), clGetEventInfo, (cl_event event, cl_event_info what, QUERY),
         (event, what, size, value, used))
FALLIBLE(fails(), clGetEventProfilingInfo, (cl_event event, cl_profiling_info what, QUERY),
         (event, what, size, value, used))
FALLIBLE(fails(), clSetKernelArg, (cl_kernel kernel, cl_uint i, size_t size, const void *value),
         (kernel, i, size, value))
FALLIBLE(fails(), clFlush, (cl_command_queue queue), (queue))

RELEASE(clReleaseContext, cl_context)
RELEASE(clReleaseCommandQueue, cl_command_queue)
RELEASE(clReleaseProgram, cl_program)
RELEASE(clReleaseKernel, cl_kernel)
RELEASE(clReleaseMemObject, cl_mem)
RELEASE(clReleaseEvent, cl_event)

cl_int clRetainEvent(cl_event event)
{
    return fails() ? CL_OUT_OF_RESOURCES : NEXT(clRetainEvent)(count(event));
}

/* A device that has failed does no more work, so these wait before they say so. */
cl_int clFinish(cl_command_queue queue)
{
    const cl_int status = NEXT(clFinish)(queue);
    return fails() ? CL_OUT_OF_RESOURCES : status;
}

cl_int clWaitForEvents(cl_uint n, const cl_event *events)
{
    if (events[0] == dropped)
        return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    const cl_int status = NEXT(clWaitForEvents)(n, events);
    return fails() ? CL_OUT_OF_RESOURCES : status;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id id, cl_kernel_work_group_info what,
                                QUERY)
{
    if (fails())
        return CL_OUT_OF_RESOURCES;
    const char *most = getenv("FAULT_GROUP");
    if (!most || what != CL_KERNEL_WORK_GROUP_SIZE)
        return NEXT(clGetKernelWorkGroupInfo)(kernel, id, what, size, value, used);
    *(size_t *)value = strtoul(most, NULL, 10);
    return CL_SUCCESS;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint n,
                           const cl_device_id *ids,
                           void (*notify)(const char *, const void *, size_t, void *), void *data,
                           cl_int *status)
{
    if (fails())
        return refuse(status);
    *status = CL_SUCCESS;
    last_context = kept_context ? kept_context
                                : NEXT(clCreateContext)(properties, n, ids, notify, data, status);
    if (getenv("FAULT"))
        NEXT(clRetainContext)(kept_context = last_context);
    return count(last_context);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id id,
                                      cl_command_queue_properties properties, cl_int *status)
{
    return fails() ? refuse(status)
                   : count(NEXT(clCreateCommandQueue)(context, id, properties, status));
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                      cl_int *status)
{
    return fails() ? refuse(status)
                   : count(NEXT(clCreateBuffer)(context, flags, size, host, status));
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint n, const char **texts,
                                     const size_t *lengths, cl_int *status)
{
    if (fails())
        return refuse(status);
    if (!kept_context)
        return count(NEXT(clCreateProgramWithSource)(context, n, texts, lengths, status));
    uintptr_t sources = 0;
    for (cl_uint i = 0; i < n; i++)
        sources = 31 * sources + (uintptr_t)texts[i];
    size_t slot = 0;
    while (kept[slot].program && kept[slot].sources != sources)
        if (++slot == MOST_PROGRAMS)
            abort();
    if (!kept[slot].program)
        kept[slot].program = NEXT(clCreateProgramWithSource)(context, n, texts, lengths, status);
    kept[slot].sources = sources;
    *status = NEXT(clRetainProgram)(kept[slot].program);
    return count(kept[slot].program);
}

cl_int clBuildProgram(cl_program program, cl_uint n, const cl_device_id *ids, const char *options,
                      void (*notify)(cl_program, void *), void *data)
{
    if (fails())
        return CL_BUILD_PROGRAM_FAILURE;
    for (size_t slot = 0; slot < MOST_PROGRAMS; slot++)
        if (kept[slot].program == program) {
            if (kept[slot].built)
                return CL_SUCCESS;
            kept[slot].built = true;
        }
    return NEXT(clBuildProgram)(program, n, ids, options, notify, data);
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint n, cl_kernel *kernels, cl_uint *made)
{
    const cl_int status =
        fails() ? CL_OUT_OF_RESOURCES : NEXT(clCreateKernelsInProgram)(program, n, kernels, made);
    fault_held += status == CL_SUCCESS ? *made : 0;
    return status;
}

/* True if the command must not reach the driver. */
static bool intercept(bool blocking, cl_event *event, cl_int *status)
{
    *status = CL_OUT_OF_RESOURCES;
    if (fails())
        return true;
    const bool drop = fault_due("command");
    if (drop && blocking)
        return true;
    fault_held += event != NULL;
    *status = CL_SUCCESS;
    if (drop && event) {
        *event = dropped = NEXT(clCreateUserEvent)(last_context, status);
        NEXT(clRetainEvent)(dropped); /* so that no later event has its address */
        NEXT(clSetUserEventStatus)(dropped, CL_OUT_OF_RESOURCES);
    }
    return drop;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes,
                              const size_t *offset, const size_t *items, const size_t *group, WAITS)
{
    const char *most = getenv("FAULT_GROUP");
    if (most && group[0] > strtoul(most, NULL, 10))
        return CL_INVALID_WORK_GROUP_SIZE;
    cl_int status;
    if (intercept(false, event, &status))
        return status;
    return NEXT(clEnqueueNDRangeKernel)(queue, kernel, axes, offset, items, group, waits, list,
                                        event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *to, WAITS)
{
    cl_int status;
    if (intercept(blocking, event, &status))
        return status;
    return NEXT(clEnqueueReadBuffer)(queue, buffer, blocking, offset, size, to, waits, list, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void *from, WAITS)
{
    cl_int status;
    if (intercept(blocking, event, &status))
        return status;
    return NEXT(clEnqueueWriteBuffer)(queue, buffer, blocking, offset, size, from, waits, list,
                                      event);
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, WAITS, cl_int *status)
{
    return fails() ? refuse(status)
                   : NEXT(clEnqueueMapBuffer)(queue, buffer, blocking, flags, offset, size, waits,
                                              list, event, status);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
