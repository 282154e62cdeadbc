/* Free-hand launches on an OpenCL device, for the lab, with no OpenCL type in sight. A workbench
 * has one program, owns all that is made through it, and adds its times to one record. What is
 * beyond the device's limits fails with TR_ERROR_INPUT. */
#pragma once

#include "backends/device.h"

typedef struct tr_workbench tr_workbench;
typedef struct tr_workbench_buffer tr_workbench_buffer;

/* `device` must not be the host. It and `timing` must outlive the workbench. */
tr_workbench *tr_workbench_open(tr_device *device, tr_timing *timing, tr_error *error);

/* Waits for all that is queued. Accepts NULL. */
void tr_workbench_close(tr_workbench *bench);

/* Whether the product's kernels take the GPU's shape here. */
bool tr_workbench_gpu_shape(const tr_workbench *bench);

/* The most that a kernel can take in the constant address space. */
uint64_t tr_workbench_constant_bytes(const tr_workbench *bench);

/* Makes the device drop the image that the product's operations left on it. */
void tr_workbench_forget_image(tr_workbench *bench);

/* Builds lab/common.cl and `file`, with the largest work-groups up to `group` that can run. */
bool tr_workbench_build(tr_workbench *bench, const char *file, const char *options, uint32_t group,
                        tr_error *error);
uint32_t tr_workbench_group(const tr_workbench *bench);

/* Filled with a pattern, so that what an earlier kernel left in memory cannot pass for a result. */
tr_workbench_buffer *tr_workbench_buffer_new(tr_workbench *bench, uint64_t bytes, tr_error *error);

/* A buffer to read `data` from: a copy on a GPU, and `data` itself on a CPU. */
tr_workbench_buffer *tr_workbench_input(tr_workbench *bench, void *data, uint64_t bytes,
                                        tr_error *error);

/* Page-locked host memory. A workbench has one such block. */
void *tr_workbench_pin(tr_workbench *bench, uint64_t bytes, tr_error *error);

typedef struct {
    const void *value;
    size_t size;
} tr_workbench_argument;

#define TR_WORKBENCH_VALUE(variable) ((tr_workbench_argument){&(variable), sizeof(variable)})
tr_workbench_argument tr_workbench_pass(const tr_workbench_buffer *buffer);

/* Queues `groups` work-groups. The arguments end with {0}. */
bool tr_workbench_launch(tr_workbench *bench, const char *kernel, uint64_t groups,
                         const tr_workbench_argument *arguments, tr_error *error);
bool tr_workbench_finish(tr_workbench *bench, tr_error *error);

/* Waits, and returns the start of a buffer. For small results; valid until the next read. */
const void *tr_workbench_read(tr_workbench *bench, const tr_workbench_buffer *buffer, size_t bytes,
                              tr_error *error);

/* Copy a whole buffer, after all that is queued, and wait for it. */
bool tr_workbench_upload(tr_workbench *bench, tr_workbench_buffer *buffer, const void *from,
                         tr_error *error);
bool tr_workbench_download(tr_workbench *bench, tr_workbench_buffer *buffer, void *to,
                           tr_error *error);

/* An upload that does not wait. Leave `from` alone until the buffer has been awaited. */
bool tr_workbench_post(tr_workbench *bench, tr_workbench_buffer *buffer, const void *from,
                       tr_error *error);
bool tr_workbench_await(tr_workbench *bench, tr_workbench_buffer *buffer, tr_error *error);

/* Maps a buffer, copies all of it from or to `memory`, and unmaps it. */
bool tr_workbench_copy_mapped(tr_workbench *bench, tr_workbench_buffer *buffer, void *memory,
                              bool upload, tr_error *error);
