#include "cli/batch.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "cli/batch_writer.h"
#include "cli/report.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Frames are worked on side by side only while together they hold less than this. */
#define MOST_BYTES_IN_FLIGHT (UINT64_C(1) << 30)

/* Finished items wait here for their turn, so that their lanes need not. */
#define SLOTS_PER_LANE 3

typedef struct {
    tr_finished_item finished;
    bool ready;
} slot;

typedef struct {
    const tr_options *options;
    tr_item_work work;
    void *context;
    tr_batch_writer writer; /* belongs to the lane that has set `writing` */
    slot *slots;            /* each belongs to its ticket's lane until it is ready */
    uint32_t slot_count;

    pthread_mutex_t lock; /* for all below, and each slot's `ready` */
    pthread_cond_t changed;
    uint32_t next_file, next_frame, frames_in_file;
    uint64_t tickets, written; /* items handed out, and items whose turn is over */
    uint64_t bytes_in_flight;
    bool writing, failed, stopped;
    bool forked;
    tr_exporter fork; /* for lanes to copy; it does not change once `forked` */
} batch;

/* A thread's own way into a file, since a source serves one thread at a time. */
typedef struct {
    tr_source *source;
    uint32_t file;
    bool tried;
    tr_error error;
    bool may_fork;
} lane;

static tr_source *open_file(const batch *all, lane *mine, uint32_t file)
{
    if (!mine->tried || mine->file != file) {
        tr_source_close(mine->source);
        mine->source =
            tr_source_open(all->options->operands[file], &all->options->load, NULL, &mine->error);
        mine->file = file;
        mine->tried = true;
    }
    return mine->source;
}

static bool take_item(batch *all, lane *mine, uint32_t *file, uint32_t *frame, uint64_t *ticket)
{
    const tr_options *options = all->options;
    pthread_mutex_lock(&all->lock);
    while (all->tickets - all->written == all->slot_count)
        pthread_cond_wait(&all->changed, &all->lock);
    mine->may_fork = all->forked;
    const bool more = !all->stopped && all->next_file < options->operand_count;
    if (more) {
        *file = all->next_file;
        *frame = options->frame + all->next_frame;
        *ticket = all->tickets++;
        if (all->next_frame == 0) {
            const tr_source *source = options->all_frames ? open_file(all, mine, *file) : NULL;
            all->frames_in_file = source ? tr_source_frame_count(source) : 1;
        }
        all->next_frame = (all->next_frame + 1) % all->frames_in_file;
        all->next_file += all->next_frame == 0;
    }
    pthread_mutex_unlock(&all->lock);
    return more;
}

static bool work_within_memory(batch *all, tr_item *item, tr_error *error)
{
    tr_image_info info;
    if (!tr_source_describe(item->source, item->origin.frame, &info, error))
        return false;
    const uint64_t bytes =
        (uint64_t)info.width * info.height * info.channels * tr_sample_size(info.sample);
    pthread_mutex_lock(&all->lock);
    while (all->bytes_in_flight > 0 && all->bytes_in_flight + bytes > MOST_BYTES_IN_FLIGHT)
        pthread_cond_wait(&all->changed, &all->lock);
    all->bytes_in_flight += bytes;
    pthread_mutex_unlock(&all->lock);

    const bool done = all->work(all->context, item, error);

    pthread_mutex_lock(&all->lock);
    all->bytes_in_flight -= bytes;
    pthread_cond_broadcast(&all->changed);
    pthread_mutex_unlock(&all->lock);
    return done;
}

/* Whichever lane finds the next item ready writes it, and any that are ready behind it. */
static void hand_in(batch *all, slot *mine)
{
    const tr_output *output = all->writer.output;
    pthread_mutex_lock(&all->lock);
    mine->ready = true;
    for (slot *next;
         !all->writing && (next = &all->slots[all->written % all->slot_count])->ready;) {
        all->writing = true;
        pthread_mutex_unlock(&all->lock);
        tr_batch_write(&all->writer, &next->finished);
        pthread_mutex_lock(&all->lock);
        all->writing = next->ready = false;
        all->written++;
        all->failed = all->failed || next->finished.failed;
        all->stopped = output->failed;
        all->forked = all->forked || tr_exporter_fork(&output->exporter, &all->fork);
        pthread_cond_broadcast(&all->changed);
    }
    pthread_mutex_unlock(&all->lock);
}

/* Rows are formatted here, on every core, as soon as the document has its columns. */
static void finish(batch *all, const lane *mine, tr_finished_item *finished)
{
    tr_item *item = &finished->item;
    finished->error = mine->error;
    finished->frame_count = item->source ? tr_source_frame_count(item->source) : 0;
    finished->failed = !item->source || !work_within_memory(all, item, &finished->error);
    const char *warning = finished->failed ? NULL : tr_source_warning(item->source);
    tr_error_set(&finished->warning, TR_ERROR_NONE, "%s", warning ? warning : "");
    finished->has_rows = !finished->failed && mine->may_fork;
    if (finished->has_rows) {
        tr_exporter fork = all->fork;
        fork.out = &finished->rows;
        tr_exporter_add_table(&fork, tr_item_table(item), item->origin);
    }
    item->source = NULL;
}

static void run_lane(void *context, uint32_t index, uint32_t thread)
{
    (void)thread;
    batch *all = context;
    lane mine = {0};
    uint32_t file, frame;
    uint64_t ticket;
    while (take_item(all, &mine, &file, &frame, &ticket)) {
        slot *own = &all->slots[ticket % all->slot_count];
        own->finished.item = (tr_item){.source = open_file(all, &mine, file),
                                       .origin = {all->options->operands[file], frame},
                                       .file_index = file,
                                       .lane = index};
        finish(all, &mine, &own->finished);
        hand_in(all, own);
    }
    tr_source_close(mine.source);
}

/* A pipe can be opened only once, so only one lane may read it. */
static uint32_t count_lanes(const tr_options *options)
{
    for (uint32_t i = 0; i < options->operand_count; i++) {
        struct stat status;
        if (strcmp(options->operands[i], "-") == 0 ||
            (stat(options->operands[i], &status) == 0 && !S_ISREG(status.st_mode)))
            return 1;
    }
    return options->all_frames ? tr_thread_count()
                               : TR_MIN(options->operand_count, tr_thread_count());
}

tr_exit tr_batch_run(const tr_options *options, tr_output *output, bool note_frames,
                     tr_item_work work, void *context)
{
    const uint32_t lanes = count_lanes(options);
    tr_error error;
    batch all = {.options = options,
                 .work = work,
                 .context = context,
                 .writer = {options, output, note_frames, .next_progress_ms = tr_clock_ms() + 500},
                 .slots = tr_alloc((uint64_t)lanes * SLOTS_PER_LANE, sizeof(slot), &error),
                 .slot_count = lanes * SLOTS_PER_LANE,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .changed = PTHREAD_COND_INITIALIZER};
    if (!all.slots) {
        tr_report(NULL, "%s", error.message);
        return TR_EXIT_FAILED;
    }
    output->exporter.file_column = options->file_column || options->operand_count > 1;
    output->exporter.frame_column = options->all_frames;
    tr_parallel_for(lanes, run_lane, &all);
    tr_report_clear_status();
    for (uint32_t i = 0; i < all.slot_count; i++)
        tr_text_clear(&all.slots[i].finished.rows);
    free(all.slots);
    return all.failed ? TR_EXIT_FAILED : TR_EXIT_OK;
}
