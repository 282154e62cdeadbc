#include "backends/opencl/context.h"

static const char *explain(cl_int status)
{
    switch (status) {
    case CL_DEVICE_NOT_AVAILABLE:
        return "the device is not available";
    case CL_COMPILER_NOT_AVAILABLE:
        return "the driver has no compiler";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_INVALID_BUFFER_SIZE:
        return "the device is out of memory";
    case CL_OUT_OF_RESOURCES:
        return "the device is out of resources, or was reset";
    case CL_OUT_OF_HOST_MEMORY:
        return "the driver is out of memory";
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
        return "the device did not finish its work";
    default:
        return "the driver reported an error";
    }
}

bool tr_cl_check(const tr_cl_device *device, cl_int status, const char *call, tr_error *error)
{
    return status == CL_SUCCESS || tr_fail(error, TR_ERROR_DEVICE, "%s failed: %s (%s returned %d)",
                                           device->base.info.id, explain(status), call, status);
}
