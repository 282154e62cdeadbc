/* The region's statistics and histogram, which are measured only while they are shown. */
#include "app/base/wording.h"
#include "app/models/findings.h"
#include "app/sidebar/histogram.h"
#include "app/sidebar/sidebar.h"
#include "app/widgets/control.h"

G_DECLARE_FINAL_TYPE(TrStatsPanel, tr_stats_panel, TR, STATS_PANEL, TrPanel)

struct _TrStatsPanel {
    TrPanel parent;
    TrSession *session;
    GtkWidget *mean, *sd, *min, *max, *sum, *count, *skipped, *min_place, *max_place, *unit;
    GtkWidget *channel, *options, *numbers, *notice, *profile_notice;
};

static void show_place(GtkWidget *label, tr_point at)
{
    tr_label_printf(label, "%s", isnan(at.x) ? "" : tr_say(_("at %.0f, %.0f"), at.x, at.y).text);
}

static void update(gpointer data)
{
    const TrStatsPanel *self = data;
    const TrSession *session = self->session;
    TrMeasurement *stats = tr_session_find(session, TR_STATS);
    const tr_result *result = tr_measurement_get_selected(stats);
    tr_label_printf(self->mean, "%s", tr_say_cell(result, "mean").text);
    tr_label_printf(self->sd, "%s", tr_say_cell(result, "sd").text);
    tr_label_printf(self->min, "%s", tr_say_cell(result, "min").text);
    tr_label_printf(self->max, "%s", tr_say_cell(result, "max").text);
    tr_label_printf(self->sum, "%s", tr_say_cell(result, "sum").text);
    tr_label_printf(self->count, "%s", tr_say_cell(result, "count").text);
    tr_label_printf(self->skipped, "%s", tr_say_cell(result, "skipped").text);
    show_place(self->min_place, tr_extreme_pixel(session, TR_DARKEST));
    show_place(self->max_place, tr_extreme_pixel(session, TR_BRIGHTEST));
    tr_label_printf(self->unit, "%s",
                    result ? tr_say_value_unit(result->unit, result->is_estimate).text : "");
    gtk_widget_set_visible(gtk_widget_get_parent(self->unit), result && result->unit[0]);
    const tr_image *image = tr_frame_get(session->frame)->image;
    gtk_widget_set_visible(self->channel,
                           image && (image->info.channels > 1 || image->info.mosaic));
    tr_panel_show_state(stats, self->numbers, self->notice);
    TrMeasurement *profile = tr_session_find(session, TR_PROFILE);
    if (strstr(tr_measurement_get_notice(stats), tr_measurement_get_notice(profile)))
        profile = NULL;
    tr_panel_show_state(profile, self->profile_notice, self->profile_notice);
}

static void want_if_shown(gpointer data)
{
    const TrStatsPanel *self = data;
    const bool shown = tr_model_get_flag(self->session->view, "sidebar") &&
                       gtk_widget_get_visible(self->parent.body);
    tr_measurements_want(self->session->measurements, TR_WANT_STATS, shown);
}

GtkWidget *tr_panel_stats(TrSession *session)
{
    TrStatsPanel *self = g_object_new(tr_stats_panel_get_type(), "session", session, NULL);
    self->channel = tr_control_new(session->document, NULL, "channel");
    tr_widget_describe(self->channel, _("Channel"));
    gtk_widget_add_css_class(self->channel, "compact");
    gtk_widget_set_valign(self->channel, GTK_ALIGN_CENTER);
    gtk_widget_insert_after(self->channel, self->parent.header, GTK_WIDGET(self->parent.fold));
    adw_bin_set_child(ADW_BIN(self->options), tr_contrast_new(session));
    tr_append(self->parent.body, tr_histogram_new(session));
    tr_watch(session, "numbers", self, update, self);
    tr_on(session->view, "changed::sidebar", self, want_if_shown, self);
    tr_watch(self->parent.body, "notify::visible", self, want_if_shown, self);
    return GTK_WIDGET(self);
}

TR_DEFINE_PART(TrStatsPanel, tr_stats_panel, tr_panel_get_type(), "stats-panel.ui", TR_CHILD(mean),
               TR_CHILD(sd), TR_CHILD(min), TR_CHILD(max), TR_CHILD(sum), TR_CHILD(count),
               TR_CHILD(skipped), TR_CHILD(min_place), TR_CHILD(max_place), TR_CHILD(unit),
               TR_CHILD(options), TR_CHILD(numbers), TR_CHILD(notice), TR_CHILD(profile_notice))
