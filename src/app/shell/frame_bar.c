/* Its widgets are in ui/frame-bar.ui. */
#include "app/shell/frame_slider.h"
#include "app/shell/shell.h"
#include "app/widgets/part.h"

G_DECLARE_FINAL_TYPE(TrFrameBar, tr_frame_bar, TR, FRAME_BAR, GtkBox)

struct _TrFrameBar {
    GtkBox parent;
    TrSession *session;
    GtkGrid *sliders;
    GtkDropDown *rates;
};

static char *play_icon(G_GNUC_UNUSED TrFrameBar *self, gboolean playing)
{
    return g_strdup(playing ? "media-playback-pause-symbolic" : "media-playback-start-symbolic");
}

static char *play_words(G_GNUC_UNUSED TrFrameBar *self, gboolean playing)
{
    return g_strdup(playing ? _("Pause") : _("Play"));
}

static void name_by_tooltip(GtkWidget *button)
{
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   gtk_widget_get_tooltip_text(button), -1);
}

static void take_rate(const TrFrameBar *self)
{
    static const uint32_t rates[] = {1, 2, 5, 10, 25, 60};
    if (self->session)
        g_object_set(self->session->player, "rate", rates[gtk_drop_down_get_selected(self->rates)],
                     NULL);
}

static void follow_frame(gpointer data)
{
    TrFrameBar *self = data;
    gtk_widget_set_visible(data,
                           tr_decoded_is_one_of_many(tr_frame_get(self->session->frame)) ||
                               tr_plane_is_set(&tr_frame_get(self->session->frame)->options.plane));
}

GtkWidget *tr_frame_bar_new(TrSession *session)
{
    TrFrameBar *self = g_object_new(tr_frame_bar_get_type(), "session", session, NULL);
    tr_add_frame_sliders(self->sliders, session);
    take_rate(self);
    tr_watch(session->frame, "changed", self, follow_frame, self);
    return GTK_WIDGET(self);
}

TR_DEFINE_PART(TrFrameBar, tr_frame_bar, GTK_TYPE_BOX, "frame-bar.ui", TR_CHILD(sliders),
               TR_CHILD(rates), TR_CALLBACK(play_icon), TR_CALLBACK(play_words),
               TR_CALLBACK(name_by_tooltip), TR_CALLBACK(take_rate))
