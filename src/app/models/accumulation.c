#include "app/models/accumulation.h"

#include "analysis/accumulator.h"
#include "operations/operations.h"

#include <gio/gio.h>

#define KEY "tr-accumulation"

typedef struct {
    tr_every_frame frames;
    tr_answer answer; /* the thread's own, until `done` */
    bool done;
    void (*arrived)(gpointer owner);
} accumulation;

bool tr_is_accumulated(const tr_result *result)
{
    return tr_operation_accumulates(tr_operation_find(result->command), &result->arguments);
}

bool tr_is_of_frames(const tr_result *result)
{
    return !tr_operation_instead_of_frames(tr_operation_find(result->command), &result->arguments);
}

static bool needs_frames(const tr_measurement *asked)
{
    return !tr_operation_instead_of_frames(asked->operation, &asked->arguments);
}

static void clear(gpointer data)
{
    accumulation *job = data;
    tr_every_frame_clear(&job->frames);
    tr_result_unref(job->answer.result);
}

static void cancel_and_release(gpointer job)
{
    ((accumulation *)job)->frames.progress.cancelled = true;
    g_rc_box_release_full(job, clear);
}

static void run_in_thread(GTask *task, G_GNUC_UNUSED gpointer owner, gpointer data,
                          G_GNUC_UNUSED GCancellable *cancellable)
{
    accumulation *job = data;
    tr_every_frame *frames = &job->frames;
    g_autofree const char **paths = g_new(const char *, frames->sequence->count);
    for (uint32_t i = 0; i < frames->sequence->count; i++)
        paths[i] = frames->sequence->files[i].path;
    const tr_batch files = {.paths = paths,
                            .path_count = frames->sequence->count,
                            .evaluator = tr_device_choice_get_evaluator(frames->devices),
                            .device = frames->device,
                            .progress = &frames->progress};
    tr_error error;
    if (!(job->answer.result = tr_accumulate_batch(&files, NULL, &frames->measurement, &error)))
        job->answer.error = error;
    g_task_return_boolean(task, TRUE);
}

static void finish(GObject *owner, G_GNUC_UNUSED GAsyncResult *result, gpointer data)
{
    accumulation *job = data;
    job->done = true;
    job->arrived(owner);
    g_rc_box_release_full(job, clear);
}

static bool answers(const tr_every_frame *run, const tr_measurement *asked, const tr_decoded *frame,
                    TrDeviceChoice *devices)
{
    return !run->progress.cancelled && (run->sequence == frame->sequence || !needs_frames(asked)) &&
           run->measurement.operation == asked->operation &&
           tr_arguments_equal(&run->measurement.arguments, &asked->arguments) &&
           (asked->operation->on_host ||
            g_str_equal(run->device, tr_device_choice_get_id(devices)));
}

tr_answer tr_accumulation_answer(TrMeasurement *measurement, const tr_measurement *asked,
                                 const tr_decoded *frame, TrDeviceChoice *devices,
                                 void (*arrived)(gpointer owner), gpointer owner)
{
    tr_answer answer = {0};
    accumulation *job = g_object_get_data(G_OBJECT(measurement), KEY);
    if (!frame->image || (frame->stamp.inode == 0 && needs_frames(asked))) {
        tr_accumulation_forget(measurement);
        if (frame->image)
            tr_error_set(&answer.error, TR_ERROR_INPUT, "%s",
                         _("these frames cannot be read again; record or save them first"));
        return answer;
    }
    const bool is_current = job && answers(&job->frames, asked, frame, devices);
    if (is_current && job->done)
        return job->answer;
    /* Old numbers stay, dimmed, while they are of the same files. */
    answer.stale = true;
    if (job && job->frames.sequence == frame->sequence &&
        tr_measurement_get_operation(measurement) == asked->operation)
        answer.result = tr_measurement_get_result(measurement);
    /* One run ends before the next begins, so that a drag cannot pile them up. Another device does
     * not wait, since it may have been chosen because this one has stalled. */
    if (job && !job->done &&
        (is_current || g_str_equal(job->frames.device, tr_device_choice_get_id(devices)))) {
        job->frames.progress.cancelled = !is_current;
        return answer;
    }
    job = g_rc_box_new0(accumulation);
    job->arrived = arrived;
    tr_every_frame_init(&job->frames, frame->sequence, asked, devices);
    g_object_set_data_full(G_OBJECT(measurement), KEY, job, cancel_and_release);
    g_autoptr(GTask) task = g_task_new(owner, NULL, finish, g_rc_box_acquire(job));
    g_task_set_task_data(task, job, NULL);
    tr_device_choice_run(devices, task, run_in_thread);
    return answer;
}

bool tr_accumulation_is_running(TrMeasurement *measurement)
{
    const accumulation *job = measurement ? g_object_get_data(G_OBJECT(measurement), KEY) : NULL;
    return job && !job->done;
}

void tr_accumulation_forget(TrMeasurement *measurement)
{
    g_object_set_data(G_OBJECT(measurement), KEY, NULL);
}
