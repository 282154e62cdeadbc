#include "app/state/loader.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

typedef struct {
    tr_document document;
    tr_progress progress;
    tr_error error;
} load;

struct _TrLoader {
    GObject parent;
    TrSession *session;
    load *current; /* owned by its task */
};

G_DEFINE_TYPE(TrLoader, tr_loader, G_TYPE_OBJECT)

static void free_load(gpointer data)
{
    load *job = data;
    tr_document_clear(&job->document);
    g_free(job);
}

static void read_in_thread(GTask *task, G_GNUC_UNUSED gpointer loader, gpointer data,
                           G_GNUC_UNUSED GCancellable *cancellable)
{
    load *job = data;
    tr_document *document = &job->document;
    tr_source *source =
        tr_source_open(document->path, &document->options, &job->progress, &job->error);
    if (source) {
        document->format = tr_source_format(source);
        document->frame_count = tr_source_frame_count(source);
        document->image = tr_source_read(source, document->frame, &job->progress, &job->error);
        tr_source_close(source);
    }
    g_task_return_boolean(task, TRUE);
}

static void finish(GObject *object, GAsyncResult *result, gpointer data)
{
    TrLoader *loader = TR_LOADER(object);
    load *job = data;
    if (!g_task_propagate_boolean(G_TASK(result), NULL) || job != loader->current)
        return;
    loader->current = NULL;
    if (job->document.image)
        tr_session_set_document(loader->session, &job->document);
    else
        tr_session_report(loader->session, _("Could not open %s: %s"), job->document.name,
                          job->error.message);
    g_signal_emit_by_name(loader, "changed");
}

static void abandon(TrLoader *loader)
{
    if (loader->current)
        atomic_store(&loader->current->progress.cancelled, true);
    loader->current = NULL;
}

void tr_loader_open(TrLoader *loader, const char *path, const tr_load_options *options,
                    uint32_t frame)
{
    abandon(loader);
    load *job = g_new0(load, 1);
    job->document = (tr_document){
        .path = g_strdup(path),
        .name = g_str_equal(path, "-") ? g_strdup(_("standard input"))
                                       : g_filename_display_basename(path),
        .options = *options,
        .frame = frame,
    };
    loader->current = job;
    g_autoptr(GTask) task = g_task_new(loader, NULL, finish, job);
    g_task_set_task_data(task, job, free_load);
    g_task_run_in_thread(task, read_in_thread);
    g_signal_emit_by_name(loader, "changed");
}

void tr_loader_cancel(TrLoader *loader)
{
    abandon(loader);
    g_signal_emit_by_name(loader, "changed");
}

const char *tr_loader_busy_with(const TrLoader *loader)
{
    return loader->current ? loader->current->document.name : NULL;
}

double tr_loader_progress(const TrLoader *loader)
{
    return loader->current ? atomic_load(&loader->current->progress.permille) / 1000.0 : 0;
}

TrLoader *tr_loader_new(TrSession *session)
{
    TrLoader *loader = g_object_new(tr_loader_get_type(), NULL);
    loader->session = g_object_ref(session);
    return loader;
}

static void finalize(GObject *object)
{
    g_object_unref(TR_LOADER(object)->session);
    G_OBJECT_CLASS(tr_loader_parent_class)->finalize(object);
}

static void tr_loader_class_init(TrLoaderClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    g_signal_new("changed", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
}

static void tr_loader_init(G_GNUC_UNUSED TrLoader *self)
{
}
