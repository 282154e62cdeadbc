#include "app/state/look.h"

#include <gio/gio.h>

G_DEFINE_TYPE(TrLook, tr_look, G_TYPE_OBJECT)

/* Fetches the plane if it has a correction, and otherwise finds the standouts. */
typedef struct tr_look_job {
    TrLook *look; /* NULL once abandoned */
    tr_picture picture;
    tr_correction *correction;
    tr_values values;
    bool find_clipped;
    tr_progress progress;
    tr_standouts *standouts;
} look_job;

static void work(GTask *task, G_GNUC_UNUSED gpointer source, gpointer data,
                 G_GNUC_UNUSED GCancellable *cancellable)
{
    look_job *job = data;
    /* The measurements meet the same trouble with a correction, and report it. */
    tr_error unused;
    if (job->correction)
        job->picture.plane =
            tr_correction_plane(job->correction, &job->picture.image->info, &job->values, &unused);
    else
        job->standouts =
            tr_standouts_new(&job->picture, job->find_clipped, &job->progress, &unused);
    g_task_return_boolean(task, TRUE);
}

static void release_picture(tr_picture *picture)
{
    tr_image_unref(picture->image);
    tr_image_unref(picture->plane);
}

static void announce(TrLook *look);

static void finish(G_GNUC_UNUSED GObject *source, G_GNUC_UNUSED GAsyncResult *result, gpointer data)
{
    look_job *job = data;
    TrLook *look = job->look;
    if (look)
        look->job = NULL;
    if (look && job->standouts) {
        tr_standouts_free(look->standouts);
        look->standouts = g_steal_pointer(&job->standouts);
        announce(look);
    } else if (look && job->correction && job->picture.plane) {
        look->picture.plane = tr_image_ref(job->picture.plane);
        look->exact = true;
        look->stretch_due = look->automatic;
        announce(look);
    }
    release_picture(&job->picture);
    tr_correction_unref(job->correction);
    tr_standouts_free(job->standouts);
    g_free(job);
}

static bool needs_clipped(const TrLook *look)
{
    return look->display.mark_clipped && tr_can_clip(&look->picture.image->info);
}

static void start_job(TrLook *look, tr_correction *correction)
{
    look->job = g_new(look_job, 1);
    *look->job = (look_job){.look = look,
                            .picture = look->picture,
                            .correction = tr_correction_ref(correction),
                            .values = look->values,
                            .find_clipped = needs_clipped(look)};
    tr_image_ref(look->picture.image);
    tr_image_ref(look->picture.plane);
    g_autoptr(GTask) task = g_task_new(NULL, NULL, finish, look->job);
    g_task_set_task_data(task, look->job, NULL);
    g_task_run_in_thread(task, work);
}

static void abandon_job(TrLook *look)
{
    if (look->job) {
        look->job->look = NULL;
        atomic_store(&look->job->progress.cancelled, true);
    }
    look->job = NULL;
}

/* After the profile, whose timing it would skew. */
static void find_standouts_if_needed(TrLook *look)
{
    if (look->picture.image && look->exact && look->zoomed_out && !look->job &&
        !look->session->measurements[TR_MEASURE_PROFILE].stale &&
        (!look->standouts || (needs_clipped(look) && !look->standouts->clipped)))
        start_job(look, NULL);
}

static void announce(TrLook *look)
{
    if (look->stretch_due && look->picture.image) {
        tr_display_stretch(&look->display, &look->picture);
        look->stretch_due = false;
    }
    find_standouts_if_needed(look);
    g_signal_emit_by_name(look, "changed");
}

static bool has_same_values(const TrLook *look, const tr_request *request)
{
    return look->correction == request->correction &&
           tr_values_equal(&look->values, &request->values);
}

static bool is_alike(const tr_image *old, const tr_image *image)
{
    return old && tr_rect_equal(tr_image_bounds(old), tr_image_bounds(image)) &&
           old->info.channels == image->info.channels && old->info.sample == image->info.sample &&
           old->info.full_scale == image->info.full_scale &&
           tr_transfer_equal(&old->info.transfer, &image->info.transfer);
}

static void follow_session(TrLook *look)
{
    const TrSession *session = look->session;
    const tr_request *request = &session->request;
    tr_image *image = session->document.image;
    if (!image)
        return;
    if (image == look->picture.image && has_same_values(look, request)) {
        find_standouts_if_needed(look);
        return;
    }
    const bool alike = has_same_values(look, request) && is_alike(look->picture.image, image);
    tr_picture old = look->picture;
    look->picture = (tr_picture){tr_image_ref(image), tr_session_mix(session),
                                 alike ? tr_image_ref(old.plane) : NULL};
    release_picture(&old);
    tr_correction_ref(request->correction);
    tr_correction_unref(look->correction);
    look->correction = request->correction;
    look->values = request->values;
    look->exact = !look->correction || look->picture.plane;
    look->automatic = look->automatic || !alike;
    /* Through a stack, a change of brightness must show as one. */
    look->stretch_due = look->automatic && !(alike && session->document.follows);
    g_clear_pointer(&look->standouts, tr_standouts_free);
    abandon_job(look);
    if (!look->exact)
        start_job(look, look->correction);
    announce(look);
}

void tr_look_set_contrast(TrLook *look, double black, double white)
{
    if (!(isfinite(black) && isfinite(white) && black < white))
        return;
    look->display.black = black;
    look->display.white = white;
    look->automatic = false;
    announce(look);
}

void tr_look_stretch(TrLook *look)
{
    look->automatic = look->stretch_due = true;
    announce(look);
}

void tr_look_set_map(TrLook *look, tr_colour_map map)
{
    const bool was_colour = tr_display_is_colour(&look->display, &look->picture);
    look->display.map = map;
    look->stretch_due =
        look->automatic && was_colour != tr_display_is_colour(&look->display, &look->picture);
    announce(look);
}

void tr_look_set_mark_clipped(TrLook *look, bool marked)
{
    look->display.mark_clipped = marked;
    announce(look);
}

void tr_look_set_log_histogram(TrLook *look, bool logarithmic)
{
    look->log_histogram = logarithmic;
    announce(look);
}

void tr_look_set_zoomed_out(TrLook *look, bool zoomed_out)
{
    look->zoomed_out = zoomed_out;
    find_standouts_if_needed(look);
}

TrLook *tr_look_new(TrSession *session)
{
    TrLook *look = g_object_new(tr_look_get_type(), NULL);
    look->session = g_object_ref(session);
    g_signal_connect_object(session, "changed", G_CALLBACK(follow_session), look,
                            G_CONNECT_SWAPPED);
    return look;
}

static void finalize(GObject *object)
{
    TrLook *look = TR_LOOK(object);
    abandon_job(look);
    release_picture(&look->picture);
    tr_correction_unref(look->correction);
    tr_standouts_free(look->standouts);
    g_object_unref(look->session);
    G_OBJECT_CLASS(tr_look_parent_class)->finalize(object);
}

static void tr_look_class_init(TrLookClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    g_signal_new("changed", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
}

static void tr_look_init(TrLook *self)
{
    self->display.white = 1;
    self->automatic = true;
}
