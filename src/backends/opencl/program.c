/* Builds programs, and keeps them for as long as the device runs. Between runs the drivers keep
 * them: their caches are keyed on the device, the source and the options. */
#include "backends/opencl/context.h"

#include "backends/opencl/sources.h"
#include "base/clock.h"
#include "base/memory.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_KERNELS = 24,
};

struct tr_cl_program {
    tr_cl_program *next;
    tr_cl_spec spec;
    uint32_t group;
    cl_program handle;
    cl_uint kernel_count;
    cl_kernel kernels[MOST_KERNELS];
    char names[MOST_KERNELS][64];
    bool used[MOST_KERNELS];
};

static const char *const common_files[] = {
    "real.cl",          "shared/reading.h", "shared/stats.h",   "shared/bins.h",  "shared/line.h",
    "shared/moments.h", "shared/normal.h",  "shared/regions.h", "shared/rings.h", "shared/spot.h"};

static const char *source_text(const char *name)
{
    const tr_cl_source *source = tr_cl_sources;
    while (source->name && strcmp(source->name, name) != 0)
        source++;
    assert(source->name);
    return source->text;
}

static bool same_spec(const tr_cl_spec *a, const tr_cl_spec *b)
{
    for (size_t i = 0; i < TR_COUNT(a->files); i++)
        if (strcmp(a->files[i] ? a->files[i] : "", b->files[i] ? b->files[i] : "") != 0)
            return false;
    return a->group == b->group && strcmp(a->options, b->options) == 0;
}

static void release_handles(tr_cl_program *program)
{
    for (cl_uint i = 0; i < program->kernel_count; i++)
        clReleaseKernel(program->kernels[i]);
    if (program->handle)
        clReleaseProgram(program->handle);
    program->kernel_count = 0;
    program->handle = NULL;
}

static bool fail_with_log(const tr_cl_device *device, const tr_cl_program *program, tr_error *error)
{
    size_t size = 0;
    clGetProgramBuildInfo(program->handle, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = tr_alloc(size + 1, 1, error);
    if (!log)
        return false;
    clGetProgramBuildInfo(program->handle, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    const char *first_error = strstr(log, "error");
    while (first_error && first_error > log && first_error[-1] != '\n')
        first_error--;
    tr_error_set(error, TR_ERROR_DEVICE, "%s could not build its kernels: %s", device->base.info.id,
                 first_error ? first_error : log);
    free(log);
    return false;
}

static const char *driver_options(const tr_cl_device *device)
{
    const char *platform = device->base.info.platform;
    /* Oclgrind cannot run some of the instructions that its own optimiser and inliner make. */
    if (strcmp(platform, "Oclgrind") == 0)
        return " -cl-opt-disable -DSIMULATED";
    return strcmp(platform, "Portable Computing Language") == 0 ? " -DON_POCL" : "";
}

static bool compile(tr_cl_device *device, tr_cl_program *program, tr_error *error)
{
    const tr_cl_spec *spec = &program->spec;
    const char *texts[TR_COUNT(common_files) + TR_COUNT(spec->files)];
    cl_uint count = 0;
    for (; count < TR_COUNT(common_files); count++)
        texts[count] = source_text(common_files[count]);
    for (size_t i = 0; i < TR_COUNT(spec->files) && spec->files[i]; i++)
        texts[count++] = source_text(spec->files[i]);
    cl_int status;
    program->handle = clCreateProgramWithSource(device->context, count, texts, NULL, &status);
    if (!tr_cl_check(device, status, "clCreateProgramWithSource", error))
        return false;

    /* Without -w, some drivers print their count of warnings on our standard error. */
    char options[sizeof spec->options + 160];
    snprintf(options, sizeof options,
             "-cl-std=CL1.2 -w -DHAS_FP64=%d -DKEEPS_TINY_FLOATS=%d -DGPU_SHAPE=%d -DGROUP=%u "
             "-DNVIDIA=%u %s%s",
             device->base.info.has_fp64, device->keeps_tiny_floats, device->gpu_shape,
             program->group, device->nvidia, spec->options, driver_options(device));
    status = clBuildProgram(program->handle, 1, &device->id, options, NULL, NULL);
    if (status == CL_BUILD_PROGRAM_FAILURE)
        return fail_with_log(device, program, error);
    if (!tr_cl_check(device, status, "clBuildProgram", error))
        return false;
    status = clCreateKernelsInProgram(program->handle, MOST_KERNELS, program->kernels, &count);
    program->kernel_count = status == CL_SUCCESS ? count : 0;
    return tr_cl_check(device, status, "clCreateKernelsInProgram", error);
}

/* Learns the kernels' names, and whether the device can run each at the program's group size. */
static bool inspect(tr_cl_device *device, tr_cl_program *program, bool *fits, tr_error *error)
{
    *fits = true;
    for (cl_uint i = 0; i < program->kernel_count; i++) {
        cl_kernel kernel = program->kernels[i];
        size_t group = 0;
        cl_ulong local_bytes = 0;
        cl_int status = clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof program->names[i],
                                        program->names[i], NULL);
        if (status == CL_SUCCESS)
            status = clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                                              sizeof group, &group, NULL);
        if (status == CL_SUCCESS)
            status = clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_LOCAL_MEM_SIZE,
                                              sizeof local_bytes, &local_bytes, NULL);
        if (!tr_cl_check(device, status, "clGetKernelWorkGroupInfo", error))
            return false;
        *fits = *fits && group >= program->group && local_bytes <= device->local_bytes;
    }
    return true;
}

static bool build(tr_cl_device *device, tr_cl_program *program, tr_error *error)
{
    for (program->group = program->spec.group; program->group > 0; program->group /= 2) {
        if (program->group > device->max_group)
            continue;
        bool fits;
        if (!compile(device, program, error) || !inspect(device, program, &fits, error))
            return false;
        if (fits)
            return true;
        release_handles(program);
    }
    return tr_fail(error, TR_ERROR_DEVICE, "%s has too little local memory", device->base.info.id);
}

tr_cl_program *tr_cl_program_get(tr_cl_device *device, const tr_cl_spec *spec, tr_error *error)
{
    for (tr_cl_program *program = device->programs; program; program = program->next)
        if (same_spec(&program->spec, spec))
            return program;
    tr_cl_program *program = tr_alloc(1, sizeof *program, error);
    if (!program)
        return NULL;
    program->spec = *spec;
    const double began = tr_clock_ms();
    if (!build(device, program, error)) {
        release_handles(program);
        free(program);
        return NULL;
    }
    device->timing->build_ms += tr_clock_ms() - began;
    program->next = device->programs;
    device->programs = program;
    return program;
}

uint32_t tr_cl_program_group(const tr_cl_program *program)
{
    return program->group;
}

cl_kernel tr_cl_program_kernel(tr_cl_program *program, const char *name, bool *first_use)
{
    cl_uint i = 0;
    while (i < program->kernel_count && strcmp(program->names[i], name) != 0)
        i++;
    if (i == program->kernel_count)
        return NULL;
    *first_use = !program->used[i];
    program->used[i] = true;
    return program->kernels[i];
}

void tr_cl_release_programs(tr_cl_device *device)
{
    while (device->programs) {
        tr_cl_program *program = device->programs;
        device->programs = program->next;
        release_handles(program);
        free(program);
    }
}
