#include "app/widgets/control.h"

#include "app/widgets/widgets.h"

typedef struct {
    TrDocument *document;
    const char *measurement, *name;
    GtkWidget *control;
} binding;

static const tr_parameter *parameter_of(const binding *self)
{
    return tr_revision_parameter(tr_document_get(self->document), self->measurement, self->name);
}

/* The first word, unless the parameter declares another as its default. */
static guint usual(const tr_parameter *parameter)
{
    tr_error unused;
    tr_argument *argument = parameter && parameter->usual
                                ? tr_argument_parse(parameter, parameter->usual, NULL, &unused)
                                : NULL;
    const guint index = argument ? (guint)argument->numbers[0] : 0;
    tr_argument_unref(argument);
    return index;
}

/* The index of the choice, or 1 for a switch that is on. */
static guint current(const binding *self)
{
    return (guint)tr_document_get_number(self->document, self->measurement, self->name,
                                         usual(parameter_of(self)));
}

/* A switch can also stand for a choice of two words. */
static void store(const binding *self, guint index)
{
    const tr_parameter *parameter = parameter_of(self);
    if (!parameter || index == current(self) || index == GTK_INVALID_LIST_POSITION)
        return;
    tr_text word = {0};
    if (parameter->kind == TR_PARAMETER_SWITCH)
        tr_text_append(&word, "true");
    else
        tr_parameter_choice(parameter, index, &word);
    tr_document_set(self->document, self->measurement, self->name,
                    index == usual(parameter) ? NULL : word.data, NULL);
    tr_text_clear(&word);
}

static void store_choice(const binding *self)
{
    store(self, gtk_drop_down_get_selected(GTK_DROP_DOWN(self->control)));
}

static void show_choice(gpointer data)
{
    const binding *self = data;
    gtk_drop_down_set_selected(GTK_DROP_DOWN(self->control), current(self));
}

static void store_switch(const binding *self)
{
    store(self, gtk_switch_get_active(GTK_SWITCH(self->control)) ? 1 : 0);
}

static void show_switch(gpointer data)
{
    const binding *self = data;
    gtk_switch_set_active(GTK_SWITCH(self->control), current(self) != 0);
}

static GtkWidget *bind_control(binding fields, void (*show)(gpointer), const char *signal,
                               void (*changed)(const binding *))
{
    binding *self = tr_state_new(fields.control, sizeof *self);
    *self = fields;
    tr_watch(self->document, "changed", self->control, show, self);
    g_signal_connect_swapped(self->control, signal, G_CALLBACK(changed), self);
    return self->control;
}

GtkWidget *tr_argument_choice_new(TrDocument *document, const char *measurement, const char *name,
                                  const char *const *titles)
{
    GtkStringList *list = gtk_string_list_new(NULL);
    for (; *titles; titles++)
        gtk_string_list_append(list, _(*titles));
    return bind_control(
        (binding){document, measurement, name, gtk_drop_down_new(G_LIST_MODEL(list), NULL)},
        show_choice, "notify::selected", store_choice);
}

GtkWidget *tr_argument_switch_new(TrDocument *document, const char *measurement, const char *name)
{
    return bind_control((binding){document, measurement, name, gtk_switch_new()}, show_switch,
                        "notify::active", store_switch);
}
