/* The ranges of both plots' values or, for a line or rings, of the values and the positions. */
#include "app/dialogs/dialogs.h"

#include "app/plots/captions.h"
#include "app/widgets/part.h"
#include "base/number.h"

#define ROWS 2

G_DECLARE_FINAL_TYPE(TrRangeDialog, tr_range_dialog, TR, RANGE_DIALOG, AdwMessageDialog)

struct _TrRangeDialog {
    AdwMessageDialog parent;
    TrSession *session;
    bool region;
    GtkGrid *grid;
};

static gpointer entry_at(const TrRangeDialog *self, uint32_t row, uint32_t end)
{
    return gtk_grid_get_child_at(self->grid, 1 + (int)end, (int)row);
}

/* A point or a comma is the decimal mark, whatever the locale. */
static double number_in(GtkWidget *entry)
{
    g_autofree char *text = g_strdup(gtk_editable_get_text(GTK_EDITABLE(entry)));
    double number;
    return tr_parse_double(g_strdelimit(g_strstrip(text), ",", '.'), &number) ? number : NAN;
}

static bool is_blank(const TrRangeDialog *self, uint32_t row)
{
    return !gtk_editable_get_text(entry_at(self, row, 0))[0] &&
           !gtk_editable_get_text(entry_at(self, row, 1))[0];
}

static bool holds_values(const TrRangeDialog *self, uint32_t row)
{
    return row == 0 || self->region;
}

static double unit_of(const TrRangeDialog *self, uint32_t row)
{
    const double step = tr_caption_line(self->session->plots, TR_AXIS_DEFAULT).step;
    return holds_values(self, row) || step == 0 ? 1 : step;
}

static bool read_row(const TrRangeDialog *self, uint32_t row, tr_range *range)
{
    const double unit = unit_of(self, row);
    *range = (tr_range){number_in(entry_at(self, row, 0)) / unit,
                        number_in(entry_at(self, row, 1)) / unit,
                        holds_values(self, row) && self->session->plots->settings.logarithmic};
    return range->from < range->to && isnormal(range->to - range->from) &&
           (!range->logarithmic || (range->from > 0 && isfinite(range->to / range->from)));
}

static void validate(TrRangeDialog *self)
{
    bool all_valid = true;
    for (uint32_t row = 0; row < ROWS; row++) {
        tr_range unused;
        const bool valid = is_blank(self, row) || read_row(self, row, &unused);
        tr_widget_set_class(entry_at(self, row, 0), "error", !valid);
        tr_widget_set_class(entry_at(self, row, 1), "error", !valid);
        all_valid = all_valid && valid;
    }
    adw_message_dialog_set_response_enabled(ADW_MESSAGE_DIALOG(self), "set", all_valid);
}

static void apply(TrRangeDialog *self)
{
    for (uint32_t row = 0; row < ROWS; row++) {
        tr_range range;
        const tr_range *typed = read_row(self, row, &range) ? &range : NULL;
        if (holds_values(self, row))
            tr_plots_lock(self->session->plots, row ? TR_AXIS_ROWS : TR_AXIS_COLUMNS, typed);
        else
            tr_plots_zoom(self->session->plots, typed);
    }
}

static void fill_row(TrRangeDialog *self, uint32_t row)
{
    const tr_axis axis = row && self->region ? TR_AXIS_ROWS : TR_AXIS_COLUMNS;
    const tr_plot_side *side = tr_plots_side(self->session->plots, axis);
    const bool values = holds_values(self, row);
    const bool fixed = values ? side->locked : side->zoomed;
    const tr_range range = values ? side->values : tr_plots_positions(self->session->plots, axis);
    g_autofree char *title = values ? tr_caption_quantity(self->session->plots, axis)
                                    : tr_caption_position(self->session->plots, axis, true);
    tr_label_printf(gtk_grid_get_child_at(self->grid, 0, (int)row), "%s", title);
    for (uint32_t end = 0; end < 2; end++) {
        g_autofree char *text =
            g_strdup_printf("%.12g", (end ? range.to : range.from) * unit_of(self, row));
        g_autofree char *name = g_strdup_printf(end ? _("%s, to") : _("%s, from"), title);
        gtk_editable_set_text(entry_at(self, row, end), fixed ? text : "");
        tr_widget_describe(entry_at(self, row, end), name);
    }
}

void tr_range_dialog_show(TrWindow *window)
{
    const char *body =
        window->session->plots->settings.logarithmic
            ? _("A row left empty is automatic. On a log scale, values start above 0.")
            : _("A row left empty is automatic.");
    TrRangeDialog *self = g_object_new(tr_range_dialog_get_type(), "transient-for", window,
                                       "session", window->session, "body", body, NULL);
    self->region = tr_plots_shape(window->session->plots) == TR_SHAPE_REGION;
    for (uint32_t row = 0; row < ROWS; row++)
        fill_row(self, row);
    gtk_window_present(GTK_WINDOW(self));
    gtk_widget_grab_focus(entry_at(self, 0, 0));
}

TR_DEFINE_PART(TrRangeDialog, tr_range_dialog, ADW_TYPE_MESSAGE_DIALOG, "range-dialog.ui",
               TR_CHILD(grid), TR_CALLBACK(validate), TR_CALLBACK(apply))
