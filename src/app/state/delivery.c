#include "app/state/delivery.h"

#include "app/state/device_choice.h"
#include "app/state/schedule.h"

/* How long a frame may wait for a profile: a small part of the 16 ms that it has. */
#define PATIENCE_MS 4

typedef struct {
    tr_device_list *devices; /* or else an outcome */
    tr_outcome outcome;
} delivery;

static void accept_outcome(TrSession *session, const tr_outcome *outcome)
{
    if (outcome->serial < session->oldest_wanted)
        return;
    if (outcome->result || !tr_device_choice_fall_back(session, &outcome->error))
        tr_schedule_accept(session, outcome);
}

static void deliver(TrSession *session, delivery *parcel)
{
    if (session->worker && parcel->devices)
        tr_device_choice_start(session, parcel->devices);
    else if (session->worker)
        accept_outcome(session, &parcel->outcome);
    tr_result_unref(parcel->outcome.result);
    g_free(parcel->devices);
    g_free(parcel);
}

/* One of these is queued for each parcel, which a frame may have taken already. */
static gboolean deliver_next(gpointer data)
{
    TrSession *session = data;
    delivery *parcel = g_async_queue_try_pop(session->parcels);
    if (parcel)
        deliver(session, parcel);
    return G_SOURCE_REMOVE;
}

void tr_session_catch_up(TrSession *session)
{
    const tr_measurement *profile = &session->measurements[TR_MEASURE_PROFILE];
    const gint64 deadline = session->submitted_at + PATIENCE_MS * G_TIME_SPAN_MILLISECOND;
    while (profile->stale && profile->result && profile->result->timing.wall_ms < PATIENCE_MS) {
        const gint64 left = MAX(deadline - g_get_monotonic_time(), 0);
        delivery *parcel = g_async_queue_timeout_pop(session->parcels, (guint64)left);
        if (!parcel)
            return;
        deliver(session, parcel);
    }
}

/* Ahead of drawing, so that an answer is in the very next frame. */
static void post(TrSession *session, delivery parcel)
{
    g_async_queue_push(session->parcels, g_memdup2(&parcel, sizeof parcel));
    g_idle_add_full(G_PRIORITY_DEFAULT, deliver_next, g_object_ref(session), g_object_unref);
}

static void post_devices(void *session, const tr_device_list *devices)
{
    post(session, (delivery){.devices = g_memdup2(devices, sizeof *devices)});
}

static void post_outcome(void *session, const tr_outcome *outcome)
{
    post(session, (delivery){.outcome = *outcome});
}

tr_worker_listener tr_delivery_to(TrSession *session)
{
    return (tr_worker_listener){post_devices, post_outcome, session};
}
