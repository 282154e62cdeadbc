#include "app/models/waiting.h"

typedef struct {
    TrSession *session;
    tr_revision revision;
    tr_selection selection;
    uint64_t image_id;
    tr_place place;
    bool runs; /* frames come by themselves, so that any of them will do */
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
    tr_revision_clear(&self->revision);
    g_free(self);
    tr_measurements_want(session->measurements, TR_WANT_EXPORT, --session->waits > 0);
    g_application_release(g_application_get_default());
}

/* The frame that was on its way, or one that is read again, is still the one that was meant. */
static bool shows_other_image(const waiting *self)
{
    const tr_decoded *frame = tr_frame_get(self->session->frame);
    const bool stepped =
        !self->runs && !tr_place_equal(self->place, tr_loader_place(self->session->loader));
    return frame->image->id != self->image_id && (!frame->follows || stepped);
}

static bool is_edited(const waiting *self)
{
    const tr_revision *now = tr_document_get(self->session->document);
    return !tr_revision_equal(now, &self->revision) ||
           g_strcmp0(now->selected, self->revision.selected) != 0 ||
           !tr_selection_equal(&self->session->selection, &self->selection);
}

static void follow_measurements(waiting *self)
{
    if (shows_other_image(self))
        end(self, _("another image was opened before the numbers were ready"));
    else if (is_edited(self))
        end(self, _("what is measured was changed before the numbers were ready"));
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
    const tr_decoded *frame = tr_frame_get(session->frame);
    waiting *self = g_new(waiting, 1);
    *self = (waiting){session,
                      tr_document_draft(session->document),
                      session->selection,
                      frame->image->id,
                      tr_loader_place(session->loader),
                      frame->live.is_live || tr_model_get_flag(session->player, "playing"),
                      is_stale,
                      ended,
                      data};
    g_application_hold(g_application_get_default());
    session->waits++;
    tr_measurements_want(session->measurements, TR_WANT_EXPORT, true);
    g_signal_connect_swapped(session->measurements, "changed", G_CALLBACK(follow_measurements),
                             self);
    g_signal_connect_swapped(session->loader, "changed", G_CALLBACK(follow_loader), self);
    follow_loader(self);
}
