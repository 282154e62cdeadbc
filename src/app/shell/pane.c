#include "app/shell/pane.h"

#include "app/base/beside.h"

struct _TrPane {
    GtkBox parent;
    GtkStack *pages;
    GtkToggleButton *fold;
};

G_DEFINE_FINAL_TYPE(TrPane, tr_pane, GTK_TYPE_BOX)

static void unfold(const TrPane *self)
{
    gtk_toggle_button_set_active(self->fold, FALSE);
}

/* A divider that has been dragged would otherwise stay where it is. */
static void give_room_back(GtkWidget *self, GtkToggleButton *fold)
{
    gtk_button_set_icon_name(GTK_BUTTON(fold), gtk_toggle_button_get_active(fold)
                                                   ? "pan-up-symbolic"
                                                   : "pan-down-symbolic");
    gtk_paned_set_position(GTK_PANED(gtk_widget_get_parent(self)), -1);
}

static void follow_page(TrPane *self, G_GNUC_UNUSED GParamSpec *property, GtkWidget *page)
{
    if (gtk_widget_get_visible(page))
        gtk_stack_set_visible_child(self->pages, page);
    gtk_widget_set_visible(GTK_WIDGET(self), gtk_stack_get_visible_child(self->pages) != NULL);
}

void tr_pane_add(TrPane *self, const char *title, GtkWidget *page)
{
    g_object_bind_property(page, "visible", gtk_stack_add_titled(self->pages, page, NULL, title),
                           "visible", G_BINDING_SYNC_CREATE);
    g_signal_connect_object(page, "notify::visible", G_CALLBACK(follow_page), self,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    follow_page(self, NULL, page);
}

static void tr_pane_class_init(TrPaneClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_set_template_from_resource(widget_class, TR_RESOURCES "/pane.ui");
    gtk_widget_class_bind_template_child(widget_class, TrPane, pages);
    gtk_widget_class_bind_template_child(widget_class, TrPane, fold);
    gtk_widget_class_bind_template_callback(widget_class, unfold);
    gtk_widget_class_bind_template_callback(widget_class, give_room_back);
}

static void tr_pane_init(TrPane *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
