/* An OpenCL driver with one GPU that can be listed and never started. MOCK_DRIVER is "old" for one
 * with OpenCL C 1.1, and "empty" for one that finds no platform. With MOCK_EXTENSIONS, it has the
 * embedded profile and those extensions. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static cl_icd_dispatch calls;
static const cl_icd_dispatch *the_platform = &calls, *the_device = &calls;

static bool acts(const char *how)
{
    const char *setting = getenv("MOCK_DRIVER");
    return setting && strcmp(setting, how) == 0;
}

static cl_int answer(const char *text, size_t size, void *value, size_t *used)
{
    if (used)
        *used = strlen(text) + 1;
    if (value && size <= strlen(text))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, text, strlen(text) + 1);
    return CL_SUCCESS;
}

static cl_int describe_platform(cl_platform_id platform, cl_platform_info what, size_t size,
                                void *value, size_t *used)
{
    (void)platform;
    return answer(what == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd" : "Mock", size, value, used);
}

static cl_int list_platforms(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    if (count)
        *count = !acts("empty");
    if (capacity > 0)
        platforms[0] = (cl_platform_id)&the_platform;
    return acts("empty") ? CL_PLATFORM_NOT_FOUND_KHR : CL_SUCCESS;
}

static cl_int list_devices(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                           cl_device_id *devices, cl_uint *count)
{
    (void)platform;
    if (!(type & CL_DEVICE_TYPE_GPU))
        return CL_DEVICE_NOT_FOUND;
    if (count)
        *count = 1;
    if (capacity > 0)
        devices[0] = (cl_device_id)&the_device;
    return CL_SUCCESS;
}

static cl_int describe_device(cl_device_id device, cl_device_info what, size_t size, void *value,
                              size_t *used)
{
    (void)device;
    if (what == CL_DEVICE_NAME || what == CL_DRIVER_VERSION)
        return answer("Mock GPU", size, value, used);
    if (what == CL_DEVICE_OPENCL_C_VERSION)
        return answer(acts("old") ? "OpenCL C 1.1 " : "OpenCL C 1.2 ", size, value, used);
    const char *extensions = getenv("MOCK_EXTENSIONS");
    if (what == CL_DEVICE_PROFILE)
        return answer(extensions ? "EMBEDDED_PROFILE" : "FULL_PROFILE", size, value, used);
    if (what == CL_DEVICE_EXTENSIONS)
        return answer(extensions ? extensions : "", size, value, used);
    const cl_ulong number = what == CL_DEVICE_TYPE       ? CL_DEVICE_TYPE_GPU
                            : what == CL_DEVICE_PLATFORM ? (cl_ulong)&the_platform
                                                         : 1;
    memcpy(value, &number, size < sizeof number ? size : sizeof number);
    return CL_SUCCESS;
}

static cl_context refuse_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *data, cl_int *status)
{
    (void)properties, (void)count, (void)devices, (void)notify, (void)data;
    *status = CL_DEVICE_NOT_AVAILABLE;
    return NULL;
}

void *clGetExtensionFunctionAddress(const char *func_name)
{
    calls.clGetPlatformInfo = describe_platform;
    calls.clGetDeviceIDs = list_devices;
    calls.clGetDeviceInfo = describe_device;
    calls.clCreateContext = refuse_context;
    if (strcmp(func_name, "clIcdGetPlatformIDsKHR") == 0)
        return (void *)list_platforms;
    return strcmp(func_name, "clGetPlatformInfo") == 0 ? (void *)describe_platform : NULL;
}
