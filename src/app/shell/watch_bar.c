#include "app/shell/shell.h"

typedef struct {
    TrSession *session;
    GtkWidget *root;
    GtkWidget *name;
    GtkWidget *status;
} watch_bar;

static void update(gpointer data)
{
    const watch_bar *self = data;
    const char *name = tr_watcher_name(self->session->watcher);
    const char *status = tr_watcher_status(self->session->watcher);
    gtk_widget_set_visible(self->root, name != NULL);
    tr_label_printf(self->name, _("Watching %s"), name ? name : "");
    tr_label_printf(self->status, "%s", status ? status : "");
    tr_widget_set_class(self->root, "held-up", status && tr_frame_get(self->session->frame)->image);
}

GtkWidget *tr_watch_bar_new(TrSession *session)
{
    GtkWidget *root = g_object_new(GTK_TYPE_BOX, "spacing", 12, "accessible-role",
                                   GTK_ACCESSIBLE_ROLE_STATUS, NULL);
    gtk_widget_add_css_class(root, "watch-bar");
    gtk_widget_add_css_class(root, "compact");
    watch_bar *self = tr_state_new(root, sizeof *self);
    *self = (watch_bar){session, root, tr_label_new("", "heading"), tr_paragraph_new("", "")};
    g_object_set(self->name, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 36, NULL);
    GtkWidget *stop = g_object_new(GTK_TYPE_BUTTON, "label", _("Stop Watching"), "action-name",
                                   "win.watch", "valign", GTK_ALIGN_CENTER, NULL);
    gtk_box_append(GTK_BOX(root), gtk_image_new_from_icon_name("view-reveal-symbolic"));
    gtk_box_append(GTK_BOX(root), self->name);
    gtk_box_append(GTK_BOX(root), tr_off_baseline_new(self->status));
    gtk_box_append(GTK_BOX(root),
                   g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", _("Chart"), "action-name",
                                "win.strip-chart", "valign", GTK_ALIGN_CENTER, NULL));
    gtk_box_append(GTK_BOX(root), stop);
    tr_watch(session->watcher, "changed", root, update, self);
    return root;
}
