#include "cli/accumulating.h"

#include "analysis/accumulator.h"
#include "analysis/camera_parameters.h"
#include "analysis/options.h"
#include "analysis/table_parameters.h"
#include "base/clock.h"
#include "cli/batch_writer.h"
#include "cli/live_run.h"
#include "cli/report_file.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const tr_inputs *inputs;
    tr_report_file *report; /* or NULL */
    double most_frames;
    uint64_t added, dropped;
    double next_progress_ms; /* infinite without a terminal */
} counting;

static bool count_frame(void *context, tr_batch_item *item)
{
    counting *self = context;
    if (self->report)
        tr_report_file_add(self->report, item);
    self->added++;
    self->dropped += item->dropped;
    const double now = tr_clock_ms();
    if (now >= self->next_progress_ms) {
        self->next_progress_ms = now + 100;
        if (self->inputs->live)
            tr_report_status("%" PRIu64 " frames taken; Ctrl+C gives the result", self->added);
        else
            tr_report_status("file %u of %u, frame %u of %u", item->file + 1,
                             self->inputs->files.count, item->frame + 1, item->frame_count);
    }
    return (double)self->added < self->most_frames;
}

static void report_device(const tr_result *result, const char *file, const tr_arguments *arguments,
                          const tr_output *output)
{
    const char *asked = tr_string(arguments, &tr_parameter_device);
    const bool on_host = strcmp(result->device.id, "host") == 0;
    if (on_host && !tr_device_is_auto(asked) && strcmp(asked, "host") != 0)
        tr_report(NULL, "note: %s runs on the host, whichever device is chosen", result->command);
    if (tr_given(arguments, &tr_parameter_timing))
        tr_report_timing(file, result, 0);
    else if (output->exporter.style.format == TR_FORMAT_TEXT)
        tr_report_device(result);
}

static tr_exit write_result(tr_result *result, const counting *frames,
                            const tr_arguments *arguments, tr_output *output)
{
    const tr_inputs *inputs = frames->inputs;
    const char *file = inputs->live                                  ? inputs->live
                       : inputs->several || inputs->files.count == 0 ? NULL
                                                                     : inputs->files.paths[0];
    for (size_t i = 0; i < result->warning_count; i++)
        tr_report_warning(file, "", result, i);
    if (result->image && !tr_image_output_write(&output->image, result->image)) {
        output->failed = true;
        return TR_EXIT_FAILED;
    }
    output->first_result = tr_result_ref(result);
    output->exporter.file_column = tr_given(arguments, &tr_parameter_file_column);
    output->exporter.live_columns = inputs->live || tr_output_is_log(arguments);
    tr_exporter_set_time(&output->exporter, tr_time_now_ns(), frames->dropped);
    tr_exporter_add_result(&output->exporter, result, (tr_origin){.file = file});
    report_device(result, file, arguments, output);
    if (!tr_output_flush(output) ||
        (result->warning_count > 0 && tr_given(arguments, &tr_parameter_strict)))
        return TR_EXIT_FAILED;
    return result->fails_limits ? TR_EXIT_OUTSIDE_LIMITS : TR_EXIT_OK;
}

static tr_exit accumulate(const char *command, tr_batch batch, const tr_arguments *arguments,
                          const tr_inputs *inputs, tr_output *output)
{
    /* The reason has been given. A result that lacks a folder's frames would pass for a whole one.
     */
    if (inputs->incomplete)
        return TR_EXIT_FAILED;
    counting frames = {.inputs = inputs,
                       .report = output->report,
                       .most_frames = tr_number(arguments, &tr_parameter_count, INFINITY),
                       .next_progress_ms = isatty(STDERR_FILENO) ? tr_clock_ms() + 500 : INFINITY};
    batch.paths = (const char *const *)inputs->files.paths;
    batch.path_count = inputs->files.count;
    batch.load = tr_load_options_of(&batch.measurements->arguments);
    batch.take = count_frame;
    batch.tell = tr_report_news;
    batch.context = &frames;
    tr_error error;
    tr_feed *feed =
        inputs->live ? tr_live_feed_open(inputs->live, &batch.load, arguments, &error) : NULL;
    tr_result *result = feed || !inputs->live
                            ? tr_accumulate_batch(&batch, feed, batch.measurements, &error)
                            : NULL;
    tr_live_feed_close(feed);
    if (output->report)
        tr_report_file_add_accumulated(output->report, result);
    tr_report_clear_status();
    const tr_exit status = result ? write_result(result, &frames, arguments, output)
                                  : tr_report_error(command, &error);
    tr_result_unref(result);
    return status;
}

static bool accumulates(const tr_measurement *measurement)
{
    return tr_operation_accumulates(measurement->operation, &measurement->arguments);
}

/* How many measurements from `first` on can share one reading of the files. */
static uint32_t count_sharing(const tr_batch *batch, uint32_t first)
{
    uint32_t end = first;
    while (end < batch->measurement_count && !accumulates(&batch->measurements[end]))
        end++;
    return TR_MAX(end - first, 1);
}

static const char *find_pipe(const tr_paths *files)
{
    struct stat status;
    for (uint32_t i = 0; i < files->count; i++)
        if (strcmp(files->paths[i], "-") == 0 ||
            (stat(files->paths[i], &status) == 0 && S_ISFIFO(status.st_mode)))
            return files->paths[i];
    return NULL;
}

tr_exit tr_write_results(const char *command, tr_batch batch, const tr_arguments *arguments,
                         const tr_inputs *inputs, tr_output *outputs)
{
    const uint32_t count = batch.measurement_count;
    const bool reads_again = count_sharing(&batch, 0) < count;
    if (reads_again && inputs->live)
        return tr_report_usage(command, "a measurement of all frames together must run alone when "
                                        "they are live; give --only NAME");
    const char *pipe = reads_again ? find_pipe(&inputs->files) : NULL;
    if (pipe) {
        tr_report(pipe, "this analysis reads its frames more than once; save them as a file");
        return TR_EXIT_FAILED;
    }
    tr_exit status = TR_EXIT_OK;
    bool cut_short = false;
    tr_batch part = batch;
    for (uint32_t first = 0; first < count && !cut_short; first += part.measurement_count) {
        part.measurements = &batch.measurements[first];
        part.measurement_count = count_sharing(&batch, first);
        const tr_exit own = (accumulates(part.measurements) ? accumulate : tr_write_batch)(
            command, part, arguments, inputs, &outputs[first]);
        if (own == TR_EXIT_USAGE || (own != TR_EXIT_OK && status != TR_EXIT_FAILED))
            status = own;
        cut_short = outputs[first].failed || own == TR_EXIT_USAGE;
    }
    /* After a write has failed, the old tables stay together. */
    for (uint32_t i = 0; cut_short && i < count; i++)
        outputs[i].failed = true;
    return status;
}
