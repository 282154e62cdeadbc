/* The ranges of both plots' values or, for a line or rings, of the values and the positions. */
#include "app/dialogs/dialogs.h"

#include "app/plots/captions.h"
#include "app/widgets/widgets.h"
#include "base/number.h"

#define ROWS 2

typedef struct {
    TrPlots *plots;
    AdwMessageDialog *dialog;
    bool region;
    GtkWidget *entries[ROWS][2];
} range_dialog;

/* A point or a comma is the decimal mark, whatever the locale. */
static double number_in(GtkWidget *entry)
{
    g_autofree char *text = g_strdup(gtk_editable_get_text(GTK_EDITABLE(entry)));
    double number;
    return tr_parse_double(g_strdelimit(g_strstrip(text), ",", '.'), &number) ? number : NAN;
}

static bool is_blank(const range_dialog *self, uint32_t row)
{
    return !gtk_editable_get_text(GTK_EDITABLE(self->entries[row][0]))[0] &&
           !gtk_editable_get_text(GTK_EDITABLE(self->entries[row][1]))[0];
}

static bool holds_values(const range_dialog *self, uint32_t row)
{
    return row == 0 || self->region;
}

static double unit_of(const range_dialog *self, uint32_t row)
{
    const double step = tr_caption_line(self->plots, TR_AXIS_DEFAULT).step;
    return holds_values(self, row) || step == 0 ? 1 : step;
}

static bool read_row(const range_dialog *self, uint32_t row, tr_range *range)
{
    const double unit = unit_of(self, row);
    *range =
        (tr_range){number_in(self->entries[row][0]) / unit, number_in(self->entries[row][1]) / unit,
                   holds_values(self, row) && self->plots->settings.logarithmic};
    return range->from < range->to && isnormal(range->to - range->from) &&
           (!range->logarithmic || (range->from > 0 && isfinite(range->to / range->from)));
}

static void validate(range_dialog *self)
{
    bool all_valid = true;
    for (uint32_t row = 0; row < ROWS; row++) {
        tr_range unused;
        const bool valid = is_blank(self, row) || read_row(self, row, &unused);
        tr_widget_set_class(self->entries[row][0], "error", !valid);
        tr_widget_set_class(self->entries[row][1], "error", !valid);
        all_valid = all_valid && valid;
    }
    adw_message_dialog_set_response_enabled(self->dialog, "set", all_valid);
}

static void apply(range_dialog *self)
{
    for (uint32_t row = 0; row < ROWS; row++) {
        tr_range range;
        const tr_range *typed = read_row(self, row, &range) ? &range : NULL;
        if (holds_values(self, row))
            tr_plots_lock(self->plots, row ? TR_AXIS_ROWS : TR_AXIS_COLUMNS, typed);
        else
            tr_plots_zoom(self->plots, typed);
    }
}

static void add_row(range_dialog *self, GtkGrid *grid, uint32_t row)
{
    const tr_axis axis = row && self->region ? TR_AXIS_ROWS : TR_AXIS_COLUMNS;
    const tr_plot_side *side = tr_plots_side(self->plots, axis);
    const bool values = holds_values(self, row);
    const bool fixed = values ? side->locked : side->zoomed;
    const tr_range range = values ? side->values : tr_plots_positions(self->plots, axis);
    g_autofree char *title = values ? tr_caption_quantity(self->plots, axis)
                                    : tr_caption_position(self->plots, axis, true);
    gtk_grid_attach(grid, tr_label_new(title, ""), 0, (int)row, 1, 1);
    for (uint32_t end = 0; end < 2; end++) {
        g_autofree char *text =
            g_strdup_printf("%.12g", (end ? range.to : range.from) * unit_of(self, row));
        g_autofree char *name = g_strdup_printf(end ? _("%s, to") : _("%s, from"), title);
        GtkWidget *entry = self->entries[row][end] =
            g_object_new(GTK_TYPE_ENTRY, "text", fixed ? text : "", "placeholder-text",
                         end ? _("To") : _("From"), "width-chars", 8, "max-width-chars", 10,
                         "activates-default", TRUE, NULL);
        tr_widget_describe(entry, name);
        g_signal_connect_swapped(entry, "changed", G_CALLBACK(validate), self);
        gtk_grid_attach(grid, entry, 1 + (int)end, (int)row, 1, 1);
    }
}

void tr_ask_plot_ranges(GtkWindow *parent, TrPlots *plots)
{
    GtkWidget *dialog = adw_message_dialog_new(
        parent, _("Plot Range"),
        plots->settings.logarithmic
            ? _("A row left empty is automatic. On a log scale, values start above 0.")
            : _("A row left empty is automatic."));
    range_dialog *self = tr_state_new(dialog, sizeof *self);
    *self = (range_dialog){.plots = plots,
                           .dialog = ADW_MESSAGE_DIALOG(dialog),
                           .region = tr_plots_shape(plots) == TR_SHAPE_REGION};
    GtkWidget *grid = g_object_new(GTK_TYPE_GRID, "row-spacing", 6, "column-spacing", 6, NULL);
    for (uint32_t row = 0; row < ROWS; row++)
        add_row(self, GTK_GRID(grid), row);
    adw_message_dialog_set_extra_child(self->dialog, grid);
    adw_message_dialog_add_responses(self->dialog, "cancel", _("_Cancel"), "set", _("_Set"), NULL);
    adw_message_dialog_set_response_appearance(self->dialog, "set", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_default_response(self->dialog, "set");
    adw_message_dialog_set_close_response(self->dialog, "cancel");
    g_signal_connect_swapped(dialog, "response::set", G_CALLBACK(apply), self);
    gtk_window_set_title(GTK_WINDOW(dialog), _("Plot Range"));
    gtk_window_present(GTK_WINDOW(dialog));
    gtk_widget_grab_focus(self->entries[0][0]);
}
