/* Feeds an accumulator with the frames of a batch. */
#include "analysis/accumulator.h"

#include "analysis/table_parameters.h"

typedef struct {
    const tr_batch *files;
    tr_accumulator *accumulator;
    tr_error *error;
    bool failed;
} feeding;

static bool add_item(void *context, tr_batch_item *item)
{
    feeding *work = context;
    tr_error *error = &item->error;
    if (!item->failed && tr_accumulator_add(work->accumulator, item->image, &item->position, error))
        return !work->files->take || work->files->take(work->files->context, item);
    work->failed = true;
    if (error->kind == TR_ERROR_USAGE)
        *work->error = *error;
    else if (item->frame_count > 1)
        tr_error_set(work->error, error->kind, "%s: frame %u: %s", item->path, item->frame,
                     error->message);
    else
        tr_error_set(work->error, error->kind, "%s: %s", item->path, error->message);
    return false;
}

static void tell(void *context, const char *path, const char *news)
{
    const tr_batch *files = ((const feeding *)context)->files;
    files->tell(files->context, path, news);
}

static bool run_batch(const tr_batch *batch, tr_feed *feed, tr_error *error)
{
    return feed ? tr_batch_run_feed(batch, feed, error) || error->kind == TR_ERROR_CANCELLED
                : tr_batch_run(batch, error);
}

tr_result *tr_accumulate_batch(const tr_batch *files, tr_feed *feed,
                               const tr_measurement *measurement, tr_error *error)
{
    const tr_arguments *arguments = &measurement->arguments;
    const tr_evaluation how = {.device = files->device, .progress = files->progress};
    feeding work = {files, tr_accumulator_new(files->evaluator, measurement, &how, error), error,
                    false};
    const tr_batch batch = {.paths = files->paths,
                            .path_count = files->path_count,
                            .load = tr_load_options_of(arguments),
                            .frames = tr_given(arguments, &tr_parameter_frame)
                                          ? tr_frames_of(arguments)
                                          : (tr_frames){.is_slice = true, .step = 1},
                            .only_reads = true,
                            .progress = files->progress,
                            .take = add_item,
                            .tell = tell,
                            .context = &work};
    const bool needs_frames = !tr_operation_instead_of_frames(measurement->operation, arguments);
    tr_result *result =
        work.accumulator && (!needs_frames || run_batch(&batch, feed, error)) && !work.failed
            ? tr_accumulator_finish(work.accumulator, error)
            : NULL;
    tr_accumulator_free(work.accumulator);
    return result;
}
