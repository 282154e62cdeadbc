#include "app/state/loader.h"

#include <gio/gio.h>
#include <glib/gi18n.h>

/* Reference-counted. The thread writes `document` and `error`, which are read once it is done. */
typedef struct {
    GStrv paths; /* to open; or else a step within `sequence` */
    tr_load_options options;
    tr_sequence *sequence;
    tr_place place;
    char *name;
    bool ahead; /* nobody has asked for it yet */
    bool done;
    tr_document document;
    tr_progress progress;
    tr_error error;
    tr_error first_error; /* if the first file was passed over */
} load;

struct _TrLoader {
    GObject parent;
    TrSession *session;
    load *current;
    tr_sequence *sequence; /* of the last document given to the session */
    tr_place wanted;
    bool unstarted; /* no load is for `wanted` yet */
    bool backwards;
    uint32_t counted_file; /* the last one opened, which has `counted_frames` */
    uint32_t counted_frames;
    uint32_t holds;
};

G_DEFINE_TYPE(TrLoader, tr_loader, G_TYPE_OBJECT)

static void proceed(TrLoader *loader);

static void clear_load(gpointer data)
{
    load *job = data;
    tr_document_clear(&job->document);
    tr_sequence_unref(job->sequence);
    g_strfreev(job->paths);
    g_free(job->name);
}

static void release_load(gpointer job)
{
    g_atomic_rc_box_release_full(job, clear_load);
}

static void read_in_thread(GTask *task, G_GNUC_UNUSED gpointer loader, gpointer data,
                           G_GNUC_UNUSED GCancellable *cancellable)
{
    load *job = data;
    g_autoptr(tr_sequence) sequence = job->paths ? tr_sequence_new((const char *const *)job->paths,
                                                                   &job->options, NULL, &job->error)
                                                 : tr_sequence_ref(job->sequence);
    tr_place place = job->place;
    /* One bad file at the start must not lock the user out of the rest. */
    while (sequence &&
           !tr_document_read(&job->document, sequence, place, &job->progress, &job->error) &&
           job->paths && job->error.kind != TR_ERROR_CANCELLED && ++place.file < sequence->count) {
        if (place.file == 1)
            job->first_error = job->error;
        tr_document_clear(&job->document);
    }
    job->document.follows = !job->paths;
    g_task_return_boolean(task, TRUE);
}

static void finish(GObject *loader, GAsyncResult *result, gpointer data)
{
    load *job = data;
    job->done = g_task_propagate_boolean(G_TASK(result), NULL);
    if (job == TR_LOADER(loader)->current && !job->ahead)
        proceed(TR_LOADER(loader));
}

static void abandon(TrLoader *loader)
{
    if (loader->current)
        atomic_store(&loader->current->progress.cancelled, true);
    g_clear_pointer(&loader->current, release_load);
}

static load *replace_load(TrLoader *loader, const char *path)
{
    abandon(loader);
    loader->current = g_atomic_rc_box_new0(load);
    loader->current->name = tr_display_name(path);
    return loader->current;
}

static void run(TrLoader *loader)
{
    g_autoptr(GTask) task = g_task_new(loader, NULL, finish, loader->current);
    g_task_set_task_data(task, g_atomic_rc_box_acquire(loader->current), release_load);
    g_task_run_in_thread(task, read_in_thread);
}

static void start_step(TrLoader *loader, tr_place place, bool ahead)
{
    load *job = replace_load(loader, loader->sequence->files[place.file].path);
    job->sequence = tr_sequence_ref(loader->sequence);
    job->place = place;
    job->ahead = ahead;
    run(loader);
}

static bool serves(const load *job, tr_place place)
{
    const tr_document *read = &job->document;
    return tr_place_equal(job->place, place) &&
           (!job->done || (read->image && tr_stamp_equal(read->stamp, tr_stamp_of(read->path))));
}

static void start_wanted(TrLoader *loader)
{
    if (!loader->unstarted || tr_loader_busy_with(loader))
        return;
    loader->unstarted = false;
    if (loader->current && serves(loader->current, loader->wanted))
        loader->current->ahead = false;
    else
        start_step(loader, loader->wanted, false);
}

static void report(TrLoader *loader, const load *job)
{
    const tr_document *document = &job->document;
    const char *name = document->name ? document->name : job->name;
    if (document->follows && document->frame_count > 1)
        tr_session_report(loader->session, _("Could not read frame %u of %s: %s"), document->frame,
                          name, job->error.message);
    else
        tr_session_report(loader->session, _("Could not open %s: %s"), name, job->error.message);
    /* The loaders advise --raw for whatever they cannot place. */
    if (job->paths && !job->paths[1] && document->stamp.size > 0 && !document->sequence->folder &&
        !job->options.raw.width && strstr(job->error.message, "--raw"))
        g_signal_emit_by_name(loader, "unrecognised", document->path);
}

static void deliver(TrLoader *loader, load *job)
{
    tr_document *document = &job->document;
    if (!document->image)
        report(loader, job);
    if (!document->image && !document->follows)
        return;
    if (document->sequence != loader->sequence) {
        tr_sequence_unref(loader->sequence);
        loader->sequence = tr_sequence_ref(document->sequence);
        loader->unstarted = false;
    }
    if (!loader->unstarted)
        loader->wanted = tr_document_place(document);
    loader->counted_file = document->file;
    loader->counted_frames = document->frame_count;
    if (job->paths && document->file > 0) {
        g_autofree char *first = tr_display_name(loader->sequence->files[0].path);
        tr_session_report(loader->session, _("Could not open %s: %s"), first,
                          job->first_error.message);
    }
    if (document->image)
        tr_session_set_document(loader->session, document);
}

static void proceed(TrLoader *loader)
{
    start_wanted(loader);
    load *job = loader->current;
    if (job && job->done && !job->ahead && !loader->holds && !loader->session->coming.image) {
        loader->current = NULL;
        deliver(loader, job);
        release_load(job);
        start_wanted(loader);
        tr_place next;
        if (!loader->current && tr_loader_neighbour(loader, !loader->backwards, &next))
            start_step(loader, next, true);
    }
    g_signal_emit_by_name(loader, "changed::load");
}

static void proceed_if_waiting(TrLoader *loader)
{
    if (tr_loader_busy_with(loader) && loader->current->done)
        proceed(loader);
}

void tr_loader_open(TrLoader *loader, const char *const *paths, const tr_load_options *options,
                    uint32_t frame)
{
    load *job = replace_load(loader, paths[0]);
    job->paths = g_strdupv((char **)paths);
    job->options = *options;
    job->place.frame = frame;
    loader->unstarted = loader->backwards = false;
    run(loader);
    g_signal_emit_by_name(loader, "changed::open");
}

void tr_loader_go_to(TrLoader *loader, tr_place place)
{
    const tr_place from = loader->wanted;
    if (!loader->sequence || place.file >= loader->sequence->count || tr_place_equal(place, from))
        return;
    loader->backwards = place.file == from.file ? place.frame < from.frame : place.file < from.file;
    loader->wanted = place;
    loader->unstarted = true;
    proceed(loader);
}

tr_place tr_loader_place(const TrLoader *loader)
{
    return loader->wanted;
}

bool tr_loader_neighbour(const TrLoader *loader, bool forwards, tr_place *place)
{
    const tr_place at = loader->wanted;
    const uint32_t frames = at.file == loader->counted_file ? loader->counted_frames : 0;
    if (!loader->sequence)
        return false;
    if (at.frame < frames && (forwards ? at.frame + 1 < frames : at.frame > 0))
        *place = (tr_place){at.file, forwards ? at.frame + 1 : at.frame - 1};
    else
        *place = forwards ? (tr_place){at.file + 1, 0} : (tr_place){at.file - 1, TR_LAST_FRAME};
    return place->file < loader->sequence->count;
}

void tr_loader_show(TrLoader *loader, tr_document *document)
{
    load *job = replace_load(loader, document->path);
    job->document = *document;
    job->done = true;
    *document = (tr_document){0};
    proceed(loader);
}

void tr_loader_hold(TrLoader *loader)
{
    loader->holds++;
}

void tr_loader_release(TrLoader *loader)
{
    loader->holds--;
    proceed_if_waiting(loader);
}

void tr_loader_cancel(TrLoader *loader)
{
    const TrSession *session = loader->session;
    abandon(loader);
    loader->unstarted = false;
    loader->wanted =
        tr_document_place(session->coming.image ? &session->coming : &session->document);
    g_signal_emit_by_name(loader, "changed::load");
}

const char *tr_loader_busy_with(const TrLoader *loader)
{
    return loader->current && !loader->current->ahead ? loader->current->name : NULL;
}

double tr_loader_progress(const TrLoader *loader)
{
    return loader->current ? atomic_load(&loader->current->progress.permille) / 1000.0 : 0;
}

TrLoader *tr_loader_new(TrSession *session)
{
    TrLoader *loader = g_object_new(tr_loader_get_type(), NULL);
    loader->session = g_object_ref(session);
    g_signal_connect_object(session, "settled", G_CALLBACK(proceed_if_waiting), loader,
                            G_CONNECT_SWAPPED);
    return loader;
}

static void finalize(GObject *object)
{
    TrLoader *loader = TR_LOADER(object);
    abandon(loader);
    tr_sequence_unref(loader->sequence);
    g_object_unref(loader->session);
    G_OBJECT_CLASS(tr_loader_parent_class)->finalize(object);
}

static void tr_loader_class_init(TrLoaderClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    g_signal_new("changed", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST | G_SIGNAL_DETAILED, 0,
                 NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_signal_new("unrecognised", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void tr_loader_init(G_GNUC_UNUSED TrLoader *self)
{
}
