#include "app/plots/shape_summary.h"

#include "app/base/wording.h"
#include "app/plots/captions.h"
#include "app/widgets/part.h"

G_DECLARE_FINAL_TYPE(TrShapeSummary, tr_shape_summary, TR, SHAPE_SUMMARY, AdwBin)

struct _TrShapeSummary {
    AdwBin parent;
    TrSession *session;
    GtkWidget *box, *title, *highest, *highest_place, *lowest, *lowest_place, *note;
};

/* Of equal means the first wins. `sign` is 1 for the highest, and −1 for the lowest. */
static void show_extreme(GtkWidget *value, GtkWidget *where, const tr_result *profile, double step,
                         double sign)
{
    const tr_table *table = &profile->table;
    const int32_t means = tr_table_find(table, "mean");
    double best = NAN, at = NAN;
    for (size_t row = 0; row < tr_table_row_count(table); row++) {
        const double mean = tr_table_number(table, row, means);
        if (!isnan(mean) && !(sign * mean <= sign * best)) {
            best = mean;
            at = tr_table_number(table, row, 0);
        }
    }
    const tr_words place = step > 0
                               ? tr_say(_("at %.6g %s"), at * step, tr_say_unit(&profile->scale))
                               : tr_say(_("at %.6g %s"), at, _("px"));
    tr_label_printf(value, "%s", tr_say_value(best).text);
    tr_label_printf(where, "%s", isnan(at) ? "" : place.text);
}

static void update(gpointer data)
{
    const TrShapeSummary *self = data;
    TrPlots *plots = self->session->plots;
    const tr_shape_kind shape = tr_plots_shape(plots);
    const tr_result *profile =
        shape == TR_SHAPE_REGION ? NULL : tr_plots_side(plots, TR_AXIS_DEFAULT)->measured;
    gtk_widget_set_visible(self->box, profile != NULL);
    if (!profile)
        return;
    const double step = tr_caption_line(plots, TR_AXIS_DEFAULT).step;
    const bool whole = tr_rect_is_empty(tr_document_get_selection(plots->document).region);
    tr_label_printf(self->title, "%s",
                    shape == TR_SHAPE_LINE ? _("Along the Line") : _("In the Rings"));
    show_extreme(self->highest, self->highest_place, profile, step, 1);
    show_extreme(self->lowest, self->lowest_place, profile, step, -1);
    tr_label_printf(self->note, "%s",
                    whole ? _("The sidebar’s statistics are of the whole image.")
                          : _("The sidebar’s statistics are of the rectangle."));
    tr_widget_set_class(self->box, "stale", tr_plots_are_stale(plots));
}

GtkWidget *tr_shape_summary_new(TrSession *session)
{
    GtkWidget *self = g_object_new(tr_shape_summary_get_type(), "session", session, NULL);
    tr_on(session->plots, "changed::settings", self, update, self);
    tr_watch(session, "numbers", self, update, self);
    return self;
}

TR_DEFINE_PART(TrShapeSummary, tr_shape_summary, ADW_TYPE_BIN, "shape-summary.ui", TR_CHILD(box),
               TR_CHILD(title), TR_CHILD(highest), TR_CHILD(highest_place), TR_CHILD(lowest),
               TR_CHILD(lowest_place), TR_CHILD(note))
