/* The colour map, and the contrast as numbers that can be typed. */
#include "app/sidebar/histogram.h"
#include "app/widgets/field.h"
#include "base/number.h"

G_DECLARE_FINAL_TYPE(TrContrast, tr_contrast, TR, CONTRAST, GtkBox)

struct _TrContrast {
    GtkBox parent;
    TrSession *session;
    GtkWidget *map, *black, *white;
};

static void update(gpointer data)
{
    const TrContrast *self = data;
    tr_field_show_rounded(self->black, tr_display_settings_get(self->session->display)->black);
    tr_field_show_rounded(self->white, tr_display_settings_get(self->session->display)->white);
}

static bool black_typed(gpointer data, const char *text)
{
    TrSession *session = data;
    double black;
    if (!tr_parse_double(text, &black))
        return false;
    tr_display_settings_set_contrast(session->display, black,
                                     tr_display_settings_get(session->display)->white);
    return tr_display_settings_get(session->display)->black == black;
}

static bool white_typed(gpointer data, const char *text)
{
    TrSession *session = data;
    double white;
    if (!tr_parse_double(text, &white))
        return false;
    tr_display_settings_set_contrast(session->display,
                                     tr_display_settings_get(session->display)->black, white);
    return tr_display_settings_get(session->display)->white == white;
}

GtkWidget *tr_contrast_new(TrSession *session)
{
    TrContrast *self = g_object_new(tr_contrast_get_type(), "session", session, NULL);
    tr_field_attach(self->black, black_typed, session);
    tr_field_attach(self->white, white_typed, session);
    g_object_bind_property(session->display, "map", self->map, "selected",
                           G_BINDING_SYNC_CREATE | G_BINDING_BIDIRECTIONAL);
    tr_watch(session->display, "changed", self, update, self);
    return GTK_WIDGET(self);
}

TR_DEFINE_PART(TrContrast, tr_contrast, GTK_TYPE_BOX, "contrast.ui", TR_CHILD(map), TR_CHILD(black),
               TR_CHILD(white))
