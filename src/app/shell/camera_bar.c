/* Its widgets are in ui/camera-bar.ui. */
#include "app/base/wording.h"
#include "app/shell/shell.h"
#include "app/widgets/control.h"
#include "app/widgets/part.h"

G_DECLARE_FINAL_TYPE(TrCameraBar, tr_camera_bar, TR, CAMERA_BAR, GtkBox)

struct _TrCameraBar {
    GtkBox parent;
    TrSession *session;
    AdwBin *exposure, *gain;
};

static gboolean has_text(G_GNUC_UNUSED TrCameraBar *self, const char *text)
{
    return text != NULL;
}

static char *record_words(G_GNUC_UNUSED TrCameraBar *self, const char *progress, gboolean frozen)
{
    return g_strdup(progress ? progress : frozen ? _("Save Frames…") : _("Record…"));
}

/* An empty field shows what the camera has chosen for itself. */
static void update(gpointer data)
{
    const TrCameraBar *self = data;
    const TrCapture *capture = self->session->capture;
    const tr_camera_state *state = &capture->state;
    gtk_widget_set_visible(data, capture->camera != NULL);
    g_object_set(adw_bin_get_child(self->exposure), "placeholder-text",
                 state->auto_exposure
                     ? _("auto")
                     : tr_say("%s ms", tr_say_value(state->exposure_s * 1e3).text).text,
                 NULL);
    g_object_set(adw_bin_get_child(self->gain), "placeholder-text",
                 state->auto_gain ? _("auto") : tr_say_value(state->gain).text, NULL);
}

static void add_field(const TrCameraBar *self, AdwBin *place, const char *name, int width)
{
    GtkWidget *field = tr_control_new(self->session->document, NULL, name);
    g_object_set(field, "width-chars", width, "max-width-chars", width, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(field), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   tr_control_title(name), -1);
    adw_bin_set_child(place, field);
}

GtkWidget *tr_camera_bar_new(TrSession *session)
{
    TrCameraBar *self = g_object_new(tr_camera_bar_get_type(), "session", session, NULL);
    add_field(self, self->exposure, "exposure", 7);
    add_field(self, self->gain, "camera-gain", 4);
    tr_on(session->capture, "changed::state", self, update, self);
    tr_watch(session->capture, "changed::run", self, update, self);
    return GTK_WIDGET(self);
}

TR_DEFINE_PART(TrCameraBar, tr_camera_bar, GTK_TYPE_BOX, "camera-bar.ui", TR_CHILD(exposure),
               TR_CHILD(gain), TR_CALLBACK(has_text), TR_CALLBACK(record_words))
