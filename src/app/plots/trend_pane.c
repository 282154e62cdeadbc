/* What surrounds the plot over frames: its title, its value, its progress and what failed. */
#include "app/plots/trend_pane.h"
#include "app/base/wording.h"

typedef struct {
    TrSession *session;
    GtkWidget *root;
    GtkWidget *title;
    GtkWidget *state;
    GtkWidget *progress;
    GtkWidget *close;
    GtkWidget *notice;
} trend_pane;

static const char *title_of(const TrSession *session)
{
    const bool whole = !tr_region_list_get_selected(session->regions);
    if (session->plots->settings.sums)
        return whole ? _("Image sum by frame") : _("Region sum by frame");
    return whole ? _("Image mean by frame") : _("Region mean by frame");
}

static void show_state(gpointer data)
{
    const trend_pane *self = data;
    const TrTrend *trend = self->session->trend;
    const tr_trend_row *open = tr_trend_open_row(trend);
    const guint done = trend->stale ? 0 : trend->rows->len;
    const tr_words device = tr_say_device(tr_device_choice_get_list(self->session->devices),
                                          tr_device_choice_get_index(self->session->devices));
    tr_label_printf(self->title, "%s", title_of(self->session));
    if (!trend->complete)
        tr_label_printf(self->state, _("%u measured on %s so far"), done, device.text);
    else if (open)
        tr_label_printf(
            self->state, _("%s in this frame · %u frames"),
            tr_say_value(
                tr_trend_number(open, self->session->plots->settings.sums ? "sum" : "mean"))
                .text,
            done);
    else
        tr_label_printf(self->state, "%s", "");
    gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(self->progress),
                                  trend->expected ? done / (double)trend->expected : 0);
    tr_widget_set_class(self->progress, "waiting", !trend->complete);
    tr_widget_describe(self->close, trend->complete ? _("Hide the Plot over Frames")
                                                    : _("Cancel Measuring the Frames"));
}

static void show_failures(const trend_pane *self, const TrTrend *trend)
{
    const char *first = NULL;
    const tr_result *seen = NULL;
    tr_warning_digest digest = {0};
    guint failed = 0;
    for (guint i = 0; !trend->stale && i < trend->rows->len; i++) {
        const tr_trend_row *row = &g_array_index(trend->rows, tr_trend_row, i);
        failed += row->failure != NULL;
        first = first ? first : row->failure;
        for (size_t k = 0; row->like && row->like != seen && k < row->like->warning_count; k++)
            tr_warning_digest_add(&digest, _("In some frames"), row->like->warnings[k].text);
        seen = row->like;
    }
    g_autofree char *warnings = tr_warning_digest_finish(&digest);
    g_autoptr(GString) text = g_string_new("");
    if (first)
        g_string_printf(text,
                        ngettext("%u frame is left out. %s", "%u frames are left out. %s", failed),
                        failed, first);
    if (warnings)
        g_string_append_printf(text, "%s%s", first ? "\n" : "", warnings);
    gtk_widget_set_visible(self->notice, text->len > 0);
    tr_label_printf(self->notice, "%s", text->str);
}

static void update(gpointer data)
{
    const trend_pane *self = data;
    const TrTrend *trend = self->session->trend;
    gtk_widget_set_visible(self->root, trend->shown);
    show_state(data);
    show_failures(self, trend);
}

GtkWidget *tr_trend_pane_new(TrSession *session)
{
    GtkWidget *root = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    gtk_widget_add_css_class(root, "trend");
    trend_pane *self = tr_state_new(root, sizeof *self);
    *self = (trend_pane){.session = session, .root = root};
    GtkWidget *header = tr_append(root, gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8));
    gtk_widget_add_css_class(header, "trend-header");
    self->title = tr_append(header, tr_label_new("", "caption"));
    self->state = tr_append(header, tr_label_new("", "caption numeric dim-label"));
    g_object_set(self->state, "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    self->progress = tr_append(header, gtk_progress_bar_new());
    gtk_widget_set_valign(self->progress, GTK_ALIGN_CENTER);
    gtk_widget_add_css_class(self->progress, "patience");
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->progress), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Frames Measured"), -1);
    tr_append(header, tr_icon_button_new("document-save-symbolic", "win.export-over-frames",
                                         _("Export the Mean over Frames")));
    self->close = tr_append(header, tr_icon_button_new("window-close-symbolic", NULL, ""));
    g_signal_connect_swapped(self->close, "clicked", G_CALLBACK(tr_trend_hide), session->trend);
    self->notice = tr_append(root, tr_paragraph_new("", "caption warning"));
    g_object_set(self->notice, "margin-start", 16, "margin-end", 16, NULL);
    tr_append(root, tr_trend_plot_new(session));
    tr_watch(session->trend, "changed", root, update, self);
    tr_watch(session->frame, "changed", root, show_state, self);
    tr_watch(session->plots, "changed::settings", root, show_state, self);
    return root;
}
