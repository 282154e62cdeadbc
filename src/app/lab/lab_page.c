#include "app/lab/lab_page.h"

#include "app/widgets/widgets.h"

#define SIDEBAR_WIDTH 240

typedef struct {
    TrLab *lab;
    const tr_lab_experiment *listed; /* the one whose views are offered */
    GtkWidget *title, *views, *run, *stop, *progress, *verdict;
} page;

static void choose_view(page *self)
{
    tr_lab_choices choices = self->lab->choices;
    choices.view = gtk_drop_down_get_selected(GTK_DROP_DOWN(self->views));
    if (choices.view != GTK_INVALID_LIST_POSITION && choices.view != self->lab->choices.view)
        tr_lab_set_choices(self->lab, choices);
}

static void list_views(page *self)
{
    self->listed = self->lab->report.experiment;
    g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);
    tr_lab_chart_kind view;
    uint32_t count = 0;
    for (; tr_lab_chart_kind_at(self->listed, count, &view); count++)
        gtk_string_list_append(titles, view.title);
    gtk_drop_down_set_model(GTK_DROP_DOWN(self->views), G_LIST_MODEL(titles));
    gtk_widget_set_visible(self->views, count > 1);
}

static void show_verdict(const page *self)
{
    const TrLab *lab = self->lab;
    tr_widget_set_class(self->verdict, "dim-label", !lab->verdict[0]);
    if (lab->verdict[0])
        tr_label_printf(self->verdict, lab->complete ? "%s" : _("Stopped early. %s"), lab->verdict);
    else if (!tr_lab_is_running(lab))
        tr_label_printf(self->verdict, "%s",
                        _("Each variant’s answer is checked, and then it is timed."));
    else if (lab->report.count == 0)
        tr_label_printf(self->verdict, "%s", _("Starting the devices and building kernels…"));
    else
        tr_label_printf(self->verdict, _("Timing at %u×%u…"),
                        lab->report.points[lab->report.count - 1].size.width,
                        lab->report.points[lab->report.count - 1].size.height);
}

static void update(gpointer data)
{
    page *self = data;
    const bool running = tr_lab_is_running(self->lab);
    if (self->listed != self->lab->report.experiment)
        list_views(self);
    tr_label_printf(self->title, "%s", self->listed->summary);
    gtk_widget_set_visible(self->run, !running);
    gtk_widget_set_visible(self->stop, running);
    gtk_widget_set_opacity(self->progress, running);
    gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(self->progress), tr_lab_progress(self->lab));
    show_verdict(self);
}

static GtkWidget *add_button(GtkWidget *bar, const char *label, const char *action)
{
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "label", label, "action-name", action,
                                     "valign", GTK_ALIGN_CENTER, "width-request", 76, NULL);
    gtk_box_append(GTK_BOX(bar), button);
    return button;
}

static GtkWidget *bar_new(page *self)
{
    GtkWidget *bar = g_object_new(GTK_TYPE_BOX, "spacing", 8, "margin-start", 8, "margin-end", 16,
                                  "margin-top", 8, "margin-bottom", 6, NULL);
    self->title = tr_label_new("", "heading");
    g_object_set(self->title, "ellipsize", PANGO_ELLIPSIZE_END, "hexpand", TRUE, NULL);
    self->views = g_object_new(GTK_TYPE_DROP_DOWN, "valign", GTK_ALIGN_CENTER, NULL);
    tr_widget_describe(self->views, _("Which Points to Plot"));
    g_signal_connect_swapped(self->views, "notify::selected", G_CALLBACK(choose_view), self);
    gtk_box_append(GTK_BOX(bar),
                   tr_icon_button_new("go-previous-symbolic", "win.leave-lab", _("Leave the Lab")));
    gtk_box_append(GTK_BOX(bar), self->title);
    gtk_box_append(GTK_BOX(bar), self->views);
    add_button(bar, _("Export…"), "win.export-lab");
    self->run = add_button(bar, _("Run"), "win.run-lab");
    self->stop = add_button(bar, _("Stop"), "win.stop-lab");
    gtk_widget_add_css_class(self->run, "suggested-action");
    return bar;
}

static GtkWidget *scrolled_new(GtkWidget *child)
{
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "vexpand",
                        TRUE, "child", child, NULL);
}

static GtkWidget *results_new(page *self)
{
    GtkWidget *box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing",
                                  12, "margin-start", 16, "margin-end", 16, "margin-top", 4,
                                  "margin-bottom", 16, NULL);
    self->verdict = tr_paragraph_new("", "");
    gtk_label_set_selectable(GTK_LABEL(self->verdict), TRUE);
    gtk_box_append(GTK_BOX(box), self->verdict);
    gtk_box_append(GTK_BOX(box), tr_lab_plot_new(self->lab));
    gtk_box_append(GTK_BOX(box), tr_lab_legend_new(self->lab));
    return scrolled_new(box);
}

/* Takes the key even when there is nothing to export. */
static gboolean export_points(GtkWidget *widget, G_GNUC_UNUSED GVariant *arguments,
                              G_GNUC_UNUSED gpointer data)
{
    gtk_widget_activate_action(widget, "win.export-lab", NULL);
    return TRUE;
}

static void add_key(GtkShortcutController *keys, const char *key, GtkShortcutAction *action)
{
    gtk_shortcut_controller_add_shortcut(
        keys, gtk_shortcut_new(gtk_shortcut_trigger_parse_string(key), action));
}

/* While the page is on screen, these keys mean its table and its run, not the image's. */
static void take_keys(GtkWidget *widget)
{
    GtkShortcutController *keys = GTK_SHORTCUT_CONTROLLER(gtk_shortcut_controller_new());
    gtk_shortcut_controller_set_scope(keys, GTK_SHORTCUT_SCOPE_GLOBAL);
    add_key(keys, "<Control>e", gtk_callback_action_new(export_points, NULL, NULL));
    add_key(keys, "Escape", gtk_named_action_new("win.stop-lab"));
    gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(keys), GTK_PHASE_CAPTURE);
    gtk_widget_add_controller(widget, GTK_EVENT_CONTROLLER(keys));
}

GtkWidget *tr_lab_page_new(TrLab *lab)
{
    GtkWidget *whole = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    page *self = tr_state_new(whole, sizeof *self);
    self->lab = lab;
    self->progress = gtk_progress_bar_new();
    gtk_widget_add_css_class(self->progress, "osd");
    GtkWidget *column = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    gtk_box_append(GTK_BOX(column), self->progress);
    gtk_box_append(GTK_BOX(column), bar_new(self));
    gtk_box_append(GTK_BOX(column), results_new(self));
    GtkWidget *sidebar = scrolled_new(tr_lab_controls_new(lab));
    g_object_set(sidebar, "hexpand", FALSE, "width-request", SIDEBAR_WIDTH, NULL);
    gtk_widget_add_css_class(sidebar, "panels");
    gtk_box_append(GTK_BOX(whole), column);
    gtk_box_append(GTK_BOX(whole), sidebar);
    take_keys(whole);
    tr_watch(lab, "changed", whole, update, self);
    return whole;
}
