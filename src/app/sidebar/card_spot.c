/* The spot's threshold, which holds for later spots too. */
#include "app/models/findings.h"
#include "app/sidebar/card.h"
#include "app/widgets/field.h"
#include "base/number.h"

typedef struct {
    TrSession *session;
    GtkWidget *slider, *field;
} threshold_row;

static void update(gpointer data)
{
    const threshold_row *self = data;
    const tr_result *spot = tr_session_result(self->session, "spot");
    const double above =
        tr_document_get_number(self->session->document, "spot", "above",
                               spot ? tr_table_get(&spot->table, 0, "above") : NAN);
    tr_field_show_rounded(self->field, above);
    const tr_range heights = tr_spot_heights(self->session);
    const bool rises = heights.to > heights.from && !isnan(above);
    gtk_widget_set_sensitive(self->slider, rises);
    if (rises)
        gtk_range_set_value(GTK_RANGE(self->slider), tr_range_fraction(heights, above));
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

GtkWidget *tr_spot_threshold_new(TrSession *session)
{
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 2);
    threshold_row *self = tr_state_new(row, sizeof *self);
    self->session = session;
    gtk_widget_add_css_class(row, "threshold");
    self->slider = gtk_scale_new_with_range(GTK_ORIENTATION_HORIZONTAL, 0, 1, 0.01);
    gtk_widget_set_hexpand(self->slider, TRUE);
    tr_widget_describe(self->slider, _("Threshold, from the background to the pixel clicked"));
    g_signal_connect_swapped(self->slider, "change-value", G_CALLBACK(slid), self->session);
    self->field = tr_field_new(threshold_typed, self->session);
    gtk_editable_set_width_chars(GTK_EDITABLE(self->field), 9);
    tr_widget_describe(self->field, _("Threshold"));
    gtk_box_append(GTK_BOX(row), tr_label_new(_("Above"), "dim-label"));
    gtk_box_append(GTK_BOX(row), self->slider);
    gtk_box_append(GTK_BOX(row), self->field);
    tr_watch(session, "numbers", row, update, self);
    return row;
}
