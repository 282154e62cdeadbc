#include "app/canvas/tools.h"
#include "app/chrome/chrome.h"

GtkWidget *tr_tool_bar_new(void)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 1);
    gtk_widget_add_css_class(box, "tools");
    for (const tr_tool *const *tool = tr_tools; *tool; tool++) {
        GtkWidget *button =
            g_object_new(GTK_TYPE_TOGGLE_BUTTON, "icon-name", (*tool)->icon, "action-target",
                         g_variant_new_string((*tool)->name), "action-name", "win.tool", NULL);
        tr_widget_describe(button, _((*tool)->title));
        gtk_box_append(GTK_BOX(box), button);
    }
    return box;
}
