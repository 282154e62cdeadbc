#include "analysis/batch.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "sources/suffixes.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Frames are worked on side by side only while together they hold less than this. */
#define MOST_BYTES_IN_FLIGHT (UINT64_C(1) << 30)

/* Finished items wait in slots for their turn, so that their workers need not. */
#define SLOTS_PER_WORKER 3

typedef struct {
    tr_batch_item item;
    uint64_t bytes; /* of the image that it holds */
    bool ready;
} slot;

typedef struct {
    const tr_batch *batch;
    tr_evaluation how;
    uint32_t result_count;
    slot *slots; /* each belongs to its ticket's worker until it is ready */
    uint32_t slot_count;

    pthread_mutex_t lock; /* for all below, and each slot's `ready` */
    pthread_cond_t changed;
    uint32_t next_file, frames_left;
    int64_t next_frame;
    uint64_t tickets, taken; /* items handed out, and items whose turn is over */
    uint64_t bytes_in_flight;
    bool taking, stopped;
} schedule;

/* A worker's own way into a file, since a source serves one thread at a time. */
typedef struct {
    tr_source *source;
    uint32_t file;
    bool tried;
    tr_error error;
} open_file;

static tr_source *source_of(const tr_batch *batch, open_file *mine, uint32_t file)
{
    if (!mine->tried || mine->file != file) {
        tr_source_close(mine->source);
        mine->source = tr_source_open(batch->paths[file], &batch->load, NULL, &mine->error);
        mine->file = file;
        mine->tried = true;
    }
    return mine->source;
}

/* Needs the lock. A file that cannot be opened, or has none of the chosen frames, makes one item
 * that fails with the reason. */
static void begin_file(schedule *all, open_file *mine, tr_batch_item *item)
{
    const tr_frames *frames = &all->batch->frames;
    const tr_source *source = frames->is_slice ? source_of(all->batch, mine, all->next_file) : NULL;
    const uint32_t frame_count = source ? tr_source_frame_count(source) : 1;
    uint32_t first;
    const uint32_t chosen = tr_frames_count(frames, frame_count, &first);
    all->frames_left = TR_MAX(chosen, 1);
    all->next_frame = first;
    if (source && chosen == 0) {
        item->failed = true;
        tr_error_set(&item->error, TR_ERROR_INPUT, "the slice holds none of its %u frame%s",
                     frame_count, frame_count == 1 ? "" : "s");
    }
}

static slot *next_slot(schedule *all, open_file *mine)
{
    const tr_batch *batch = all->batch;
    tr_error unused;
    slot *own = NULL;
    pthread_mutex_lock(&all->lock);
    while (all->tickets - all->taken == all->slot_count)
        pthread_cond_wait(&all->changed, &all->lock);
    if (!all->stopped && all->next_file < batch->path_count &&
        tr_progress_check(batch->progress, &unused)) {
        own = &all->slots[all->tickets++ % all->slot_count];
        tr_batch_item *item = &own->item;
        *item = (tr_batch_item){.path = batch->paths[all->next_file],
                                .file = all->next_file,
                                .results = item->results,
                                .texts = item->texts};
        if (all->frames_left == 0)
            begin_file(all, mine, item);
        item->frame = (uint32_t)all->next_frame;
        all->next_frame += batch->frames.step;
        all->next_file += --all->frames_left == 0;
    }
    pthread_mutex_unlock(&all->lock);
    return own;
}

static bool work_within_memory(schedule *all, tr_source *source, slot *own)
{
    const tr_batch *batch = all->batch;
    tr_batch_item *item = &own->item;
    tr_image_info info;
    if (!tr_source_describe(source, item->frame, &info, &item->error))
        return false;
    const uint64_t bytes =
        (uint64_t)info.width * info.height * info.channels * tr_sample_size(info.sample);
    pthread_mutex_lock(&all->lock);
    /* Images that wait for their turn hold their bytes, so the next in turn must not wait for them.
     */
    while (all->bytes_in_flight > 0 && all->bytes_in_flight + bytes > MOST_BYTES_IN_FLIGHT &&
           !(batch->only_reads && own == &all->slots[all->taken % all->slot_count]))
        pthread_cond_wait(&all->changed, &all->lock);
    all->bytes_in_flight += bytes;
    pthread_mutex_unlock(&all->lock);

    if (batch->only_reads) {
        own->bytes = bytes;
        return (item->image = tr_source_read(source, item->frame, NULL, &item->error)) != NULL;
    }
    const bool done =
        batch->work ? (item->results[0] =
                           batch->work(batch->context, source, item->frame, &item->error)) != NULL
                    : tr_evaluate_frame(batch->evaluator, source, item->frame, batch->measurements,
                                        batch->measurement_count, &all->how, item->results,
                                        &item->load_ms, &item->error);

    pthread_mutex_lock(&all->lock);
    all->bytes_in_flight -= bytes;
    pthread_cond_broadcast(&all->changed);
    pthread_mutex_unlock(&all->lock);
    return done;
}

/* Whichever worker finds the next item ready hands it over, and any that are ready behind it. */
static void hand_in(schedule *all, slot *mine)
{
    const tr_batch *batch = all->batch;
    pthread_mutex_lock(&all->lock);
    mine->ready = true;
    for (slot *next; !all->taking && (next = &all->slots[all->taken % all->slot_count])->ready;) {
        all->taking = true;
        const bool wanted =
            !all->stopped && !(next->item.failed && next->item.error.kind == TR_ERROR_CANCELLED);
        pthread_mutex_unlock(&all->lock);
        const bool going = wanted && batch->take(batch->context, &next->item);
        for (uint32_t i = 0; i < all->result_count; i++) {
            tr_result_unref(next->item.results[i]);
            next->item.results[i] = NULL;
            next->item.texts[i].length = 0;
        }
        tr_image_unref(next->item.image);
        pthread_mutex_lock(&all->lock);
        all->bytes_in_flight -= next->bytes;
        next->bytes = 0;
        all->taking = next->ready = false;
        all->taken++;
        all->stopped = !going;
        pthread_cond_broadcast(&all->changed);
    }
    pthread_mutex_unlock(&all->lock);
}

static void run_worker(void *context, uint32_t index, uint32_t thread)
{
    (void)index;
    (void)thread;
    schedule *all = context;
    open_file mine = {0};
    for (slot *own; (own = next_slot(all, &mine)); hand_in(all, own)) {
        tr_batch_item *item = &own->item;
        if (item->failed)
            continue;
        tr_source *source = source_of(all->batch, &mine, item->file);
        item->error = mine.error;
        item->frame_count = source ? tr_source_frame_count(source) : 0;
        item->failed = !source || !work_within_memory(all, source, own);
        if (!item->failed)
            item->position = tr_axes_position(tr_source_axes(source), item->frame);
        if (!item->failed && all->batch->prepare)
            all->batch->prepare(all->batch->context, item);
    }
    tr_source_close(mine.source);
}

/* A pipe or a camera can be opened only once, so only one worker may read it. A video's frames
 * build on each other, so every worker would decode them all; its decoder has its own threads. */
static uint32_t count_workers(const tr_batch *batch)
{
    for (uint32_t i = 0; i < batch->path_count; i++) {
        struct stat status;
        if (strcmp(batch->paths[i], "-") == 0 || tr_is_camera(batch->paths[i]) ||
            (batch->frames.is_slice && tr_has_suffix(batch->paths[i], TR_VIDEO_SUFFIXES)) ||
            (stat(batch->paths[i], &status) == 0 && !S_ISREG(status.st_mode)))
            return 1;
    }
    return batch->frames.is_slice ? tr_thread_count()
                                  : TR_MIN(TR_MAX(batch->path_count, 1), tr_thread_count());
}

bool tr_batch_run(const tr_batch *batch, tr_error *error)
{
    const uint32_t workers = count_workers(batch);
    const bool several = batch->path_count > 1 || batch->frames.is_slice;
    schedule all = {
        .batch = batch,
        .how = {.device = several && tr_device_is_auto(batch->device) ? "host" : batch->device,
                .progress = batch->progress,
                .for_display = batch->for_display},
        .result_count = batch->work ? 1 : batch->measurement_count,
        .slot_count = workers * SLOTS_PER_WORKER,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER};
    const size_t places = (size_t)all.slot_count * all.result_count;
    tr_result **results = tr_alloc(places, sizeof(tr_result *), error);
    tr_text *texts = tr_alloc(places, sizeof *texts, error);
    all.slots = tr_alloc(all.slot_count, sizeof(slot), error);
    const bool started = results && texts && all.slots;
    for (uint32_t i = 0; started && i < all.slot_count; i++)
        all.slots[i].item = (tr_batch_item){.results = results + (size_t)i * all.result_count,
                                            .texts = texts + (size_t)i * all.result_count};
    if (started)
        tr_parallel_for(workers, run_worker, &all);
    for (size_t i = 0; texts && i < places; i++)
        tr_text_clear(&texts[i]);
    free(texts);
    free(results);
    free(all.slots);
    return started && tr_progress_check(batch->progress, error);
}
