/* Decides when to look at a watched file or folder. The system tells when a writer starts and when
 * it is done; a network share may not, so there is also a look every so often. */
#include "app/frames/frames.h"
#include "app/frames/glance.h"

#define POLL_MS 500

typedef struct {
    TrWindow *window;
    GStrv paths; /* NULL while nothing is watched */
    char *file;
    char *name;
    char *status;
    tr_load_options options;
    GFileMonitor *monitor;
    GHashTable *being_written;
    tr_stamp shown;
    uint32_t shown_files;
    tr_stamp seen;
    tr_sight last_sight;
    bool notified;
    tr_glance *glance; /* owned by its task */
    guint timer;
} watcher;

static void look_now(watcher *self);

static watcher *watcher_of(TrWindow *window)
{
    return tr_window_part(window, "tr-watcher", sizeof(watcher), NULL);
}

/* Takes over the text. */
static void set_status(watcher *self, char *status)
{
    const bool changed = g_strcmp0(status, self->status) != 0;
    g_free(self->status);
    self->status = status;
    if (changed)
        g_signal_emit_by_name(self->window->loader, "changed::watch");
}

static char *describe(const watcher *self, const tr_glance *glance)
{
    const bool shrunk = self->file && glance->newest.size < self->shown.size;
    if (glance->sight == TR_SAW_UNFINISHED && shrunk)
        return g_strdup_printf(_("%s has shrunk and cannot be read. Waiting for the rest of it."),
                               glance->newest_name);
    if (glance->sight == TR_SAW_UNFINISHED)
        return g_strdup_printf(_("Waiting for %s to be finished. So far, %s."), glance->newest_name,
                               glance->error.message);
    if (glance->sight == TR_SAW_LOSS)
        return g_strdup_printf(_("%s is gone. Waiting for the next image."),
                               self->window->session->document.name);
    if (glance->sight != TR_SAW_NOTHING)
        return NULL;
    if (!self->file && glance->error.kind == TR_ERROR_INPUT)
        return g_strdup(_("Waiting for an image."));
    return g_strdup_printf(self->shown_files ? _("%s is gone. Waiting for it to come back.")
                                             : _("Waiting for %s to appear."),
                           self->name);
}

static void show(watcher *self, tr_document *document)
{
    const tr_document *open = &self->window->session->document;
    document->follows = open->image && self->shown_files > 0;
    self->shown = document->stamp;
    self->shown_files = document->sequence->count;
    tr_loader_show(self->window->loader, document);
}

static void look_in_thread(GTask *task, G_GNUC_UNUSED gpointer window, gpointer glance,
                           G_GNUC_UNUSED GCancellable *cancellable)
{
    tr_glance_take(glance);
    g_task_return_boolean(task, TRUE);
}

static void looked(GObject *window, GAsyncResult *result, gpointer data)
{
    watcher *self = watcher_of(TR_WINDOW(window));
    tr_glance *glance = data;
    const bool current = g_task_propagate_boolean(G_TASK(result), NULL) && glance == self->glance;
    /* Trouble is mentioned once it has lasted, since writers remove and truncate in passing. */
    const bool lasting = !glance->trusting && glance->sight == self->last_sight;
    if (current && glance->sight == TR_SAW_FOLDER) {
        tr_watcher_start(self->window, glance->file, &glance->options);
    } else if (current) {
        self->glance = NULL;
        /* A folder that comes back may be another one, with older files. */
        if (!self->file && glance->sight == TR_SAW_NOTHING && lasting)
            self->shown = (tr_stamp){0};
        if (glance->sight == TR_SAW_IMAGE &&
            !g_hash_table_contains(self->being_written, glance->document.path))
            show(self, &glance->document);
        if (glance->sight == TR_SAW_IMAGE || glance->sight == TR_SAW_NOTHING_NEW || lasting)
            set_status(self, describe(self, glance));
        self->last_sight = glance->sight;
        self->seen = glance->newest;
        if (self->notified)
            look_now(self);
    }
    tr_glance_free(glance);
}

static GHashTable *path_set_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void copy_path(gpointer path, G_GNUC_UNUSED gpointer value, gpointer set)
{
    g_hash_table_add(set, g_strdup(path));
}

/* One look at a time, and none until the last image is on its way to the screen: images that come
 * faster than that are passed over for the newest. */
static void look_now(watcher *self)
{
    if (!self->paths || self->glance || tr_loader_busy_with(self->window->loader))
        return;
    const tr_document *open = &self->window->session->document;
    tr_glance *glance = self->glance = g_new(tr_glance, 1);
    *glance = (tr_glance){.paths = g_strdupv(self->paths),
                          .file = g_strdup(self->file),
                          .on_screen = self->shown_files ? g_strdup(open->path) : NULL,
                          .options = self->options,
                          .being_written = path_set_new(),
                          .shown = self->shown,
                          .shown_files = self->shown_files,
                          .shown_frame = open->frame,
                          .shown_frames = open->frame_count,
                          .trusting = self->notified,
                          .steady = self->seen};
    g_hash_table_foreach(self->being_written, copy_path, glance->being_written);
    self->notified = false;
    g_autoptr(GTask) task = g_task_new(self->window, NULL, looked, glance);
    g_task_set_task_data(task, glance, NULL);
    g_task_run_in_thread(task, look_in_thread);
}

static gboolean poll_now(gpointer self)
{
    look_now(self);
    return G_SOURCE_CONTINUE;
}

static void file_changed(watcher *self, GFile *file, G_GNUC_UNUSED GFile *other,
                         GFileMonitorEvent event)
{
    g_autofree char *name = g_file_get_basename(file);
    g_autofree char *path =
        self->file ? g_strdup(self->file) : g_build_filename(self->paths[0], name, NULL);
    if (event == G_FILE_MONITOR_EVENT_CHANGED || event == G_FILE_MONITOR_EVENT_CREATED) {
        g_hash_table_add(self->being_written, g_steal_pointer(&path));
    } else if (event != G_FILE_MONITOR_EVENT_ATTRIBUTE_CHANGED) {
        g_hash_table_remove(self->being_written, path);
        self->notified = true;
        look_now(self);
    }
}

static void look_if_notified(TrWindow *window)
{
    if (watcher_of(window)->notified)
        look_now(watcher_of(window));
}

void tr_watcher_stop(TrWindow *window)
{
    watcher *self = watcher_of(window);
    if (!self->paths)
        return;
    if (self->glance)
        self->glance->progress.cancelled = true;
    if (self->monitor) {
        g_signal_handlers_disconnect_by_data(self->monitor, self);
        g_object_unref(self->monitor);
    }
    g_signal_handlers_disconnect_by_func(window->loader, look_if_notified, window);
    g_signal_handlers_disconnect_by_func(window->loader, tr_watcher_stop, window);
    g_signal_handlers_disconnect_by_func(window, tr_watcher_stop, NULL);
    g_source_remove(self->timer);
    g_hash_table_unref(self->being_written);
    g_strfreev(self->paths);
    g_free(self->file);
    g_free(self->name);
    g_free(self->status);
    *self = (watcher){0};
    g_signal_emit_by_name(window->loader, "changed::watch");
}

/* Takes over `paths`. */
static watcher *start(TrWindow *window, GStrv paths, const char *file,
                      const tr_load_options *options)
{
    tr_watcher_stop(window);
    watcher *self = watcher_of(window);
    g_autoptr(GFile) watched = g_file_new_for_path(file ? file : paths[0]);
    *self = (watcher){
        .window = window,
        .paths = paths,
        .file = g_strdup(file),
        .name = tr_display_name(g_file_peek_path(watched)),
        .options = *options,
        .monitor = g_file_monitor(watched, G_FILE_MONITOR_WATCH_MOVES, NULL, NULL),
        .being_written = path_set_new(),
        .timer = g_timeout_add(POLL_MS, poll_now, self),
    };
    if (self->monitor) {
        g_file_monitor_set_rate_limit(self->monitor, 0);
        g_signal_connect_swapped(self->monitor, "changed", G_CALLBACK(file_changed), self);
    }
    g_signal_connect_swapped(window->loader, "changed::load", G_CALLBACK(look_if_notified), window);
    g_signal_connect_swapped(window->loader, "changed::open", G_CALLBACK(tr_watcher_stop), window);
    g_signal_connect(window, "unrealize", G_CALLBACK(tr_watcher_stop), NULL);
    g_signal_emit_by_name(window->loader, "changed::watch");
    return self;
}

static GStrv alone(const char *path)
{
    return g_strdupv((char *[]){(char *)path, NULL});
}

void tr_watcher_start(TrWindow *window, const char *path, const tr_load_options *options)
{
    tr_loader_cancel(window->loader);
    const bool folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    look_now(start(window, alone(path), folder ? NULL : path, options));
}

static GStrv paths_of(const tr_sequence *sequence)
{
    GStrv paths = g_new0(char *, sequence->count + 1);
    for (uint32_t i = 0; i < sequence->count; i++)
        paths[i] = g_strdup(sequence->files[i].path);
    return paths;
}

void tr_watcher_start_on_document(TrWindow *window)
{
    const tr_document *document = &window->session->document;
    const tr_sequence *sequence = document->sequence;
    watcher *self = sequence->folder
                        ? start(window, alone(sequence->folder), NULL, &sequence->options)
                        : start(window, paths_of(sequence), document->path, &sequence->options);
    self->shown = document->stamp;
    self->shown_files = sequence->count;
    look_now(self);
}

const char *tr_watcher_name(TrWindow *window)
{
    return watcher_of(window)->name;
}

const char *tr_watcher_status(TrWindow *window)
{
    return watcher_of(window)->status;
}
