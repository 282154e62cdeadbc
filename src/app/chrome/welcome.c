#include "app/chrome/chrome.h"

#include "app/window.h"

static const struct {
    const char *file;
    const char *action;
    const char *title;
    const char *detail;
} samples[] = {
    {"beam.png", "win.open-beam", N_("Laser Beam"), N_("16 bits, with fringes")},
    {"sensor.png", "win.open-sensor", N_("Sensor Frame"), N_("Faint column banding")},
    {"normal-map.png", "win.open-normal-map", N_("Normal Map"), N_("Tiles that lean")},
};

static GtkWidget *sample_button_new(size_t index)
{
    g_autofree char *path = g_strconcat(TR_RESOURCES "/thumbnails/", samples[index].file, NULL);
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    gtk_box_append(GTK_BOX(box), gtk_picture_new_for_resource(path));
    gtk_box_append(GTK_BOX(box), tr_label_new(_(samples[index].title), "heading"));
    gtk_box_append(GTK_BOX(box), tr_label_new(_(samples[index].detail), "caption dim-label"));
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", box, "action-name",
                                     samples[index].action, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
    gtk_widget_add_css_class(button, "card");
    gtk_widget_add_css_class(button, "sample");
    tr_widget_describe(button, _(samples[index].title));
    return button;
}

GtkWidget *tr_welcome_new(void)
{
    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_resource(TR_RESOURCES "/welcome.ui");
    GtkBox *row = GTK_BOX(gtk_builder_get_object(builder, "samples"));
    for (size_t i = 0; i < TR_COUNT(samples); i++)
        gtk_box_append(row, sample_button_new(i));
    return g_object_new(ADW_TYPE_BIN, "child", gtk_builder_get_object(builder, "welcome"), NULL);
}
