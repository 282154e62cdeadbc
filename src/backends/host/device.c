#include "backends/host/host.h"

#include "backends/host/internal.h"
#include "base/memory.h"
#include "base/parallel.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void tr_host_describe(tr_device_info *info)
{
    const uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    const uint32_t threads = tr_thread_count();
    *info = (tr_device_info){
        .id = "host",
        .kind = TR_DEVICE_HOST,
        .platform = "Transect",
        .driver = TR_VERSION,
        .compute_units = threads,
        .memory_bytes = memory,
        .max_buffer_bytes = memory,
        .has_fp64 = true,
    };
    snprintf(info->name, sizeof info->name, "Plain C on %u thread%s", threads,
             threads == 1 ? "" : "s");
}

void *tr_host_scratch(tr_host *host, size_t bytes, tr_error *error)
{
    if (!host->scratch || bytes > host->scratch_bytes) {
        tr_free_pages(host->scratch);
        host->scratch = tr_alloc_pages(bytes, error);
        host->scratch_bytes = bytes;
    }
    return host->scratch;
}

static void close_host(tr_device *device)
{
    tr_host *host = (tr_host *)device;
    free(device->counted.counts);
    tr_free_pages(host->scratch);
    free(host->decoded);
    free(host);
}

tr_device *tr_host_open(tr_error *error)
{
    static const tr_backend backend = {
        .sums = tr_host_sums,
        .spread = tr_host_spread,
        .normal = tr_host_normal,
        .stats = tr_host_stats,
        .line = tr_host_line,
        .radial = tr_host_radial,
        .histogram = tr_host_histogram,
        .any = tr_host_any,
        .spot = tr_host_spot,
        .moments = tr_host_moments,
        .select = tr_host_select,
        .regions = tr_host_regions,
        .glare = tr_host_glare,
        .read_all = tr_host_read_all,
        .close = close_host,
    };
    tr_host *host = tr_alloc(1, sizeof *host, error);
    if (!host)
        return NULL;
    host->base.backend = &backend;
    tr_host_describe(&host->base.info);
    return &host->base;
}
