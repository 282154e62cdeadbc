/* Its widgets, and their bindings to the messages, are in ui/problem-bar.ui. */
#include "app/shell/shell.h"
#include "app/widgets/part.h"

G_DECLARE_FINAL_TYPE(TrProblemBar, tr_problem_bar, TR, PROBLEM_BAR, AdwBin)

struct _TrProblemBar {
    AdwBin parent;
    TrSession *session;
};

G_DEFINE_FINAL_TYPE(TrProblemBar, tr_problem_bar, ADW_TYPE_BIN)

static gboolean has_text(G_GNUC_UNUSED TrProblemBar *self, const char *text)
{
    return text && text[0];
}

static void dismiss(const TrProblemBar *self)
{
    tr_messages_dismiss(self->session->messages);
}

GtkWidget *tr_problem_bar_new(TrSession *session)
{
    return g_object_new(tr_problem_bar_get_type(), "session", session, NULL);
}

static void tr_problem_bar_class_init(TrProblemBarClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    tr_part_class_init(widget_class, "problem-bar.ui", offsetof(TrProblemBar, session));
    gtk_widget_class_bind_template_callback(widget_class, has_text);
    gtk_widget_class_bind_template_callback(widget_class, dismiss);
}

static void tr_problem_bar_init(TrProblemBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
