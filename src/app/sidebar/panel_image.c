/* What the file holds, what was done to it on the way in, and how its samples become values. */
#include "analysis/reading.h"
#include "app/base/wording.h"
#include "app/sidebar/sidebar.h"
#include "app/widgets/control.h"

typedef struct {
    TrSession *session;
    GtkWidget *format;
    GtkWidget *frame;
    GtkWidget *scale;
    GtkWidget *weights_row;
    GtkWidget *notes;
    GtkWidget *notice;
} image_panel;

static void show_scale(const image_panel *self, const tr_scale *scale)
{
    gtk_widget_set_visible(gtk_widget_get_parent(self->scale), tr_scale_is_set(scale));
    if (scale->x == scale->y)
        tr_label_printf(self->scale, "%g %s", scale->x, tr_say_unit(scale));
    else
        tr_label_printf(self->scale, "%g × %g %s", scale->x, scale->y, tr_say_unit(scale));
}

static void update(gpointer data)
{
    static const char *const layouts[] = {N_("grey"), N_("grey and alpha"), N_("RGB"), N_("RGBA")};
    const image_panel *self = data;
    const TrSession *session = self->session;
    const tr_decoded *frame = tr_frame_get(session->frame);
    if (!frame->image)
        return;
    tr_image_info info = frame->image->info;
    g_autofree char *format = g_ascii_strup(frame->format, -1);
    tr_label_printf(self->format, "%s, %s", format, _(layouts[info.channels - 1]));
    tr_label_printf(self->frame, _("%u of 0–%u"), frame->frame, frame->frame_count - 1);
    gtk_widget_set_visible(gtk_widget_get_parent(self->frame), frame->frame_count > 1);
    show_scale(self, &session->scale);
    gtk_widget_set_sensitive(self->weights_row,
                             tr_preview_get_picture(session->preview)->mix.divisor != 1);
    const tr_values values = tr_values_of(tr_document_get_shared(session->document));
    tr_values_add_notes(&values, &info);
    tr_label_printf(self->notes, "%s", info.notes);
    gtk_widget_set_visible(self->notes, info.notes[0] != '\0');
    tr_panel_show_state(tr_session_find(session, TR_PROFILE), self->notice, self->notice);
}

GtkWidget *tr_panel_image(TrSession *session)
{
    static const char *const weights[] = {N_("Rec. 709"), N_("Rec. 601"), N_("Equal"),
                                          N_("The File’s Own"), NULL};
    tr_panel panel = tr_panel_new(_("Image"));
    image_panel *self = tr_state_new(panel.root, sizeof *self);
    self->session = session;
    self->format = tr_panel_add_number(panel.body, _("Format"));
    self->frame = tr_panel_add_number(panel.body, _("Frame"));
    self->scale = tr_panel_add_number(panel.body, _("Pixel size"));
    self->notes = tr_paragraph_new("", "caption dim-label");
    self->notice = tr_paragraph_new("", "caption warning");
    gtk_box_append(GTK_BOX(panel.body), self->notes);
    gtk_box_append(GTK_BOX(panel.body), self->notice);

    tr_panel_add_options(&panel, _("How Samples Become Values"));
    self->weights_row =
        tr_panel_add_row(panel.options, _("Luma weights"),
                         tr_argument_choice_new(session->document, NULL, "weights", weights));
    tr_panel_add_row(panel.options, _("Decode to linear light"),
                     tr_argument_switch_new(session->document, NULL, "linear"));
    tr_watch(session, "numbers", panel.root, update, self);
    return panel.root;
}
