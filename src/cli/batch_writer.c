#include "cli/batch_writer.h"

#include "analysis/camera_parameters.h"
#include "analysis/table_parameters.h"
#include "base/clock.h"
#include "base/memory.h"
#include "cli/live_run.h"
#include "cli/report_file.h"
#include "export/writer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const tr_parameter tr_parameter_timing = {
    .name = "timing",
    .help = "the device and each phase, on standard error",
};

/* Once a document has its columns, rows are formatted on every core, by copies of `fork`. */
typedef struct {
    tr_exporter fork;
    atomic_bool forked;
} forking;

typedef struct {
    const char *command;
    const tr_batch *batch;
    void *work_context;
    tr_result *(*work)(void *context, tr_source *source, uint32_t frame, tr_error *error);
    const tr_arguments *arguments;
    uint32_t count;
    tr_output *outputs;
    forking *forks;
    uint32_t file_with_unplaced; /* the last one that was warned of, counted from 1 */
    double next_progress_ms;
    char device[TR_DEVICE_ID_SIZE]; /* the last one named to the user */
    const char *live;               /* as in tr_inputs */
    uint64_t frames_left, frames_measured, frames_dropped;
    uint64_t dropped; /* since the last frame that was measured */
    tr_said said;
    bool any_done, failed, warned, misused, outside_limits;
} writer;

static tr_origin origin_of(const tr_batch_item *item)
{
    return (tr_origin){item->path, item->frame, item->position};
}

static tr_result *forward_work(void *context, tr_source *source, uint32_t frame, tr_error *error)
{
    const writer *self = context;
    return self->work(self->work_context, source, frame, error);
}

static void format_rows(void *context, tr_batch_item *item)
{
    writer *self = context;
    for (uint32_t i = 0; i < self->count; i++) {
        if (!atomic_load(&self->forks[i].forked))
            continue;
        tr_exporter fork = self->forks[i].fork;
        fork.out = &item->texts[i];
        tr_exporter_add_table(&fork, &item->results[i]->table, origin_of(item));
    }
}

/* A lone row that the terminal would wrap goes down the screen, a line for each column. */
static bool add_as_list(tr_output *output, const tr_table *table, tr_origin origin)
{
    tr_exporter *exporter = &output->exporter;
    if (output->terminal_width == 0 || exporter->file_column || exporter->frame_column ||
        tr_table_row_count(table) != 1)
        return false;
    tr_table list = {0};
    tr_table_add_columns(&list, "column,value");
    size_t width = 0;
    for (uint32_t column = 0; column < table->column_count; column++) {
        char number[TR_NUMBER_SIZE];
        const char *value = tr_cell_to_text(tr_table_cell(table, 0, column), false, number);
        width += TR_MAX(strlen(table->names[column]), strlen(value)) + (column > 0 ? 2 : 0);
        tr_table_add(&list, tr_cell_text(table->names[column]));
        tr_table_add(&list, tr_cell_text(value));
    }
    const bool listed = width > output->terminal_width && !list.out_of_memory;
    if (listed)
        tr_exporter_add_table(exporter, &list, origin);
    tr_table_clear(&list);
    return listed;
}

/* A camera's frames are much alike, and would bury the terminal under the same few messages. */
static bool is_news(writer *self, const char *message)
{
    return !self->live || !tr_is_camera(self->live) || tr_say_once(&self->said, message);
}

static void report_warnings(writer *self, const tr_batch_item *item, uint32_t index,
                            const char *where)
{
    const tr_result *result = item->results[index];
    const tr_exporter *exporter = &self->outputs[index].exporter;
    for (size_t i = 0; i < result->warning_count; i++)
        if (is_news(self, result->warnings[i].text))
            tr_report_warning(item->path, where, result, i);
    const char *missing = exporter->file_column || exporter->frame_column
                              ? tr_exporter_missing_column(exporter, &result->table)
                              : NULL;
    if (missing)
        tr_report(item->path,
                  "%swarning: its column %s is left out, because the first file has none; give "
                  "--scale, or measure it apart",
                  where, missing);
    const char *unplaced = tr_exporter_missing_position(exporter, origin_of(item));
    if (unplaced && self->file_with_unplaced != item->file + 1)
        tr_report(item->path,
                  "warning: its %s left out, because the first file has none; measure it apart",
                  unplaced);
    self->file_with_unplaced = unplaced ? item->file + 1 : self->file_with_unplaced;
    self->warned |= missing || unplaced || result->warning_count > 0;
}

static void report_device(writer *self, const tr_batch_item *item, uint32_t index)
{
    const tr_result *result = item->results[index];
    if (tr_given(self->arguments, &tr_parameter_timing))
        tr_report_timing(item->path, result, item->load_ms);
    else if (self->outputs[index].exporter.style.format == TR_FORMAT_TEXT &&
             strcmp(self->device, result->device.id) != 0)
        tr_report_device(result);
    memcpy(self->device, result->device.id, sizeof self->device);
}

static bool write_result(writer *self, tr_batch_item *item, uint32_t index, const char *frame)
{
    const tr_result *result = item->results[index];
    tr_output *output = &self->outputs[index];
    if (!output->first_result && !self->work)
        output->first_result = tr_result_ref(item->results[index]);
    tr_exporter_set_time(&output->exporter, item->time_ns, item->dropped);
    if (item->texts[index].length > 0 || item->texts[index].out_of_memory)
        tr_output_write(output, &item->texts[index]);
    else if (!add_as_list(output, &result->table, origin_of(item)))
        tr_exporter_add_table(&output->exporter, &result->table, origin_of(item));
    char where[256];
    snprintf(where, sizeof where, "%s%s%s", frame,
             self->count > 1 ? self->batch->measurements[index].name : "",
             self->count > 1 ? ": " : "");
    report_warnings(self, item, index, where);
    if (!self->work) {
        tr_exporter_add_run(&output->exporter, result, origin_of(item));
        report_device(self, item, index);
    }
    self->outside_limits |= result->fails_limits;
    forking *own = &self->forks[index];
    if (!atomic_load(&own->forked))
        atomic_store(&own->forked, tr_exporter_fork(&output->exporter, &own->fork));
    if (self->live && !output->held)
        tr_exporter_release(&output->exporter);
    return tr_output_flush(output);
}

/* Only once a batch has taken a while, and never in among the rows of a table. */
static void show_progress(writer *self, const tr_batch_item *item)
{
    const tr_output *output = &self->outputs[0];
    const double now = tr_clock_ms();
    if (now < self->next_progress_ms)
        return;
    self->next_progress_ms = now + 100;
    const bool rows_on_terminal = !output->path && isatty(STDOUT_FILENO) &&
                                  (self->live || output->exporter.style.format != TR_FORMAT_TEXT);
    if (rows_on_terminal || !isatty(STDERR_FILENO))
        return;
    if (self->live) {
        tr_report_status("%" PRIu64 " frames measured and %" PRIu64 " dropped; Ctrl+C stops",
                         self->frames_measured, self->frames_dropped);
        return;
    }
    char frames[48] = "";
    if (self->batch->frames.is_slice && item->frame_count > 0)
        snprintf(frames, sizeof frames, ", frame %u of %u", item->frame + 1, item->frame_count);
    tr_report_status("file %u of %u%s", item->file + 1, self->batch->path_count, frames);
}

/* A frame that could not be measured counts as dropped. A logged file's time is its own. */
static void count_frame(writer *self, tr_batch_item *item)
{
    if (!self->live && self->outputs[0].exporter.live_columns) {
        const int64_t written_ns = tr_stamp_of(item->path).modified_ns;
        item->time_ns = written_ns ? written_ns : tr_time_now_ns();
    }
    self->frames_measured += !item->failed;
    self->frames_dropped += item->dropped + item->failed;
    item->dropped += self->dropped;
    self->dropped = item->failed ? item->dropped + 1 : 0;
}

static bool take(void *context, tr_batch_item *item)
{
    writer *self = context;
    char frame[32] = "";
    if (self->batch->frames.is_slice && item->frame_count > 0)
        snprintf(frame, sizeof frame, "frame %u: ", item->frame);
    /* A name that fitted an earlier frame is not mistyped, so then it is this frame that is at
     * fault. */
    self->misused = item->failed && item->error.kind == TR_ERROR_USAGE && !self->any_done;
    self->failed |= item->failed;
    self->any_done |= !item->failed;
    if (self->misused)
        tr_report_usage(self->command, "%s", item->error.message);
    else if (item->failed && is_news(self, item->error.message))
        tr_report(item->path, "%s%s", frame, item->error.message);
    else if (!self->work && !tr_given(self->arguments, &tr_parameter_frame) &&
             item->frame_count > 1)
        tr_report(item->path, "note: this is frame 0 of %u frames; see --frame%s",
                  item->frame_count, item->position.has_index ? " and --plane" : "");
    count_frame(self, item);
    bool going = !self->misused;
    for (uint32_t i = 0; !item->failed && i < self->count; i++)
        going = write_result(self, item, i, frame) && going;
    if (self->outputs[0].report)
        tr_report_file_add(self->outputs[0].report, item);
    show_progress(self, item);
    return going && --self->frames_left > 0;
}

tr_exit tr_write_batch(const char *command, tr_batch batch, const tr_arguments *arguments,
                       const tr_inputs *inputs, tr_output *outputs)
{
    tr_error error;
    writer self = {.command = command,
                   .batch = &batch,
                   .work_context = batch.context,
                   .work = batch.work,
                   .arguments = arguments,
                   .count = batch.work ? 1 : batch.measurement_count,
                   .outputs = outputs,
                   .live = inputs->live,
                   .frames_left = tr_given(arguments, &tr_parameter_count)
                                      ? (uint64_t)tr_number(arguments, &tr_parameter_count, 0)
                                      : UINT64_MAX,
                   .next_progress_ms = tr_clock_ms() + 500};
    batch.paths = (const char *const *)inputs->files.paths;
    batch.path_count = inputs->files.count;
    batch.load = tr_load_options_of(arguments);
    for (uint32_t i = 0; i < batch.measurement_count; i++)
        batch.load.as_colour |= tr_load_options_of(&batch.measurements[i].arguments).as_colour;
    batch.frames = tr_frames_of(arguments);
    batch.work = batch.work ? forward_work : NULL;
    batch.prepare = format_rows;
    batch.take = take;
    batch.tell = tr_report_news;
    batch.context = &self;
    /* A log has the same columns however many files and frames each run adds. */
    const bool timed = inputs->live || tr_output_is_log(arguments);
    const bool of_camera = inputs->live && tr_is_camera(inputs->live);
    for (uint32_t i = 0; i < self.count; i++) {
        outputs[i].exporter.file_column = tr_given(arguments, &tr_parameter_file_column) ||
                                          inputs->several || (timed && !of_camera);
        outputs[i].exporter.frame_column = batch.frames.is_slice || timed;
        outputs[i].exporter.live_columns = timed;
    }
    self.forks = tr_alloc(self.count, sizeof *self.forks, &error);
    const bool ran =
        self.forks && (inputs->live ? tr_run_live(&batch, inputs->live, arguments, &error)
                                    : tr_batch_run(&batch, &error));
    free(self.forks);
    tr_report_clear_status();
    if (!ran && inputs->live && error.kind == TR_ERROR_CANCELLED)
        return self.failed && !self.any_done ? TR_EXIT_FAILED : TR_EXIT_OK;
    if (!ran && inputs->live) {
        tr_report(inputs->live, "%s", error.message);
        return TR_EXIT_FAILED;
    }
    if (!ran)
        return tr_report_error(command, &error);
    if (self.misused)
        return TR_EXIT_USAGE;
    /* One write that failed has cut every table short, so none may replace an old one. */
    bool cut_short = false;
    for (uint32_t i = 0; i < self.count; i++)
        cut_short |= outputs[i].failed;
    for (uint32_t i = 0; i < self.count; i++)
        outputs[i].failed = cut_short;
    if (self.failed || cut_short || (self.warned && tr_given(arguments, &tr_parameter_strict)))
        return TR_EXIT_FAILED;
    return self.outside_limits ? TR_EXIT_OUTSIDE_LIMITS : TR_EXIT_OK;
}
