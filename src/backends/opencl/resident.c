#include "backends/opencl/resident.h"

#include "base/clock.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    MOST_RESIDENTS = 256, /* so that looking through them costs a job nothing */
};

/* All devices share one reference to an owner. With one each, two devices would take each other for
 * "someone else", and keep an image for ever. */
static pthread_mutex_t sharing = PTHREAD_MUTEX_INITIALIZER;
static tr_cl_resident *on_any_device;

/* The shares leave room for an image, its correction, a mask and regions at once. */
uint64_t tr_cl_pixel_band_bytes(const tr_cl_device *device)
{
    return TR_MIN(device->base.info.max_buffer_bytes, device->base.info.memory_bytes * 2 / 5);
}

uint64_t tr_cl_shape_band_bytes(const tr_cl_device *device)
{
    return TR_MIN(device->base.info.max_buffer_bytes, device->base.info.memory_bytes / 20);
}

/* What may be kept. The rest is left for the partial sums and other programs. */
static uint64_t budget(const tr_cl_device *device)
{
    return device->base.info.memory_bytes * 3 / 5;
}

static bool is_on_any_device(const void *owner)
{
    const tr_cl_resident *other = on_any_device;
    while (other && other->owner != owner)
        other = other->next_on_any_device;
    return other != NULL;
}

static void take_share(tr_cl_resident *resident)
{
    pthread_mutex_lock(&sharing);
    if (!is_on_any_device(resident->owner))
        resident->kind->ref(resident->owner);
    resident->next_on_any_device = on_any_device;
    on_any_device = resident;
    pthread_mutex_unlock(&sharing);
}

static void give_up_share(const tr_cl_resident *resident)
{
    pthread_mutex_lock(&sharing);
    tr_cl_resident **link = &on_any_device;
    while (*link != resident)
        link = &(*link)->next_on_any_device;
    *link = resident->next_on_any_device;
    const bool last = !is_on_any_device(resident->owner);
    pthread_mutex_unlock(&sharing);
    if (last)
        resident->kind->unref(resident->owner);
}

static uint64_t bytes_of(const tr_cl_band *band)
{
    return (uint64_t)band->rows.count * band->rows.pitch;
}

static void evict(tr_cl_device *device, tr_cl_band *band)
{
    device->resident_bytes -= band->buffer ? bytes_of(band) : 0;
    tr_cl_release_buffer(&band->buffer);
}

/* Takes the resident that `link` points to out of the device's list. */
static void drop(tr_cl_device *device, tr_cl_resident **link)
{
    tr_cl_resident *resident = *link;
    *link = resident->next;
    for (uint32_t band = 0; band < resident->band_count; band++)
        evict(device, &resident->bands[band]);
    give_up_share(resident);
    tr_free_pages(resident->made);
    free(resident->bands);
    free(resident);
}

void tr_cl_residents_drop_all(tr_cl_device *device)
{
    while (device->residents)
        drop(device, &device->residents);
}

void tr_cl_residents_sweep(tr_cl_device *device)
{
    const double began = tr_clock_ms();
    bool dropped = false;
    for (tr_cl_resident **link = &device->residents; *link;) {
        (*link)->in_use = false;
        if ((*link)->kind->references((*link)->owner) > 1) {
            link = &(*link)->next;
            continue;
        }
        drop(device, link);
        dropped = true;
    }
    device->timing->start_ms += dropped ? tr_clock_ms() - began : 0;
}

static void drop_newest_unused(tr_cl_device *device)
{
    tr_cl_resident **link = &device->residents;
    while ((*link)->in_use)
        link = &(*link)->next;
    drop(device, link);
}

tr_cl_resident *tr_cl_resident_use(tr_cl_device *device, const tr_cl_resident_kind *kind,
                                   void *owner, tr_error *error)
{
    uint32_t count = 0;
    for (tr_cl_resident *kept = device->residents; kept; kept = kept->next, count++)
        if (kept->owner == owner && kept->kind == kind) {
            kept->in_use = true;
            return kept;
        }
    if (count >= MOST_RESIDENTS)
        drop_newest_unused(device);
    tr_cl_resident *resident = tr_alloc(1, sizeof *resident, error);
    if (!resident)
        return NULL;
    *resident =
        (tr_cl_resident){.next = device->residents, .kind = kind, .owner = owner, .in_use = true};
    device->residents = resident;
    take_share(resident);
    if (kind->cut(device, resident, error))
        return resident;
    drop(device, &device->residents);
    return NULL;
}

bool tr_cl_resident_add_band(tr_cl_resident *resident, tr_cl_rows rows, tr_error *error)
{
    if (!tr_grow(&resident->bands, resident->band_count, sizeof *resident->bands, error))
        return false;
    resident->bands[resident->band_count++] = (tr_cl_band){.rows = rows};
    return true;
}

/* The newest go first, so the frames of a sweep take each other's place, and the image that was on
 * screen before them stays. Bands are visited from the top down, so giving up the lowest keeps the
 * most for the next pass. */
static void make_room(tr_cl_device *device, uint64_t bytes)
{
    for (tr_cl_resident *resident = device->residents; resident; resident = resident->next)
        for (uint32_t band = resident->band_count;
             band-- > 0 && device->resident_bytes + bytes > budget(device);)
            if (!resident->in_use || band != resident->current)
                evict(device, &resident->bands[band]);
}

cl_mem tr_cl_resident_band(tr_cl_device *device, tr_cl_resident *resident, uint32_t band,
                           const tr_progress *progress, tr_error *error)
{
    tr_cl_band *wanted = &resident->bands[band];
    resident->current = band;
    if (wanted->buffer)
        return wanted->buffer;
    if (!tr_cl_finish(device, error))
        return NULL;
    make_room(device, bytes_of(wanted));
    wanted->buffer = tr_cl_upload(device, &wanted->rows, progress, error);
    device->resident_bytes += wanted->buffer ? bytes_of(wanted) : 0;
    return wanted->buffer;
}
