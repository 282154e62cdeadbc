#include "app/state/session.h"

#include "view/picture.h"

#include <glib/gi18n.h>

/* A pause between repeats, so that the chart can be read and drawing does not skew the times. */
#define REPEAT_PAUSE_MS 40
/* How long a frame waits for its numbers before it is shown without them. */
#define COMING_MS 300

G_STATIC_ASSERT(TR_MEASURE_COUNT <= TR_MAX_WORKER_STEPS);

G_DEFINE_TYPE(TrSession, tr_session, G_TYPE_OBJECT)

/* What the worker's thread hands to the main one. */
typedef struct {
    TrSession *session;
    tr_device_list *devices; /* or else an outcome */
    tr_outcome outcome;
} delivery;

void tr_session_report(TrSession *session, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    g_signal_emit_by_name(session, "problem", valid);
}

/* A crosshair's profiles are those of regions one pixel thick. */
tr_request tr_session_request_for(const TrSession *session, tr_measure measure)
{
    g_return_val_if_fail(session->document.image, session->request);
    const tr_image_info *info = &session->document.image->info;
    const tr_crosshair crosshair = session->crosshair;
    tr_request request = tr_measure_request(measure, &session->request, info);
    if (crosshair.shown && tr_measure_follows_shape(measure))
        request.region = request.axis == TR_AXIS_ROWS ? (tr_rect){crosshair.x, 0, 1, info->height}
                                                      : (tr_rect){0, crosshair.y, info->width, 1};
    return request;
}

/* Whatever is stale, or the profile if it is being repeated. */
static void submit(TrSession *session)
{
    tr_image *image = session->coming.image ? session->coming.image : session->document.image;
    if (!session->worker || !image || session->devices.count == 0)
        return;
    tr_worker_job job = {.serial = session->serial, .image = image};
    for (uint32_t measure = 0; measure < TR_MEASURE_COUNT; measure++)
        if (session->measurements[measure].stale ||
            (session->repeating && measure == TR_MEASURE_PROFILE))
            job.steps[job.step_count++] =
                (tr_worker_step){measure, tr_session_request_for(session, measure)};
    /* The worker lets a job's first step finish, which only the profile deserves. */
    if (!session->profile_first || job.step_count == 0)
        tr_worker_cancel(session->worker);
    session->profile_first = job.step_count > 0 && job.steps[0].tag == TR_MEASURE_PROFILE;
    if (job.step_count > 0)
        tr_worker_submit(session->worker, &job);
}

static void measure_what_is_stale(TrSession *session)
{
    session->serial++;
    session->repeating = false;
    g_clear_handle_id(&session->repeat_timer, g_source_remove);
    submit(session);
}

static void mark_stale(TrSession *session, tr_measure measure)
{
    session->measurements[measure].stale = session->document.image && session->wanted[measure];
    session->asked_at[measure] = session->serial + 1;
}

static void want_quietly(TrSession *session, tr_measure measure, bool wanted)
{
    if (session->wanted[measure] == wanted)
        return;
    session->wanted[measure] = wanted;
    tr_result_unref(session->measurements[measure].result);
    session->measurements[measure] = (tr_measurement){0};
}

/* The measurements that the image and the request call for, whatever is shown. */
static void want_what_applies(TrSession *session)
{
    const tr_image *image = session->document.image;
    const bool clips = image && tr_can_clip(&image->info);
    want_quietly(session, TR_MEASURE_CLIPPED_RED, clips);
    want_quietly(session, TR_MEASURE_CLIPPED_GREEN, clips && image->info.channels >= 3);
    want_quietly(session, TR_MEASURE_CLIPPED_BLUE, clips && image->info.channels >= 3);
    want_quietly(session, TR_MEASURE_SPOT, session->request.spot.has_start);
}

static void measure_again(TrSession *session)
{
    want_what_applies(session);
    for (uint32_t measure = 0; measure < TR_MEASURE_COUNT; measure++)
        mark_stale(session, measure);
    measure_what_is_stale(session);
}

/* Answers that are on their way are for another image or device, and will not be shown. */
static void abandon_jobs(TrSession *session)
{
    session->oldest_wanted = session->serial + 1;
    if (session->worker)
        tr_worker_cancel(session->worker);
}

static void repeat_now(gpointer data)
{
    TrSession *session = data;
    session->repeat_timer = 0;
    session->repeating = true;
    submit(session);
}

bool tr_session_is_busy(const TrSession *session)
{
    for (size_t i = 0; i < TR_MEASURE_COUNT; i++)
        if (session->measurements[i].stale)
            return true;
    return false;
}

static void repeat_when_idle(TrSession *session)
{
    const bool idle = !session->repeating && !session->repeat_timer && !tr_session_is_busy(session);
    if (idle && session->repeat && session->measurements[TR_MEASURE_PROFILE].result)
        session->repeat_timer = g_timeout_add_once(REPEAT_PAUSE_MS, repeat_now, session);
}

static void store_outcome(TrSession *session, const tr_outcome *outcome)
{
    if (outcome->serial < session->oldest_wanted || !session->wanted[outcome->tag])
        return;
    tr_measurement *measurement = &session->measurements[outcome->tag];
    tr_result_unref(measurement->result);
    *measurement = (tr_measurement){.result = tr_result_ref(outcome->result),
                                    .error = outcome->error,
                                    .stale = outcome->serial < session->asked_at[outcome->tag]};
    if (outcome->tag == TR_MEASURE_PROFILE) {
        session->repeating = false;
        if (outcome->result)
            tr_history_add(session->history, session->device, outcome->result);
        else
            tr_session_report(session, _("Could not measure on %s: %s"),
                              session->devices.devices[session->device].name,
                              outcome->error.message);
    } else if (outcome->result) {
        tr_history_add_costs(session->history, session->device, &outcome->result->timing);
    }
}

static void forget_results(TrSession *session)
{
    for (size_t i = 0; i < TR_MEASURE_COUNT; i++) {
        tr_result_unref(session->measurements[i].result);
        session->measurements[i] = (tr_measurement){0};
    }
    memset(session->history, 0, sizeof *session->history);
}

static void settle(gpointer data)
{
    TrSession *session = data;
    session->coming_timer = 0;
    forget_results(session);
    tr_document_clear(&session->document);
    session->document = session->coming;
    session->coming = (tr_document){0};
    for (size_t i = 0; i < TR_MEASURE_COUNT; i++) {
        session->measurements[i].stale = session->wanted[i];
        if (session->held[i].serial)
            store_outcome(session, &session->held[i]);
        tr_result_unref(session->held[i].result);
        session->held[i] = (tr_outcome){0};
    }
    repeat_when_idle(session);
    g_signal_emit_by_name(session, "changed::document");
    g_signal_emit_by_name(session, "changed::results");
    g_signal_emit_by_name(session, "settled");
}

static void hold_outcome(TrSession *session, const tr_outcome *outcome)
{
    tr_outcome *held = session->held;
    tr_result_unref(held[outcome->tag].result);
    held[outcome->tag] = *outcome;
    tr_result_ref(outcome->result);
    for (size_t i = 0; i < TR_MEASURE_COUNT; i++)
        if (session->wanted[i] && held[i].serial < session->asked_at[i])
            return;
    g_source_remove(session->coming_timer);
    settle(session);
}

static void use_device(TrSession *session, uint32_t device)
{
    session->device = device;
    g_strlcpy(session->request.device, session->devices.devices[device].id, TR_DEVICE_ID_SIZE);
    abandon_jobs(session);
    measure_again(session);
}

/* The list ends with the host, so a run of failures ends too. */
static void leave_failed_device(TrSession *session, const tr_error *error)
{
    const uint32_t next = session->device + 1;
    tr_session_report(session, _("Now using %s, because %s"), session->devices.devices[next].name,
                      error->message);
    session->device_stands_in = true;
    use_device(session, next);
    g_signal_emit_by_name(session, "changed::request");
}

static void accept_outcome(TrSession *session, const tr_outcome *outcome)
{
    if (outcome->serial < session->oldest_wanted)
        return;
    if (!outcome->result && outcome->error.kind == TR_ERROR_DEVICE &&
        session->device + 1 < session->devices.count) {
        leave_failed_device(session, &outcome->error);
        return;
    }
    if (session->coming.image) {
        hold_outcome(session, outcome);
        return;
    }
    store_outcome(session, outcome);
    repeat_when_idle(session);
    g_signal_emit_by_name(session, "changed::results");
}

static void accept_devices(TrSession *session, const tr_device_list *devices)
{
    tr_error error;
    const tr_device_info *found = tr_device_list_find(devices, session->request.device, &error);
    if (!found) {
        tr_error unused;
        found = tr_device_list_find(devices, "auto", &unused);
        if (session->device_recalled)
            tr_session_report(session, _("Using %s: the device from last time, %s, is gone"),
                              found->name, session->request.device);
        else
            tr_session_report(session, _("Using %s, not the device asked for: %s"), found->name,
                              error.message);
    }
    session->devices = *devices;
    use_device(session, (uint32_t)(found - devices->devices));
    g_signal_emit_by_name(session, "changed::devices");
}

static gboolean deliver(gpointer data)
{
    delivery *parcel = data;
    if (parcel->session->worker && parcel->devices)
        accept_devices(parcel->session, parcel->devices);
    else if (parcel->session->worker)
        accept_outcome(parcel->session, &parcel->outcome);
    tr_result_unref(parcel->outcome.result);
    g_object_unref(parcel->session);
    g_free(parcel->devices);
    g_free(parcel);
    return G_SOURCE_REMOVE;
}

/* Ahead of drawing, so that an answer is in the very next frame. */
static void post(delivery parcel)
{
    g_object_ref(parcel.session);
    g_idle_add_full(G_PRIORITY_DEFAULT, deliver, g_memdup2(&parcel, sizeof parcel), NULL);
}

static void post_devices(void *session, const tr_device_list *devices)
{
    post((delivery){.session = session, .devices = g_memdup2(devices, sizeof *devices)});
}

static void post_outcome(void *session, const tr_outcome *outcome)
{
    post((delivery){.session = session, .outcome = *outcome});
}

/* Gives up, aloud, whatever in the request the open image cannot satisfy. */
static void fit_request_to_image(TrSession *session)
{
    const tr_document *document = &session->document;
    tr_request *request = &session->request;
    if (!document->image)
        return;
    tr_mix mix;
    tr_error error;
    if (!tr_mix_for(&request->values, &document->image->info, &mix, &error)) {
        request->values.channel = TR_CHANNEL_LUMA;
        tr_session_report(session, _("%s: %s, so its luma is measured"), document->name,
                          error.message);
    }
    const tr_rect asked = request->region;
    request->region = tr_rect_intersect(asked, tr_image_bounds(document->image));
    if (tr_rect_is_empty(asked) || tr_rect_equal(asked, request->region))
        return;
    if (tr_rect_is_empty(request->region))
        tr_session_report(session, _("%s: the region is outside the image, so all is measured"),
                          document->name);
    else
        tr_session_report(session, _("%s: the region was clipped to the image"), document->name);
}

static void set_selection(TrSession *session, const tr_selection *selection)
{
    session->request.region = selection->region;
    session->request.shape = selection->shape;
    session->crosshair = selection->crosshair;
    session->wanted[TR_MEASURE_CROSS_COLUMN] = selection->crosshair.shown;
    if (selection->crosshair.shown)
        return;
    tr_result_unref(session->measurements[TR_MEASURE_CROSS_COLUMN].result);
    session->measurements[TR_MEASURE_CROSS_COLUMN] = (tr_measurement){0};
}

/* Whether every request for the one also suits the other. */
static bool is_alike(const tr_image_info *a, const tr_image_info *b)
{
    return a->width == b->width && a->height == b->height && a->channels == b->channels &&
           a->full_scale == b->full_scale;
}

static void expect_document(TrSession *session, tr_document *document)
{
    session->coming = *document;
    *document = (tr_document){0};
    session->coming_timer = g_timeout_add_once(COMING_MS, settle, session);
    abandon_jobs(session);
    measure_again(session);
}

void tr_session_set_document(TrSession *session, tr_document *document)
{
    g_return_if_fail(!session->coming.image);
    if (document->warning[0])
        tr_session_report(session, "%s: %s", document->name, document->warning);
    const tr_image *old = session->document.image;
    if (old && document->follows && is_alike(&old->info, &document->image->info)) {
        expect_document(session, document);
        return;
    }
    if (old && !tr_rect_equal(tr_image_bounds(old), tr_image_bounds(document->image))) {
        set_selection(session, &(tr_selection){0});
        session->undo = (tr_undo){0};
        session->request.spot.has_start = false;
    }
    if (old)
        session->request.histogram = (tr_histogram_options){0};
    abandon_jobs(session);
    forget_results(session);
    tr_document_clear(&session->document);
    session->document = *document;
    *document = (tr_document){0};
    fit_request_to_image(session);
    measure_again(session);
    g_signal_emit_by_name(session, "changed::document");
}

void tr_session_set_request(TrSession *session, const tr_request *request)
{
    tr_correction_ref(request->correction);
    tr_correction_unref(session->request.correction);
    session->request = *request;
    fit_request_to_image(session);
    measure_again(session);
    g_signal_emit_by_name(session, "changed::request");
}

void tr_session_adjust(TrSession *session, tr_measure measure, const tr_request *request)
{
    session->request = *request;
    want_what_applies(session);
    mark_stale(session, measure);
    measure_what_is_stale(session);
    repeat_when_idle(session);
    g_signal_emit_by_name(session, "changed::request");
}

void tr_session_want(TrSession *session, tr_measure measure, bool wanted)
{
    if (session->wanted[measure] == wanted)
        return;
    want_quietly(session, measure, wanted);
    mark_stale(session, measure);
    measure_what_is_stale(session);
    repeat_when_idle(session);
    g_signal_emit_by_name(session, "changed::results");
}

void tr_session_put_selection(TrSession *session, const tr_selection *selection)
{
    const bool same_region = tr_rect_equal(selection->region, session->request.region);
    set_selection(session, selection);
    for (uint32_t measure = 0; session->document.image && measure < TR_MEASURE_COUNT; measure++)
        if (!same_region || tr_measure_follows_shape(measure))
            mark_stale(session, measure);
    fit_request_to_image(session);
    measure_what_is_stale(session);
    g_signal_emit_by_name(session, "changed::request");
}

void tr_session_set_device(TrSession *session, uint32_t device)
{
    g_return_if_fail(device < session->devices.count);
    if (device == session->device)
        return;
    session->device_stands_in = false;
    use_device(session, device);
    g_signal_emit_by_name(session, "changed::request");
}

void tr_session_set_repeat(TrSession *session, bool repeat)
{
    session->repeat = repeat;
    g_clear_handle_id(&session->repeat_timer, g_source_remove);
    repeat_when_idle(session);
    g_signal_emit_by_name(session, "changed::repeat");
}

tr_result *tr_session_profile(const TrSession *session, tr_axis axis)
{
    if (session->crosshair.shown && axis == TR_AXIS_ROWS)
        return session->measurements[TR_MEASURE_CROSS_COLUMN].result;
    tr_result *columns = session->measurements[TR_MEASURE_PROFILE].result;
    return columns && axis == TR_AXIS_ROWS ? columns->companion : columns;
}

const tr_scale *tr_session_scale(const TrSession *session)
{
    return tr_scale_is_set(&session->request.scale) ? &session->request.scale
                                                    : &session->document.image->info.scale;
}

tr_mix tr_session_mix(const TrSession *session)
{
    tr_mix mix = {.divisor = 1};
    tr_error unused;
    tr_mix_for(&session->request.values, &session->document.image->info, &mix, &unused);
    return mix;
}

TrSession *tr_session_new(const tr_request *request, tr_error *error)
{
    g_autoptr(TrSession) session = g_object_new(tr_session_get_type(), NULL);
    session->request = *request;
    session->worker =
        tr_worker_start((tr_worker_listener){post_devices, post_outcome, session}, error);
    return session->worker ? g_steal_pointer(&session) : NULL;
}

void tr_session_stop(TrSession *session)
{
    g_clear_handle_id(&session->repeat_timer, g_source_remove);
    g_clear_handle_id(&session->coming_timer, g_source_remove);
    g_clear_pointer(&session->worker, tr_worker_stop);
}

static void finalize(GObject *object)
{
    TrSession *session = TR_SESSION(object);
    forget_results(session);
    tr_document_clear(&session->document);
    tr_document_clear(&session->coming);
    for (size_t i = 0; i < TR_MEASURE_COUNT; i++)
        tr_result_unref(session->held[i].result);
    tr_correction_unref(session->request.correction);
    g_free(session->history);
    G_OBJECT_CLASS(tr_session_parent_class)->finalize(object);
}

static void tr_session_class_init(TrSessionClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    g_signal_new("changed", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST | G_SIGNAL_DETAILED, 0,
                 NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_signal_new("settled", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
    g_signal_new("problem", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void tr_session_init(TrSession *self)
{
    self->history = g_new0(tr_history, 1);
    for (uint32_t measure = 0; measure < TR_MEASURE_COUNT; measure++)
        self->wanted[measure] = !tr_measure_is_optional(measure);
}
