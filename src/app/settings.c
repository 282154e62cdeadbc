#include "app/settings.h"

#include "app/base/beside.h"
#include "app/widgets/widgets.h"

static const char *const keys[] = {"window-width", "window-height", "window-maximized",
                                   "sidebar",      "style",         "device"};

static const struct {
    const char *name;
    AdwColorScheme scheme;
} styles[] = {
    {"system", ADW_COLOR_SCHEME_DEFAULT},
    {"light", ADW_COLOR_SCHEME_FORCE_LIGHT},
    {"dark", ADW_COLOR_SCHEME_FORCE_DARK},
};

typedef struct {
    GSettings *settings;
    TrWindow *window;

} memory;

/* GSettings aborts on a missing key, so another version's schema is no better than none. */
static GSettingsSchema *complete_schema(GSettingsSchemaSource *source)
{
    GSettingsSchema *schema =
        source ? g_settings_schema_source_lookup(source, TR_APP_ID, TRUE) : NULL;
    for (size_t i = 0; schema && i < TR_COUNT(keys); i++)
        if (!g_settings_schema_has_key(schema, keys[i]))
            g_clear_pointer(&schema, g_settings_schema_unref);
    return schema;
}

static GSettingsSchema *schema_beside_program(const char *relative)
{
    g_autofree char *folder = tr_beside_program(relative);
    g_autoptr(GSettingsSchemaSource) source =
        folder ? g_settings_schema_source_new_from_directory(folder, NULL, FALSE, NULL) : NULL;
    return complete_schema(source);
}

GSettings *tr_settings_new(void)
{
    g_autoptr(GSettingsSchema) schema = schema_beside_program("data");
    if (!schema)
        schema = schema_beside_program("../share/glib-2.0/schemas");
    if (!schema)
        schema = complete_schema(g_settings_schema_source_get_default());
    return schema ? g_settings_new_full(schema, NULL, NULL) : NULL;
}

char *tr_settings_recall_device(GSettings *settings)
{
    return settings ? g_settings_get_string(settings, "device") : NULL;
}

/* Writes only news, so that a run that changes nothing needs no settings service. */
static void keep(GSettings *settings, const char *key, GVariant *floating)
{
    g_autoptr(GVariant) value = g_variant_ref_sink(floating);
    g_autoptr(GVariant) old = g_settings_get_value(settings, key);
    if (!g_variant_equal(value, old))
        g_settings_set_value(settings, key, value);
}

/* A remembered device that has gone is reported once, and then forgotten. */
static void note_first_device(gpointer data)
{
    memory *self = data;
    const TrSession *session = self->window->session;
    g_autofree char *remembered = g_settings_get_string(self->settings, "device");
    tr_error unused;

    if (tr_device_choice_is_recalled(session->devices) &&
        !tr_device_list_find(tr_device_choice_get_list(session->devices), remembered, &unused))
        g_settings_reset(self->settings, "device");
}

static void keep_chosen_device(gpointer data)
{
    const memory *self = data;
    keep(self->settings, "device",
         g_variant_new_string(tr_device_choice_get_id(self->window->session->devices)));
}

static gboolean keep_window(const memory *self)
{
    GtkWindow *window = GTK_WINDOW(self->window);
    int width;
    int height;
    gtk_window_get_default_size(window, &width, &height);
    keep(self->settings, "window-width", g_variant_new_int32(CLAMP(width, 1, G_MAXINT16)));
    keep(self->settings, "window-height", g_variant_new_int32(CLAMP(height, 1, G_MAXINT16)));
    keep(self->settings, "window-maximized",
         g_variant_new_boolean(gtk_window_is_maximized(window)));
    keep(self->settings, "sidebar",
         g_variant_new_boolean(tr_model_get_flag(self->window->session->view, "sidebar")));
    for (size_t i = 0; i < TR_COUNT(styles); i++)
        if (styles[i].scheme == adw_style_manager_get_color_scheme(adw_style_manager_get_default()))
            keep(self->settings, "style", g_variant_new_string(styles[i].name));
    return GDK_EVENT_PROPAGATE;
}

static void recall_window(GSettings *settings, TrWindow *window)
{
    g_object_set(window, "default-width", g_settings_get_int(settings, "window-width"),
                 "default-height", g_settings_get_int(settings, "window-height"), "maximized",
                 g_settings_get_boolean(settings, "window-maximized"), NULL);
    g_autofree char *style = g_settings_get_string(settings, "style");
    for (size_t i = 0; i < TR_COUNT(styles); i++)
        if (g_str_equal(styles[i].name, style))
            adw_style_manager_set_color_scheme(adw_style_manager_get_default(), styles[i].scheme);
    g_object_set(window->session->view, "sidebar", g_settings_get_boolean(settings, "sidebar"),
                 NULL);
}

void tr_settings_attach(GSettings *settings, TrWindow *window)
{
    if (!settings)
        return;
    memory *self = tr_state_new(settings, sizeof *self);
    *self = (memory){settings, .window = window};
    g_object_set_data_full(G_OBJECT(window), "tr-settings", g_object_ref(settings), g_object_unref);
    recall_window(settings, window);
    g_signal_connect_swapped(window, "close-request", G_CALLBACK(keep_window), self);
    tr_on(window->session->devices, "changed::found", window, note_first_device, self);
    tr_on(window->session->devices, "changed::chosen", window, keep_chosen_device, self);
}
