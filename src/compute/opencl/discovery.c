/* Finds the OpenCL devices, and explains a missing GPU. */
#include "compute/opencl/context.h"
#include "compute/opencl/opencl.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_PLATFORMS = 16,
    MOST_DEVICES = 64,
};

static struct {
    cl_device_id handle;
    tr_device_info info;
} listed[MOST_DEVICES];
static uint32_t listed_count;

static bool can_write_cache(void)
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    char path[4096];
    if (cache && cache[0])
        snprintf(path, sizeof path, "%s", cache);
    else if (home && home[0])
        snprintf(path, sizeof path, "%s/.cache", home);
    else
        return false;
    mkdir(path, 0700);
    strncat(path, "/pocl", sizeof path - strlen(path) - 1);
    mkdir(path, 0700);
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode) && access(path, W_OK | X_OK) == 0;
}

/* PoCL lists no device, and says nothing, when it has nowhere to keep compiled kernels. It runs
 * what it finds there, so a folder that someone else could have filled will not do. */
static void lend_cache_folder(void)
{
    const char *temporary = getenv("TMPDIR");
    char path[4096];
    snprintf(path, sizeof path, "%s/transect-pocl-%lu",
             temporary && temporary[0] ? temporary : "/tmp", (unsigned long)getuid());
    mkdir(path, 0700);
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == getuid() &&
        (status.st_mode & 077) == 0)
        setenv("POCL_CACHE_DIR", path, 0);
}

void tr_opencl_prepare_environment(void)
{
    /* PoCL's handler would hide a division by zero in our own code. */
    setenv("POCL_SIGFPE_HANDLER", "0", 0);
    if (!getenv("POCL_CACHE_DIR") && !can_write_cache())
        lend_cache_folder();
}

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

/* False for a device that cannot build our kernels or read our bytes. */
static bool describe(cl_platform_id platform, cl_device_id device, tr_device_info *info)
{
    cl_device_type type;
    cl_bool available, compiles, little_endian;
    char name[1024] = "", driver[1024] = "", platform_name[1024] = "";
    *info = (tr_device_info){0};
    if (!ask(device, CL_DEVICE_TYPE, &type, sizeof type) ||
        !ask(device, CL_DEVICE_AVAILABLE, &available, sizeof available) ||
        !ask(device, CL_DEVICE_COMPILER_AVAILABLE, &compiles, sizeof compiles) ||
        !ask(device, CL_DEVICE_ENDIAN_LITTLE, &little_endian, sizeof little_endian) ||
        !ask(device, CL_DEVICE_NAME, name, sizeof name - 1) ||
        !ask(device, CL_DEVICE_MAX_COMPUTE_UNITS, &info->compute_units, sizeof(cl_uint)) ||
        !ask(device, CL_DEVICE_GLOBAL_MEM_SIZE, &info->memory_bytes, sizeof(cl_ulong)) ||
        !ask(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, &info->max_buffer_bytes, sizeof(cl_ulong)) ||
        !available || !compiles || !little_endian)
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

/* The ICD loader would have loaded the driver already, had it been told of it. */
static bool nvidia_is_unregistered(void)
{
    static const char library[] = "libnvidia-opencl.so.1";
    void *loaded = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    if (loaded) {
        dlclose(loaded);
        return false;
    }
    void *installed = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
    if (installed)
        dlclose(installed);
    return installed != NULL;
}

void tr_opencl_gpu_advice(char *advice, size_t size)
{
    snprintf(advice, size, "%s",
             nvidia_is_unregistered()
                 ? "NVIDIA's OpenCL driver is installed but not registered. As root, run: "
                   "mkdir -p /etc/OpenCL/vendors && "
                   "echo libnvidia-opencl.so.1 > /etc/OpenCL/vendors/nvidia.icd"
                 : "To use a GPU, install its OpenCL driver: nvidia-opencl-icd for NVIDIA, "
                   "intel-opencl-icd for Intel, or mesa-opencl-icd for AMD.");
}
