/* What surrounds the plot over time: its title, its value, its progress and what failed. The
 * widgets are in ui/trend-pane.ui. */
#include "app/plots/trend_pane.h"
#include "app/base/wording.h"
#include "app/widgets/part.h"

G_DECLARE_FINAL_TYPE(TrTrendPane, tr_trend_pane, TR, TREND_PANE, GtkBox)

struct _TrTrendPane {
    GtkBox parent;
    TrSession *session;
    GtkWidget *title, *state, *progress, *unpin, *close, *notice;
    GtkDrawingArea *plot;
    GPtrArray *curves;
};

/* The selected region's, or else the first. NULL if there are none. */
static const tr_trend_curve *main_curve(const TrTrendPane *self)
{
    const char *selected = tr_document_get(self->session->document)->selected;
    for (guint i = self->curves->len; i-- > 0;)
        if (i == 0 || !g_strcmp0(((tr_trend_curve *)self->curves->pdata[i])->label, selected))
            return self->curves->pdata[i];
    return NULL;
}

static void show_state(gpointer data)
{
    const TrTrendPane *self = data;
    const TrTrend *trend = self->session->trend;
    const tr_trend_row *open = tr_trend_open_row(trend);
    const tr_trend_curve *curve = main_curve(self);
    const guint done = trend->stale ? 0 : trend->rows->len;
    const tr_words device = tr_say_device(tr_device_choice_get_list(self->session->devices),
                                          tr_device_choice_get_index(self->session->devices));
    const tr_words unit = tr_preview_say_unit(self->session->preview);
    tr_label_printf(self->title, "%s%s%s, %s",
                    self->session->plots->settings.sums ? _("Sum") : _("Mean"),
                    curve && g_str_has_prefix(curve->column, "net") ? _(" less background") : "",
                    unit.text[0] ? tr_say(" (%s)", unit.text).text : "",
                    curve && curve->in_seconds ? _("by time in seconds") : _("by frame"));
    if (!trend->complete)
        tr_label_printf(self->state, _("%u measured on %s so far"), done, device.text);
    else if (open && curve)
        tr_label_printf(
            self->state, _("%s%s%s in this frame · %u frames"), curve->label,
            curve->label[0] ? ": " : "",
            tr_say_value(curve->series.points[open - (tr_trend_row *)trend->rows->data].value).text,
            done);
    else
        tr_label_printf(self->state, "%s", "");
    gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(self->progress),
                                  trend->expected ? done / (double)trend->expected : 0);
    tr_widget_set_class(self->progress, "waiting", !trend->complete);
    tr_widget_describe(self->close, trend->complete ? _("Hide the Plot over Time")
                                                    : _("Cancel Measuring the Frames"));
}

static void show_failures(const TrTrendPane *self, const TrTrend *trend)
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
    bool fit = true;
    for (guint i = 0; self->curves->len > 0 && i < trend->pins->len; i++)
        fit &= tr_trend_pin_fits(trend->pins->pdata[i], self->curves->pdata[0]);
    if (!fit)
        g_string_append_printf(text, "%s%s", text->len ? "\n" : "",
                               _("Pins of another quantity or along another axis are not drawn."));
    gtk_widget_set_visible(self->notice, text->len > 0);
    tr_label_printf(self->notice, "%s", text->str);
}

static void update(gpointer data)
{
    TrTrendPane *self = data;
    const TrTrend *trend = self->session->trend;
    self->curves = tr_trend_curves(trend, self->session->plots->settings.sums);
    g_object_set_data_full(data, "tr-curves", self->curves, (GDestroyNotify)g_ptr_array_unref);
    tr_trend_plot_show(self->plot, self->curves);
    gtk_widget_set_visible(data, trend->shown);
    gtk_widget_set_visible(self->unpin, trend->pins->len > 0);
    show_state(self);
    show_failures(self, trend);
}

static void hide(const TrTrendPane *self)
{
    tr_trend_hide(self->session->trend);
}

GtkWidget *tr_trend_pane_new(TrSession *session)
{
    TrTrendPane *self = g_object_new(tr_trend_pane_get_type(), "session", session, NULL);
    tr_trend_plot_attach(self->plot, session);
    tr_watch(session->trend, "changed", self, update, self);
    tr_on(session->plots, "changed::settings", self, update, self);
    tr_on(session->frame, "changed", self, show_state, self);
    tr_on(session->document, "changed", self, show_state, self);
    return GTK_WIDGET(self);
}

TR_DEFINE_PART(TrTrendPane, tr_trend_pane, GTK_TYPE_BOX, "trend-pane.ui", TR_CHILD(title),
               TR_CHILD(state), TR_CHILD(progress), TR_CHILD(unpin), TR_CHILD(close),
               TR_CHILD(notice), TR_CHILD(plot), TR_CALLBACK(hide))
