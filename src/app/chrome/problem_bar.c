#include "app/chrome/chrome.h"
#include "app/state/problems.h"

typedef struct {
    TrProblems *problems;
    GtkWidget *root;
    GtkWidget *label;
} problem_bar;

static void update(gpointer data)
{
    const problem_bar *self = data;
    g_autofree char *text = tr_problems_text(self->problems);
    tr_label_printf(self->label, "%s", text);
    gtk_widget_set_visible(self->root, text[0] != '\0');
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
    problem_bar *self = tr_state_new(bar, sizeof *self);
    *self = (problem_bar){tr_problems_of(session), bar, label};
    g_signal_connect_swapped(close, "clicked", G_CALLBACK(tr_problems_dismiss), self->problems);
    g_signal_connect_object(loader, "changed::open", G_CALLBACK(tr_problems_dismiss),
                            self->problems, G_CONNECT_SWAPPED);
    tr_watch(self->problems, "changed", bar, update, self);
    return bar;
}
