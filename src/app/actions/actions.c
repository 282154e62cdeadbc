#include "app/actions/actions.h"

#include "app/canvas/tools.h"
#include "app/shell/shell.h"
#include "app/widgets/focus.h"
#include "app/widgets/widgets.h"

typedef struct {
    TrWindow *window;
    const tr_action *row;
    GSimpleAction *action;
} installed;

bool tr_window_has_image(TrWindow *window)
{
    return tr_frame_get(window->session->frame)->image != NULL;
}

bool tr_window_has_profile(TrWindow *window)
{
    return tr_measurements_get_profile(window->session->measurements, TR_AXIS_COLUMNS) != NULL;
}

bool tr_window_has_rows(TrWindow *window)
{
    return tr_measurements_get_profile(window->session->measurements, TR_AXIS_ROWS) != NULL;
}

static gpointer model_of(const tr_action *row, const TrWindow *window)
{
    return G_STRUCT_MEMBER(gpointer, window->session, row->model);
}

static GVariant *state_of(const tr_action *row, TrWindow *window)
{
    if (row->chosen)
        return g_variant_new_string(row->chosen(window));
    if (row->flag)
        return g_variant_new_boolean(tr_model_get_flag(model_of(row, window), row->flag));
    if (row->shows)
        return g_variant_new_boolean(row->shows(window, row->subject));
    return row->is_on ? g_variant_new_boolean(row->is_on(window)) : NULL;
}

static void refresh(gpointer data)
{
    const installed *self = data;
    const tr_action *row = self->row;
    g_simple_action_set_enabled(self->action,
                                row->has ? row->has(self->window, row->subject)
                                         : !row->is_enabled || row->is_enabled(self->window));
    GVariant *state = state_of(row, self->window);
    if (state)
        g_simple_action_set_state(self->action, state);
}

static void activated(installed *self, GVariant *parameter)
{
    const tr_action *row = self->row;
    /* An action may close the window. */
    g_object_ref(self->action);
    g_object_ref(self->window);
    if (row->choose)
        row->choose(self->window, parameter ? g_variant_get_string(parameter, NULL) : row->subject);
    else if (row->step)
        row->step(self->window, row->amount);
    else if (row->shift)
        row->shift(self->window, row->by);
    else if (row->activate)
        row->activate(self->window);
    else
        tr_model_toggle(model_of(row, self->window), row->flag);
    if (row->is_on)
        refresh(self);
    g_object_unref(self->window);
    g_object_unref(self->action);
}

/* A key's second action would never be reached. Esc alone has several, and goes to the first that
 * is enabled. The window's tests make every warning fatal. */
static void warn_if_taken(GListModel *shortcuts, GtkShortcutTrigger *trigger, const char *name)
{
    g_autofree char *key = gtk_shortcut_trigger_to_string(trigger);
    for (guint i = 0; i < g_list_model_get_n_items(shortcuts) && !g_str_equal(key, "Escape"); i++) {
        g_autoptr(GtkShortcut) other = g_list_model_get_item(shortcuts, i);
        if (gtk_shortcut_trigger_equal(trigger, gtk_shortcut_get_trigger(other)))
            g_warning("%s cannot have the key %s, which is taken", name, key);
    }
}

static void add_keys(GtkShortcutController *controller, const char *keys, const char *name,
                     const char *target)
{
    g_autofree char *full_name = g_strconcat("win.", name, NULL);
    g_auto(GStrv) each = g_strsplit(keys, " ", -1);
    /* Backwards, because menus show the key that was added last. */
    for (guint i = g_strv_length(each); i-- > 0;) {
        GtkShortcutTrigger *trigger = gtk_shortcut_trigger_parse_string(each[i]);
        warn_if_taken(G_LIST_MODEL(controller), trigger, full_name);
        GtkShortcut *shortcut = gtk_shortcut_new(trigger, gtk_named_action_new(full_name));
        if (target)
            gtk_shortcut_set_arguments(shortcut, g_variant_new_string(target));
        gtk_shortcut_controller_add_shortcut(controller, shortcut);
    }
}

static void install(TrWindow *window, const tr_action *row)
{
    GVariant *state = state_of(row, window);
    const GVariantType *parameter = row->choose && !row->subject ? G_VARIANT_TYPE_STRING : NULL;
    g_autoptr(GSimpleAction) action =
        state ? g_simple_action_new_stateful(row->name, parameter, state)
              : g_simple_action_new(row->name, parameter);
    installed *self = tr_state_new(action, sizeof *self);
    *self = (installed){window, row, action};
    g_signal_connect_swapped(action, "activate", G_CALLBACK(activated), self);
    g_action_map_add_action(G_ACTION_MAP(window), G_ACTION(action));
    tr_watch(window->session, "changed", window, refresh, self);
}

static void fill_menu(TrWindow *window, const char *slot, tr_menu menu)
{
    g_autoptr(GMenu) whole = menu == TR_MENU_MEASURE ? tr_measure_menu_new() : g_menu_new();
    for (const tr_action_group *const *group = tr_action_groups; *group; group++) {
        g_autoptr(GMenu) section = g_menu_new();
        for (size_t i = 0; i < (*group)->count; i++) {
            const tr_action *row = &(*group)->actions[i];
            g_autofree char *name = g_strconcat("win.", row->name, NULL);
            if (row->menu == menu)
                g_menu_append(section, _(row->title), name);
        }
        if (g_menu_model_get_n_items(G_MENU_MODEL(section)) > 0)
            g_menu_append_section(whole, NULL, G_MENU_MODEL(section));
    }
    if (menu == TR_MENU_OPEN)
        tr_recent_attach(window->session, whole);
    g_object_set(tr_window_slot(window, slot), "menu-model", whole, NULL);
}

void tr_actions_install(TrWindow *window)
{
    /* Unlike an application's accelerators, these let a text entry have its keys first. */
    GtkEventController *controller = gtk_shortcut_controller_new();
    gtk_widget_add_controller(GTK_WIDGET(window), controller);
    GtkShortcutController *keys = GTK_SHORTCUT_CONTROLLER(controller);
    for (const tr_action_group *const *group = tr_action_groups; *group; group++)
        for (size_t i = 0; i < (*group)->count; i++) {
            const tr_action *row = &(*group)->actions[i];
            install(window, row);
            if (row->keys)
                add_keys(keys, row->keys, row->name, NULL);
        }
    for (const tr_tool *const *tool = tr_tools; *tool; tool++)
        add_keys(keys, (*tool)->key, "tool", (*tool)->name);
    fill_menu(window, "open", TR_MENU_OPEN);
    fill_menu(window, "measure", TR_MENU_MEASURE);
    fill_menu(window, "menu", TR_MENU_MAIN);
    tr_focus_image_after_clicks(GTK_WINDOW(window));
}
