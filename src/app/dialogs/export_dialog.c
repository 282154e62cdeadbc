#include "app/dialogs/export.h"
#include "app/dialogs/save.h"
#include "app/widgets/part.h"

/* Each kind of thing has the formats that start at its usual one. */
static const struct {
    const char *usual, *suffix, *title;
    bool for_spreadsheets;
} formats[] = {
    {"csv", "csv", N_("CSV"), false},   {"csv", "csv", N_("CSV with decimal commas"), true},
    {"csv", "json", N_("JSON"), false}, {"svg", "svg", N_("SVG"), false},
    {"svg", "pdf", N_("PDF"), false},   {"svg", "png", N_("PNG"), false},
    {"png", "png", N_("PNG"), false},   {"tif", "tif", N_("TIFF"), false},
    {"tif", "fits", N_("FITS"), false}, {"tif", "npy", N_("NumPy"), false},
    {"pdf", "pdf", N_("PDF"), false},   {"pdf", "html", N_("HTML"), false},
};

G_DECLARE_FINAL_TYPE(TrExportDialog, tr_export_dialog, TR, EXPORT_DIALOG, AdwWindow)

struct _TrExportDialog {
    AdwWindow parent;
    TrSession *session;
    TrWindow *window;
    GArray *things; /* of tr_exportable */
    size_t first_format;
    AdwComboRow *what, *frames, *format;
};

static const tr_exportable *chosen(const TrExportDialog *self)
{
    const guint index = adw_combo_row_get_selected(self->what);
    return index < self->things->len ? &g_array_index(self->things, tr_exportable, index) : NULL;
}

static void follow_what(TrExportDialog *self)
{
    const tr_exportable *what = chosen(self);
    if (!what)
        return;
    const bool has_frames = tr_can_export_all(self->window, what->name);
    gtk_widget_set_sensitive(GTK_WIDGET(self->frames), has_frames);
    if (!has_frames)
        adw_combo_row_set_selected(self->frames, 0);
    if (adw_combo_row_get_model(self->format) &&
        g_str_equal(formats[self->first_format].usual, what->suffix))
        return;
    g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);
    for (size_t i = 0; i < TR_COUNT(formats); i++) {
        if (!g_str_equal(formats[i].usual, what->suffix))
            continue;
        if (g_list_model_get_n_items(G_LIST_MODEL(titles)) == 0)
            self->first_format = i;
        gtk_string_list_append(titles, _(formats[i].title));
    }
    adw_combo_row_set_model(self->format, G_LIST_MODEL(titles));
    adw_combo_row_set_selected(self->format, g_str_equal(what->suffix, "csv") &&
                                                 tr_save_style(self->window, "").decimal_comma);
}

static void accept(TrExportDialog *self)
{
    const size_t format = self->first_format + adw_combo_row_get_selected(self->format);
    if (g_str_equal(formats[format].suffix, "csv"))
        tr_save_for_spreadsheets(self->window, formats[format].for_spreadsheets);
    tr_export(self->window, chosen(self)->name, adw_combo_row_get_selected(self->frames) == 1,
              formats[format].suffix);
    gtk_window_destroy(GTK_WINDOW(self));
}

void tr_export_dialog_show(TrWindow *window)
{
    TrExportDialog *self = g_object_new(tr_export_dialog_get_type(), "transient-for", window, NULL);
    self->window = window;
    self->things = tr_export_list(window);
    g_object_set_data_full(G_OBJECT(self), "tr-things", self->things,
                           (GDestroyNotify)g_array_unref);
    g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);
    for (guint i = 0; i < self->things->len; i++)
        gtk_string_list_append(titles, g_array_index(self->things, tr_exportable, i).title);
    adw_combo_row_set_model(self->what, G_LIST_MODEL(titles));
    follow_what(self);
    gtk_window_present(GTK_WINDOW(self));
}

TR_DEFINE_PART(TrExportDialog, tr_export_dialog, ADW_TYPE_WINDOW, "export-dialog.ui",
               TR_CHILD(what), TR_CHILD(frames), TR_CHILD(format), TR_CALLBACK(follow_what),
               TR_CALLBACK(accept), TR_KEY(GDK_KEY_Escape, 0, "window.close"))
