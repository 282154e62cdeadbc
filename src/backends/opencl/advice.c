/* Explains a missing GPU. */
#include "backends/opencl/context.h"
#include "backends/opencl/opencl.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define VENDORS "/etc/OpenCL/vendors"
#define NVIDIA_DRIVER "libnvidia-opencl.so.1"

static bool nvidia_is_installed(void)
{
    void *library = dlopen(NVIDIA_DRIVER, RTLD_LAZY | RTLD_LOCAL);
    if (library)
        dlclose(library);
    return library != NULL;
}

/* Whether the ICD loader was told of it. The loader drops a driver that finds no device. */
static bool nvidia_is_registered(const char *vendors)
{
    char text[PATH_MAX];
    snprintf(text, sizeof text, "%s/*.icd", vendors);
    glob_t entries = {0};
    bool registered = false;
    glob(text, 0, NULL, &entries);
    for (size_t i = 0; i < entries.gl_pathc && !registered; i++) {
        FILE *entry = fopen(entries.gl_pathv[i], "re");
        if (!entry)
            continue;
        registered = fgets(text, sizeof text, entry) && strstr(text, "libnvidia-opencl");
        fclose(entry);
    }
    globfree(&entries);
    return registered;
}

void tr_opencl_gpu_advice(char *advice, size_t size)
{
    const char *vendors = getenv("OCL_ICD_VENDORS");
    const bool redirected = vendors && vendors[0];
    const char *unusable = tr_cl_unusable_gpu();
    const bool nvidia = nvidia_is_installed();
    if (nvidia && !nvidia_is_registered(redirected ? vendors : VENDORS))
        snprintf(advice, size,
                 "NVIDIA's OpenCL driver is installed but not registered. %s root, run: "
                 "mkdir -p " VENDORS " && echo " NVIDIA_DRIVER " > " VENDORS "/nvidia.icd",
                 redirected ? "Unset OCL_ICD_VENDORS and, as" : "As");
    else
        snprintf(advice, size, "%s",
                 unusable ? unusable
                 : nvidia ? "NVIDIA's OpenCL driver is registered but finds no device; "
                            "see whether nvidia-smi does."
                          : "To use a GPU, install its OpenCL driver: nvidia-opencl-icd for "
                            "NVIDIA, or intel-opencl-icd for Intel. " TR_CL_AMD_ADVICE);
}
