/* Loading the dark frame and the flat field, and putting them in the request. */
#include "app/frames/frames.h"
#include "app/state/problems.h"

typedef struct {
    char *dark;
    char *flat;
    tr_load_options options;
    tr_stamp dark_stamp, flat_stamp; /* from before the reading */
    tr_correction *loaded;
    tr_error error;
} loading;

static void free_loading(gpointer data)
{
    loading *job = data;
    tr_correction_unref(job->loaded);
    g_free(job->dark);
    g_free(job->flat);
    g_free(job);
}

static void use(TrSession *session, tr_reference_frame dark, tr_reference_frame flat)
{
    tr_error error;
    tr_request request = session->request;
    const bool any = dark.image || flat.image;
    request.correction = any ? tr_correction_new(dark, flat, &error) : NULL;
    if (any && !request.correction) {
        tr_problem_report(session, TR_TOPIC_CORRECTION, _("Could not correct: %s"), error.message);
        return;
    }
    tr_session_set_request(session, &request);
    tr_correction_unref(request.correction);
}

static bool fits(const tr_reference_frame *frame, const tr_document *document, tr_error *error)
{
    if (!frame->image || !document->image ||
        tr_rect_equal(tr_image_bounds(frame->image), tr_image_bounds(document->image)))
        return true;
    g_autofree char *name = tr_display_name(frame->name);
    return tr_fail(error, TR_ERROR_INPUT, _("%s is %u × %u, but %s is %u × %u"), name,
                   frame->image->info.width, frame->image->info.height, document->name,
                   document->image->info.width, document->image->info.height);
}

static void free_origins(gpointer data)
{
    g_array_unref(*(GArray **)data);
}

/* Of every frame that has been used, since pinned curves keep theirs. */
static GArray *origins_of(TrWindow *window)
{
    GArray **origins = tr_window_part(window, "tr-origins", sizeof(GArray *), free_origins);
    if (!*origins)
        *origins = g_array_new(FALSE, FALSE, sizeof(tr_reference_origin));
    return *origins;
}

static void note_origin(TrWindow *window, const tr_image *image, const tr_load_options *options,
                        tr_stamp stamp)
{
    if (image)
        g_array_append_vals(origins_of(window), &(tr_reference_origin){image->id, *options, stamp},
                            1);
}

tr_reference_origin tr_window_reference_origin(TrWindow *window, const tr_reference_frame *frame)
{
    const GArray *origins = origins_of(window);
    for (guint i = 0; i < origins->len; i++)
        if (g_array_index(origins, tr_reference_origin, i).image_id == frame->image->id)
            return g_array_index(origins, tr_reference_origin, i);
    return (tr_reference_origin){0};
}

static void load_in_thread(GTask *task, G_GNUC_UNUSED gpointer window, gpointer data,
                           G_GNUC_UNUSED GCancellable *cancellable)
{
    loading *job = data;
    job->dark_stamp = job->dark ? tr_stamp_of(job->dark) : (tr_stamp){0};
    job->flat_stamp = job->flat ? tr_stamp_of(job->flat) : (tr_stamp){0};
    const tr_options options = {.load = job->options, .dark = job->dark, .flat = job->flat};
    g_task_return_boolean(task, tr_options_load_correction(&options, &job->loaded, &job->error));
}

static void finish(GObject *object, GAsyncResult *result, gpointer data)
{
    TrWindow *window = TR_WINDOW(object);
    TrSession *session = window->session;
    loading *job = data;
    const tr_correction *old = session->request.correction;
    if (g_task_propagate_boolean(G_TASK(result), NULL) &&
        fits(&job->loaded->dark, &session->document, &job->error) &&
        fits(&job->loaded->flat, &session->document, &job->error)) {
        note_origin(window, job->loaded->dark.image, &job->options, job->dark_stamp);
        note_origin(window, job->loaded->flat.image, &job->options, job->flat_stamp);
        use(session, (job->dark || !old ? job->loaded : old)->dark,
            (job->flat || !old ? job->loaded : old)->flat);
    } else {
        tr_problem_report(session, TR_TOPIC_CORRECTION, _("The correction was not applied: %s"),
                          job->error.message);
    }
    tr_loader_release(window->loader);
}

void tr_window_load_correction(TrWindow *window, const char *dark, const char *flat,
                               const tr_load_options *options)
{
    loading *job = g_new(loading, 1);
    *job = (loading){.dark = g_strdup(dark), .flat = g_strdup(flat), .options = *options};
    tr_problem_withdraw(window->session, TR_TOPIC_CORRECTION);
    /* An image that is on its way must not be measured without them meanwhile. */
    tr_loader_hold(window->loader);
    g_autoptr(GTask) task = g_task_new(window, NULL, finish, job);
    g_task_set_task_data(task, job, free_loading);
    g_task_run_in_thread(task, load_in_thread);
}

void tr_window_clear_correction(TrWindow *window, bool dark, bool flat)
{
    const tr_correction *old = window->session->request.correction;
    const tr_reference_frame none = {0};
    if (old)
        use(window->session, dark ? none : old->dark, flat ? none : old->flat);
}
