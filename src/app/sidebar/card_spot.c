/* The spot's threshold, which holds for later spots too. */
#include "app/models/findings.h"
#include "app/sidebar/card.h"
#include "app/widgets/field.h"
#include "base/number.h"

G_DECLARE_FINAL_TYPE(TrSpotThreshold, tr_spot_threshold, TR, SPOT_THRESHOLD, GtkBox)

struct _TrSpotThreshold {
    GtkBox parent;
    TrSession *session;
    GtkWidget *slider, *field;
};

static void update(gpointer data)
{
    const TrSpotThreshold *self = data;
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
static gboolean slid(const TrSpotThreshold *self, G_GNUC_UNUSED GtkScrollType how, double fraction)
{
    tr_spot_set_fraction(self->session, tr_clamp(fraction, 0, 0.99));
    return TRUE;
}

GtkWidget *tr_spot_threshold_new(TrSession *session)
{
    TrSpotThreshold *self = g_object_new(tr_spot_threshold_get_type(), "session", session, NULL);
    tr_field_attach(self->field, threshold_typed, session);
    tr_watch(session, "numbers", self, update, self);
    return GTK_WIDGET(self);
}

TR_DEFINE_PART(TrSpotThreshold, tr_spot_threshold, GTK_TYPE_BOX, "spot-threshold.ui",
               TR_CHILD(slider), TR_CHILD(field), TR_CALLBACK(slid))
