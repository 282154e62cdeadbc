/* Says when the figures round the plots should follow the session. A drag's frames go to the plots
 * first: setting a label costs a layout of the window, and nobody reads sixty numbers a second. */
#include "app/state/session.h"

#define DRAGGED_PERIOD_MS 50

static void announce(TrSession *session)
{
    g_clear_handle_id(&session->figures_timer, g_source_remove);
    session->figures_at = g_get_monotonic_time();
    g_signal_emit_by_name(session, "figures");
}

static gboolean announce_late(gpointer data)
{
    TrSession *session = data;
    session->figures_timer = 0;
    announce(session);
    return G_SOURCE_REMOVE;
}

void tr_session_touch_figures(TrSession *session)
{
    if (!session->dragged) {
        announce(session);
        return;
    }
    /* Answers that are about to arrive are worth one more period. */
    const gint64 now = g_get_monotonic_time(), period = DRAGGED_PERIOD_MS * G_TIME_SPAN_MILLISECOND;
    if (!session->figures_timer)
        session->figures_due = MAX(now, session->figures_at + period);
    const gint64 due = session->figures_due + (tr_session_is_busy(session) ? period : 0);
    g_clear_handle_id(&session->figures_timer, g_source_remove);
    session->figures_timer =
        g_timeout_add((guint)(MAX(due - now, 0) / G_TIME_SPAN_MILLISECOND), announce_late, session);
}

void tr_session_set_dragged(TrSession *session, bool dragged)
{
    session->dragged = dragged;
    if (!dragged && session->figures_timer)
        announce(session);
}
