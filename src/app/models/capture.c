#include "app/models/capture.h"

#include "analysis/files.h"
#include "app/base/wording.h"
#include "base/clock.h"

#define COUNTING_MS 500

/* One wait for a frame, on another thread, which may outlive the capture. */
typedef struct capture_job {
    tr_camera *camera;
    char *path;
    tr_load_options options;
    tr_camera_place place;
    bool frozen;
    tr_progress progress;

    bool done, going; /* the wait is over; and the camera may still give frames */
    tr_decoded decoded;
    tr_camera_state state;
    tr_error error;
} capture_job;

static void clear_job(gpointer data)
{
    capture_job *job = data;
    g_free(job->path);
    tr_decoded_clear(&job->decoded);
}

static void release_job(gpointer job)
{
    g_atomic_rc_box_release_full(job, clear_job);
}

static void wait_in_thread(GTask *task, G_GNUC_UNUSED gpointer self, gpointer data,
                           G_GNUC_UNUSED GCancellable *cancellable)
{
    capture_job *job = data;
    /* The stamp tells these frames from those of another time. */
    const tr_listed_file listed = {job->path, {.modified_ns = tr_time_now_ns()}};
    g_autoptr(tr_sequence) sequence =
        tr_sequence_of_files(&listed, 1, NULL, &job->options, &job->error);
    tr_camera_frame *frame = NULL;
    job->going = sequence && (job->frozen || tr_camera_next(job->camera, &job->place,
                                                            &job->progress, &frame, &job->error));
    if (job->going && job->frozen)
        tr_decoded_read(&job->decoded, sequence, (tr_place){0, TR_LAST_FRAME}, NULL, &job->error);
    if (frame) {
        const tr_frame_read read = {tr_read_camera_frame(frame, &job->options, &job->error),
                                    .frame_count = 1, .format = "camera"};
        job->decoded = tr_decoded_of(sequence, 0, &read);
        job->decoded.live = (tr_arrival){true, frame->number, frame->buffer.time_ns};
        job->state = frame->state;
    }
    tr_camera_frame_unref(frame);
    tr_camera_unref(job->camera);
    g_task_return_boolean(task, TRUE);
}

static void count(TrCapture *self, const tr_arrival *arrival)
{
    const gint64 now = g_get_monotonic_time();
    const double waited_ms = (double)(now - self->counted_at) / 1000;
    self->measured++;
    if (!self->is_new_run && waited_ms < COUNTING_MS)
        return;
    const double rate =
        self->is_new_run ? NAN : 1e3 * (double)(self->measured - self->counted) / waited_ms;
    tr_take_string(
        &self->counts,
        g_strdup_printf(_("%s measured, %s dropped · %s fps"),
                        tr_say_value((double)self->measured).text,
                        tr_say_value((double)(arrival->number + 1 - self->measured)).text,
                        tr_say_rounded(rate, "").text));
    self->counted = self->measured;
    self->counted_at = now;
    tr_model_changed(self, NULL);
}

static void say(TrCapture *self, const char *news)
{
    g_autofree char *before = self->status;
    g_auto(GStrv) lines = g_strsplit(news, "\n", -1);
    for (char **line = lines; *line; line++)
        tr_take_string(line, tr_sentence(*line));
    self->status = news[0] ? g_strjoinv("\n", lines) : NULL;
    if (g_strcmp0(before, self->status) != 0)
        tr_model_changed(self, NULL);
}

/* Live frames go past the loader, which would announce the opening of each. */
static void deliver(TrCapture *self, capture_job *job)
{
    tr_decoded *decoded = &job->decoded;
    self->place = job->place;
    say(self, decoded->image ? decoded->image->info.warnings : job->error.message);
    if (!decoded->image)
        return;
    if (!job->frozen) {
        const bool differs = self->is_new_run ||
                             job->state.auto_exposure != self->state.auto_exposure ||
                             job->state.auto_gain != self->state.auto_gain ||
                             islessgreater(job->state.exposure_s, self->state.exposure_s) ||
                             islessgreater(job->state.gain, self->state.gain);
        self->state = job->state;
        if (differs)
            tr_model_changed(self, "state");
        count(self, &decoded->live);
    }
    const bool is_new_run = self->is_new_run;
    decoded->follows = self->has_shown;
    self->has_shown = true;
    self->is_new_run = false;
    if (is_new_run)
        tr_loader_show(self->loader, decoded);
    else
        tr_measurements_show(self->measurements, decoded);
}

static void waited(GObject *object, GAsyncResult *result, gpointer data);

static bool is_free(const TrCapture *self)
{
    return !tr_loader_busy_with(self->loader) && !tr_measurements_are_busy(self->measurements) &&
           !tr_measurements_get_next_frame(self->measurements);
}

/* Nothing is asked of the camera until the last frame has all its numbers, so it is the newest
 * frame that comes. */
static void proceed(TrCapture *self)
{
    capture_job *job = self->job;
    if (!self->camera || (job && !job->done) || !is_free(self))
        return;
    if (job) {
        /* Showing a frame calls this again, which must then find the job unfinished. */
        job->done = false;
        deliver(self, job);
        self->is_new_run &= !job->frozen;
        g_clear_pointer(&self->job, release_job);
    }
    if (is_free(self) && (!self->frozen || self->is_new_run)) {
        job = self->job = g_atomic_rc_box_new0(capture_job);
        *job = (capture_job){
            tr_camera_ref(self->camera), g_strdup(self->path),
            self->has_shown ? tr_analysis_load_options(&tr_document_get(self->document)->analysis)
                            : self->options,
            self->place, .frozen = self->frozen};
        g_autoptr(GTask) task = g_task_new(self, NULL, waited, job);
        /* There is always another frame, so everything else in the window must go first. */
        g_task_set_priority(task, G_PRIORITY_LOW);
        g_task_set_task_data(task, g_atomic_rc_box_acquire(job), release_job);
        g_task_run_in_thread(task, wait_in_thread);
    }
}

static void waited(GObject *object, G_GNUC_UNUSED GAsyncResult *result, gpointer data)
{
    TrCapture *self = TR_CAPTURE(object);
    capture_job *job = data;
    if (job != self->job)
        return;
    job->done = true;
    if (job->going) {
        proceed(self);
        return;
    }
    tr_messages_report(self->messages, TR_TOPIC_OTHER, _("Could not open %s: %s"), self->path,
                       job->error.message);
    tr_capture_stop(self);
}

static void abandon(TrCapture *self)
{
    if (self->job)
        atomic_store(&self->job->progress.cancelled, true);
    g_clear_pointer(&self->job, release_job);
    self->is_new_run = true;
}

static void close_in_thread(GTask *task, G_GNUC_UNUSED gpointer self, gpointer camera,
                            G_GNUC_UNUSED GCancellable *cancellable)
{
    tr_camera_unref(camera);
    g_task_return_boolean(task, TRUE);
}

static void closed(GObject *application, G_GNUC_UNUSED GAsyncResult *result,
                   G_GNUC_UNUSED gpointer data)
{
    g_application_release(G_APPLICATION(application));
}

void tr_capture_stop(TrCapture *self)
{
    if (!self->camera)
        return;
    abandon(self);
    tr_camera_freeze(self->camera, true);
    /* A camera that is not told to stop goes on sending after the program has ended. */
    GApplication *application = g_application_get_default();
    if (application)
        g_application_hold(application);
    g_autoptr(GTask) task = g_task_new(application, NULL, application ? closed : NULL, NULL);
    g_task_set_task_data(task, g_steal_pointer(&self->camera), NULL);
    g_task_run_in_thread(task, close_in_thread);
    tr_take_string(&self->path, NULL);
    tr_take_string(&self->name, NULL);
    tr_take_string(&self->counts, NULL);
    tr_take_string(&self->status, NULL);
    self->frozen = false;
    tr_model_changed(self, "run");
}

void tr_capture_freeze(TrCapture *self, bool frozen)
{
    if (self->frozen == frozen)
        return;
    abandon(self);
    tr_camera_freeze(self->camera, self->frozen = frozen);
    if (frozen)
        tr_take_string(&self->counts, g_strdup(_("Frozen")));
    tr_model_changed(self, "run");
    proceed(self);
}

void tr_capture_start(TrCapture *self, const char *path, const tr_load_options *options)
{
    if (g_strcmp0(path, self->path) == 0) {
        tr_capture_freeze(self, false);
        return;
    }
    tr_capture_stop(self);
    tr_loader_cancel(self->loader);
    tr_messages_dismiss(self->messages);
    tr_error error;
    if (!(self->camera = tr_camera_open(path, &options->camera, true, &error)))
        g_error("%s", error.message);
    tr_camera_share(self->camera);
    self->path = g_strdup(path);
    self->name = tr_display_name(path + strlen(TR_CAMERA_PREFIX));
    self->counts = g_strdup(_("Starting…"));
    self->options = *options;
    self->place = (tr_camera_place){.newest_only = true};
    self->has_shown = false;
    self->is_new_run = true;
    self->measured = 0;
    tr_model_changed(self, "run");
    proceed(self);
}

static void adjust(const TrCapture *self)
{
    const tr_load_options asked =
        tr_analysis_load_options(&tr_document_get(self->document)->analysis);
    if (self->camera)
        tr_camera_adjust(self->camera, &asked.camera);
}

TrCapture *tr_capture_new(TrDocument *document, TrMeasurements *measurements, TrLoader *loader,
                          TrMessages *messages)
{
    TrCapture *self = g_object_new(tr_capture_get_type(), NULL);
    self->document = document;
    self->measurements = measurements;
    self->loader = loader;
    self->messages = messages;
    tr_model_follow(self, document, "changed", adjust);
    tr_model_follow(self, measurements, "changed", proceed);
    tr_model_follow(self, loader, "changed::load", proceed);
    tr_model_follow(self, loader, "changed::open", tr_capture_stop);
    return self;
}

TR_DEFINE_MODEL(
    TrCapture, tr_capture,
    TR_PROPERTIES(klass, {"name", G_TYPE_STRING, offsetof(TrCapture, name), TR_READ_ONLY},
                  {"counts", G_TYPE_STRING, offsetof(TrCapture, counts), TR_READ_ONLY},
                  {"status", G_TYPE_STRING, offsetof(TrCapture, status), TR_READ_ONLY},
                  {"frozen", G_TYPE_BOOLEAN, offsetof(TrCapture, frozen), TR_READ_ONLY}))
