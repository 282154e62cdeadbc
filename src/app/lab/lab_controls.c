#include "app/lab/lab_page.h"

#include "app/widgets/widgets.h"

static const uint32_t iteration_counts[] = {0, 10, 100, 1000, 10000};

typedef struct {
    TrLab *lab;
    GtkWidget *form;
    GtkWidget *device_box;
    uint32_t device_count;
    GtkWidget *devices[TR_MAX_DEVICES];
    GtkWidget *open_image, *sample, *iterations;
} controls;

static void read_choices(controls *self)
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

static GtkWidget *add_section(controls *self, const char *title)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 2);
    gtk_widget_add_css_class(box, "panel");
    GtkWidget *heading = tr_label_new(title, "heading panel-header");
    gtk_box_append(GTK_BOX(box), heading);
    gtk_box_append(GTK_BOX(self->form), box);
    return box;
}

static GtkWidget *add_check(GtkWidget *box, const char *label, GtkWidget *group, bool active)
{
    GtkWidget *button = gtk_check_button_new_with_label(label);
    gtk_check_button_set_group(GTK_CHECK_BUTTON(button), GTK_CHECK_BUTTON(group));
    gtk_check_button_set_active(GTK_CHECK_BUTTON(button), active);
    gtk_box_append(GTK_BOX(box), button);
    return button;
}

static GtkWidget *add_choice(controls *self, GtkWidget *box, const char *title,
                             const char *const *names)
{
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    GtkWidget *choice = gtk_drop_down_new_from_strings(names);
    gtk_widget_add_css_class(row, "compact");
    gtk_widget_set_margin_top(row, 4);
    gtk_accessible_update_property(GTK_ACCESSIBLE(choice), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                   -1);
    g_signal_connect_swapped(choice, "notify::selected", G_CALLBACK(read_choices), self);
    GtkWidget *label = tr_label_new(title, "");
    gtk_widget_set_hexpand(label, TRUE);
    gtk_box_append(GTK_BOX(row), label);
    gtk_box_append(GTK_BOX(row), choice);
    gtk_box_append(GTK_BOX(box), row);
    return choice;
}

static void add_experiments(controls *self)
{
    GtkWidget *box = add_section(self, _("Experiment")), *first = NULL;
    for (const tr_lab_experiment *const *each = tr_lab_experiments; *each; each++) {
        GtkWidget *button = add_check(box, (*each)->name, first, !first);
        gtk_widget_set_tooltip_text(button, (*each)->summary);
        g_signal_connect(button, "toggled", G_CALLBACK(choose_experiment), self->lab);
        first = first ? first : button;
    }
}

static void add_images(controls *self)
{
    GtkWidget *box = add_section(self, _("Run On"));
    GtkWidget *sweep = add_check(box, _("Noise, at growing sizes"), NULL, true);
    self->open_image = add_check(box, _("The open image"), sweep, false);
    g_signal_connect_swapped(self->open_image, "toggled", G_CALLBACK(read_choices), self);
    self->sample =
        add_choice(self, box, _("Samples"),
                   (const char *[]){_("Automatic"), _("8-bit"), _("16-bit"), _("Float"), NULL});
    self->iterations =
        add_choice(self, box, _("Iterations"),
                   (const char *[]){_("Automatic"), "10", "100", "1000", "10000", NULL});
}

/* Devices are found a moment after the window opens, and never change after that. */
static void update(gpointer data)
{
    controls *self = data;
    const TrSession *session = self->lab->session;
    for (; self->device_count < tr_device_choice_get_list(session->devices)->count;
         self->device_count++) {
        const uint32_t i = self->device_count;
        g_autofree char *name =
            g_utf8_make_valid(tr_device_choice_get_list(session->devices)->devices[i].name, -1);
        self->devices[i] = add_check(
            self->device_box, tr_say_device(tr_device_choice_get_list(session->devices), i).text,
            NULL, true);
        gtk_widget_set_tooltip_text(self->devices[i], name);
        g_signal_connect_swapped(self->devices[i], "toggled", G_CALLBACK(read_choices), self);
    }
    gtk_widget_set_sensitive(self->open_image, tr_frame_get(session->frame)->image != NULL);
    gtk_widget_set_sensitive(self->sample, !self->lab->choices.on_open_image);
    gtk_widget_set_sensitive(self->form, !tr_lab_is_running(self->lab));
}

GtkWidget *tr_lab_controls_new(TrLab *lab)
{
    GtkWidget *form = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    controls *self = tr_state_new(form, sizeof *self);
    self->lab = lab;
    self->form = form;
    add_experiments(self);
    self->device_box = add_section(self, _("Devices"));
    add_images(self);
    tr_watch(lab, "changed", form, update, self);
    tr_watch(lab->session, "changed", form, update, self);
    return form;
}
