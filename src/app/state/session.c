#include "app/state/session.h"

#include "app/state/delivery.h"
#include "app/state/schedule.h"

#include <glib/gi18n.h>

G_DEFINE_TYPE(TrSession, tr_session, G_TYPE_OBJECT)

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

/* Gives up, aloud, whatever in the request the open image cannot satisfy. */
static void fit_request_to_image(TrSession *session)
{
    const tr_document *document = &session->document;
    tr_request *request = &session->request;
    if (!document->image)
        return;
    tr_mix mix;
    tr_error error;
    const tr_values transfer_only = {.linear = request->values.linear};
    if (!tr_mix_for(&transfer_only, &document->image->info, &mix, &error)) {
        request->values.linear = false;
        tr_session_report(session, _("%s: %s, so the stored values are measured"), document->name,
                          error.message);
    }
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
    tr_schedule_want(session, TR_MEASURE_CROSS_COLUMN, selection->crosshair.shown);
}

/* Whether every request for the one also suits the other. */
static bool is_alike(const tr_image_info *a, const tr_image_info *b)
{
    return a->width == b->width && a->height == b->height && a->channels == b->channels &&
           a->full_scale == b->full_scale && tr_transfer_equal(&a->transfer, &b->transfer);
}

void tr_session_set_document(TrSession *session, tr_document *document)
{
    g_return_if_fail(!session->coming.image);
    if (document->warning[0])
        tr_session_report(session, "%s: %s", document->name, document->warning);
    const tr_image *old = session->document.image;
    if (old && document->follows && is_alike(&old->info, &document->image->info)) {
        tr_schedule_expect(session, document);
        return;
    }
    if (old && !tr_rect_equal(tr_image_bounds(old), tr_image_bounds(document->image))) {
        set_selection(session, &(tr_selection){0});
        session->undo = (tr_undo){0};
        session->request.spot.has_start = false;
    }
    if (old)
        session->request.histogram = (tr_histogram_options){0};
    tr_schedule_abandon(session);
    tr_schedule_forget(session);
    tr_document_clear(&session->document);
    session->document = *document;
    *document = (tr_document){0};
    fit_request_to_image(session);
    tr_schedule_all(session);
    g_signal_emit_by_name(session, "changed::document");
}

void tr_session_set_request(TrSession *session, const tr_request *request)
{
    tr_correction_ref(request->correction);
    tr_correction_unref(session->request.correction);
    session->request = *request;
    fit_request_to_image(session);
    tr_schedule_all(session);
    g_signal_emit_by_name(session, "changed::request");
}

void tr_session_put_selection(TrSession *session, const tr_selection *selection)
{
    const bool same_region = tr_rect_equal(selection->region, session->request.region);
    set_selection(session, selection);
    for (uint32_t measure = 0; session->document.image && measure < TR_MEASURE_COUNT; measure++)
        if (!same_region || tr_measure_follows_shape(measure))
            tr_schedule_mark_stale(session, measure);
    fit_request_to_image(session);
    tr_schedule_stale(session);
    g_signal_emit_by_name(session, "changed::request");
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
    const tr_image *image = session->document.image;
    return !image || tr_scale_is_set(&session->request.scale) ? &session->request.scale
                                                              : &image->info.scale;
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
    session->worker = tr_worker_start(tr_delivery_to(session), request->device, error);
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
    tr_schedule_forget(session);
    tr_document_clear(&session->document);
    tr_document_clear(&session->coming);
    for (size_t i = 0; i < TR_MEASURE_COUNT; i++)
        tr_result_unref(session->held[i].result);
    tr_correction_unref(session->request.correction);
    g_clear_handle_id(&session->figures_timer, g_source_remove);
    g_free(session->history);
    g_async_queue_unref(session->parcels);
    G_OBJECT_CLASS(tr_session_parent_class)->finalize(object);
}

static void tr_session_class_init(TrSessionClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    g_signal_new("changed", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST | G_SIGNAL_DETAILED, 0,
                 NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_signal_new("figures", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
    g_signal_new("settled", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
}

static void tr_session_init(TrSession *self)
{
    self->history = g_new0(tr_history, 1);
    self->parcels = g_async_queue_new();
    g_signal_connect_after(self, "changed", G_CALLBACK(tr_session_touch_figures), NULL);
    for (uint32_t measure = 0; measure < TR_MEASURE_COUNT; measure++)
        self->wanted[measure] = !tr_measure_is_optional(measure);
}
