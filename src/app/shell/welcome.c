#include "app/shell/shell.h"

#include "app/base/beside.h"

#define MOST_RECENT 4

static GtkWidget *recent_button_new(GtkRecentInfo *info)
{
    const bool folder = g_str_equal(gtk_recent_info_get_mime_type(info), "inode/directory");
    GtkWidget *name = tr_label_new(gtk_recent_info_get_display_name(info), "");
    g_object_set(name, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 24, NULL);
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    gtk_box_append(GTK_BOX(box), gtk_image_new_from_icon_name(
                                     folder ? "folder-symbolic" : "document-open-recent-symbolic"));
    gtk_box_append(GTK_BOX(box), name);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", box, "has-frame", FALSE, NULL);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "s", gtk_recent_info_get_uri(info));
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "win.open-recent");
    g_autofree char *place = gtk_recent_info_get_uri_display(info);
    tr_widget_describe(button, place ? place : gtk_recent_info_get_display_name(info));
    return button;
}

static void add_recent(GtkBox *row)
{
    g_autoptr(GPtrArray) recent = tr_recent_list();
    for (guint i = 0; i < MIN(recent->len, MOST_RECENT); i++)
        gtk_box_append(row, recent_button_new(recent->pdata[i]));
    gtk_widget_set_visible(GTK_WIDGET(row), recent->len > 0);
}

GtkWidget *tr_welcome_new(void)
{
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(TR_RESOURCES "/welcome.ui");
    add_recent(GTK_BOX(gtk_builder_get_object(builder, "recent")));
    return g_object_new(ADW_TYPE_BIN, "child", gtk_builder_get_object(builder, "welcome"), NULL);
}
