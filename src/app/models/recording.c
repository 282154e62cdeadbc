#include "app/models/recording.h"

#include "analysis/reading.h"
#include "sources/recorder.h"

#define DARK_FRAMES 16
#define COUNTING_MS 250

struct _TrRecording {
    TrModel parent;
    TrCapture *capture;
    TrDocument *document;
    TrNamedFiles *named_files;
    TrMessages *messages;
    char *path, *progress;
    tr_recorder recorder;
    tr_error error;
    guint timer; /* while it records */
    char *dark_path;
    tr_camera_state dark_state;
};

static void record_in_thread(GTask *task, gpointer object, G_GNUC_UNUSED gpointer data,
                             G_GNUC_UNUSED GCancellable *cancellable)
{
    TrRecording *self = object;
    const bool done = tr_record(&self->recorder, &self->error);
    tr_camera_unref(self->recorder.camera);
    g_task_return_boolean(task, done);
}

static gboolean count(gpointer data)
{
    TrRecording *self = data;
    tr_take_string(&self->progress, g_strdup_printf(_("%u recorded"), self->recorder.recorded));
    tr_model_changed(self, NULL);
    return G_SOURCE_CONTINUE;
}

static void finish(GObject *object, GAsyncResult *result, G_GNUC_UNUSED gpointer data)
{
    TrRecording *self = TR_RECORDING(object);
    const tr_recorder *recorder = &self->recorder;
    g_autofree char *name = tr_display_name(self->path);
    if (!g_task_propagate_boolean(G_TASK(result), NULL))
        tr_messages_report(self->messages, TR_TOPIC_EXPORT,
                           _("Recording %s stopped after %u frames: %s"), name, recorder->recorded,
                           self->error.message);
    else if (recorder->dropped > 0 && !recorder->most)
        tr_messages_report(self->messages, TR_TOPIC_EXPORT,
                           _("%s has %u frames, and lacks %u that were dropped"), name,
                           recorder->recorded, (guint)recorder->dropped);
    else
        tr_messages_toast(self->messages, _("Recorded %u frames to %s"), recorder->recorded, name);
    if (recorder->most && recorder->recorded == recorder->most) {
        tr_take_string(&self->dark_path, g_strdup(self->path));
        self->dark_state = self->capture->state;
        tr_named_files_choose(self->named_files, &tr_parameter_dark, self->path);
    }
    g_clear_handle_id(&self->timer, g_source_remove);
    tr_take_string(&self->progress, NULL);
    tr_model_changed(self, NULL);
    g_application_release(g_application_get_default());
}

static void start(TrRecording *self, char *path, uint32_t most)
{
    tr_camera *camera = self->capture->camera;
    if (!camera || self->timer) {
        g_free(path);
        return;
    }
    tr_take_string(&self->path, path);
    self->recorder =
        (tr_recorder){tr_camera_ref(camera), path,
                      self->capture->frozen ? 0 : tr_camera_frames_sent(camera), .most = most};
    self->timer = g_timeout_add(COUNTING_MS, count, self);
    count(self);
    g_application_hold(g_application_get_default());
    g_autoptr(GTask) task = g_task_new(self, NULL, finish, NULL);
    g_task_run_in_thread(task, record_in_thread);
}

void tr_recording_start(TrRecording *self, const char *path)
{
    start(self, g_strdup(path), 0);
}

void tr_recording_take_dark(TrRecording *self)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *name = g_date_time_format(now, "dark-%Y%m%d-%H%M%S-%f.ome.tif");
    g_autofree char *folder = g_build_filename(g_get_user_data_dir(), "transect", "darks", NULL);
    g_mkdir_with_parents(folder, 0700);
    start(self, g_build_filename(folder, name, NULL), DARK_FRAMES);
}

void tr_recording_stop(TrRecording *self)
{
    atomic_store(&self->recorder.progress.cancelled, true);
}

bool tr_recording_is_busy(TrRecording *self)
{
    return self->timer != 0;
}

/* A frozen camera's frames are forgotten when it goes on, and the next ones are another take. */
static void follow_run(TrRecording *self)
{
    if (self->capture->camera && !self->capture->frozen)
        tr_recording_stop(self);
}

/* A dark of another exposure or gain would make every value wrong. */
static void check_dark(TrRecording *self)
{
    const tr_camera_state *now = &self->capture->state, *then = &self->dark_state;
    const char *dark = tr_string(tr_document_get_shared(self->document), &tr_parameter_dark);
    if (!dark || g_strcmp0(dark, self->dark_path) != 0 ||
        !(islessgreater(now->exposure_s, then->exposure_s) || islessgreater(now->gain, then->gain)))
        return;
    tr_document_set(self->document, NULL, tr_parameter_dark.name, NULL, NULL);
    tr_take_string(&self->dark_path, NULL);
    tr_messages_report(self->messages, TR_TOPIC_NAMED_FILES, "%s",
                       _("The dark frame was for another exposure or gain, and is no longer "
                         "subtracted. Take a new one."));
}

TrRecording *tr_recording_new(TrCapture *capture, TrDocument *document, TrNamedFiles *named_files,
                              TrMessages *messages)
{
    TrRecording *self = g_object_new(tr_recording_get_type(), NULL);
    self->capture = capture;
    self->document = document;
    self->named_files = named_files;
    self->messages = messages;
    tr_model_follow(self, capture, "changed::run", follow_run);
    tr_model_follow(self, capture, "changed::state", check_dark);
    return self;
}

static void clear(GObject *object)
{
    g_free(TR_RECORDING(object)->path);
    g_free(TR_RECORDING(object)->dark_path);
}

TR_DEFINE_MODEL(TrRecording, tr_recording, TR_CLEAR(clear),
                TR_PROPERTIES(klass, {"progress", G_TYPE_STRING, offsetof(TrRecording, progress),
                                      TR_READ_ONLY}))
