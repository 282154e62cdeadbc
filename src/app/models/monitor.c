#include "app/models/monitor.h"

#include "export/export.h"
#include "operations/operations.h"

typedef struct {
    tr_log_writer *log;
    char *name;
    tr_error error;
} closing;

static void close_in_thread(GTask *task, G_GNUC_UNUSED gpointer messages, gpointer data,
                            G_GNUC_UNUSED GCancellable *cancellable)
{
    closing *job = data;
    g_task_return_boolean(task, tr_log_writer_close(job->log, &job->error));
}

static void closed(GObject *messages, GAsyncResult *result, gpointer data)
{
    closing *job = data;
    if (!g_task_propagate_boolean(G_TASK(result), NULL))
        tr_messages_report(TR_MESSAGES(messages), TR_TOPIC_EXPORT,
                           _("Logging to %s has stopped: %s"), job->name, job->error.message);
    g_free(job->name);
    g_free(job);
    g_application_release(g_application_get_default());
}

/* The last rows may wait for a slow disk, and closing the window must not cut them off. */
static void close_log(TrMonitor *self)
{
    closing *job = g_new(closing, 1);
    *job = (closing){.log = g_steal_pointer(&self->log), .name = g_strdup(self->log_name)};
    g_application_hold(g_application_get_default());
    g_autoptr(GTask) task = g_task_new(self->messages, NULL, closed, job);
    g_task_set_task_data(task, job, NULL);
    g_task_run_in_thread(task, close_in_thread);
}

void tr_monitor_log(TrMonitor *self, const char *path)
{
    tr_error error;
    if (self->log)
        close_log(self);
    if (path)
        tr_monitor_show(self, true);
    if (path && !(self->log = tr_log_writer_open(
                      path, tr_export_style_of(tr_document_get_shared(self->document)), &error)))
        tr_messages_exported(self->messages, path, &error);
    tr_take_string(&self->log_name, self->log ? tr_display_name(path) : NULL);
    self->next_number = UINT64_MAX;
    tr_model_changed(self, NULL);
}

static void forget(TrMonitor *self)
{
    g_clear_pointer(&self->result, tr_result_unref);
    g_clear_pointer(&self->recent, free);
    g_clear_pointer(&self->all, free);
}

void tr_monitor_follow(TrMonitor *self, const char *measurement)
{
    if (g_strcmp0(measurement, self->measurement) != 0)
        tr_monitor_log(self, NULL);
    tr_take_string(&self->measurement, g_strdup(measurement));
    forget(self);
    tr_model_changed(self, "columns");
}

void tr_monitor_show(TrMonitor *self, bool shown)
{
    if (self->shown == shown)
        return;
    if (shown && tr_document_get(self->document)->analysis.count == 0) {
        tr_revision draft = tr_document_draft(self->document);
        tr_revision_add(&draft, &tr_operation_stats);
        tr_document_commit(self->document, &draft, TR_EDIT_ONCE, NULL);
    }
    const tr_analysis *analysis = &tr_document_get(self->document)->analysis;
    self->shown = shown && analysis->count > 0;
    tr_monitor_follow(self, self->shown ? analysis->measurements[analysis->count - 1].name : NULL);
}

static uint32_t count_curves(const tr_result *result)
{
    const bool named = result->regions && tr_table_find(&result->table, "roi") >= 0;
    return named ? MIN(result->regions->count, TR_MONITOR_CURVES) : 1;
}

/* Whether the same curves can go on. */
static bool are_alike(const tr_result *a, const tr_result *b)
{
    bool alike = count_curves(a) == count_curves(b) && g_str_equal(a->unit, b->unit) &&
                 memcmp(a->table.names, b->table.names, sizeof a->table.names) == 0;
    for (uint32_t i = 0; alike && a->regions && b->regions && i < count_curves(a); i++)
        alike = g_strcmp0(a->regions->items[i].name, b->regions->items[i].name) == 0;
    return alike;
}

static void chart(TrMonitor *self, tr_result *result, int64_t time_ns)
{
    const bool anew = result && (!self->result || !are_alike(result, self->result));
    tr_error error;
    if (anew) {
        forget(self);
        self->curves = count_curves(result);
        self->began_ns = time_ns;
        const uint32_t count = self->curves * result->table.column_count;
        if (!(self->recent = tr_strip_chart_new(count, TR_MONITOR_RECENT_S, &error)) ||
            !(self->all = tr_strip_chart_new(count, INFINITY, &error)))
            g_error("%s", error.message);
    }
    double values[TR_MAX_COLUMNS * TR_MONITOR_CURVES];
    for (size_t i = 0; i < TR_COUNT(values); i++)
        values[i] = NAN;
    if (result) {
        tr_result_unref(self->result);
        self->result = tr_result_ref(result);
        tr_first_rows(result, self->curves, values);
    }
    if (self->result) {
        tr_strip_chart_add(self->recent, (double)(time_ns - self->began_ns) / 1e9, values);
        tr_strip_chart_add(self->all, (double)(time_ns - self->began_ns) / 1e9, values);
    }
    if (anew)
        tr_model_changed(self, "columns");
}

/* Nothing else would show that the rest of a run is not being kept. */
static void say_log_ends(const TrMonitor *self, const char *why)
{
    if (self->log)
        tr_messages_report(self->messages, TR_TOPIC_EXPORT, _("Logging to %s has stopped: %s"),
                           self->log_name, why);
}

static void take_frame(TrMonitor *self)
{
    const tr_decoded *frame = tr_frame_get(self->frame);
    TrMeasurement *measurement =
        self->shown ? tr_measurements_find(self->measurements, self->measurement) : NULL;
    if (self->shown && !measurement) {
        const tr_analysis *analysis = &tr_document_get(self->document)->analysis;
        say_log_ends(self, _("its measurement was removed"));
        self->shown = analysis->count > 0;
        tr_monitor_follow(self, self->shown ? analysis->measurements[0].name : NULL);
    }
    if (!measurement || !frame->live.is_live || frame->image->id == self->image_id ||
        tr_measurement_is_stale(measurement))
        return;
    self->image_id = frame->image->id;
    tr_result *result = tr_measurement_get_result(measurement);
    chart(self, result, frame->live.time_ns);
    if (!self->log || !result)
        return;
    const uint64_t number = frame->live.number;
    const tr_origin origin = {
        frame->path, tr_is_camera(frame->path) ? (uint32_t)number : frame->frame, frame->position};
    if (!tr_log_writer_add(self->log, result, origin, frame->live.time_ns,
                           number - MIN(number, self->next_number)))
        tr_monitor_log(self, NULL);
    self->next_number = number + 1;
}

/* The frames of something else that is opened are another run. */
static void follow_frame(TrMonitor *self)
{
    if (tr_frame_get(self->frame)->follows)
        return;
    say_log_ends(self, _("something else was opened"));
    tr_monitor_show(self, false);
}

TrMonitor *tr_monitor_new(TrDocument *document, TrFrame *frame, TrMeasurements *measurements,
                          TrMessages *messages)
{
    TrMonitor *self = g_object_new(tr_monitor_get_type(), NULL);
    self->document = document;
    self->frame = frame;
    self->measurements = measurements;
    self->messages = messages;
    tr_model_follow(self, measurements, "changed", take_frame);
    tr_model_follow(self, frame, "changed", follow_frame);
    return self;
}

TR_DEFINE_MODEL(
    TrMonitor, tr_monitor,
    TR_PROPERTIES(klass, {"shown", G_TYPE_BOOLEAN, offsetof(TrMonitor, shown), TR_READ_ONLY},
                  {"log-name", G_TYPE_STRING, offsetof(TrMonitor, log_name), TR_READ_ONLY}))
