#include "app/frames/frames.h"

typedef struct {
    guint timer;
    uint32_t rate;
    bool attached;
} player;

static player *player_of(TrWindow *window)
{
    return tr_window_part(window, "tr-player", sizeof(player), NULL);
}

static gboolean advance(gpointer data)
{
    TrWindow *window = data;
    if (tr_loader_busy_with(window->loader) || tr_session_is_busy(window->session))
        return G_SOURCE_CONTINUE;
    tr_place next;
    if (!tr_loader_neighbour(window->loader, true, &next))
        next = (tr_place){0};
    tr_loader_go_to(window->loader, next);
    return G_SOURCE_CONTINUE;
}

static void stop(TrWindow *window)
{
    if (tr_player_is_playing(window))
        tr_player_set_playing(window, false);
}

void tr_player_set_playing(TrWindow *window, bool playing)
{
    player *self = player_of(window);
    if (!self->attached) {
        g_signal_connect(window, "unrealize", G_CALLBACK(stop), NULL);
        g_signal_connect_object(window->loader, "changed::open", G_CALLBACK(stop), window,
                                G_CONNECT_SWAPPED);
        self->attached = true;
    }
    g_clear_handle_id(&self->timer, g_source_remove);
    /* Below drawing in priority, so that each frame reaches the screen. */
    if (playing)
        self->timer =
            g_timeout_add_full(G_PRIORITY_DEFAULT_IDLE, 1000 / self->rate, advance, window, NULL);
    g_signal_emit_by_name(window->loader, "changed::playing");
}

bool tr_player_is_playing(TrWindow *window)
{
    return player_of(window)->timer != 0;
}

void tr_player_set_rate(TrWindow *window, uint32_t frames_per_second)
{
    player_of(window)->rate = frames_per_second;
    if (tr_player_is_playing(window))
        tr_player_set_playing(window, true);
}
