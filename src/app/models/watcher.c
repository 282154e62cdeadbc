/* Waits for a watch's events off the GTK thread, and shows its frames and its troubles. */
#include "app/models/watcher.h"

#include "sources/watch.h"

#include <math.h>

/* Shared with the task that waits, which may outlive the watching. */
typedef struct {
    tr_file_watch *watch;
    GStrv paths; /* the open files, if the watched one is among several; or else NULL */
    _Atomic uint32_t wanted_frame; /* where the user is in the stack */
    uint64_t arrivals;
    uint32_t frame_count; /* that the stack had */

    /* What came of the last wait. */
    tr_watch_event event;
    tr_decoded decoded;
    tr_error error;
} watch_job;

struct _TrWatcher {
    TrModel parent;
    TrLoader *loader;
    TrFrame *frame;
    TrMessages *messages;
    watch_job *job; /* NULL while nothing is watched */
    tr_load_options options;
    char *name;
    char *status;
    bool waiting;
    bool has_shown;
};

static void clear_job(gpointer data)
{
    watch_job *job = data;
    tr_file_watch_close(job->watch);
    g_strfreev(job->paths);
    tr_decoded_clear(&job->decoded);
}

static void release_job(gpointer job)
{
    g_atomic_rc_box_release_full(job, clear_job);
}

/* A watched stack that has grown shows its last frame, and any other keeps its place. */
static void keep_place(watch_job *job)
{
    tr_decoded *decoded = &job->decoded;
    const tr_place place = {decoded->file, job->wanted_frame};
    const bool same_length = decoded->frame_count == job->frame_count;
    job->frame_count = decoded->frame_count;
    if (decoded->sequence->folder || !same_length || place.frame >= decoded->frame)
        return;
    tr_decoded there;
    tr_error unused;
    if (tr_decoded_read(&there, decoded->sequence, place, NULL, &unused) &&
        tr_stamp_equal(there.stamp, decoded->stamp)) {
        tr_decoded_clear(decoded);
        *decoded = there;
    } else {
        tr_decoded_clear(&there);
    }
}

static bool make_document(watch_job *job)
{
    g_autoptr(tr_sequence) sequence = tr_file_watch_list(job->watch, &job->error);
    if (sequence && !sequence->folder && job->paths) {
        g_autoptr(tr_sequence) alone = g_steal_pointer(&sequence);
        sequence = tr_sequence_new((const char *const *)job->paths, &alone->options, &job->error);
    }
    const uint32_t file = sequence ? tr_sequence_find(sequence, job->event.path) : 0;
    if (!sequence || file == sequence->count) {
        tr_image_unref(job->event.read.image);
        return sequence != NULL;
    }
    job->decoded = tr_decoded_of(sequence, file, &job->event.read);
    /* Of a folder it is files that are passed over, and of a stack its frames. */
    const uint32_t count = job->decoded.frame_count;
    const bool grown = !sequence->folder && job->frame_count > 0 && count > job->frame_count;
    job->arrivals += grown ? count - job->frame_count : job->event.dropped + !job->event.repeated;
    job->decoded.live =
        (tr_arrival){!job->event.repeated, job->arrivals, job->decoded.stamp.modified_ns};
    keep_place(job);
    return true;
}

static void wait_in_thread(GTask *task, G_GNUC_UNUSED gpointer self, gpointer data,
                           G_GNUC_UNUSED GCancellable *cancellable)
{
    watch_job *job = data;
    g_task_return_boolean(task,
                          tr_file_watch_next(job->watch, INFINITY, &job->event, &job->error) &&
                              (job->event.news != TR_WATCH_FRAME || make_document(job)));
}

/* NULL if all is well. */
static char *describe(const TrWatcher *self, const tr_watch_event *event)
{
    g_autofree char *name = event->path ? tr_display_name(event->path) : NULL;
    switch (event->news) {
    case TR_WATCH_UNFINISHED:
        if (event->shrunk)
            return g_strdup_printf(
                _("%s has shrunk and cannot be read. Waiting for the rest of it."), name);
        return g_strdup_printf(_("Waiting for %s to be finished. So far, %s."), name,
                               event->error.message);
    case TR_WATCH_LOST:
        return g_strdup_printf(_("%s is gone. Waiting for the next image."), name);
    case TR_WATCH_EMPTY:
        return g_strdup(_("Waiting for an image."));
    case TR_WATCH_MISSING:
        return g_strdup_printf(self->has_shown ? _("%s is gone. Waiting for it to come back.")
                                               : _("Waiting for %s to appear."),
                               self->name);
    default:
        return NULL;
    }
}

static void wait_if_free(TrWatcher *self);

static void waited(GObject *object, GAsyncResult *result, gpointer data)
{
    TrWatcher *self = TR_WATCHER(object);

    watch_job *job = data;
    if (job != self->job)
        return;
    if (!g_task_propagate_boolean(G_TASK(result), NULL)) {
        tr_messages_report(self->messages, TR_TOPIC_OTHER, _("Could not watch %s: %s"), self->name,
                           job->error.message);
        tr_watcher_stop(self);
        return;
    }
    g_autofree char *before = self->status;
    self->status = describe(self, &job->event);
    if (g_strcmp0(before, self->status) != 0)
        tr_model_changed(self, NULL);
    if (job->decoded.image) {
        job->decoded.follows = tr_frame_get(self->frame)->image && self->has_shown;
        self->has_shown = true;
        tr_loader_show(self->loader, &job->decoded);
    }
    self->waiting = false;
    wait_if_free(self);
}

/* There is no wait until the last image is on its way to the screen, so images that come faster
 * than that are passed over for the newest. */
static void wait_if_free(TrWatcher *self)
{

    if (!self->job)
        return;
    self->job->wanted_frame = tr_loader_place(self->loader).frame;
    if (self->waiting || tr_loader_busy_with(self->loader))
        return;
    self->waiting = true;
    g_autoptr(GTask) task = g_task_new(self, NULL, waited, self->job);
    g_task_set_task_data(task, g_atomic_rc_box_acquire(self->job), release_job);
    g_task_run_in_thread(task, wait_in_thread);
}

void tr_watcher_stop(TrWatcher *self)
{

    if (!self->job)
        return;
    tr_file_watch_cancel(self->job->watch);
    release_job(self->job);
    self->job = NULL;
    self->waiting = false;
    tr_take_string(&self->name, NULL);
    tr_take_string(&self->status, NULL);
    tr_model_changed(self, NULL);
}

static GStrv paths_of(const tr_sequence *sequence)
{
    GStrv paths = g_new0(char *, sequence->count + 1);
    for (uint32_t i = 0; i < sequence->count; i++)
        paths[i] = g_strdup(sequence->files[i].path);
    return paths;
}

/* `shown` is the open frame if it comes from `path`, and otherwise one of {0}. */
static void start(TrWatcher *self, const char *path, const tr_load_options *load,
                  const tr_decoded *shown)
{
    tr_watcher_stop(self);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autofree char *name = tr_display_name(g_file_peek_path(file));
    const tr_watch_options options = {.load = *load, .newest_only = true, .known = shown->stamp};
    tr_error error;
    tr_file_watch *watch = tr_file_watch_open(path, &options, &error);
    if (!watch) {
        tr_messages_report(self->messages, TR_TOPIC_OTHER, _("Could not watch %s: %s"), name,
                           error.message);
        return;
    }
    watch_job *job = g_atomic_rc_box_new0(watch_job);
    job->watch = watch;
    job->frame_count = shown->frame_count;
    if (shown->sequence && !shown->sequence->folder)
        job->paths = paths_of(shown->sequence);
    self->job = job;
    self->options = *load;
    self->name = g_steal_pointer(&name);
    self->has_shown = shown->sequence != NULL;
    tr_model_changed(self, NULL);
    wait_if_free(self);
}

void tr_watcher_start(TrWatcher *self, const char *path, const tr_load_options *options)
{
    tr_loader_cancel(self->loader);
    start(self, path, options, &(tr_decoded){0});
}

void tr_watcher_start_on_frame(TrWatcher *self)
{
    const tr_decoded *decoded = tr_frame_get(self->frame);
    const tr_sequence *sequence = decoded->sequence;
    start(self, sequence->folder ? sequence->folder : decoded->path, &sequence->options, decoded);
}

/* The loader has read the frame again, and what comes next must be read in the same way. */
static void follow_options(TrWatcher *self)
{
    if (self->job && self->has_shown &&
        !tr_reads_alike(&self->options, &tr_frame_get(self->frame)->options, NULL))
        tr_watcher_start_on_frame(self);
}

const char *tr_watcher_name(TrWatcher *self)
{
    return self->name;
}

const char *tr_watcher_status(TrWatcher *self)
{
    return self->status;
}

TrWatcher *tr_watcher_new(TrLoader *loader, TrFrame *frame, TrMessages *messages)
{
    TrWatcher *self = g_object_new(tr_watcher_get_type(), NULL);
    self->loader = loader;
    self->frame = frame;
    self->messages = messages;
    tr_model_follow(self, loader, "changed::load", wait_if_free);
    tr_model_follow(self, loader, "changed::open", tr_watcher_stop);
    tr_model_follow(self, frame, "changed", follow_options);
    return self;
}

TR_DEFINE_MODEL(TrWatcher, tr_watcher,
                TR_PROPERTIES(klass,
                              {"name", G_TYPE_STRING, offsetof(TrWatcher, name), TR_READ_ONLY},
                              {"status", G_TYPE_STRING, offsetof(TrWatcher, status), TR_READ_ONLY}))
