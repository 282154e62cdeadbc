#include "app/sidebar/sidebar.h"
#include "app/widgets/part.h"

G_DECLARE_FINAL_TYPE(TrSidebar, tr_sidebar, TR, SIDEBAR, AdwBin)

struct _TrSidebar {
    AdwBin parent;
    TrSession *session;
    GtkBox *results, *image, *speed;
};

GtkWidget *tr_sidebar_new(TrSession *session)
{
    TrSidebar *self = g_object_new(tr_sidebar_get_type(), NULL);
    gtk_box_append(self->results, tr_panel_cards(session));
    gtk_box_append(self->results, tr_panel_shape(session));
    gtk_box_append(self->results, tr_panel_stats(session));
    gtk_box_append(self->results, tr_panel_normal(session));

    gtk_box_append(self->image, tr_panel_image(session));
    gtk_box_append(self->image, tr_panel_scale(session));
    gtk_box_append(self->image, tr_panel_values(session));

    gtk_box_append(self->speed, tr_panel_timing(session));
    return GTK_WIDGET(self);
}

TR_DEFINE_PART(TrSidebar, tr_sidebar, ADW_TYPE_BIN, "sidebar.ui", TR_CHILD(results),
               TR_CHILD(image), TR_CHILD(speed))
