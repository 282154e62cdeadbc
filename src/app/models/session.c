#include "app/models/session.h"

#include "analysis/reading.h"
#include "app/models/fitting.h"

#define DRAGGED_PERIOD_MS 50

TrMeasurement *tr_session_find(const TrSession *session, const char *name)
{
    return tr_measurements_find(session->measurements, name);
}

const tr_result *tr_session_result(const TrSession *session, const char *name)
{
    return tr_measurement_get_selected(tr_session_find(session, name));
}

static void announce_numbers(gpointer data)
{
    TrSession *session = data;
    session->numbers_timer = 0;
    session->numbers_at = g_get_monotonic_time();
    tr_speed_compare(session->speed);
    g_signal_emit_by_name(session, "numbers");
}

static bool is_running(const TrCapture *capture)
{
    return capture->camera && !capture->frozen;
}

/* A drag's or a camera's frames go to the plots first: setting a label costs a layout of the
 * window, and nobody reads sixty numbers a second. */
void tr_session_touch_numbers(TrSession *session)
{
    const gint64 now = g_get_monotonic_time(), period = DRAGGED_PERIOD_MS * G_TIME_SPAN_MILLISECOND;
    if (!session->numbers_timer)
        session->numbers_due = MAX(now, session->numbers_at + period);
    g_clear_handle_id(&session->numbers_timer, g_source_remove);
    if (!tr_model_get_flag(session->view, "dragged") && !is_running(session->capture)) {
        announce_numbers(session);
        return;
    }
    /* Answers that are about to arrive are worth one more period. */
    const gint64 due =
        session->numbers_due + (tr_measurements_are_busy(session->measurements) ? period : 0);
    session->numbers_timer = g_timeout_add_once(
        (guint)(MAX(due - now, 0) / G_TIME_SPAN_MILLISECOND), announce_numbers, session);
}

static void follow_document(TrSession *self)
{
    const tr_image *image = tr_frame_get(self->frame)->image;
    self->selection = tr_document_get_selection(self->document);
    self->scale = tr_scale_of(tr_document_get_shared(self->document),
                              image ? &image->info : &(tr_image_info){0});
}

static void pass_on(TrSession *self)
{
    g_signal_emit_by_name(self, "changed");
}

static void pass_on_display(TrSession *self)
{
    g_signal_emit_by_name(self, "changed::display");
}

/* Frames come from one place at a time. */
static void follow_capture(const TrSession *self)
{
    if (!is_running(self->capture))
        return;
    tr_watcher_stop(self->watcher);
    tr_player_stop(self->player);
    tr_trend_hide(self->trend);
}

static void follow_watcher(const TrSession *self)
{
    if (tr_watcher_name(self->watcher))
        tr_capture_stop(self->capture);
}

/* The measurements change after each change of the document, the frame or the device. */
static void listen(TrSession *self)
{
    const gpointer models[] = {self->measurements, self->view,    self->speed,   self->plots,
                               self->loader,       self->player,  self->watcher, self->capture,
                               self->recording,    self->monitor, self->trend,   self->export_all};
    for (size_t i = 0; i < TR_COUNT(models); i++)
        tr_model_follow(self, models[i], "changed", pass_on);
    tr_model_follow(self, self->capture, "changed::run", follow_capture);
    tr_model_follow(self, self->watcher, "changed", follow_watcher);
    tr_model_follow(self, self->display, "changed", pass_on_display);
    tr_model_follow(self, self->preview, "changed", pass_on_display);
    tr_model_follow(self, self->measurements, "changed", tr_session_touch_numbers);
    tr_model_follow(self, self->view, "changed::dragged", tr_session_touch_numbers);
}

/* Each model hears of a change after those that were made before it. */
TrSession *tr_session_new(const char *device, bool recalled)
{
    TrSession *self = g_object_new(tr_session_get_type(), NULL);
    self->spot_fraction = 0.5;
    TrMessages *messages = self->messages = g_object_new(tr_messages_get_type(), NULL);
    TrDocument *document = self->document = tr_document_new(messages);
    TrFrame *frame = self->frame = g_object_new(tr_frame_get_type(), NULL);
    tr_model_follow(self, document, "changed", follow_document);
    tr_model_follow(self, frame, "changed", follow_document);
    self->view = tr_view_new(frame);
    tr_keep_document_fitting(document, frame, messages);
    self->regions = tr_region_list_new(document, frame);
    self->devices = tr_device_choice_new(messages, device, recalled);
    self->measurements = tr_measurements_new(document, frame, self->devices, messages);
    self->speed = tr_speed_new(self->measurements, frame, self->devices);
    self->display = g_object_new(tr_display_settings_get_type(), NULL);
    self->preview =
        tr_preview_new(self->measurements, frame, self->devices, self->display, self->view);
    self->plots = tr_plots_new(document, frame, self->measurements, self->view);
    self->loader = tr_loader_new(document, self->measurements, frame, messages);
    self->named_files = tr_named_files_new(document, frame, self->loader, messages);
    self->player = tr_player_new(self->loader, self->measurements);
    self->watcher = tr_watcher_new(self->loader, frame, messages);
    self->monitor = tr_monitor_new(document, frame, self->measurements, messages);
    self->capture = tr_capture_new(document, self->measurements, self->loader, messages);
    self->recording = tr_recording_new(self->capture, document, self->named_files, messages);
    self->trend = tr_trend_new(document, frame, self->loader, self->devices);
    self->export_all = tr_export_all_new(self->plots, self->devices, messages);
    listen(self);
    return self;
}

void tr_session_close(TrSession *session)
{
    tr_player_stop(session->player);
    tr_watcher_stop(session->watcher);
    tr_capture_stop(session->capture);
    tr_monitor_show(session->monitor, false);
    tr_trend_hide(session->trend);
    /* An export that waits may need the frame to be read again, and must outlast a stall. */
    if (!session->waits || tr_is_read_as_asked(session->document, tr_frame_get(session->frame)))
        tr_loader_cancel(session->loader);
    if (session->waits)
        tr_device_choice_finish_on_host(session->devices);
    tr_export_all_see_through(session->export_all);
}

#define MODEL(name, field, type)                                                                   \
    {                                                                                              \
        name, type##_get_type(), offsetof(TrSession, field), TR_READ_ONLY                          \
    }

static void clear(GObject *object)
{
    TrSession *self = TR_SESSION(object);
    g_clear_handle_id(&self->numbers_timer, g_source_remove);
    const gpointer models[] = {
        self->export_all, self->trend,   self->recording,   self->capture,      self->monitor,
        self->watcher,    self->player,  self->named_files, self->loader,       self->plots,
        self->preview,    self->display, self->speed,       self->measurements, self->devices,
        self->regions,    self->view,    self->frame,       self->document,     self->messages};
    for (size_t i = 0; i < TR_COUNT(models); i++)
        g_object_unref(models[i]);
}

TR_DEFINE_MODEL(
    TrSession, tr_session, TR_CLEAR(clear),
    TR_PROPERTIES(
        klass, MODEL("messages", messages, tr_messages), MODEL("document", document, tr_document),
        MODEL("frame", frame, tr_frame), MODEL("view", view, tr_view),
        MODEL("regions", regions, tr_region_list), MODEL("devices", devices, tr_device_choice),
        MODEL("measurements", measurements, tr_measurements), MODEL("speed", speed, tr_speed),
        MODEL("display", display, tr_display_settings), MODEL("preview", preview, tr_preview),
        MODEL("plots", plots, tr_plots), MODEL("loader", loader, tr_loader),
        MODEL("named-files", named_files, tr_named_files), MODEL("player", player, tr_player),
        MODEL("watcher", watcher, tr_watcher), MODEL("capture", capture, tr_capture),
        MODEL("recording", recording, tr_recording), MODEL("monitor", monitor, tr_monitor),
        MODEL("trend", trend, tr_trend), MODEL("export-all", export_all, tr_export_all)),
    TR_SIGNAL("numbers", 0))
