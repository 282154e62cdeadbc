#include "app/lab/lab_page.h"

#include "app/widgets/part.h"

G_DECLARE_FINAL_TYPE(TrLabPage, tr_lab_page, TR, LAB_PAGE, GtkBox)

struct _TrLabPage {
    GtkBox parent;
    TrSession *session;
    TrLab *lab;
    const tr_lab_experiment *listed; /* the one whose views are offered */
    GtkWidget *title, *views, *run, *progress, *headline, *verdict, *legend, *controls;
    GtkDrawingArea *plot;
};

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
    adw_bin_set_child(ADW_BIN(self->legend), tr_lab_legend_new(self->lab));
    gtk_widget_queue_draw(GTK_WIDGET(self->plot));
}

/* Takes the key even when there is nothing to export. */
static void export_points(GtkWidget *widget, G_GNUC_UNUSED const char *action,
                          G_GNUC_UNUSED GVariant *parameter)
{
    gtk_widget_activate_action(widget, "win.export-lab", NULL);
}

GtkWidget *tr_lab_page_new(TrLab *lab)
{
    TrLabPage *self = g_object_new(tr_lab_page_get_type(), "session", lab->session, NULL);
    self->lab = lab;
    gtk_drawing_area_set_draw_func(self->plot, tr_lab_plot_draw, lab, NULL);
    gtk_scrolled_window_set_child(GTK_SCROLLED_WINDOW(self->controls), tr_lab_controls_new(lab));
    tr_watch(lab, "changed", self, update, self);
    return GTK_WIDGET(self);
}

TR_DEFINE_PART(TrLabPage, tr_lab_page, GTK_TYPE_BOX, "lab-page.ui", TR_CHILD(title),
               TR_CHILD(views), TR_CHILD(run), TR_CHILD(progress), TR_CHILD(headline),
               TR_CHILD(verdict), TR_CHILD(controls), TR_CHILD(plot), TR_CHILD(legend),
               TR_CALLBACK(choose_view),
               gtk_widget_class_install_action(part_class, "lab.export", NULL, export_points))
