#include "app/models/waiting.h"

typedef struct {
    TrSession *session;
    uint64_t image_id;
    tr_is_stale *is_stale;
    tr_wait_ended *ended;
    gpointer data;
} waiting;

static void end(waiting *self, const char *obstacle)
{
    TrSession *session = self->session;
    g_signal_handlers_disconnect_by_data(session->measurements, self);
    g_signal_handlers_disconnect_by_data(session->loader, self);
    tr_error error;
    if (obstacle)
        tr_error_set(&error, TR_ERROR_INPUT, "%s", obstacle);
    self->ended(self->data, obstacle ? &error : NULL);
    g_free(self);
    tr_measurements_want(session->measurements, TR_WANT_EXPORT, --session->waits > 0);
    g_application_release(g_application_get_default());
}

static void follow_measurements(waiting *self)
{
    const tr_decoded *frame = tr_frame_get(self->session->frame);
    if (!frame->follows && frame->image->id != self->image_id)
        end(self, _("another image was opened before the numbers were ready"));
    else if (!self->is_stale(self->session, self->data))
        end(self, NULL);
}

/* Reading the frame again may have failed, or been cancelled. */
static void follow_loader(waiting *self)
{
    const TrSession *session = self->session;
    if (self->is_stale(session, self->data) &&
        !tr_is_read_as_asked(session->document, tr_frame_get(session->frame)) &&
        !tr_loader_busy_with(session->loader) &&
        !tr_measurements_get_next_frame(session->measurements))
        end(self, _("the image has not been read as the analysis says"));
    else
        follow_measurements(self);
}

void tr_when_current(TrSession *session, tr_is_stale *is_stale, tr_wait_ended *ended, gpointer data)
{
    waiting *self = g_new(waiting, 1);
    *self = (waiting){session, tr_frame_get(session->frame)->image->id, is_stale, ended, data};
    g_application_hold(g_application_get_default());
    session->waits++;
    tr_measurements_want(session->measurements, TR_WANT_EXPORT, true);
    g_signal_connect_swapped(session->measurements, "changed", G_CALLBACK(follow_measurements),
                             self);
    g_signal_connect_swapped(session->loader, "changed", G_CALLBACK(follow_loader), self);
    follow_loader(self);
}
