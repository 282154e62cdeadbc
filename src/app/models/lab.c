#include "app/models/lab.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

/* Drawing takes a core from the kernels that are being timed, so points are fetched in batches. */
#define FETCH_MS 200

typedef struct tr_lab_job {
    tr_lab_plan plan; /* holds a reference to its image */
    tr_progress progress;
    tr_evaluator *evaluator;
    tr_error error;
    GAsyncQueue *points;
    guint timer;
} job;

static void empty_report(TrLab *lab)
{
    tr_lab_report_clear(&lab->report);
    lab->verdict[0] = '\0';
    lab->size = (tr_lab_size){0};
    lab->note = NULL;
    lab->complete = false;
}

void tr_lab_set_experiment(TrLab *lab, const tr_lab_experiment *experiment)
{
    if (lab->job || experiment == lab->report.experiment)
        return;
    empty_report(lab);
    lab->report.experiment = experiment;
    lab->choices.view = 0;
    tr_model_changed(lab, "report");
}

void tr_lab_set_choices(TrLab *lab, tr_lab_choices choices)
{
    lab->choices = choices;
    tr_model_changed(lab, "choices");
}

tr_lab_chart tr_lab_current_chart(const TrLab *lab)
{
    tr_lab_chart_kind view;
    tr_lab_chart_kind_at(lab->report.experiment, lab->choices.view, &view);
    return tr_lab_chart_of(&lab->report, view);
}

/* The image is not yet referenced. */
static tr_lab_plan make_plan(const TrLab *lab)
{
    const tr_lab_choices *choices = &lab->choices;
    const tr_lab_experiment *experiment = lab->report.experiment;
    const tr_device_list *devices = tr_device_choice_get_list(lab->session->devices);
    tr_lab_plan plan = {
        .experiment = experiment,
        .image = choices->on_open_image ? tr_frame_get(lab->session->frame)->image : NULL,
        .sample = choices->sample < 0 ? experiment->sample : (tr_sample)choices->sample,
        .iterations = choices->iterations,
    };
    for (uint32_t i = 0; i < devices->count; i++)
        if (!choices->device_off[i])
            g_strlcpy(plan.devices[plan.device_count++], devices->devices[i].id, TR_DEVICE_ID_SIZE);
    return plan;
}

bool tr_lab_can_start(const TrLab *lab)
{
    return !lab->job && make_plan(lab).device_count > 0;
}

static bool pass_on(void *queue, const tr_lab_point *point, G_GNUC_UNUSED tr_error *error)
{
    g_async_queue_push(queue, g_memdup2(point, sizeof *point));
    return true;
}

static void run_in_thread(GTask *task, G_GNUC_UNUSED gpointer lab, gpointer data,
                          G_GNUC_UNUSED GCancellable *cancellable)
{
    job *work = data;
    const bool done = tr_lab_run(work->evaluator, &work->plan, &work->progress, pass_on,
                                 work->points, &work->error);

    g_task_return_boolean(task, done);
}

static gboolean fetch(gpointer data)
{
    TrLab *lab = data;
    const size_t before = lab->report.count;
    for (tr_lab_point *point; (point = g_async_queue_try_pop(lab->job->points)); g_free(point)) {
        tr_error error;
        if (!tr_lab_report_add(&lab->report, point, &error)) {
            tr_lab_cancel(lab);
            tr_messages_report(lab->session->messages, TR_TOPIC_LAB, _("The lab stopped: %s"),
                               error.message);
        }
    }
    if (lab->report.count > before)
        tr_model_changed(lab, "progress");
    return G_SOURCE_CONTINUE;
}

static void finish(GObject *object, GAsyncResult *result, gpointer data)
{
    TrLab *lab = TR_LAB(object);
    job *work = data;
    g_source_remove(work->timer);
    fetch(lab);
    lab->job = NULL;
    lab->complete = g_task_propagate_boolean(G_TASK(result), NULL);
    if (!lab->complete && work->error.kind != TR_ERROR_CANCELLED)
        tr_messages_report(lab->session->messages, TR_TOPIC_LAB, _("The lab stopped: %s"),
                           work->error.message);
    lab->headline_length = tr_lab_verdict(&lab->report, lab->verdict);
    tr_image_unref(work->plan.image);
    g_async_queue_unref(work->points);
    g_free(work);
    tr_model_changed(lab, "report");
}

void tr_lab_start(TrLab *lab)
{
    if (!tr_lab_can_start(lab))
        return;
    tr_messages_withdraw(lab->session->messages, TR_TOPIC_LAB);
    /* It would compete for the very devices that are being timed. */
    g_object_set(lab->session->speed, "repeat", FALSE, NULL);
    job *work = lab->job = g_new0(job, 1);
    work->plan = make_plan(lab);
    work->evaluator = tr_device_choice_get_evaluator(lab->session->devices);
    work->points = g_async_queue_new_full(g_free);
    work->timer = g_timeout_add(FETCH_MS, fetch, lab);
    empty_report(lab);
    const tr_image *image = tr_image_ref(work->plan.image);
    if (image)
        lab->size = (tr_lab_size){image->info.width, image->info.height};
    lab->note = tr_lab_plan_note(&work->plan);

    g_autoptr(GTask) task = g_task_new(lab, NULL, finish, work);
    g_task_set_task_data(task, work, NULL);
    tr_device_choice_run(lab->session->devices, task, run_in_thread);
    tr_model_changed(lab, "report");
}

void tr_lab_cancel(TrLab *lab)
{
    if (lab->job)
        atomic_store(&lab->job->progress.cancelled, true);
}

double tr_lab_progress(const TrLab *lab)
{
    return lab->job ? atomic_load(&lab->job->progress.permille) / 1000.0 : 0;
}

TrLab *tr_lab_new(TrSession *session)
{
    TrLab *lab = g_object_new(tr_lab_get_type(), NULL);
    lab->report.experiment = tr_lab_experiments[0];
    lab->choices.sample = -1;
    lab->session = g_object_ref(session);
    return lab;
}

static void clear(GObject *object)
{
    tr_lab_report_clear(&TR_LAB(object)->report);
    g_object_unref(TR_LAB(object)->session);
}

TR_DEFINE_MODEL(TrLab, tr_lab, TR_CLEAR(clear))
