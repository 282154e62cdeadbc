/* The dark frame and the flat field. Hidden while there is neither. */
#include "app/sidebar/sidebar.h"

typedef struct {
    GtkWidget *name;
    GtkWidget *clear;
} reference_row;

typedef struct {
    const TrSession *session;
    GtkWidget *root;
    reference_row dark;
    reference_row flat;
} correction_panel;

static void show_frame(const reference_row *row, const tr_argument *frame)
{
    g_autofree char *name = frame ? tr_display_name(frame->text) : g_strdup(_("Choose…"));
    g_autofree char *path = frame ? g_filename_display_name(frame->text) : NULL;
    tr_label_printf(row->name, "%s", name);
    gtk_widget_set_tooltip_text(row->name, path);
    gtk_widget_set_visible(row->clear, frame != NULL);
}

static void update(gpointer data)
{
    const correction_panel *self = data;
    TrDocument *document = self->session->document;
    gtk_widget_set_visible(self->root, tr_is_corrected(tr_document_get_shared(document)));
    show_frame(&self->dark, tr_document_get_argument(document, NULL, "dark"));
    show_frame(&self->flat, tr_document_get_argument(document, NULL, "flat"));
}

static reference_row add_row(GtkWidget *body, const char *title, const char *choose,
                             const char *choose_action, GtkWidget *clear)
{
    const reference_row row = {tr_label_new("", ""), clear};
    g_object_set(row.name, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 14, NULL);
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "child", row.name, "action-name", choose_action, NULL);
    tr_widget_describe(button, choose);
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 2);
    gtk_widget_add_css_class(box, "compact");
    gtk_box_append(GTK_BOX(box), button);
    gtk_box_append(GTK_BOX(box), clear);
    tr_panel_add_row(body, title, box);
    return row;
}

GtkWidget *tr_panel_correction(TrSession *session)
{
    const tr_panel panel = tr_panel_new(_("Correction"));
    correction_panel *self = tr_state_new(panel.root, sizeof *self);
    self->session = session;
    self->root = panel.root;
    self->dark = add_row(
        panel.body, _("Dark frame"), _("Choose a Dark Frame"), "win.open-dark",
        tr_icon_button_new("window-close-symbolic", "win.clear-dark", _("Clear the Dark Frame")));
    self->flat = add_row(
        panel.body, _("Flat field"), _("Choose a Flat Field"), "win.open-flat",
        tr_icon_button_new("window-close-symbolic", "win.clear-flat", _("Clear the Flat Field")));
    tr_watch(session->document, "changed", panel.root, update, self);
    return panel.root;
}
