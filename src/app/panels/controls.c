#include "app/panels/controls.h"

#include "app/widgets.h"

G_STATIC_ASSERT(sizeof(tr_channel) == sizeof(guint));

typedef struct {
    TrSession *session;
    GtkWidget *control;
    size_t offset;
} binding;

static void store(const binding *self, const void *value, size_t size)
{
    tr_request request = self->session->request;
    void *field = G_STRUCT_MEMBER_P(&request, self->offset);
    if (memcmp(field, value, size) == 0)
        return;
    memcpy(field, value, size);
    tr_session_set_request(self->session, &request);
}

static void store_choice(const binding *self)
{
    const guint selected = gtk_drop_down_get_selected(GTK_DROP_DOWN(self->control));
    if (selected != GTK_INVALID_LIST_POSITION)
        store(self, &selected, sizeof selected);
}

static void show_choice(gpointer data)
{
    const binding *self = data;
    gtk_drop_down_set_selected(GTK_DROP_DOWN(self->control),
                               G_STRUCT_MEMBER(guint, &self->session->request, self->offset));
}

static void store_switch(const binding *self)
{
    const bool active = gtk_switch_get_active(GTK_SWITCH(self->control));
    store(self, &active, sizeof active);
}

static void show_switch(gpointer data)
{
    const binding *self = data;
    gtk_switch_set_active(GTK_SWITCH(self->control),
                          G_STRUCT_MEMBER(bool, &self->session->request, self->offset));
}

static GtkWidget *bind_control(binding fields, void (*show)(gpointer), const char *signal,
                               void (*changed)(const binding *))
{
    binding *self = tr_state_new(fields.control, sizeof *self);
    *self = fields;
    tr_watch(self->session, "changed", self->control, show, self);
    g_signal_connect_swapped(self->control, signal, G_CALLBACK(changed), self);
    return self->control;
}

GtkWidget *tr_request_choice_new(TrSession *session, size_t offset, const char *const *titles)
{
    GtkStringList *list = gtk_string_list_new(NULL);
    for (; *titles; titles++)
        gtk_string_list_append(list, _(*titles));
    return bind_control((binding){session, gtk_drop_down_new(G_LIST_MODEL(list), NULL), offset},
                        show_choice, "notify::selected", store_choice);
}

GtkWidget *tr_request_switch_new(TrSession *session, size_t offset)
{
    return bind_control((binding){session, gtk_switch_new(), offset}, show_switch, "notify::active",
                        store_switch);
}
