#include "app/lab/lab_page.h"

#include "app/widgets/part.h"

/* In the order of the template's list. */
static const uint32_t iteration_counts[] = {0, 10, 100, 1000, 10000};

G_DECLARE_FINAL_TYPE(TrLabControls, tr_lab_controls, TR, LAB_CONTROLS, GtkBox)

struct _TrLabControls {
    GtkBox parent;
    TrSession *session;
    TrLab *lab;
    GtkWidget *experiments, *device_box, *open_image, *sample, *iterations;
    uint32_t device_count;
    GtkWidget *devices[TR_MAX_DEVICES];
};

static void read_choices(TrLabControls *self)
{
    tr_lab_choices choices = self->lab->choices;
    for (uint32_t i = 0; i < self->device_count; i++)
        choices.device_off[i] = !gtk_check_button_get_active(GTK_CHECK_BUTTON(self->devices[i]));
    choices.on_open_image = gtk_check_button_get_active(GTK_CHECK_BUTTON(self->open_image));
    choices.sample = (int32_t)gtk_drop_down_get_selected(GTK_DROP_DOWN(self->sample)) - 1;
    choices.iterations =
        iteration_counts[gtk_drop_down_get_selected(GTK_DROP_DOWN(self->iterations))];
    tr_lab_set_choices(self->lab, choices);
}

static void choose_experiment(GtkCheckButton *button, TrLab *lab)
{
    if (gtk_check_button_get_active(button))
        tr_lab_set_experiment(lab, tr_lab_experiment_find(gtk_check_button_get_label(button)));
}

static GtkWidget *add_check(GtkWidget *box, const char *label, GtkWidget *group, bool active)
{
    GtkWidget *button = gtk_check_button_new_with_label(label);
    gtk_check_button_set_group(GTK_CHECK_BUTTON(button), GTK_CHECK_BUTTON(group));
    gtk_check_button_set_active(GTK_CHECK_BUTTON(button), active);
    gtk_box_append(GTK_BOX(box), button);
    return button;
}

static void add_experiments(TrLabControls *self)
{
    GtkWidget *first = NULL;
    for (const tr_lab_experiment *const *each = tr_lab_experiments; *each; each++) {
        GtkWidget *button = add_check(self->experiments, (*each)->name, first, !first);
        gtk_widget_set_tooltip_text(button, (*each)->summary);
        g_signal_connect(button, "toggled", G_CALLBACK(choose_experiment), self->lab);
        first = first ? first : button;
    }
}

/* Devices are found a moment after the window opens, and never change after that. */
static void update(gpointer data)
{
    TrLabControls *self = data;
    const tr_device_list *devices = tr_device_choice_get_list(self->session->devices);
    for (; self->device_count < devices->count; self->device_count++) {
        const uint32_t i = self->device_count;
        g_autofree char *name = g_utf8_make_valid(devices->devices[i].name, -1);
        self->devices[i] = add_check(self->device_box, tr_say_device(devices, i).text, NULL, true);
        gtk_widget_set_tooltip_text(self->devices[i], name);
        g_signal_connect_swapped(self->devices[i], "toggled", G_CALLBACK(read_choices), self);
    }
    gtk_widget_set_sensitive(self->open_image, tr_frame_get(self->session->frame)->image != NULL);
    gtk_widget_set_sensitive(self->sample, !self->lab->choices.on_open_image);
    gtk_widget_set_sensitive(data, !tr_lab_is_running(self->lab));
}

GtkWidget *tr_lab_controls_new(TrLab *lab)
{
    TrLabControls *self = g_object_new(tr_lab_controls_get_type(), "session", lab->session, NULL);
    self->lab = lab;
    add_experiments(self);
    tr_on(lab, "changed", self, update, self);
    tr_watch(lab->session, "changed", self, update, self);
    return GTK_WIDGET(self);
}

TR_DEFINE_PART(TrLabControls, tr_lab_controls, GTK_TYPE_BOX, "lab-controls.ui",
               TR_CHILD(experiments), TR_CHILD(device_box), TR_CHILD(open_image), TR_CHILD(sample),
               TR_CHILD(iterations), TR_CALLBACK(read_choices))
