#include "app/sidebar/sidebar.h"

/* Those above the statistics appear only when they are in use. */
static tr_panel_builder *const panels[] = {
    tr_panel_cards,      tr_panel_spot, //
    tr_panel_shape,                     //
    tr_panel_scale,                     //
    tr_panel_correction,                //
    tr_panel_stats,                     //
    tr_panel_normal,                    //
    tr_panel_timing,                    //
    tr_panel_image,                     //
};

GtkWidget *tr_sidebar_new(TrSession *session)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    for (size_t i = 0; i < TR_COUNT(panels); i++)
        gtk_box_append(GTK_BOX(box), panels[i](session));
    return box;
}
