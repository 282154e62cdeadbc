#include "app/state/problems.h"

#define SESSION_KEY "tr-problems"
#define MOST_KEPT 3

typedef struct {
    tr_topic topic;
    char *message;
} problem;

struct _TrProblems {
    GObject parent;
    GArray *list; /* of problem, oldest first */
};

G_DEFINE_TYPE(TrProblems, tr_problems, G_TYPE_OBJECT)

static const problem *problem_at(const TrProblems *self, guint index)
{
    return &g_array_index(self->list, problem, index);
}

G_GNUC_PRINTF(3, 0)
static void add(TrProblems *self, tr_topic topic, const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    for (guint i = 0; i < self->list->len; i++)
        if (g_str_equal(problem_at(self, i)->message, message))
            return;
    if (self->list->len == MOST_KEPT)
        g_array_remove_index(self->list, 0);
    g_array_append_vals(self->list, &(problem){topic, g_strdup(message)}, 1);
    g_signal_emit_by_name(self, "changed");
}

TrProblems *tr_problems_of(TrSession *session)
{
    TrProblems *self = g_object_get_data(G_OBJECT(session), SESSION_KEY);
    if (self)
        return self;
    self = g_object_new(tr_problems_get_type(), NULL);
    g_object_set_data_full(G_OBJECT(session), SESSION_KEY, self, g_object_unref);
    return self;
}

void tr_problem_report(TrSession *session, tr_topic topic, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(tr_problems_of(session), topic, format, arguments);
    va_end(arguments);
}

void tr_session_report(TrSession *session, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(tr_problems_of(session), TR_TOPIC_OTHER, format, arguments);
    va_end(arguments);
}

void tr_problem_withdraw(TrSession *session, tr_topic topic)
{
    TrProblems *self = tr_problems_of(session);
    const guint before = self->list->len;
    for (guint i = before; i-- > 0;)
        if (problem_at(self, i)->topic == topic)
            g_array_remove_index(self->list, i);
    if (self->list->len < before)
        g_signal_emit_by_name(self, "changed");
}

void tr_problems_dismiss(TrProblems *problems)
{
    g_array_set_size(problems->list, 0);
    g_signal_emit_by_name(problems, "changed");
}

char *tr_problems_text(const TrProblems *problems)
{
    GString *text = g_string_new("");
    for (guint i = 0; i < problems->list->len; i++)
        g_string_append_printf(text, "%s%s", i ? "\n" : "", problem_at(problems, i)->message);
    return g_string_free(text, FALSE);
}

static void clear_problem(gpointer data)
{
    g_free(((problem *)data)->message);
}

static void finalize(GObject *object)
{
    g_array_unref(TR_PROBLEMS(object)->list);
    G_OBJECT_CLASS(tr_problems_parent_class)->finalize(object);
}

static void tr_problems_class_init(TrProblemsClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    g_signal_new("changed", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
}

static void tr_problems_init(TrProblems *self)
{
    self->list = g_array_new(FALSE, FALSE, sizeof(problem));
    g_array_set_clear_func(self->list, clear_problem);
}
