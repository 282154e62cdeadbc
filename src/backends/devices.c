#include "backends/devices.h"

#include "backends/host/host.h"
#include "backends/opencl/opencl.h"
#include "base/atomic_file.h"
#include "base/clock.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define MOST_IDLE_HOSTS 256

struct tr_devices {
    pthread_mutex_t listing; /* apart, since the host is used without waiting for the list */
    tr_device_list list;     /* empty until asked for, and then fixed */
    struct {
        pthread_mutex_t turn; /* held from acquiring to releasing */
        tr_device *started;
    } opencl[TR_MAX_DEVICES];

    /* A host keeps scratch memory from job to job, so released ones are used again. */
    pthread_mutex_t pool;
    tr_device *idle_hosts[MOST_IDLE_HOSTS];
    uint32_t idle_count;
};

void tr_prepare_process(void)
{
    tr_reserve_standard_streams();
    tr_keep_freed_memory();
    tr_opencl_prepare_environment();
}

tr_devices *tr_devices_new(tr_error *error)
{
    tr_devices *devices = tr_alloc(1, sizeof *devices, error);
    if (!devices)
        return NULL;
    pthread_mutex_init(&devices->listing, NULL);
    pthread_mutex_init(&devices->pool, NULL);
    for (size_t i = 0; i < TR_MAX_DEVICES; i++)
        pthread_mutex_init(&devices->opencl[i].turn, NULL);
    return devices;
}

static void stop(tr_device *device)
{
    if (device)
        device->backend->close(device);
}

void tr_devices_free(tr_devices *devices)
{
    if (!devices)
        return;
    for (uint32_t i = 0; i < devices->idle_count; i++)
        stop(devices->idle_hosts[i]);
    for (size_t i = 0; i < TR_MAX_DEVICES; i++) {
        stop(devices->opencl[i].started);
        pthread_mutex_destroy(&devices->opencl[i].turn);
    }
    pthread_mutex_destroy(&devices->listing);
    pthread_mutex_destroy(&devices->pool);
    free(devices);
}

const tr_device_list *tr_devices_list(tr_devices *devices)
{
    tr_device_list *list = &devices->list;
    pthread_mutex_lock(&devices->listing);
    if (list->count == 0) {
        list->count = tr_opencl_list(list->devices, TR_MAX_DEVICES - 1);
        tr_host_describe(&list->devices[list->count++]);
        if (list->devices[0].kind != TR_DEVICE_GPU)
            tr_opencl_gpu_advice(list->gpu_advice, sizeof list->gpu_advice);
    }
    pthread_mutex_unlock(&devices->listing);
    return list;
}

const tr_device_info *tr_device_list_find(const tr_device_list *list, const char *name,
                                          tr_error *error)
{
    name = name ? name : "auto";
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

static tr_device *acquire_host(tr_devices *devices, tr_error *error)
{
    pthread_mutex_lock(&devices->pool);
    tr_device *host = devices->idle_count ? devices->idle_hosts[--devices->idle_count] : NULL;
    pthread_mutex_unlock(&devices->pool);
    return host ? host : tr_host_open(error);
}

tr_device *tr_devices_acquire(tr_devices *devices, const char *name, tr_timing *timing,
                              tr_error *error)
{
    if (name && strcmp(name, "host") == 0)
        return acquire_host(devices, error);
    const double began = tr_clock_ms();
    const tr_device_info *info = tr_device_list_find(tr_devices_list(devices), name, error);
    if (!info)
        return NULL;
    if (info->kind == TR_DEVICE_HOST)
        return acquire_host(devices, error);
    const size_t index = (size_t)(info - devices->list.devices);
    pthread_mutex_lock(&devices->opencl[index].turn);
    if (!devices->opencl[index].started) {
        devices->opencl[index].started = tr_opencl_open(info, error);
        timing->start_ms += tr_clock_ms() - began;
    }
    tr_device *device = devices->opencl[index].started;
    if (!device)
        pthread_mutex_unlock(&devices->opencl[index].turn);
    return device;
}

static void release_host(tr_devices *devices, tr_device *host)
{
    pthread_mutex_lock(&devices->pool);
    const bool kept = devices->idle_count < MOST_IDLE_HOSTS;
    if (kept)
        devices->idle_hosts[devices->idle_count++] = host;
    pthread_mutex_unlock(&devices->pool);
    if (!kept)
        stop(host);
}

void tr_devices_release(tr_devices *devices, tr_device *device, bool failed)
{
    if (device->info.kind == TR_DEVICE_HOST) {
        release_host(devices, device);
        return;
    }
    size_t index = 0;
    while (strcmp(devices->list.devices[index].id, device->info.id) != 0)
        index++;
    if (failed) {
        stop(device);
        devices->opencl[index].started = NULL;
    }
    pthread_mutex_unlock(&devices->opencl[index].turn);
}
