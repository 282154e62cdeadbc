/* Finds the OpenCL devices that can run our kernels. */
#include "backends/opencl/context.h"
#include "backends/opencl/opencl.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_PLATFORMS = 16,
    MOST_DEVICES = 64,
};

static struct {
    cl_device_id handle;
    tr_device_info info;
} listed[MOST_DEVICES];
static uint32_t listed_count;
static char unusable_gpu[320];

static void copy_trimmed(char *to, size_t size, const char *text)
{
    text += strspn(text, " ");
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == ' ')
        length--;
    snprintf(to, size, "%.*s", (int)length, text);
}

static bool ask(cl_device_id device, cl_device_info what, void *answer, size_t size)
{
    return clGetDeviceInfo(device, what, size, answer, NULL) == CL_SUCCESS;
}

/* They are optional in the embedded profile. */
static bool has_64_bit_integers(cl_device_id device)
{
    char text[16384] = "";
    if (!ask(device, CL_DEVICE_PROFILE, text, sizeof text - 1) || !strstr(text, "EMBEDDED"))
        return true;
    return ask(device, CL_DEVICE_EXTENSIONS, text, sizeof text - 1) &&
           strstr(text, "cles_khr_int64");
}

/* Why a device cannot build our kernels or read our bytes; NULL if it can. */
static const char *find_obstacle(cl_device_id device)
{
    cl_bool available, compiles, little_endian;
    char language[1024] = "";
    if (!ask(device, CL_DEVICE_AVAILABLE, &available, sizeof available) ||
        !ask(device, CL_DEVICE_COMPILER_AVAILABLE, &compiles, sizeof compiles) ||
        !ask(device, CL_DEVICE_ENDIAN_LITTLE, &little_endian, sizeof little_endian) ||
        !ask(device, CL_DEVICE_OPENCL_C_VERSION, language, sizeof language - 1))
        return "its driver does not answer";
    if (strncmp(language, "OpenCL C 1.0", 12) == 0 || strncmp(language, "OpenCL C 1.1", 12) == 0)
        return "its driver is older than OpenCL 1.2";
    if (!has_64_bit_integers(device))
        return "it has no 64-bit integers";
    return !available       ? "it is not available"
           : !compiles      ? "its driver has no compiler"
           : !little_endian ? "it is big-endian"
                            : NULL;
}

static bool describe(cl_platform_id platform, cl_device_id device, tr_device_info *info)
{
    cl_device_type type;
    char name[1024] = "", driver[1024] = "", platform_name[1024] = "";
    *info = (tr_device_info){0};
    if (!ask(device, CL_DEVICE_TYPE, &type, sizeof type) ||
        !ask(device, CL_DEVICE_NAME, name, sizeof name - 1) ||
        !ask(device, CL_DEVICE_MAX_COMPUTE_UNITS, &info->compute_units, sizeof(cl_uint)) ||
        !ask(device, CL_DEVICE_GLOBAL_MEM_SIZE, &info->memory_bytes, sizeof(cl_ulong)) ||
        !ask(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, &info->max_buffer_bytes, sizeof(cl_ulong)))
        return false;
    cl_device_fp_config doubles = 0;
    info->has_fp64 = ask(device, CL_DEVICE_DOUBLE_FP_CONFIG, &doubles, sizeof doubles) && doubles;
    info->compute_units = TR_MAX(info->compute_units, 1);
    info->kind = type & CL_DEVICE_TYPE_GPU   ? TR_DEVICE_GPU
                 : type & CL_DEVICE_TYPE_CPU ? TR_DEVICE_CPU
                                             : TR_DEVICE_OTHER;
    ask(device, CL_DRIVER_VERSION, driver, sizeof driver - 1);
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name - 1, platform_name, NULL);
    copy_trimmed(info->name, sizeof info->name, name);
    copy_trimmed(info->driver, sizeof info->driver, driver);
    copy_trimmed(info->platform, sizeof info->platform, platform_name);
    return true;
}

static void list_platform(cl_platform_id platform)
{
    cl_device_id devices[MOST_DEVICES];
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, devices, &count) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < TR_MIN(count, MOST_DEVICES) && listed_count < MOST_DEVICES; i++) {
        tr_device_info *info = &listed[listed_count].info;
        if (!describe(platform, devices[i], info))
            continue;
        const char *obstacle = find_obstacle(devices[i]);
        if (obstacle && info->kind == TR_DEVICE_GPU)
            snprintf(unusable_gpu, sizeof unusable_gpu, "%.100s cannot be used: %s.%s", info->name,
                     obstacle, strcmp(info->platform, "Clover") == 0 ? " " TR_CL_AMD_ADVICE : "");
        if (obstacle)
            continue;
        uint32_t of_its_kind = 0;
        for (uint32_t earlier = 0; earlier < listed_count; earlier++)
            of_its_kind += listed[earlier].info.kind == info->kind;
        snprintf(info->id, sizeof info->id, "%s%u", tr_device_kind_name(info->kind), of_its_kind);
        listed[listed_count++].handle = devices[i];
    }
}

static void list_all(void)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    tr_cl_mend_pocl_cache();
    if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &count) == CL_SUCCESS)
        for (cl_uint i = 0; i < TR_MIN(count, MOST_PLATFORMS); i++)
            list_platform(platforms[i]);
}

uint32_t tr_opencl_list(tr_device_info *devices, uint32_t capacity)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_all);
    uint32_t count = 0;
    for (tr_device_kind kind = TR_DEVICE_GPU; kind < TR_DEVICE_HOST; kind++)
        for (uint32_t i = 0; i < listed_count && count < capacity; i++)
            if (listed[i].info.kind == kind)
                devices[count++] = listed[i].info;
    return count;
}

cl_device_id tr_cl_find_listed(const char *id)
{
    for (uint32_t i = 0; i < listed_count; i++)
        if (strcmp(listed[i].info.id, id) == 0)
            return listed[i].handle;
    return NULL;
}

const char *tr_cl_unusable_gpu(void)
{
    return unusable_gpu[0] ? unusable_gpu : NULL;
}
