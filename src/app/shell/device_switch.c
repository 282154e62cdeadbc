#include "app/base/wording.h"
#include "app/shell/shell.h"
#include "app/widgets/part.h"

G_DECLARE_FINAL_TYPE(TrDeviceSwitch, tr_device_switch, TR, DEVICE_SWITCH, GtkBox)

struct _TrDeviceSwitch {
    GtkBox parent;
    TrSession *session;
    GtkWidget *buttons, *no_gpu, *in_use, *advice, *list;
    GtkWidget *kinds[TR_DEVICE_HOST + 1]; /* NULL for a kind that the machine lacks */
};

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
    const TrDeviceSwitch *self = data;
    const tr_device_info *device =
        &tr_device_choice_get_list(self->session->devices)
             ->devices[tr_device_choice_get_index(self->session->devices)];
    gtk_button_set_label(GTK_BUTTON(self->in_use), tr_say_device_kind(device->kind));
    if (self->kinds[device->kind])
        aim(self->kinds[device->kind], device);
}

static void add_device(TrDeviceSwitch *self, uint32_t index)
{
    const tr_device_list *devices = tr_device_choice_get_list(self->session->devices);
    const tr_device_info *device = &devices->devices[index];
    g_autofree char *detail = g_strdup_printf(
        "%s · %s · %s", tr_say_device(devices, index).text,
        device->kind == TR_DEVICE_HOST ? _("without OpenCL") : _("OpenCL"), device->id);
    GtkWidget *lines = gtk_box_new(GTK_ORIENTATION_VERTICAL, 2);
    tr_append(lines, tr_paragraph_new(device->name, ""));
    tr_append(lines, tr_paragraph_new(detail, "caption dim-label"));
    GtkWidget *choice = g_object_new(GTK_TYPE_CHECK_BUTTON, "child", lines, NULL);
    aim(choice, device);
    g_autofree char *name = g_utf8_make_valid(device->name, -1);
    tr_widget_describe(choice, name);
    gtk_box_append(GTK_BOX(self->list), choice);
    if (self->kinds[device->kind])
        return;
    self->kinds[device->kind] = gtk_toggle_button_new_with_label(tr_say_device_kind(device->kind));
    aim(self->kinds[device->kind], device);
    tr_append(self->buttons, self->kinds[device->kind]);
}

static void list_devices(gpointer data)
{
    TrDeviceSwitch *self = data;
    const tr_device_list *devices = tr_device_choice_get_list(self->session->devices);
    const bool lacks_gpu = devices->count > 0 && devices->devices[0].kind != TR_DEVICE_GPU;
    gtk_widget_set_visible(data, devices->count > 0);
    gtk_widget_set_visible(self->no_gpu, lacks_gpu);
    tr_label_printf(self->advice, "%s", lacks_gpu ? devices->gpu_advice : "");
    for (uint32_t i = 0; i < devices->count; i++)
        add_device(self, i);
    follow_device(self);
}

GtkWidget *tr_device_switch_new(TrSession *session)
{
    TrDeviceSwitch *self = g_object_new(tr_device_switch_get_type(), "session", session, NULL);
    tr_watch(session->devices, "changed::found", self, list_devices, self);
    tr_watch(session->devices, "changed", self, follow_device, self);
    return GTK_WIDGET(self);
}

TR_DEFINE_PART(TrDeviceSwitch, tr_device_switch, GTK_TYPE_BOX, "device-switch.ui", TR_CHILD(no_gpu),
               TR_CHILD(advice), TR_CHILD(buttons), TR_CHILD(in_use), TR_CHILD(list),
               TR_CALLBACK(gtk_menu_button_popup))
