/* How long the latest profile took, phase by phase, with the costs that are paid once set apart. */
#include "app/base/wording.h"
#include "app/sidebar/sidebar.h"
#include "app/sidebar/timing_chart.h"

G_DECLARE_FINAL_TYPE(TrTimingPanel, tr_timing_panel, TR, TIMING_PANEL, TrPanel)

struct _TrTimingPanel {
    TrPanel parent;
    TrSession *session;
    GtkGrid *phases;
    GtkWidget *legend, *numbers, *device, *speed, *paid_once, *start, *build, *upload;
};

static void show_phase(const TrTimingPanel *self, int row, double ms, double wall_ms)
{
    gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(gtk_grid_get_child_at(self->phases, 1, row)),
                                  wall_ms > 0 ? ms / wall_ms : 0);
    tr_label_printf(gtk_grid_get_child_at(self->phases, 2, row), "%s", tr_say_duration(ms).text);
}

static void update(gpointer data)
{
    const TrTimingPanel *self = data;
    const tr_history *history = tr_speed_get_history(self->session->speed);
    TrMeasurement *profile = tr_session_find(self->session, TR_PROFILE);
    const tr_result *result = tr_measurement_get_result(profile);
    /* A run that read only the edge of a dragged region says nothing of the device. */
    const bool is_partial = result && result->timing.is_partial;
    const tr_timing latest = result && !is_partial ? result->timing : (tr_timing){0};
    const tr_timing once = result ? history->devices[history->device].once : latest;
    tr_label_printf(self->device, "%s", result ? result->device.name : "");
    tr_label_printf(self->speed, "%s", tr_say_rounded(tr_timing_gb_per_s(&latest), " GB/s").text);
    show_phase(self, 0, latest.kernel_ms, latest.wall_ms);
    show_phase(self, 1, latest.readback_ms, latest.wall_ms);
    show_phase(self, 2, latest.wall_ms, latest.wall_ms);
    tr_label_printf(self->start, "%s", tr_say_duration(once.start_ms).text);
    tr_label_printf(self->build, "%s", tr_say_duration(once.build_ms).text);
    tr_label_printf(self->upload, "%s", tr_say_duration(once.upload_ms).text);
    /* The host has nothing to start, build or send. */
    gtk_widget_set_visible(self->paid_once, result && result->device.kind != TR_DEVICE_HOST);
    tr_widget_set_class(self->numbers, "stale", is_partial || tr_measurement_is_stale(profile));
}

GtkWidget *tr_panel_timing(TrSession *session)
{
    TrTimingPanel *self = g_object_new(tr_timing_panel_get_type(), "session", session, NULL);
    tr_timing_legend_attach(self->legend, session);
    tr_watch(session, "numbers", self, update, self);
    return GTK_WIDGET(self);
}

TR_DEFINE_PART(TrTimingPanel, tr_timing_panel, tr_panel_get_type(), "timing-panel.ui",
               TR_CHILD(phases), TR_CHILD(legend), TR_CHILD(numbers), TR_CHILD(device),
               TR_CHILD(speed), TR_CHILD(paid_once), TR_CHILD(start), TR_CHILD(build),
               TR_CHILD(upload))
