/* Lists, starts and stops the devices. */
#include "analysis/engine.h"

#include "backends/host/host.h"
#include "backends/opencl/opencl.h"
#include "base/atomic_file.h"
#include "base/clock.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

struct tr_engine {
    tr_device_list list; /* empty until asked for */
    tr_device *started[TR_MAX_DEVICES];
    tr_device *host; /* apart, since it is started without a list */
};

void tr_engine_prepare_process(void)
{
    tr_reserve_standard_streams();
    tr_keep_freed_memory();
    tr_opencl_prepare_environment();
}

tr_engine *tr_engine_new(tr_error *error)
{
    return tr_alloc(1, sizeof(tr_engine), error);
}

void tr_engine_free(tr_engine *engine)
{
    if (!engine)
        return;
    tr_engine_stop(engine, engine->host);
    for (uint32_t i = 0; i < engine->list.count; i++)
        tr_engine_stop(engine, engine->started[i]);
    free(engine);
}

const tr_device_list *tr_engine_devices(tr_engine *engine)
{
    tr_device_list *list = &engine->list;
    if (list->count > 0)
        return list;
    list->count = tr_opencl_list(list->devices, TR_MAX_DEVICES - 1);
    tr_host_describe(&list->devices[list->count++]);
    if (list->devices[0].kind != TR_DEVICE_GPU)
        tr_opencl_gpu_advice(list->gpu_advice, sizeof list->gpu_advice);
    return list;
}

const tr_device_info *tr_device_list_find(const tr_device_list *list, const char *name,
                                          tr_error *error)
{
    const bool automatic = tr_device_is_auto(name);
    for (uint32_t i = 0; i < list->count; i++) {
        const tr_device_info *info = &list->devices[i];
        if (automatic
                ? info->kind != TR_DEVICE_OTHER
                : strcmp(name, info->id) == 0 || strcmp(name, tr_device_kind_name(info->kind)) == 0)
            return info;
    }
    if (strcmp(name, "gpu") == 0)
        tr_error_set(error, TR_ERROR_DEVICE, "there is no OpenCL GPU. %s", list->gpu_advice);
    else if (strcmp(name, "cpu") == 0)
        tr_error_set(error, TR_ERROR_DEVICE,
                     "there is no OpenCL CPU device. Install pocl-opencl-icd, or use the host.");
    else
        tr_error_set(error, TR_ERROR_DEVICE,
                     "there is no device '%s'; `transect-cli devices` lists them", name);
    return NULL;
}

tr_device *tr_engine_start(tr_engine *engine, const char *name, tr_timing *timing, tr_error *error)
{
    const double began = tr_clock_ms();
    const tr_device_info *info = NULL;
    if (strcmp(name, "host") != 0 &&
        !(info = tr_device_list_find(tr_engine_devices(engine), name, error)))
        return NULL;
    const bool on_host = !info || info->kind == TR_DEVICE_HOST;
    tr_device **device = on_host ? &engine->host : &engine->started[info - engine->list.devices];
    if (!*device) {
        *device = on_host ? tr_host_open(error) : tr_opencl_open(info, error);
        timing->start_ms += tr_clock_ms() - began;
    }
    return *device;
}

void tr_engine_stop(tr_engine *engine, tr_device *device)
{
    if (!device)
        return;
    if (engine->host == device)
        engine->host = NULL;
    for (uint32_t i = 0; i < engine->list.count; i++)
        if (engine->started[i] == device)
            engine->started[i] = NULL;
    device->backend->close(device);
}
