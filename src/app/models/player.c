#include "app/models/player.h"

struct _TrPlayer {
    TrModel parent;
    TrLoader *loader;
    TrMeasurements *measurements;
    bool playing;
    uint32_t rate;
    guint timer;
};

static gboolean advance(gpointer data)
{
    const TrPlayer *self = data;
    if (tr_loader_busy_with(self->loader) || tr_measurements_are_busy(self->measurements))
        return G_SOURCE_CONTINUE;
    tr_place next;
    if (!tr_loader_neighbour(self->loader, true, &next))
        next = tr_loader_end(self->loader, false);
    tr_loader_go_to(self->loader, next);
    return G_SOURCE_CONTINUE;
}

/* The timer is below drawing in priority, so that each frame reaches the screen. */
static void restart(TrPlayer *self)
{
    g_clear_handle_id(&self->timer, g_source_remove);
    if (self->playing)
        self->timer = g_timeout_add_full(G_PRIORITY_DEFAULT_IDLE, 1000 / MAX(self->rate, 1),
                                         advance, self, NULL);
}

void tr_player_stop(TrPlayer *self)
{
    g_object_set(self, "playing", FALSE, NULL);
}

TrPlayer *tr_player_new(TrLoader *loader, TrMeasurements *measurements)
{
    TrPlayer *self = g_object_new(tr_player_get_type(), NULL);
    self->loader = loader;
    self->measurements = measurements;
    tr_model_follow(self, self, "changed", restart);
    tr_model_follow(self, loader, "changed::open", tr_player_stop);
    return self;
}

static void clear(GObject *object)
{
    TrPlayer *self = TR_PLAYER(object);
    g_clear_handle_id(&self->timer, g_source_remove);
}

TR_DEFINE_MODEL(TrPlayer, tr_player, TR_CLEAR(clear),
                TR_PROPERTIES(klass,
                              {"playing", G_TYPE_BOOLEAN, offsetof(TrPlayer, playing), TR_WRITABLE},
                              {"rate", G_TYPE_UINT, offsetof(TrPlayer, rate), TR_WRITABLE}))
