#include "analysis/live.h"

#include "base/clock.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A dragged region is read whole, and so is timed, for as long as that takes less than this. */
#define QUICK_MS 1

/* During a drag, measurements that keep all the cores busy for this long would hinder the drawing,
 * and be cancelled by the pointer's next move. They wait until it has been still for a while. */
#define HEAVY_MS 8
#define REST_MS 100

typedef struct {
    tr_measurement measurement; /* flattened */
    uint64_t id;      /* stays while its name, its operation, the image and the device do */
    uint64_t version; /* of its arguments */
    bool pending;
    bool to_time;     /* it is to run again without kept sums, when nothing is pending */
    double cost_ms;   /* of its last run; at least, if that was cancelled */
    double cost_area; /* that the first measurement had then */
    bool has_arrived;
    tr_answer arrived;
    tr_answer collected; /* the owner's alone */
} entry;

struct tr_live {
    tr_evaluator *evaluator;
    void (*wake)(void *context);
    void *context;
    pthread_t thread;
    tr_progress progress;

    /* The thread's alone: the device that it started early, and what that cost until a result says
     * so. */
    char early_device[TR_DEVICE_ID_SIZE];
    tr_timing early;
    bool starts_early;
    tr_kept_sums kept_sums; /* of the first measurement; also the thread's alone */

    pthread_mutex_t lock; /* for all below. The owner may read the entries' names without it */
    pthread_cond_t changed;
    const tr_device_list *devices;
    tr_image *image;
    char device[TR_DEVICE_ID_SIZE];
    entry *entries;
    uint32_t count;
    uint64_t serial;
    uint64_t running_id, running_version; /* 0 for none */
    bool running_to_time;
    double area, rest_until; /* from the first measurement's last answer */
    bool stopping;
};

static entry *find_name(entry *entries, uint32_t count, const char *name)
{
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(entries[i].measurement.name, name) == 0)
            return &entries[i];
    return NULL;
}

static entry *find_running(const tr_live *live)
{
    for (uint32_t i = 0; i < live->count; i++)
        if (live->entries[i].id == live->running_id)
            return &live->entries[i];
    return NULL;
}

static entry *first_pending(const tr_live *live)
{
    for (uint32_t i = 0; i < live->count; i++)
        if (live->entries[i].pending)
            return &live->entries[i];
    return NULL;
}

static entry *next_to_run(const tr_live *live)
{
    entry *next = first_pending(live);
    for (uint32_t i = 0; !next && i < live->count; i++)
        next = live->entries[i].to_time ? &live->entries[i] : NULL;
    return next;
}

static void add_early_start(tr_live *live, tr_result *result)
{
    if (!result || strcmp(result->device.id, live->early_device) != 0)
        return;
    result->timing.start_ms += live->early.start_ms;
    if (result->companion)
        result->companion->timing = result->timing;
    live->early.start_ms = 0;
}

static struct timespec time_after(double milliseconds)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const int64_t nanoseconds = now.tv_nsec + (int64_t)(milliseconds * 1e6);
    return (struct timespec){now.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
}

/* Needs the lock. A measurement is taken to shrink with the region of the first. If that has grown,
 * the next run will show by how much. */
static double expected_ms(const tr_live *live, const entry *which)
{
    return which->cost_ms * (live->area < which->cost_area ? live->area / which->cost_area : 1);
}

static double pending_ms(const tr_live *live)
{
    double total = 0;
    for (const entry *each = live->entries; each < live->entries + live->count; each++)
        total += each->pending ? expected_ms(live, each) : 0;
    return total;
}

/* Needs the lock. How long to wait before running this one. */
static double rest_before(const tr_live *live, const entry *next)
{
    const bool is_urgent = next->pending && (next == live->entries || pending_ms(live) < HEAVY_MS);
    return is_urgent ? 0 : live->rest_until - tr_clock_ms();
}

/* Needs the lock. A GPU leaves the cores to the drawing, and a new image is no drag. */
static void note_first_answer(tr_live *live, const entry *first, const tr_result *result)
{
    const bool rests =
        result && first->version != first->id && result->device.kind != TR_DEVICE_GPU;
    live->rest_until = rests ? tr_clock_ms() + REST_MS : 0;
    live->area = result ? (double)tr_rect_area(result->box) : 0;
}

/* Needs the lock, and lets go of it meanwhile. */
static void run_entry(tr_live *live, entry *next)
{
    tr_answer answer = {0};
    tr_measurement own = {.operation = next->measurement.operation};
    const bool copied =
        tr_arguments_inherit(&own.arguments, &next->measurement.arguments, &answer.error);
    tr_image *image = tr_image_ref(live->image);
    char device[TR_DEVICE_ID_SIZE];
    memcpy(device, live->device, sizeof device);
    const bool to_time = live->running_to_time = !next->pending;
    const tr_evaluation how = {
        .device = device,
        .progress = &live->progress,
        .for_display = true,
        .kept_sums = next == live->entries && !to_time ? &live->kept_sums : NULL,
    };
    next->pending = next->to_time = false;
    live->running_id = next->id;
    live->running_version = next->version;
    atomic_store(&live->progress.cancelled, false);
    pthread_mutex_unlock(&live->lock);

    const double began = tr_clock_ms();
    answer.result = copied ? tr_evaluate(live->evaluator, image, &own, &how, &answer.error) : NULL;
    add_early_start(live, answer.result);
    tr_measurement_clear(&own);
    tr_image_unref(image);

    pthread_mutex_lock(&live->lock);
    entry *home = find_running(live);
    if (home && !answer.result && answer.error.kind == TR_ERROR_CANCELLED) {
        home->pending |= !to_time;
        home->to_time |= to_time;
        home->cost_ms = fmax(expected_ms(live, home), tr_clock_ms() - began);
        home->cost_area = live->area;
    } else if (home) {
        if (how.kept_sums)
            note_first_answer(live, home, answer.result);
        home->to_time |= answer.result && answer.result->timing.is_partial;
        home->cost_ms = answer.result ? answer.result->timing.wall_ms : 0;
        home->cost_area = live->area;
        answer.stale = live->running_version != home->version;
        tr_result_unref(home->arrived.result);
        home->arrived = answer;
        home->has_arrived = true;
    } else {
        tr_result_unref(answer.result);
    }
    live->running_id = 0;
    pthread_cond_broadcast(&live->changed);
}

/* A failure is left for the first measurement to meet again, and report. */
static void start_early(tr_live *live)
{
    tr_devices *devices = tr_evaluator_devices(live->evaluator);
    const tr_device_list *list = tr_devices_list(devices);
    pthread_mutex_lock(&live->lock);
    live->devices = list;
    pthread_mutex_unlock(&live->lock);
    live->wake(live->context);
    tr_error unused;
    tr_device *device = tr_devices_acquire(devices, live->early_device, &live->early, &unused);
    snprintf(live->early_device, sizeof live->early_device, "%s", device ? device->info.id : "");
    if (device)
        tr_devices_release(devices, device, false);
}

static void *work(void *data)
{
    tr_live *live = data;
    if (live->starts_early)
        start_early(live);
    pthread_mutex_lock(&live->lock);
    while (!live->stopping) {
        entry *next = next_to_run(live);
        if (!next) {
            pthread_cond_wait(&live->changed, &live->lock);
            continue;
        }
        const double rest_ms = rest_before(live, next);
        if (rest_ms > 0) {
            const struct timespec until = time_after(rest_ms);
            pthread_cond_clockwait(&live->changed, &live->lock, CLOCK_MONOTONIC, &until);
            continue;
        }
        run_entry(live, next);
        pthread_mutex_unlock(&live->lock);
        live->wake(live->context);
        pthread_mutex_lock(&live->lock);
    }
    pthread_mutex_unlock(&live->lock);
    return NULL;
}

static void free_entries(entry *entries, uint32_t count)
{
    for (uint32_t i = 0; entries && i < count; i++) {
        tr_measurement_clear(&entries[i].measurement);
        tr_result_unref(entries[i].arrived.result);
        tr_result_unref(entries[i].collected.result);
    }
    free(entries);
}

static void free_live(tr_live *live)
{
    free_entries(live->entries, live->count);
    tr_kept_sums_clear(&live->kept_sums);
    tr_image_unref(live->image);
    pthread_cond_destroy(&live->changed);
    pthread_mutex_destroy(&live->lock);
    free(live);
}

tr_live *tr_live_start(tr_evaluator *evaluator, const char *device, void (*wake)(void *context),
                       void *context, tr_error *error)
{
    tr_live *live = tr_alloc(1, sizeof *live, error);
    if (!live)
        return NULL;
    *live = (tr_live){.evaluator = evaluator, .wake = wake, .context = context};
    live->kept_sums.quick_ms = QUICK_MS;
    live->starts_early = device != NULL;
    snprintf(live->early_device, sizeof live->early_device, "%s", device ? device : "");
    pthread_mutex_init(&live->lock, NULL);
    pthread_cond_init(&live->changed, NULL);
    if (pthread_create(&live->thread, NULL, work, live) == 0)
        return live;
    tr_error_set(error, TR_ERROR_MEMORY, "cannot start a thread");
    free_live(live);
    return NULL;
}

void tr_live_stop(tr_live *live)
{
    if (!live)
        return;
    pthread_mutex_lock(&live->lock);
    live->stopping = true;
    atomic_store(&live->progress.cancelled, true);
    pthread_cond_broadcast(&live->changed);
    pthread_mutex_unlock(&live->lock);
    pthread_join(live->thread, NULL);
    free_live(live);
}

const tr_device_list *tr_live_devices(tr_live *live)
{
    pthread_mutex_lock(&live->lock);
    const tr_device_list *devices = live->devices;
    pthread_mutex_unlock(&live->lock);
    return devices;
}

/* Needs the lock. Moves what still holds from a measurement's old entry, which may be NULL. */
static void carry_over(tr_live *live, entry *fresh, entry *old, bool same_place)
{
    fresh->id = fresh->version = ++live->serial;
    fresh->pending = fresh->collected.stale = true;
    if (!old || old->measurement.operation != fresh->measurement.operation)
        return;
    const bool same = same_place && tr_arguments_equal(&old->measurement.arguments,
                                                       &fresh->measurement.arguments);
    fresh->collected = old->collected;
    fresh->collected.stale |= !same;
    old->collected.result = NULL;
    if (!same_place)
        return;
    fresh->id = old->id;
    fresh->to_time = old->to_time;
    fresh->cost_ms = old->cost_ms;
    fresh->cost_area = old->cost_area;
    fresh->has_arrived = old->has_arrived;
    fresh->arrived = old->arrived;
    fresh->arrived.stale |= !same;
    old->arrived.result = NULL;
    fresh->version = same ? old->version : fresh->version;
    fresh->pending = !same || old->pending;
}

/* Needs the lock. */
static void cancel_if_overtaken(tr_live *live)
{
    const entry *running = find_running(live), *next = first_pending(live);
    if (!running ||
        (next && (live->running_to_time || (running != live->entries && next <= running))))
        atomic_store(&live->progress.cancelled, true);
}

bool tr_live_ask(tr_live *live, tr_image *image, const tr_analysis *analysis, const char *device,
                 tr_error *error)
{
    const uint32_t count = image ? analysis->count : 0;
    entry *entries = tr_alloc(count, sizeof *entries, error);
    bool done = entries != NULL;
    for (uint32_t i = 0; done && i < count; i++)
        done = tr_analysis_flatten(analysis, &analysis->measurements[i], &entries[i].measurement,
                                   error);
    if (!done) {
        free_entries(entries, count);
        return false;
    }
    pthread_mutex_lock(&live->lock);
    entry *old = live->entries;
    const uint32_t old_count = live->count;
    tr_image *old_image = live->image;
    const bool same_place = image == old_image && strcmp(device ? device : "", live->device) == 0;
    for (uint32_t i = 0; i < count; i++)
        carry_over(live, &entries[i], find_name(old, old_count, entries[i].measurement.name),
                   same_place);
    live->entries = entries;
    live->count = count;
    live->image = tr_image_ref(image);
    snprintf(live->device, sizeof live->device, "%s", device ? device : "");
    cancel_if_overtaken(live);
    pthread_cond_broadcast(&live->changed);
    pthread_mutex_unlock(&live->lock);
    free_entries(old, old_count);
    tr_image_unref(old_image);
    return true;
}

void tr_live_repeat(tr_live *live, const char *name)
{
    pthread_mutex_lock(&live->lock);
    entry *found = find_name(live->entries, live->count, name);
    if (found)
        found->to_time = true;
    pthread_cond_broadcast(&live->changed);
    pthread_mutex_unlock(&live->lock);
}

double tr_live_rest_ms(tr_live *live)
{
    pthread_mutex_lock(&live->lock);
    const double until = live->rest_until;
    pthread_mutex_unlock(&live->lock);
    return fmax(until - tr_clock_ms(), 0);
}

void tr_live_wait(tr_live *live, double milliseconds)
{
    const struct timespec until = time_after(milliseconds);
    pthread_mutex_lock(&live->lock);
    while (live->count > 0 && (live->entries->pending || live->entries->id == live->running_id) &&
           pthread_cond_clockwait(&live->changed, &live->lock, CLOCK_MONOTONIC, &until) == 0)
        continue;
    pthread_mutex_unlock(&live->lock);
}

uint32_t tr_live_collect(tr_live *live, tr_live_seen *seen, void *context)
{
    uint32_t changed = 0;
    for (entry *each = live->entries; each < live->entries + live->count; each++) {
        pthread_mutex_lock(&live->lock);
        const bool has_arrived = each->has_arrived;
        const tr_answer arrived = each->arrived;
        each->has_arrived = false;
        each->arrived.result = NULL;
        pthread_mutex_unlock(&live->lock);
        if (!has_arrived)
            continue;
        tr_result_unref(each->collected.result);
        each->collected = arrived;
        changed++;
        if (seen)
            seen(context, each->measurement.name, &each->collected);
    }
    return changed;
}

const tr_answer *tr_live_answer(const tr_live *live, const char *name)
{
    const entry *found = find_name(live->entries, live->count, name);
    return found ? &found->collected : NULL;
}
