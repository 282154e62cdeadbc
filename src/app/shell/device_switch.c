#include "app/base/wording.h"
#include "app/shell/shell.h"

typedef struct {
    TrSession *session;
    GtkWidget *box;
    GtkWidget *menu_button;
    GtkWidget *list;
    GtkWidget *kinds[TR_DEVICE_HOST + 1]; /* NULL for a kind that the machine lacks */
} device_switch;

static void aim(GtkWidget *button, const tr_device_info *device)
{
    g_autofree char *name = g_utf8_make_valid(device->name, -1);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "s", device->id);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "win.device");
    gtk_widget_set_tooltip_text(button, name);
}

/* The button of a kind stands for the device of that kind that was last in use. */
static void follow_device(gpointer data)
{
    const device_switch *self = data;
    const tr_device_info *device =
        &tr_device_choice_get_list(self->session->devices)
             ->devices[tr_device_choice_get_index(self->session->devices)];
    if (self->kinds[device->kind])
        aim(self->kinds[device->kind], device);
}

static GtkWidget *two_lines_new(const char *title, const char *detail)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 2);
    gtk_box_append(GTK_BOX(box), tr_paragraph_new(title, ""));
    gtk_box_append(GTK_BOX(box), tr_paragraph_new(detail, "caption dim-label"));
    return box;
}

static void add_button(device_switch *self, GtkWidget *button)
{
    gtk_widget_insert_before(button, self->box, self->menu_button);
}

static void add_missing_gpu(device_switch *self)
{
    GtkWidget *button = gtk_button_new_with_label(_("No GPU"));
    gtk_widget_add_css_class(button, "absent");
    gtk_widget_set_tooltip_text(button, _("See What to Install"));
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(gtk_menu_button_popup),
                             self->menu_button);
    add_button(self, button);
    GtkWidget *advice = two_lines_new(
        _("No GPU was found"), tr_device_choice_get_list(self->session->devices)->gpu_advice);
    gtk_widget_add_css_class(advice, "advice");
    gtk_box_append(GTK_BOX(self->list), advice);
}

static void add_device(device_switch *self, uint32_t index)
{
    const tr_device_info *device =
        &tr_device_choice_get_list(self->session->devices)->devices[index];
    g_autofree char *detail = g_strdup_printf(
        "%s · %s · %s",
        tr_say_device(tr_device_choice_get_list(self->session->devices), index).text,
        device->kind == TR_DEVICE_HOST ? _("without OpenCL") : _("OpenCL"), device->id);
    GtkWidget *choice =
        g_object_new(GTK_TYPE_CHECK_BUTTON, "child", two_lines_new(device->name, detail), NULL);
    aim(choice, device);
    g_autofree char *name = g_utf8_make_valid(device->name, -1);
    tr_widget_describe(choice, name);
    gtk_box_append(GTK_BOX(self->list), choice);
    if (self->kinds[device->kind])
        return;
    self->kinds[device->kind] = gtk_toggle_button_new_with_label(tr_say_device_kind(device->kind));
    aim(self->kinds[device->kind], device);
    add_button(self, self->kinds[device->kind]);
}

static void list_devices(gpointer data)
{
    device_switch *self = data;
    const tr_device_list *devices = tr_device_choice_get_list(self->session->devices);
    gtk_widget_set_visible(self->box, devices->count > 0);
    if (devices->count > 0 && devices->devices[0].kind != TR_DEVICE_GPU)
        add_missing_gpu(self);
    for (uint32_t i = 0; i < devices->count; i++)
        add_device(self, i);
    follow_device(self);
}

GtkWidget *tr_device_switch_new(TrSession *session)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    gtk_widget_add_css_class(box, "linked");
    gtk_widget_add_css_class(box, "devices");
    device_switch *self = tr_state_new(box, sizeof *self);
    self->session = session;
    self->box = box;
    self->list = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 8,
                              "width-request", 340, NULL);
    gtk_widget_add_css_class(self->list, "options");
    GtkWidget *popover = g_object_new(GTK_TYPE_POPOVER, "child", self->list, NULL);
    self->menu_button = g_object_new(GTK_TYPE_MENU_BUTTON, "popover", popover, NULL);
    tr_widget_describe(self->menu_button, _("All Devices"));
    gtk_box_append(GTK_BOX(box), self->menu_button);
    tr_watch(session->devices, "changed::found", box, list_devices, self);
    tr_watch(session->devices, "changed", box, follow_device, self);
    return box;
}
