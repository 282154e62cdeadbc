#include "app/models/messages.h"

#define MOST_KEPT 3

typedef struct {
    tr_topic topic;
    char *message;
} problem;

struct _TrMessages {
    TrModel parent;
    GArray *list; /* of problem, oldest first */
    char *problems;
};

G_DEFINE_FINAL_TYPE(TrMessages, tr_messages, tr_model_get_type())

static const problem *problem_at(const TrMessages *self, guint index)
{
    return &g_array_index(self->list, problem, index);
}

static void announce(TrMessages *self)
{
    g_autoptr(GString) text = g_string_new("");
    for (guint i = 0; i < self->list->len; i++)
        g_string_append_printf(text, "%s%s", i ? "\n" : "", problem_at(self, i)->message);
    tr_take_string(&self->problems, g_utf8_make_valid(text->str, -1));
    tr_model_changed(self, NULL);
}

void tr_messages_report(TrMessages *self, tr_topic topic, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (topic == TR_TOPIC_EXPORT)
        g_signal_emit_by_name(self, "export-problem", message);
    for (guint i = 0; i < self->list->len; i++)
        if (g_str_equal(problem_at(self, i)->message, message))
            return;
    if (self->list->len == MOST_KEPT)
        g_array_remove_index(self->list, 0);
    g_array_append_vals(self->list, &(problem){topic, g_strdup(message)}, 1);
    announce(self);
}

void tr_messages_withdraw(TrMessages *self, tr_topic topic)
{
    const guint before = self->list->len;
    for (guint i = before; i-- > 0;)
        if (problem_at(self, i)->topic == topic)
            g_array_remove_index(self->list, i);
    if (self->list->len < before)
        announce(self);
}

void tr_messages_dismiss(TrMessages *self)
{
    g_array_set_size(self->list, 0);
    announce(self);
}

void tr_messages_toast(TrMessages *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_signal_emit_by_name(self, "toast", text);
}

void tr_messages_exported(TrMessages *self, const char *path, const tr_error *error)
{
    g_autofree char *name = g_filename_display_basename(path);
    if (!error)
        tr_messages_toast(self, _("Exported %s"), name);
    else if (error->kind == TR_ERROR_CANCELLED)
        tr_messages_toast(self, _("Cancelled: %s was not written"), name);
    else
        tr_messages_report(self, TR_TOPIC_EXPORT, _("Could not export %s: %s"), name,
                           error->message);
}

static void clear_problem(gpointer data)
{
    g_free(((problem *)data)->message);
}

static void finalize(GObject *object)
{
    g_array_unref(TR_MESSAGES(object)->list);
    g_free(TR_MESSAGES(object)->problems);
    G_OBJECT_CLASS(tr_messages_parent_class)->finalize(object);
}

static void tr_messages_class_init(TrMessagesClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    TR_PROPERTIES(klass, {"problems", G_TYPE_STRING, offsetof(TrMessages, problems), TR_READ_ONLY});
    TR_SIGNAL("toast", 1, G_TYPE_STRING);
    TR_SIGNAL("export-problem", 1, G_TYPE_STRING);
}

static void tr_messages_init(TrMessages *self)
{
    self->problems = g_strdup("");
    self->list = g_array_new(FALSE, FALSE, sizeof(problem));
    g_array_set_clear_func(self->list, clear_problem);
}
