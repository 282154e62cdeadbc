/* The region's statistics and histogram, which are measured only while they are shown. */
#include "app/base/wording.h"
#include "app/models/findings.h"
#include "app/sidebar/histogram.h"
#include "app/sidebar/sidebar.h"
#include "app/widgets/control.h"

static const struct {
    const char *title;
    const char *column;
    bool shares_row; /* with the one before */
    const char *explanation;
} figures[] = {
    {N_("Mean"), "mean", false, NULL},
    {N_("SD"), "sd", true, N_("The Standard Deviation, Over n − 1")},
    {N_("Sum"), "sum", false, NULL},
    {N_("Count"), "count", false, N_("Pixels That Have a Value")},
    {N_("Skipped"), "skipped", true, N_("NaN and Infinite Pixels, Purple in the Image")},
};

static const struct {
    const char *title;
    const char *column;
    const char *action;
    const char *description;
} extremes[] = {
    [TR_DARKEST] = {N_("Min"), "min", "win.go-to-min", N_("Go to the Darkest Pixel")},
    [TR_BRIGHTEST] = {N_("Max"), "max", "win.go-to-max", N_("Go to the Brightest Pixel")},
};

typedef struct {
    TrSession *session;
    GtkWidget *body;
    GtkWidget *channel;
    GtkWidget *numbers;
    GtkWidget *figures[TR_COUNT(figures)];
    GtkWidget *values[TR_COUNT(extremes)];
    GtkWidget *places[TR_COUNT(extremes)];
    GtkWidget *unit;
    GtkWidget *notice;
    GtkWidget *profile_notice;
} stats_panel;

static void update(gpointer data)
{
    const stats_panel *self = data;
    const TrSession *session = self->session;
    TrMeasurement *stats = tr_session_find(session, TR_STATS);
    for (size_t i = 0; i < TR_COUNT(figures); i++)
        tr_label_printf(self->figures[i], "%s",
                        tr_say_cell(tr_measurement_get_selected(stats), figures[i].column).text);
    for (tr_extreme i = 0; i < TR_COUNT(extremes); i++) {
        const tr_point at = tr_extreme_pixel(session, i);
        tr_label_printf(self->values[i], "%s",
                        tr_say_cell(tr_measurement_get_selected(stats), extremes[i].column).text);
        tr_label_printf(self->places[i], "%s",
                        isnan(at.x) ? "" : tr_say(_("at %.0f, %.0f"), at.x, at.y).text);
    }
    const tr_result *result = tr_measurement_get_selected(stats);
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
    const stats_panel *self = data;
    const bool shown =
        tr_model_get_flag(self->session->view, "sidebar") && gtk_widget_get_visible(self->body);
    tr_measurements_want(self->session->measurements, TR_WANT_STATS, shown);
}

static GtkWidget *add_line(GtkWidget *box)
{
    GtkWidget *line = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 10);
    gtk_box_append(GTK_BOX(box), line);
    return line;
}

/* The first of a line is in a column with the others, and a second goes to the right. */
static GtkWidget *add_figure(GtkWidget *line, const char *title, GtkSizeGroup *titles)
{
    GtkWidget *figure = tr_panel_add_number(line, title);
    GtkWidget *pair = gtk_widget_get_parent(figure);
    g_object_set(figure, "halign", GTK_ALIGN_START, NULL);
    gtk_box_set_spacing(GTK_BOX(pair), 8);
    gtk_widget_set_hexpand(pair, titles != NULL);
    if (titles)
        gtk_size_group_add_widget(titles, gtk_widget_get_first_child(pair));
    return figure;
}

static void add_numbers(stats_panel *self)
{
    g_autoptr(GtkSizeGroup) titles = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);
    GtkWidget *line = NULL;
    for (size_t i = 0; i < TR_COUNT(figures); i++) {
        line = figures[i].shares_row ? line : add_line(self->numbers);
        self->figures[i] =
            add_figure(line, _(figures[i].title), figures[i].shares_row ? NULL : titles);
        if (figures[i].explanation)
            gtk_widget_set_tooltip_text(gtk_widget_get_parent(self->figures[i]),
                                        _(figures[i].explanation));
    }
    GtkWidget *above = gtk_widget_get_first_child(self->numbers);
    for (size_t i = 0; i < TR_COUNT(extremes); i++) {
        line = add_line(self->numbers);
        gtk_box_reorder_child_after(GTK_BOX(self->numbers), line, above);
        above = line;
        self->values[i] = add_figure(line, _(extremes[i].title), titles);
        self->places[i] = tr_label_new("", "numeric accent");
        GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", self->places[i], "has-frame",
                                         FALSE, "action-name", extremes[i].action, NULL);
        gtk_widget_add_css_class(button, "place");
        tr_widget_describe(button, _(extremes[i].description));
        gtk_box_append(GTK_BOX(line), button);
    }
    self->unit = add_figure(add_line(self->numbers), _("Unit"), titles);
}

GtkWidget *tr_panel_stats(TrSession *session)
{
    tr_panel panel = tr_panel_new(_("Statistics"));
    stats_panel *self = tr_state_new(panel.root, sizeof *self);
    *self = (stats_panel){.session = session,
                          .body = panel.body,
                          .channel = tr_control_new(session->document, NULL, "channel"),
                          .numbers = gtk_box_new(GTK_ORIENTATION_VERTICAL, 2),
                          .notice = tr_paragraph_new("", "caption warning")};
    tr_widget_describe(self->channel, _("Channel"));
    gtk_widget_add_css_class(self->channel, "compact");
    gtk_widget_set_valign(self->channel, GTK_ALIGN_CENTER);
    gtk_box_append(GTK_BOX(panel.header), self->channel);
    tr_panel_add_options(&panel, _("Contrast and Colour Map"));
    tr_contrast_add_options(panel.options, session);
    add_numbers(self);
    gtk_box_append(GTK_BOX(panel.body), self->numbers);
    gtk_box_append(GTK_BOX(panel.body), self->notice);
    /* The plots are in view even while the statistics are folded away. */
    self->profile_notice = tr_append(panel.root, tr_paragraph_new("", "caption warning"));
    gtk_box_append(GTK_BOX(panel.body), tr_histogram_new(session));
    gtk_box_append(GTK_BOX(panel.body), tr_contrast_bar_new(session));
    tr_watch(session, "numbers", panel.root, update, self);
    tr_watch(session->view, "changed::sidebar", panel.root, want_if_shown, self);
    tr_watch(panel.body, "notify::visible", panel.root, want_if_shown, self);
    return panel.root;
}
