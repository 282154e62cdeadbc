/* A started OpenCL device, and the calls through which everything runs on it. Each call adds its
 * time to `timing`, which whoever uses the device points at their own record first. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "backends/device.h"

/* The last two scratch buffers belong to totals.c, which keeps them zeroed between jobs. */
#define TR_CL_SCRATCH_COUNT 8
#define TR_CL_SUMS_SLOT 6
#define TR_CL_PENDING_COUNT 16

typedef struct tr_cl_program tr_cl_program;

/* Page-locked host memory, which a GPU copies to and from several times faster. */
typedef struct {
    cl_mem buffer;
    void *memory;
    size_t bytes;
} tr_cl_pinned;

typedef struct tr_cl_resident tr_cl_resident;

typedef struct {
    tr_device base;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    tr_timing *timing;

    bool gpu_shape; /* otherwise kernels are shaped for a CPU, and read the image where it lies */
    bool keeps_tiny_floats;
    uint32_t nvidia; /* the generation of an NVIDIA GPU; else 0 */
    uint32_t max_group;
    uint64_t local_bytes;

    tr_cl_program *programs;
    tr_cl_resident *residents; /* the newest first */
    uint64_t resident_bytes;
    cl_mem decoded; /* the linear value of every integer sample */
    tr_transfer decoded_transfer;
    double decoded_full_scale;
    cl_mem scratch[TR_CL_SCRATCH_COUNT];
    size_t scratch_bytes[TR_CL_SCRATCH_COUNT];
    uint32_t sums_turn;        /* which of their two buffers is all zeros */
    uint32_t sums_spent_words; /* what is left to be zeroed in the other */
    tr_cl_pinned staging[2], readback;
    cl_event pending[TR_CL_PENDING_COUNT]; /* commands not yet checked and timed */
    uint32_t pending_count;
} tr_cl_device;

/* status.c */

/* True for CL_SUCCESS. Otherwise the error names the device, the call and the status. */
bool tr_cl_check(const tr_cl_device *device, cl_int status, const char *call, tr_error *error);

/* discovery.c */

/* The driver's handle for a listed device. */
cl_device_id tr_cl_find_listed(const char *id);

/* A sentence on the last GPU that was left out of the list, or NULL. */
const char *tr_cl_unusable_gpu(void);

/* Before 23.1, Mesa gives AMD GPUs only Clover, which stops at OpenCL 1.1. */
#define TR_CL_AMD_ADVICE                                                                           \
    "For AMD, install mesa-opencl-icd 23.1 or later (on Debian 12, from bookworm-backports) or "   \
    "ROCm's rocm-opencl-runtime, and join the group render."

/* pocl_cache.c */

/* Removes the compiled kernels that are cut short, so that PoCL builds them again. */
void tr_cl_mend_pocl_cache(void);

/* program.c */

typedef struct {
    const char *files[12]; /* under kernels/, in order; real.cl and shared/ come first anyway */
    char options[256];
    uint32_t group; /* the work-group size wanted: a power of two */
} tr_cl_spec;

/* Builds a program, or finds it built. GROUP is defined as the largest size up to the wanted one at
 * which the device can run all its kernels. The device owns the program. */
tr_cl_program *tr_cl_program_get(tr_cl_device *device, const tr_cl_spec *spec, tr_error *error);
uint32_t tr_cl_program_group(const tr_cl_program *program);

/* One of the program's kernels or NULL, and whether this is the first time it was asked for. */
cl_kernel tr_cl_program_kernel(tr_cl_program *program, const char *name, bool *first_use);
void tr_cl_release_programs(tr_cl_device *device);

/* queue.c */

typedef struct {
    const void *value;
    size_t size;
} tr_cl_argument;

#define TR_CL_VALUE(variable) ((tr_cl_argument){&(variable), sizeof(variable)})
#define TR_CL_BUFFER(variable) ((tr_cl_argument){&(variable), sizeof(cl_mem)})

/* Queues `groups` work-groups of the program's size. The arguments end with {0}. */
bool tr_cl_launch(tr_cl_device *device, tr_cl_program *program, const char *kernel, size_t groups,
                  const tr_cl_argument *arguments, tr_error *error);

/* Waits for all that is queued, and returns the start of a buffer. Valid until the next read. */
const void *tr_cl_read(tr_cl_device *device, cl_mem buffer, size_t bytes, tr_error *error);

/* Fills the start of a buffer, after all that is queued. */
bool tr_cl_write(tr_cl_device *device, cl_mem buffer, const void *data, size_t bytes,
                 tr_error *error);

/* Queues the zeroing of a buffer's start. */
bool tr_cl_clear(tr_cl_device *device, cl_mem buffer, size_t bytes, tr_error *error);

/* Waits for all that is queued. */
bool tr_cl_finish(tr_cl_device *device, tr_error *error);

/* Waits too, but counts no time and reports nothing: for after a failure. */
void tr_cl_abandon(tr_cl_device *device);

/* From the start of one finished command to the end of another; 0 if the driver will not say. */
double tr_cl_span_ms(cl_event first, cl_event last);

/* buffers.c */

/* Releases a buffer unless it is NULL, and leaves NULL. */
void tr_cl_release_buffer(cl_mem *buffer);

/* A buffer of at least `bytes`, with anything in it, that the device keeps for the next job. */
cl_mem tr_cl_scratch(tr_cl_device *device, uint32_t slot, size_t bytes, tr_error *error);

/* Makes `pinned` hold at least `bytes`. Its contents may be lost. */
bool tr_cl_pin(tr_cl_device *device, tr_cl_pinned *pinned, size_t bytes, tr_error *error);
void tr_cl_unpin(tr_cl_device *device, tr_cl_pinned *pinned);

/* upload.c */

/* Rows in the host's memory, and the bytes from one to the next on the device. */
typedef struct {
    void *bytes;
    size_t row_bytes, pitch;
    uint32_t count;
    /* If the device holds rows in another form: writes one, over zeros. */
    void (*pack)(const void *owner, const void *row, void *packed);
    const void *owner;
} tr_cl_rows;

/* A new buffer with the rows, padded with zeros. The CPU shape reads them where they lie, so they
 * must outlive the buffer and have no padding. */
cl_mem tr_cl_upload(tr_cl_device *device, const tr_cl_rows *rows, const tr_progress *progress,
                    tr_error *error);
