/* The devices of this machine, and the one way to measure an image on one of them. An engine is
 * used by one thread at a time. Any call here may take seconds: keep it off the GTK thread. */
#pragma once

#include "base/progress.h"
#include "model/image.h"
#include "model/result.h"
#include "sources/source.h"

#define TR_MAX_DEVICES 32

/* GPUs first, then CPUs, then others. The host is last, and always there. A plain value. */
typedef struct {
    uint32_t count;
    tr_device_info devices[TR_MAX_DEVICES];
    char gpu_advice[320]; /* if there is no GPU: a sentence on what to install or mend */
} tr_device_list;

typedef struct tr_engine tr_engine;

/* Secures the standard streams, tunes the allocator, and sets the environment that OpenCL drivers
 * read. Call first in main(), before any thread starts. */
void tr_engine_prepare_process(void);

/* Cheap: OpenCL is not touched until a device of its own is asked for. */
tr_engine *tr_engine_new(tr_error *error);
void tr_engine_free(tr_engine *engine);

/* Looks for devices on the first call. The list lives as long as the engine. */
const tr_device_list *tr_engine_devices(tr_engine *engine);

/* The device that an id, "gpu", "cpu" or "host" names; "auto" and "" are the first GPU, else the
 * first CPU, else the host. NULL, with the reason, if there is none. */
const tr_device_info *tr_device_list_find(const tr_device_list *list, const char *name,
                                          tr_error *error);

/* The device of that name, started if need be, for the lab's own launches. The engine owns it.
 * Starting it is added to `timing`. */
struct tr_device *tr_engine_start(tr_engine *engine, const char *name, tr_timing *timing,
                                  tr_error *error);

/* Stops a device that has failed, so that its next use starts it afresh. */
void tr_engine_stop(tr_engine *engine, struct tr_device *device);

/* Runs a request on the device it names and no other; "auto" is whichever would finish this one
 * job first. The image stays on that device, and referenced, until the device is given another.
 * The caller owns the result. */
tr_result *tr_analyse(tr_engine *engine, tr_image *image, const tr_request *request,
                      tr_progress *progress, tr_error *error);

/* The same numbers as reading a frame and analysing it, for when the image itself is not wanted.
 * Where format and request allow, the host sums bands as they are read and never holds the frame;
 * `*result` is then the caller's, and its wall time includes the reading. Elsewhere `*result` is
 * NULL and nothing was read. False on failure. */
bool tr_analyse_streaming(tr_source *source, uint32_t frame, const tr_request *request,
                          tr_result **result, tr_error *error);
