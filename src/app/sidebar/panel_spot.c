/* The spot's numbers and threshold. Shown while there is a spot or its tool is chosen. */
#include "app/base/wording.h"
#include "app/canvas/tools.h"
#include "app/models/findings.h"
#include "app/sidebar/sidebar.h"
#include "app/widgets/field.h"
#include "base/number.h"

typedef struct {
    TrSession *session;
    GtkWidget *root;
    GtkWidget *hint;
    GtkWidget *numbers;
    GtkWidget *area;
    GtkWidget *flux;
    GtkWidget *centroid;
    GtkWidget *threshold;
    GtkWidget *slider;
    GtkWidget *cancel;
    GtkWidget *notice;
} spot_panel;

static void show_numbers(const spot_panel *self, const tr_result *spot)
{
    const tr_scale *scale = spot ? &spot->scale : &(tr_scale){0};
    const double count = spot ? tr_table_get(&spot->table, 0, "count") : NAN;
    if (tr_scale_is_set(scale))
        tr_label_printf(self->area, _("%s px, %.5g %s²"), tr_say_value(count).text,
                        count * scale->x * scale->y, tr_say_unit(scale));
    else
        tr_label_printf(self->area, "%s%s", tr_say_value(count).text, spot ? _(" px") : "");
    tr_label_printf(self->flux, "%s", tr_say_cell(spot, "sum").text);
    const double x = spot ? tr_table_get(&spot->table, 0, "centroid_x") : NAN;
    if (isnan(x))
        tr_label_printf(self->centroid, "%s", tr_say_value(x).text);
    else
        tr_label_printf(self->centroid, _("%.3f   %.3f px"), x,
                        tr_table_get(&spot->table, 0, "centroid_y"));
}

static void show_threshold(const spot_panel *self, const tr_result *spot)
{
    const double above =
        tr_document_get_number(self->session->document, "spot", "above",
                               spot ? tr_table_get(&spot->table, 0, "above") : NAN);
    tr_field_show_rounded(self->threshold, above);
    const tr_range heights = tr_spot_heights(self->session);
    const bool rises = heights.to > heights.from && !isnan(above);
    gtk_widget_set_sensitive(self->slider, rises);
    if (rises)
        gtk_range_set_value(GTK_RANGE(self->slider), tr_range_fraction(heights, above));
}

static void update(gpointer data)
{
    const spot_panel *self = data;
    const TrSession *session = self->session;
    TrMeasurement *spot = tr_session_find(session, "spot");
    const bool picked = spot != NULL;
    gtk_widget_set_visible(self->root, picked || tr_current_tool(self->session) == &tr_tool_spot);
    gtk_widget_set_visible(self->hint, !picked);
    gtk_widget_set_visible(self->numbers, picked);
    gtk_widget_set_visible(gtk_widget_get_parent(self->slider), picked);
    gtk_widget_set_visible(self->cancel, picked);
    gtk_button_set_label(GTK_BUTTON(self->cancel),
                         tr_measurement_is_stale(spot) ? _("Cancel") : _("Clear"));
    show_numbers(self, tr_measurement_get_selected(spot));
    show_threshold(self, tr_measurement_get_selected(spot));
    tr_panel_show_state(spot, self->numbers, self->notice);
}

static bool threshold_typed(gpointer session, const char *text)
{
    double threshold;
    if (!tr_parse_double(text, &threshold) || !isfinite(threshold))
        return false;
    tr_spot_set_threshold(session, threshold);
    return true;
}

/* At the very top there would be no pixel above the threshold. */
static gboolean slid(TrSession *session, G_GNUC_UNUSED GtkScrollType how, double fraction)
{
    tr_spot_set_fraction(session, tr_clamp(fraction, 0, 0.99));
    return TRUE;
}

static GtkWidget *threshold_row_new(spot_panel *self)
{
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 2);
    gtk_widget_add_css_class(row, "threshold");
    self->slider = gtk_scale_new_with_range(GTK_ORIENTATION_HORIZONTAL, 0, 1, 0.01);
    gtk_widget_set_hexpand(self->slider, TRUE);
    tr_widget_describe(self->slider, _("Threshold, from the background to the pixel clicked"));
    g_signal_connect_swapped(self->slider, "change-value", G_CALLBACK(slid), self->session);
    self->threshold = tr_field_new(threshold_typed, self->session);
    gtk_editable_set_width_chars(GTK_EDITABLE(self->threshold), 9);
    tr_widget_describe(self->threshold, _("Threshold"));
    gtk_box_append(GTK_BOX(row), tr_label_new(_("Above"), "dim-label"));
    gtk_box_append(GTK_BOX(row), self->slider);
    gtk_box_append(GTK_BOX(row), self->threshold);
    return row;
}

GtkWidget *tr_panel_spot(TrSession *session)
{
    const tr_panel panel = tr_panel_new(_("Spot"));
    spot_panel *self = tr_state_new(panel.root, sizeof *self);
    *self = (spot_panel){
        .session = session,
        .root = panel.root,
        .hint = tr_paragraph_new(_("Click a bright feature in the image."), "dim-label"),
        .numbers = gtk_box_new(GTK_ORIENTATION_VERTICAL, 2),
        .cancel = g_object_new(GTK_TYPE_BUTTON, "action-name", "win.clear-spot", "valign",
                               GTK_ALIGN_CENTER, "tooltip-text", _("Remove the Spot"), NULL),
        .notice = tr_paragraph_new("", "caption warning")};
    gtk_widget_add_css_class(panel.header, "compact");
    gtk_box_append(GTK_BOX(panel.header), self->cancel);
    self->area = tr_panel_add_number(self->numbers, _("Area"));
    self->flux = tr_panel_add_number(self->numbers, _("Flux"));
    gtk_widget_set_tooltip_text(gtk_widget_get_parent(self->flux),
                                _("The sum of its values, background included"));
    self->centroid = tr_panel_add_number(self->numbers, _("Centroid"));
    gtk_box_append(GTK_BOX(panel.body), self->hint);
    gtk_box_append(GTK_BOX(panel.body), self->numbers);
    gtk_box_append(GTK_BOX(panel.body), threshold_row_new(self));
    gtk_box_append(GTK_BOX(panel.body), self->notice);
    tr_watch(session, "numbers", panel.root, update, self);
    tr_watch(session->view, "changed::tool", panel.root, update, self);
    return panel.root;
}
