#include "cli/batch.h"

#include "base/clock.h"
#include "base/parallel.h"
#include "cli/report.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Frames are worked on side by side only while together they hold less than this. */
#define MOST_BYTES_IN_FLIGHT (UINT64_C(1) << 30)

typedef struct {
    const tr_options *options;
    tr_output *output;
    bool note_frames;
    tr_item_work work;
    void *context;

    pthread_mutex_t lock; /* for all below, but a lane writes its output without it, in its turn */
    pthread_cond_t changed;
    uint32_t next_file, next_frame, frames_in_file;
    uint64_t tickets, written; /* items handed out, and items whose turn is over */
    uint64_t bytes_in_flight;
    bool failed, stopped;
    double next_progress_ms;
    char device[TR_DEVICE_ID_SIZE]; /* the last one named to the user */
} batch;

/* A thread's own way into a file, since a source serves one thread at a time; and its own rows,
 * since only copying them out then has to wait for its turn. */
typedef struct {
    tr_source *source;
    uint32_t file;
    bool tried;
    tr_error error;
    bool forked;
    tr_exporter exporter;
    tr_text rows;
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

static void account_for_result(batch *all, const tr_item *item, const char *frame)
{
    const tr_result *result = item->result;
    const char *file = item->origin.file;
    tr_exporter *exporter = &all->output->exporter;
    tr_exporter_add_run(exporter, result, item->origin);
    for (uint32_t i = 0; i < result->warning_count; i++)
        tr_report(file, "%swarning: %s", frame, result->warnings[i]);
    const char *missing = tr_exporter_missing_column(exporter, &result->table);
    if (missing)
        tr_report(file,
                  "%swarning: its column %s is left out, because the first file has none; "
                  "give --scale, or measure it apart",
                  frame, missing);
    if (all->options->timing)
        tr_report_timing(file, result, item->load_ms);
    else if (exporter->style.format == TR_FORMAT_TEXT &&
             strcmp(all->device, result->device.id) != 0)
        tr_report(NULL, "measured on %s (%s)", result->device.id, result->device.name);
    memcpy(all->device, result->device.id, sizeof all->device);
}

static const tr_table *table_of(const tr_item *item)
{
    return item->result ? &item->result->table : &item->table;
}

static void write_rows(tr_output *output, lane *mine, const tr_item *item)
{
    if (mine->forked) {
        tr_output_write(output, &mine->rows);
        return;
    }
    tr_exporter_add_table(&output->exporter, table_of(item), item->origin);
    mine->forked = tr_exporter_fork(&output->exporter, &mine->rows, &mine->exporter);
}

/* `error` is NULL if the item succeeded. */
static void write_item(batch *all, lane *mine, const tr_item *item, const tr_error *error)
{
    char frame[32] = "";
    if (all->options->all_frames && item->source)
        snprintf(frame, sizeof frame, "frame %u: ", item->origin.frame);
    if (error) {
        tr_report(item->origin.file, "%s%s", frame, error->message);
        return;
    }
    const uint32_t frames = tr_source_frame_count(item->source);
    if (all->note_frames && !all->options->frame_given && frames > 1)
        tr_report(item->origin.file, "note: this is frame 0 of %u frames; see --frame", frames);
    if (tr_source_warning(item->source))
        tr_report(item->origin.file, "%swarning: %s", frame, tr_source_warning(item->source));
    write_rows(all->output, mine, item);
    if (item->result)
        account_for_result(all, item, frame);
    tr_output_flush(all->output);
}

/* Only once a batch has taken a while, and never in among the rows of a table. */
static void show_progress(batch *all, const tr_item *item)
{
    const double now = tr_clock_ms();
    const bool rows_on_terminal = !all->output->file && isatty(STDOUT_FILENO) &&
                                  all->output->exporter.style.format != TR_FORMAT_TEXT;
    if (now < all->next_progress_ms || rows_on_terminal || !isatty(STDERR_FILENO))
        return;
    all->next_progress_ms = now + 100;
    char frames[48] = "";
    if (all->options->all_frames && item->source)
        snprintf(frames, sizeof frames, ", frame %u of %u", item->origin.frame + 1,
                 tr_source_frame_count(item->source));
    tr_report_status("file %u of %u%s", item->file_index + 1, all->options->operand_count, frames);
}

static void write_in_turn(batch *all, lane *mine, uint64_t ticket, const tr_item *item,
                          const tr_error *error)
{
    pthread_mutex_lock(&all->lock);
    while (all->written != ticket)
        pthread_cond_wait(&all->changed, &all->lock);
    pthread_mutex_unlock(&all->lock);

    write_item(all, mine, item, error);
    show_progress(all, item);

    pthread_mutex_lock(&all->lock);
    all->written++;
    all->failed = all->failed || error;
    all->stopped = all->output->failed;
    pthread_cond_broadcast(&all->changed);
    pthread_mutex_unlock(&all->lock);
}

static void run_lane(void *context, uint32_t index, uint32_t thread)
{
    (void)thread;
    batch *all = context;
    lane mine = {0};
    uint32_t file, frame;
    uint64_t ticket;
    while (take_item(all, &mine, &file, &frame, &ticket)) {
        tr_item item = {.source = open_file(all, &mine, file),
                        .origin = {all->options->operands[file], frame},
                        .file_index = file,
                        .lane = index};
        tr_error error = mine.error;
        const bool done = item.source && work_within_memory(all, &item, &error);
        if (done && mine.forked)
            tr_exporter_add_table(&mine.exporter, table_of(&item), item.origin);
        write_in_turn(all, &mine, ticket, &item, done ? NULL : &error);
        tr_result_unref(item.result);
        tr_table_clear(&item.table);
    }
    tr_source_close(mine.source);
    tr_text_clear(&mine.rows);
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
    batch all = {.options = options,
                 .output = output,
                 .note_frames = note_frames,
                 .work = work,
                 .context = context,
                 .next_progress_ms = tr_clock_ms() + 500,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .changed = PTHREAD_COND_INITIALIZER};
    output->exporter.file_column = options->file_column || options->operand_count > 1;
    output->exporter.frame_column = options->all_frames;
    tr_parallel_for(count_lanes(options), run_lane, &all);
    tr_report_clear_status();
    return all.failed ? TR_EXIT_FAILED : TR_EXIT_OK;
}
