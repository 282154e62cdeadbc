#include "app/plots/shape_summary.h"

#include "app/base/wording.h"
#include "app/plots/captions.h"
#include "app/widgets/widgets.h"

typedef struct {
    GtkWidget *value;
    GtkWidget *place;
} extreme;

typedef struct {
    TrPlots *plots;
    GtkWidget *box;
    GtkWidget *title;
    extreme highest;
    extreme lowest;
    GtkWidget *note;
} summary;

/* Of equal means the first wins. `sign` is 1 for the highest, and −1 for the lowest. */
static void show_extreme(const extreme *labels, const tr_result *profile, double step, double sign)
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
    tr_label_printf(labels->value, "%s", tr_say_value(best).text);
    tr_label_printf(labels->place, "%s", isnan(at) ? "" : place.text);
}

static void update(gpointer data)
{
    const summary *self = data;
    const tr_shape_kind shape = tr_plots_shape(self->plots);
    const tr_result *profile =
        shape == TR_SHAPE_REGION ? NULL : tr_plots_side(self->plots, TR_AXIS_DEFAULT)->measured;
    gtk_widget_set_visible(self->box, profile != NULL);
    if (!profile)
        return;
    const double step = tr_caption_line(self->plots, TR_AXIS_DEFAULT).step;
    const bool whole = tr_rect_is_empty(tr_document_get_selection(self->plots->document).region);
    tr_label_printf(self->title, "%s",
                    shape == TR_SHAPE_LINE ? _("Along the Line") : _("In the Rings"));
    show_extreme(&self->highest, profile, step, 1);
    show_extreme(&self->lowest, profile, step, -1);
    tr_label_printf(self->note, "%s",
                    whole ? _("The sidebar’s statistics are of the whole image.")
                          : _("The sidebar’s statistics are of the rectangle."));
    tr_widget_set_class(self->box, "stale", tr_plots_are_stale(self->plots));
}

static GtkWidget *add_label(GtkWidget *box, const char *text, const char *classes, int margin)
{
    GtkWidget *label = tr_append(box, tr_label_new(text, classes));
    g_object_set(label, "ellipsize", PANGO_ELLIPSIZE_END, "margin-top", margin, NULL);
    return label;
}

static extreme add_extreme(GtkWidget *box, const char *title)
{
    add_label(box, title, "caption dim-label", 14);
    GtkWidget *value = add_label(box, "", "numeric title-4", 0);
    return (extreme){value, add_label(box, "", "numeric caption", 0)};
}

GtkWidget *tr_shape_summary_new(TrSession *session)
{
    TrPlots *plots = session->plots;
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 2);
    summary *self = tr_state_new(box, sizeof *self);
    *self = (summary){plots, box, .title = add_label(box, "", "heading", 0)};
    self->highest = add_extreme(box, _("Highest mean"));
    self->lowest = add_extreme(box, _("Lowest mean"));
    self->note = tr_append(box, tr_paragraph_new("", "caption dim-label"));
    gtk_widget_set_margin_top(self->note, 18);
    tr_watch(plots, "changed::settings", box, update, self);
    tr_watch(session, "numbers", box, update, self);
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", box, "hscrollbar-policy",
                        GTK_POLICY_EXTERNAL, NULL);
}
