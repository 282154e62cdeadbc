#include "app/sidebar/sidebar.h"

#include "app/base/beside.h"

G_DECLARE_FINAL_TYPE(TrSidebar, tr_sidebar, TR, SIDEBAR, AdwBin)

struct _TrSidebar {
    AdwBin parent;
    GtkBox *results, *image, *speed;
};

G_DEFINE_FINAL_TYPE(TrSidebar, tr_sidebar, ADW_TYPE_BIN)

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

static void tr_sidebar_class_init(TrSidebarClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_set_template_from_resource(widget_class, TR_RESOURCES "/sidebar.ui");
    gtk_widget_class_bind_template_child(widget_class, TrSidebar, results);
    gtk_widget_class_bind_template_child(widget_class, TrSidebar, image);
    gtk_widget_class_bind_template_child(widget_class, TrSidebar, speed);
}

static void tr_sidebar_init(TrSidebar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
