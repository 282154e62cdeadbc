/* Its widgets, and their bindings to the messages, are in ui/problem-bar.ui. */
#include "app/shell/shell.h"
#include "app/widgets/part.h"

G_DECLARE_FINAL_TYPE(TrProblemBar, tr_problem_bar, TR, PROBLEM_BAR, AdwBin)

struct _TrProblemBar {
    AdwBin parent;
    TrSession *session;
};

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

TR_DEFINE_PART(TrProblemBar, tr_problem_bar, ADW_TYPE_BIN, "problem-bar.ui", TR_CALLBACK(has_text),
               TR_CALLBACK(dismiss))
