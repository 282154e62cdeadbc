/* The average normal, as numbers and as a dial. */
#include "app/panels/controls.h"
#include "app/panels/normal_dial.h"
#include "app/panels/panel.h"
#include "app/wording.h"

typedef struct {
    TrSession *session;
    GtkWidget *figures;
    GtkWidget *tilt;
    GtkWidget *azimuth;
    GtkWidget *length;
    GtkWidget *vector;
    GtkWidget *reading;
    GtkWidget *notice;
    GtkWidget *green_row;
    GtkWidget *rebuild_row;
    GtkWidget *height_row;
} normal_panel;

static tr_words figure(const tr_result *result, const char *column, int decimals, const char *unit)
{
    return tr_say_fixed(result ? tr_table_get(&result->table, 0, column) : NAN, decimals, unit);
}

static void update(gpointer data)
{
    const normal_panel *self = data;
    const tr_measurement *normal = &self->session->measurements[TR_MEASURE_NORMAL];
    const tr_result *result = normal->result;
    tr_label_printf(self->tilt, "%s", figure(result, "tilt_deg", 3, "°").text);
    tr_label_printf(self->azimuth, "%s", figure(result, "azimuth_deg", 1, "°").text);
    tr_label_printf(self->length, "%s", figure(result, "length", 4, "").text);
    tr_label_printf(self->vector, "%s   %s   %s", figure(result, "nx", 4, "").text,
                    figure(result, "ny", 4, "").text, figure(result, "nz", 4, "").text);
    const tr_surface surface = result ? result->request.normal.surface : TR_SURFACE_AUTO;
    tr_label_printf(self->reading, "%s",
                    surface == TR_SURFACE_MAP      ? _("Normal map")
                    : surface == TR_SURFACE_HEIGHT ? _("Heights")
                                                   : "–");
    gtk_widget_set_sensitive(self->green_row, surface != TR_SURFACE_HEIGHT);
    gtk_widget_set_sensitive(self->rebuild_row, surface != TR_SURFACE_HEIGHT);
    gtk_widget_set_sensitive(self->height_row, surface != TR_SURFACE_MAP);
    tr_panel_show_state(normal, self->figures, self->notice);
}

static void height_scale_typed(GtkEditable *entry, TrSession *session)
{
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(entry)));
    char *end;
    const double scale = g_strtod(text, &end);
    const bool valid = *end == '\0' && isfinite(scale);
    tr_widget_set_class(GTK_WIDGET(entry), "error", !valid);
    if (!valid)
        return;
    tr_request request = session->request;
    request.normal.has_height_scale = text[0] != '\0';
    request.normal.height_scale = scale;
    tr_session_set_request(session, &request);
}

static GtkWidget *height_scale_entry_new(TrSession *session)
{
    const tr_normal_options *options = &session->request.normal;
    GtkWidget *entry =
        g_object_new(GTK_TYPE_ENTRY, "placeholder-text", _("Automatic"), "max-width-chars", 10,
                     "tooltip-text", _("The height, in pixels, of a step of 1 in value"), NULL);
    if (options->has_height_scale)
        gtk_editable_set_text(GTK_EDITABLE(entry), tr_say("%.15g", options->height_scale).text);
    g_signal_connect(entry, "changed", G_CALLBACK(height_scale_typed), session);
    return entry;
}

static void add_options(normal_panel *self, tr_panel *panel)
{
    static const char *const surfaces[] = {N_("Automatic"), N_("Normal map"), N_("Heights"), NULL};
    TrSession *session = self->session;
    tr_panel_add_options(panel, _("How the Normal Is Read"));
    tr_panel_add_row(
        panel->options, _("Read as"),
        tr_request_choice_new(session, offsetof(tr_request, normal.surface), surfaces));
    self->green_row =
        tr_panel_add_row(panel->options, _("Green points down (DirectX)"),
                         tr_request_switch_new(session, offsetof(tr_request, normal.green_down)));
    self->rebuild_row =
        tr_panel_add_row(panel->options, _("Rebuild z from red and green"),
                         tr_request_switch_new(session, offsetof(tr_request, normal.rebuild_z)));
    self->height_row =
        tr_panel_add_row(panel->options, _("Height scale"), height_scale_entry_new(session));
}

GtkWidget *tr_panel_normal(TrView *view)
{
    tr_panel panel = tr_panel_new(_("Average Normal"));
    normal_panel *self = tr_state_new(panel.root, sizeof *self);
    self->session = view->session;
    GtkWidget *numbers = gtk_box_new(GTK_ORIENTATION_VERTICAL, 4);
    self->tilt = tr_panel_add_figure(numbers, _("Tilt"));
    self->azimuth = tr_panel_add_figure(numbers, _("Azimuth"));
    self->length = tr_panel_add_figure(numbers, _("Length"));
    self->reading = tr_panel_add_figure(numbers, _("Read as"));
    GtkWidget *beside = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 16);
    gtk_box_append(GTK_BOX(beside), tr_normal_dial_new(view->session));
    gtk_box_append(GTK_BOX(beside), numbers);
    self->figures = gtk_box_new(GTK_ORIENTATION_VERTICAL, 4);
    gtk_box_append(GTK_BOX(self->figures), beside);
    self->vector = tr_panel_add_figure(self->figures, _("x, y, z"));
    self->notice = tr_paragraph_new("", "caption warning");
    gtk_box_append(GTK_BOX(panel.body), self->figures);
    gtk_box_append(GTK_BOX(panel.body), self->notice);
    add_options(self, &panel);
    tr_watch(view->session, "figures", panel.root, update, self);
    return panel.root;
}
