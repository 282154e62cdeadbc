/* Offers to read a file of no known format as a dump without a header. */
#include "app/dialogs/dialogs.h"
#include "app/models/opening.h"
#include "app/widgets/panel.h"

static const char *const types[] = {"u8",    "u16le", "u16be", "i16le", "i16be", "u32le",
                                    "u32be", "f32le", "f32be", "f64le", "f64be", NULL};

typedef struct {
    TrWindow *window;
    GtkWidget *width;
    GtkWidget *height;
    GtkWidget *type;
    GtkWidget *offset;
    GtkWidget *verdict;
    uint64_t size;
    char path[];
} raw_dialog;

static tr_raw_layout layout_of(const raw_dialog *self)
{
    tr_raw_layout layout = {
        .width = (uint32_t)gtk_spin_button_get_value(GTK_SPIN_BUTTON(self->width)),
        .height = (uint32_t)gtk_spin_button_get_value(GTK_SPIN_BUTTON(self->height)),
        .offset = (uint64_t)gtk_spin_button_get_value(GTK_SPIN_BUTTON(self->offset))};
    g_strlcpy(layout.type, types[gtk_drop_down_get_selected(GTK_DROP_DOWN(self->type))],
              sizeof layout.type);
    return layout;
}

static void judge(const raw_dialog *self)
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

static void responded(const raw_dialog *self, const char *response)
{
    if (!g_str_equal(response, "open"))
        return;
    gtk_spin_button_update(GTK_SPIN_BUTTON(self->width));
    gtk_spin_button_update(GTK_SPIN_BUTTON(self->height));
    gtk_spin_button_update(GTK_SPIN_BUTTON(self->offset));
    tr_load_options options = tr_session_next_options(self->window->session);
    options.raw = layout_of(self);
    tr_loader_open(self->window->session->loader, (const char *[]){self->path, NULL}, &options,
                   (tr_place){0});
}

static GtkWidget *add_number(raw_dialog *self, GtkWidget *box, const char *title, double least,
                             double most, double value)
{
    GtkWidget *spin = gtk_spin_button_new_with_range(least, most, 1);
    gtk_spin_button_set_value(GTK_SPIN_BUTTON(spin), value);
    gtk_editable_set_width_chars(GTK_EDITABLE(spin), 8);
    gtk_editable_set_max_width_chars(GTK_EDITABLE(spin), 8);
    g_signal_connect_swapped(spin, "value-changed", G_CALLBACK(judge), self);
    tr_panel_add_row(box, title, spin);
    return spin;
}

void tr_raw_dialog_show(TrWindow *window, const char *path)
{
    g_autofree char *name = tr_display_name(path);
    GtkWidget *dialog = adw_message_dialog_new(GTK_WINDOW(window), _("Open as a Raw Dump?"), NULL);
    raw_dialog *self = tr_state_new(dialog, sizeof *self + strlen(path) + 1);
    *self = (raw_dialog){.window = window, .size = tr_stamp_of(path).size};
    g_strlcpy(self->path, path, strlen(path) + 1);
    AdwMessageDialog *message = ADW_MESSAGE_DIALOG(dialog);
    adw_message_dialog_format_body(
        message,
        _("%s is in no known format. If its %.0f bytes are bare samples, give their layout."), name,
        (double)self->size);
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
    const double side = floor(sqrt((double)self->size / 2));
    self->width = add_number(self, box, _("Width"), 1, TR_MAX_SIDE, side);
    self->height = add_number(self, box, _("Height"), 1, TR_MAX_SIDE, side);
    self->type = gtk_drop_down_new_from_strings(types);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(self->type), 1);
    g_signal_connect_swapped(self->type, "notify::selected", G_CALLBACK(judge), self);
    tr_panel_add_row(box, _("Sample type"), self->type);
    self->offset = add_number(self, box, _("Bytes to skip"), 0, (double)self->size, 0);
    self->verdict = tr_label_new("", "caption");
    gtk_box_append(GTK_BOX(box), self->verdict);
    judge(self);
    adw_message_dialog_set_extra_child(message, box);
    adw_message_dialog_add_responses(message, "cancel", _("Cancel"), "open", _("Open Dump"), NULL);
    adw_message_dialog_set_response_appearance(message, "open", ADW_RESPONSE_SUGGESTED);
    adw_message_dialog_set_close_response(message, "cancel");
    g_signal_connect_swapped(dialog, "response", G_CALLBACK(responded), self);
    gtk_window_present(GTK_WINDOW(dialog));
    gtk_widget_grab_focus(self->width);
}
