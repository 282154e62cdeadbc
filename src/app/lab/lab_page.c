#include "app/lab/lab_page.h"

#include "app/base/beside.h"
#include "app/widgets/widgets.h"

G_DECLARE_FINAL_TYPE(TrLabPage, tr_lab_page, TR, LAB_PAGE, GtkBox)

struct _TrLabPage {
    GtkBox parent;
    TrLab *lab;
    const tr_lab_experiment *listed; /* the one whose views are offered */
    GtkWidget *title, *views, *run, *progress, *headline, *verdict, *results, *controls;
};

G_DEFINE_FINAL_TYPE(TrLabPage, tr_lab_page, GTK_TYPE_BOX)

static void choose_view(TrLabPage *self)
{
    tr_lab_choices choices = self->lab->choices;
    choices.view = gtk_drop_down_get_selected(GTK_DROP_DOWN(self->views));
    if (choices.view != GTK_INVALID_LIST_POSITION && choices.view != self->lab->choices.view)
        tr_lab_set_choices(self->lab, choices);
}

static void list_views(TrLabPage *self)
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

static void show_verdict(const TrLabPage *self)
{
    const TrLab *lab = self->lab;
    tr_widget_set_class(self->verdict, "dim-label", !lab->verdict[0]);
    gtk_widget_set_visible(self->headline, lab->verdict[0]);
    tr_label_printf(self->headline, "%.*s", MAX((int)lab->headline_length - 1, 0), lab->verdict);
    if (lab->verdict[0])
        tr_label_printf(self->verdict, lab->complete ? "%s" : _("Stopped early. %s"),
                        lab->verdict + MIN(lab->headline_length + 1, strlen(lab->verdict)));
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
    TrLabPage *self = data;
    const bool running = tr_lab_is_running(self->lab);
    if (self->listed != self->lab->report.experiment)
        list_views(self);
    tr_label_printf(self->title, "%s", self->listed->summary);
    gtk_widget_set_visible(self->run, !running);
    gtk_widget_set_opacity(self->progress, running);
    gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(self->progress), tr_lab_progress(self->lab));
    show_verdict(self);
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
    TrLabPage *self = g_object_new(tr_lab_page_get_type(), NULL);
    self->lab = lab;
    tr_append(self->results, tr_lab_plot_new(lab));
    tr_append(self->results, tr_lab_legend_new(lab));
    gtk_scrolled_window_set_child(GTK_SCROLLED_WINDOW(self->controls), tr_lab_controls_new(lab));
    take_keys(GTK_WIDGET(self));
    tr_watch(lab, "changed", self, update, self);
    return GTK_WIDGET(self);
}

static void tr_lab_page_class_init(TrLabPageClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
    gtk_widget_class_set_template_from_resource(widget_class, TR_RESOURCES "/lab-page.ui");
    gtk_widget_class_bind_template_child(widget_class, TrLabPage, title);
    gtk_widget_class_bind_template_child(widget_class, TrLabPage, views);
    gtk_widget_class_bind_template_child(widget_class, TrLabPage, run);
    gtk_widget_class_bind_template_child(widget_class, TrLabPage, progress);
    gtk_widget_class_bind_template_child(widget_class, TrLabPage, headline);
    gtk_widget_class_bind_template_child(widget_class, TrLabPage, verdict);
    gtk_widget_class_bind_template_child(widget_class, TrLabPage, results);
    gtk_widget_class_bind_template_child(widget_class, TrLabPage, controls);
    gtk_widget_class_bind_template_callback(widget_class, choose_view);
}

static void tr_lab_page_init(TrLabPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
