/* How long the latest profile took, phase by phase, with the costs that are paid once set apart. */
#include "app/base/wording.h"
#include "app/sidebar/sidebar.h"
#include "app/sidebar/timing_chart.h"

static const struct {
    const char *title;
    const char *explanation;
    size_t offset;
    bool once;
} phases[] = {
    {N_("Kernel"), N_("Summing the pixels of the profile"), offsetof(tr_timing, kernel_ms), false},
    {N_("Readback"), N_("Fetching the sums"), offsetof(tr_timing, readback_ms), false},
    {N_("Wall"), N_("From the request to the numbers"), offsetof(tr_timing, wall_ms), false},
    {N_("Start"), N_("Starting and checking the device"), offsetof(tr_timing, start_ms), true},
    {N_("Build"), N_("Compiling the kernels"), offsetof(tr_timing, build_ms), true},
    {N_("Upload"), N_("Sending the image to the device"), offsetof(tr_timing, upload_ms), true},
};

typedef struct {
    TrSession *session;
    GtkWidget *numbers;
    GtkWidget *device;
    GtkWidget *speed;
    GtkWidget *paid_once;
    GtkWidget *times[TR_COUNT(phases)];
    GtkWidget *bars[TR_COUNT(phases)]; /* none for what is paid once */
} timing_panel;

static void update(gpointer data)
{
    const timing_panel *self = data;
    const tr_history *history = tr_speed_get_history(self->session->speed);
    TrMeasurement *profile = tr_session_find(self->session, TR_PROFILE);
    const tr_result *result = tr_measurement_get_result(profile);
    const tr_timing latest = result ? result->timing : (tr_timing){0};
    const tr_timing once = result ? history->devices[history->device].once : latest;
    tr_label_printf(self->device, "%s", result ? result->device.name : "");
    tr_label_printf(self->speed, "%s", tr_say_rounded(tr_timing_gb_per_s(&latest), " GB/s").text);
    for (size_t i = 0; i < TR_COUNT(phases); i++) {
        const double time =
            G_STRUCT_MEMBER(double, phases[i].once ? &once : &latest, phases[i].offset);
        tr_label_printf(self->times[i], "%s", tr_say_duration(time).text);
        if (self->bars[i])
            gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(self->bars[i]),
                                          latest.wall_ms > 0 ? time / latest.wall_ms : 0);
    }
    /* The host has nothing to start, build or send. */
    gtk_widget_set_visible(self->paid_once, result && result->device.kind != TR_DEVICE_HOST);
    tr_widget_set_class(self->numbers, "stale", tr_measurement_is_stale(profile));
}

static GtkWidget *phase_title_new(size_t phase, const char *classes)
{
    GtkWidget *title = tr_label_new(_(phases[phase].title), classes);
    gtk_widget_set_tooltip_text(title, _(phases[phase].explanation));
    return title;
}

static GtkWidget *each_run_new(timing_panel *self)
{
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 10, "row-spacing", 4, NULL);
    for (int i = 0; !phases[i].once; i++) {
        self->bars[i] =
            g_object_new(GTK_TYPE_PROGRESS_BAR, "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
        tr_widget_describe(self->bars[i], _("Share of the wall time"));
        self->times[i] = tr_label_new("", "numeric");
        g_object_set(self->times[i], "width-chars", 7, "xalign", 1.0, NULL);
        gtk_grid_attach(grid, phase_title_new((size_t)i, "dim-label"), 0, i, 1, 1);
        gtk_grid_attach(grid, self->bars[i], 1, i, 1, 1);
        gtk_grid_attach(grid, self->times[i], 2, i, 1, 1);
    }
    return GTK_WIDGET(grid);
}

static GtkWidget *paid_once_new(timing_panel *self)
{
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-homogeneous", TRUE, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(grid), "paid-once");
    gtk_grid_attach(grid, tr_paragraph_new(_("First run only"), "caption dim-label"), 0, 0, 1, 2);
    int column = 1;
    for (size_t i = 0; i < TR_COUNT(phases); i++) {
        if (!phases[i].once)
            continue;
        GtkWidget *cell = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
        GtkWidget *title = phase_title_new(i, "caption dim-label");
        self->times[i] = tr_label_new("", "caption numeric");
        gtk_label_set_xalign(GTK_LABEL(title), 1);
        gtk_label_set_xalign(GTK_LABEL(self->times[i]), 1);
        gtk_box_append(GTK_BOX(cell), title);
        gtk_box_append(GTK_BOX(cell), self->times[i]);
        gtk_grid_attach(grid, cell, column++, 0, 1, 2);
    }
    return GTK_WIDGET(grid);
}

GtkWidget *tr_panel_timing(TrSession *session)
{
    const tr_panel panel = tr_panel_new(_("Timing"));
    timing_panel *self = tr_state_new(panel.root, sizeof *self);
    self->session = session;
    GtkWidget *repeat = g_object_new(GTK_TYPE_SWITCH, "action-name", "win.repeat", "valign",
                                     GTK_ALIGN_CENTER, NULL);
    tr_widget_describe(repeat, _("Repeat the Measurement"));
    gtk_box_append(GTK_BOX(panel.header), tr_label_new(_("Repeat"), ""));
    gtk_box_append(GTK_BOX(panel.header), repeat);

    self->numbers = gtk_box_new(GTK_ORIENTATION_VERTICAL, 4);
    self->device = tr_label_new("", "caption");
    g_object_set(self->device, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 1, NULL);
    gtk_box_append(GTK_BOX(self->numbers), self->device);
    gtk_box_append(GTK_BOX(self->numbers), each_run_new(self));
    self->speed = tr_panel_add_number(self->numbers, _("Throughput"));
    self->paid_once = tr_append(self->numbers, paid_once_new(self));
    gtk_box_append(GTK_BOX(panel.body), tr_timing_legend_new(session));
    gtk_box_append(GTK_BOX(panel.body), self->numbers);
    tr_append(panel.body, g_object_new(GTK_TYPE_BUTTON, "label", _("See Why in the Lab"),
                                       "action-name", "win.lab", "margin-top", 6, NULL));
    tr_watch(session, "numbers", panel.root, update, self);
    return panel.root;
}
