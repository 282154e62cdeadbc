/* The controls round the histogram. */
#include "app/sidebar/histogram.h"
#include "app/widgets/field.h"
#include "app/widgets/panel.h"
#include "base/number.h"

typedef struct {
    TrSession *session;
    GtkWidget *range;
    GtkWidget *map;
    GtkWidget *black;
    GtkWidget *white;
} controls;

static void show_range(gpointer data)
{
    const controls *self = data;
    tr_label_printf(self->range, _("%.6g to %.6g"),
                    tr_display_settings_get(self->session->display)->black,
                    tr_display_settings_get(self->session->display)->white);
}

static void add_toggle(GtkWidget *box, const char *label, const char *action, const char *tooltip)
{
    GtkWidget *button = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "label", label, "action-name", action,
                                     "tooltip-text", tooltip, "has-frame", FALSE, NULL);
    gtk_box_append(GTK_BOX(box), button);
}

GtkWidget *tr_contrast_bar_new(TrSession *session)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 2);
    gtk_widget_add_css_class(box, "contrast-bar");
    controls *self = tr_state_new(box, sizeof *self);
    *self = (controls){.session = session, .range = tr_label_new("", "caption numeric dim-label")};
    g_object_set(self->range, "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars",
                 1, "tooltip-text", _("The values at the two ends of the colour bar"), NULL);
    gtk_box_append(GTK_BOX(box), self->range);
    add_toggle(box, _("Auto"), "win.auto-contrast", _("Set the Contrast by Percentiles"));
    add_toggle(box, _("Zoom"), "win.zoom-histogram", _("Count Only Between the Handles"));
    add_toggle(box, _("Log"), "win.log-histogram", _("Logarithmic Counts"));
    tr_watch(session->display, "changed", box, show_range, self);
    return box;
}

static void show_options(gpointer data)
{
    const controls *self = data;
    gtk_drop_down_set_selected(GTK_DROP_DOWN(self->map),
                               tr_display_settings_get(self->session->display)->map);
    tr_field_show_rounded(self->black, tr_display_settings_get(self->session->display)->black);
    tr_field_show_rounded(self->white, tr_display_settings_get(self->session->display)->white);
}

static void map_chosen(const controls *self)
{
    const guint map = gtk_drop_down_get_selected(GTK_DROP_DOWN(self->map));
    if (map < TR_MAP_COUNT && map != tr_display_settings_get(self->session->display)->map)
        g_object_set(self->session->display, "map", map, NULL);
}

static bool black_typed(gpointer data, const char *text)
{
    TrSession *session = data;
    double black;
    if (!tr_parse_double(text, &black))
        return false;
    tr_display_settings_set_contrast(session->display, black,
                                     tr_display_settings_get(session->display)->white);
    return tr_display_settings_get(session->display)->black == black;
}

static bool white_typed(gpointer data, const char *text)
{
    TrSession *session = data;
    double white;
    if (!tr_parse_double(text, &white))
        return false;
    tr_display_settings_set_contrast(session->display,
                                     tr_display_settings_get(session->display)->black, white);
    return tr_display_settings_get(session->display)->white == white;
}

static GtkWidget *end_field_new(const char *tooltip, tr_field_store *store, TrSession *session)
{
    GtkWidget *field = tr_field_new(store, session);
    g_object_set(field, "width-chars", 11, "tooltip-text", tooltip, NULL);
    return field;
}

void tr_contrast_add_options(GtkWidget *box, TrSession *session)
{
    const char *const maps[] = {_("Grey"), _("Lagoon"), _("Ember"), _("Cubehelix"), NULL};
    G_STATIC_ASSERT(TR_COUNT(maps) == TR_MAP_COUNT + 1);
    controls *self = tr_state_new(box, sizeof *self);
    *self =
        (controls){.session = session,
                   .map = gtk_drop_down_new_from_strings(maps),
                   .black = end_field_new(_("The value at the dark end"), black_typed, session),
                   .white = end_field_new(_("The value at the light end"), white_typed, session)};
    tr_panel_add_row(box, _("Colour map"), self->map);
    tr_panel_add_row(box, _("Black at"), self->black);
    tr_panel_add_row(box, _("White at"), self->white);
    tr_append(box, g_object_new(GTK_TYPE_CHECK_BUTTON, "label", _("Logarithmic display"),
                                "action-name", "win.log-display", NULL));
    tr_append(box, g_object_new(GTK_TYPE_CHECK_BUTTON, "label", _("Contours"), "action-name",
                                "win.contours", NULL));
    tr_watch(session->display, "changed", self->map, show_options, self);
    g_signal_connect_swapped(self->map, "notify::selected", G_CALLBACK(map_chosen), self);
}
