#include "app/state/delivery.h"

#include "app/state/device_choice.h"
#include "app/state/schedule.h"

typedef struct {
    TrSession *session;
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

static gboolean deliver(gpointer data)
{
    delivery *parcel = data;
    if (parcel->session->worker && parcel->devices)
        tr_device_choice_start(parcel->session, parcel->devices);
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

tr_worker_listener tr_delivery_to(TrSession *session)
{
    return (tr_worker_listener){post_devices, post_outcome, session};
}
