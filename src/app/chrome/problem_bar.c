#include "app/chrome/chrome.h"

#define MOST_LINES 3

static void show_problem(GtkWidget *label, const char *message)
{
    GtkWidget *bar = gtk_widget_get_parent(gtk_widget_get_parent(label));
    const char *shown = gtk_widget_get_visible(bar) ? gtk_label_get_text(GTK_LABEL(label)) : "";
    g_auto(GStrv) lines = g_strsplit(shown, "\n", -1);
    if (g_strv_contains((const char *const *)lines, message))
        return;
    if (g_strv_length(lines) >= MOST_LINES)
        shown = strchr(shown, '\n') + 1;
    tr_label_printf(label, "%s%s%s", shown, shown[0] ? "\n" : "", message);
    gtk_widget_set_visible(bar, TRUE);
}

static void dismiss(GtkWidget *bar)
{
    gtk_widget_set_visible(bar, FALSE);
}

static void dismiss_on_open(GtkWidget *bar, TrLoader *loader)
{
    if (tr_loader_busy_with(loader))
        dismiss(bar);
}

GtkWidget *tr_problem_bar_new(TrSession *session, TrLoader *loader)
{
    GtkWidget *bar = g_object_new(GTK_TYPE_BOX, "spacing", 12, "visible", FALSE, "accessible-role",
                                  GTK_ACCESSIBLE_ROLE_ALERT, NULL);
    gtk_widget_add_css_class(bar, "problem-bar");
    GtkWidget *label = tr_paragraph_new("", "");
    GtkWidget *close = tr_icon_button_new("window-close-symbolic", NULL, _("Dismiss"));
    gtk_box_append(GTK_BOX(bar), gtk_image_new_from_icon_name("dialog-warning-symbolic"));
    gtk_box_append(GTK_BOX(bar), tr_off_baseline_new(label));
    gtk_box_append(GTK_BOX(bar), close);
    g_signal_connect_swapped(close, "clicked", G_CALLBACK(dismiss), bar);
    g_signal_connect_object(session, "problem", G_CALLBACK(show_problem), label, G_CONNECT_SWAPPED);
    g_signal_connect_object(loader, "changed::open", G_CALLBACK(dismiss_on_open), bar,
                            G_CONNECT_SWAPPED);
    return bar;
}
