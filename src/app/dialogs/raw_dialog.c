/* Offers to read a file of no known format as a dump without a header. */
#include "app/dialogs/dialogs.h"
#include "app/models/opening.h"
#include "app/widgets/part.h"

G_DECLARE_FINAL_TYPE(TrRawDialog, tr_raw_dialog, TR, RAW_DIALOG, AdwMessageDialog)

struct _TrRawDialog {
    AdwMessageDialog parent;
    TrSession *session;
    GtkSpinButton *width, *height, *offset;
    GtkDropDown *type;
    GtkWidget *verdict;
    uint64_t size;
};

static tr_raw_layout layout_of(TrRawDialog *self)
{
    tr_raw_layout layout = {.width = (uint32_t)gtk_spin_button_get_value(self->width),
                            .height = (uint32_t)gtk_spin_button_get_value(self->height),
                            .offset = (uint64_t)gtk_spin_button_get_value(self->offset)};
    g_strlcpy(layout.type,
              gtk_string_object_get_string(gtk_drop_down_get_selected_item(self->type)),
              sizeof layout.type);
    return layout;
}

static void judge(TrRawDialog *self)
{
    const tr_raw_layout layout = layout_of(self);
    const uint64_t frame =
        (uint64_t)layout.width * layout.height * (g_ascii_strtoull(layout.type + 1, NULL, 10) / 8);
    const uint64_t data = self->size - layout.offset;
    const uint32_t frames = (uint32_t)MIN(data / frame, UINT32_MAX);
    if (frames == 0)
        tr_label_printf(self->verdict, "%s", _("The file is too small for that"));
    else if (data % frame)
        tr_label_printf(self->verdict, _("That leaves %.0f bytes over"), (double)(data % frame));
    else
        tr_label_printf(self->verdict, ngettext("Exactly %u frame", "Exactly %u frames", frames),
                        frames);
    tr_widget_set_class(self->verdict, "warning", frames == 0 || data % frame);
}

static void open_dump(TrRawDialog *self)
{
    const char *path = g_object_get_data(G_OBJECT(self), "tr-path");
    gtk_spin_button_update(self->width);
    gtk_spin_button_update(self->height);
    gtk_spin_button_update(self->offset);
    tr_load_options options = tr_session_next_options(self->session);
    options.raw = layout_of(self);
    tr_loader_open(self->session->loader, (const char *[]){path, NULL}, &options, (tr_place){0});
}

void tr_raw_dialog_show(TrWindow *window, const char *path)
{
    g_autofree char *name = tr_display_name(path);
    TrRawDialog *self = g_object_new(tr_raw_dialog_get_type(), "transient-for", window, "session",
                                     window->session, NULL);
    g_object_set_data_full(G_OBJECT(self), "tr-path", g_strdup(path), g_free);
    self->size = tr_stamp_of(path).size;
    adw_message_dialog_format_body(
        ADW_MESSAGE_DIALOG(self),
        _("%s is in no known format. If its %.0f bytes are bare samples, give their layout."), name,
        (double)self->size);
    const double side = floor(sqrt((double)self->size / 2));
    gtk_spin_button_set_range(self->width, 1, TR_MAX_SIDE);
    gtk_spin_button_set_range(self->height, 1, TR_MAX_SIDE);
    gtk_spin_button_set_range(self->offset, 0, (double)self->size);
    gtk_spin_button_set_value(self->width, side);
    gtk_spin_button_set_value(self->height, side);
    judge(self);
    gtk_window_present(GTK_WINDOW(self));
    gtk_widget_grab_focus(GTK_WIDGET(self->width));
}

TR_DEFINE_PART(TrRawDialog, tr_raw_dialog, ADW_TYPE_MESSAGE_DIALOG, "raw-dialog.ui",
               TR_CHILD(width), TR_CHILD(height), TR_CHILD(offset), TR_CHILD(type),
               TR_CHILD(verdict), TR_CALLBACK(judge), TR_CALLBACK(open_dump))
