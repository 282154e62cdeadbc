/* The devices of this machine, started when first asked for and shared by every thread. Any call
 * here may take seconds: keep it off the GTK thread. */
#pragma once

#include "backends/device.h"

#define TR_MAX_DEVICES 32

/* GPUs first, then CPUs, then others. The host is last, and always there. A plain value. */
typedef struct {
    uint32_t count;
    tr_device_info devices[TR_MAX_DEVICES];
    char gpu_advice[320]; /* if there is no GPU: a sentence on what to install or mend */
} tr_device_list;

typedef struct tr_devices tr_devices;

/* Secures the standard streams, tunes the allocator, and sets the environment that OpenCL drivers
 * read. Call first in main(), before any thread starts. */
void tr_prepare_process(void);

/* Cheap: OpenCL is not touched until a device of its own is asked for. */
tr_devices *tr_devices_new(tr_error *error);

/* Every device must have been released. Accepts NULL. */
void tr_devices_free(tr_devices *devices);

/* Looks for devices on the first call. The list lives as long as `devices`. */
const tr_device_list *tr_devices_list(tr_devices *devices);

/* The device that an id, "gpu", "cpu" or "host" names; "auto" and "" are the first GPU, else the
 * first CPU, else the host. NULL, with the reason, if there is none. */
const tr_device_info *tr_device_list_find(const tr_device_list *list, const char *name,
                                          tr_error *error);

/* The device of that name, for the caller alone until it is released. Threads take turns on an
 * OpenCL device, so that an image is sent to it once whoever asks; each gets a host of its own.
 * Starting the device is added to `timing`. */
tr_device *tr_devices_acquire(tr_devices *devices, const char *name, tr_timing *timing,
                              tr_error *error);

/* A device that has `failed` is stopped, so that its next use starts it afresh. */
void tr_devices_release(tr_devices *devices, tr_device *device, bool failed);
