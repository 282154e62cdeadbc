/* Waits for a watch's events off the GTK thread, and shows its frames and its troubles. */
#include "app/frames/frames.h"
#include "sources/watch.h"

#include <math.h>

/* Shared with the task that waits, which may outlive the watching. */
typedef struct {
    tr_file_watch *watch;
    GStrv paths; /* the open files, if the watched one is among several; or else NULL */
    _Atomic uint32_t wanted_frame; /* where the user is in the stack */
    uint32_t frame_count;          /* that the stack had */

    /* What came of the last wait. */
    tr_watch_event event;
    tr_document document;
    tr_error error;
} watch_job;

typedef struct {
    watch_job *job; /* NULL while nothing is watched */
    char *name;
    char *status;
    bool waiting;
    bool has_shown;
} watcher;

static watcher *watcher_of(TrWindow *window)
{
    return tr_window_part(window, "tr-watcher", sizeof(watcher), NULL);
}

static void clear_job(gpointer data)
{
    watch_job *job = data;
    tr_file_watch_close(job->watch);
    g_strfreev(job->paths);
    tr_document_clear(&job->document);
}

static void release_job(gpointer job)
{
    g_atomic_rc_box_release_full(job, clear_job);
}

/* A watched stack that has grown shows its last frame, and any other keeps its place. */
static void keep_place(watch_job *job)
{
    tr_document *document = &job->document;
    const tr_place place = {document->file, job->wanted_frame};
    const bool same_length = document->frame_count == job->frame_count;
    job->frame_count = document->frame_count;
    if (document->sequence->folder || !same_length || place.frame >= document->frame)
        return;
    tr_document there;
    tr_error unused;
    if (tr_document_read(&there, document->sequence, place, NULL, &unused) &&
        tr_stamp_equal(there.stamp, document->stamp)) {
        tr_document_clear(document);
        *document = there;
    } else {
        tr_document_clear(&there);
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
    job->document = tr_document_of(sequence, file, &job->event.read);
    keep_place(job);
    return true;
}

static void wait_in_thread(GTask *task, G_GNUC_UNUSED gpointer window, gpointer data,
                           G_GNUC_UNUSED GCancellable *cancellable)
{
    watch_job *job = data;
    g_task_return_boolean(task,
                          tr_file_watch_next(job->watch, INFINITY, &job->event, &job->error) &&
                              (job->event.news != TR_WATCH_FRAME || make_document(job)));
}

/* NULL if all is well. */
static char *describe(const watcher *self, const tr_watch_event *event)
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

static void wait_if_free(TrWindow *window);

static void waited(GObject *object, GAsyncResult *result, gpointer data)
{
    TrWindow *window = TR_WINDOW(object);
    watcher *self = watcher_of(window);
    watch_job *job = data;
    if (job != self->job)
        return;
    if (!g_task_propagate_boolean(G_TASK(result), NULL)) {
        tr_session_report(window->session, _("Could not watch %s: %s"), self->name,
                          job->error.message);
        tr_watcher_stop(window);
        return;
    }
    g_autofree char *before = self->status;
    self->status = describe(self, &job->event);
    if (g_strcmp0(before, self->status) != 0)
        g_signal_emit_by_name(window->loader, "changed::watch");
    if (job->document.image) {
        job->document.follows = window->session->document.image && self->has_shown;
        self->has_shown = true;
        tr_loader_show(window->loader, &job->document);
    }
    self->waiting = false;
    wait_if_free(window);
}

/* There is no wait until the last image is on its way to the screen, so images that come faster
 * than that are passed over for the newest. */
static void wait_if_free(TrWindow *window)
{
    watcher *self = watcher_of(window);
    if (!self->job)
        return;
    self->job->wanted_frame = tr_loader_place(window->loader).frame;
    if (self->waiting || tr_loader_busy_with(window->loader))
        return;
    self->waiting = true;
    g_autoptr(GTask) task = g_task_new(window, NULL, waited, self->job);
    g_task_set_task_data(task, g_atomic_rc_box_acquire(self->job), release_job);
    g_task_run_in_thread(task, wait_in_thread);
}

void tr_watcher_stop(TrWindow *window)
{
    watcher *self = watcher_of(window);
    if (!self->job)
        return;
    tr_file_watch_cancel(self->job->watch);
    release_job(self->job);
    g_signal_handlers_disconnect_by_func(window->loader, wait_if_free, window);
    g_signal_handlers_disconnect_by_func(window->loader, tr_watcher_stop, window);
    g_signal_handlers_disconnect_by_func(window, tr_watcher_stop, NULL);
    g_free(self->name);
    g_free(self->status);
    *self = (watcher){0};
    g_signal_emit_by_name(window->loader, "changed::watch");
}

static GStrv paths_of(const tr_sequence *sequence)
{
    GStrv paths = g_new0(char *, sequence->count + 1);
    for (uint32_t i = 0; i < sequence->count; i++)
        paths[i] = g_strdup(sequence->files[i].path);
    return paths;
}

/* `shown` is the open document if it comes from `path`, and otherwise one of {0}. */
static void start(TrWindow *window, const char *path, const tr_load_options *load,
                  const tr_document *shown)
{
    tr_watcher_stop(window);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autofree char *name = tr_display_name(g_file_peek_path(file));
    const tr_watch_options options = {.load = *load, .newest_only = true, .known = shown->stamp};
    tr_error error;
    tr_file_watch *watch = tr_file_watch_open(path, &options, &error);
    if (!watch) {
        tr_session_report(window->session, _("Could not watch %s: %s"), name, error.message);
        return;
    }
    watch_job *job = g_atomic_rc_box_new0(watch_job);
    job->watch = watch;
    job->frame_count = shown->frame_count;
    if (shown->sequence && !shown->sequence->folder)
        job->paths = paths_of(shown->sequence);
    *watcher_of(window) =
        (watcher){.job = job, .name = g_steal_pointer(&name), .has_shown = shown->sequence != NULL};
    g_signal_connect_swapped(window->loader, "changed::load", G_CALLBACK(wait_if_free), window);
    g_signal_connect_swapped(window->loader, "changed::open", G_CALLBACK(tr_watcher_stop), window);
    g_signal_connect(window, "unrealize", G_CALLBACK(tr_watcher_stop), NULL);
    g_signal_emit_by_name(window->loader, "changed::watch");
    wait_if_free(window);
}

void tr_watcher_start(TrWindow *window, const char *path, const tr_load_options *options)
{
    tr_loader_cancel(window->loader);
    start(window, path, options, &(tr_document){0});
}

void tr_watcher_start_on_document(TrWindow *window)
{
    const tr_document *document = &window->session->document;
    const tr_sequence *sequence = document->sequence;
    start(window, sequence->folder ? sequence->folder : document->path, &sequence->options,
          document);
}

const char *tr_watcher_name(TrWindow *window)
{
    return watcher_of(window)->name;
}

const char *tr_watcher_status(TrWindow *window)
{
    return watcher_of(window)->status;
}
