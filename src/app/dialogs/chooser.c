#include "app/dialogs/chooser.h"

#include "analysis/saved.h"
#include "app/widgets/widgets.h"
#include "sources/suffixes.h"

#define WINDOW_KEY "tr-chooser"

typedef struct {
    tr_path_chosen *chosen;
    gconstpointer data;
} reply;

/* Samples are opened from the cache, which is no place to look for or keep the user's files. */
static void start_beside(GtkFileChooser *chooser, const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GFile) cache = g_file_new_for_path(g_get_user_cache_dir());
    g_autoptr(GFile) folder = g_file_get_parent(file);
    if (folder && !g_file_has_prefix(file, cache))
        gtk_file_chooser_set_current_folder(chooser, folder, NULL);
}

/* The folder is set only once: GTK 4.8 answers a second request by going to the parent. */
static GtkFileChooser *chooser_beside(TrWindow *window, const char *title,
                                      GtkFileChooserAction action, const char *path)
{
    GtkFileChooserNative *dialog =
        gtk_file_chooser_native_new(title, GTK_WINDOW(window), action, NULL, NULL);
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
    path = path ? path : tr_frame_get(window->session->frame)->path;
    if (path)
        start_beside(GTK_FILE_CHOOSER(dialog), path);
    return GTK_FILE_CHOOSER(dialog);
}

GtkFileChooser *tr_chooser_new(TrWindow *window, const char *title, GtkFileChooserAction action)
{
    return chooser_beside(window, title, action, NULL);
}

/* `suffixes` has spaces between them; NULL offers every file. */
static void add_filter(GtkFileChooser *chooser, const char *name, const char *suffixes)
{
    g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();
    gtk_file_filter_set_name(filter, name);
    g_auto(GStrv) each = g_strsplit(suffixes ? suffixes : "", " ", -1);
    for (char **suffix = each; *suffix; suffix++)
        gtk_file_filter_add_suffix(filter, *suffix);
    if (!suffixes)
        gtk_file_filter_add_pattern(filter, "*");
    gtk_file_chooser_add_filter(chooser, filter);
}

GtkFileChooser *tr_image_chooser_new(TrWindow *window, const char *title)
{
    GtkFileChooser *chooser = tr_chooser_new(window, title, GTK_FILE_CHOOSER_ACTION_OPEN);
    add_filter(chooser, _("Images and matrices"),
               TR_IMAGE_SUFFIXES " " TR_VIDEO_SUFFIXES " " TR_MATRIX_SUFFIXES);
    add_filter(chooser, _("All files"), NULL);
    return chooser;
}

GtkFileChooser *tr_analysis_chooser_new(TrWindow *window, const char *title,
                                        GtkFileChooserAction action)
{
    GtkFileChooser *chooser =
        chooser_beside(window, title, action, tr_document_get_path(window->session->document));
    add_filter(chooser, _("Analyses"), TR_ANALYSIS_SUFFIX);
    add_filter(chooser, _("All files"), NULL);
    return chooser;
}

static void responded(GtkNativeDialog *dialog, int response, const reply *self)
{
    TrWindow *window = TR_WINDOW(gtk_native_dialog_get_transient_for(dialog));
    g_autoptr(GFile) file = response == GTK_RESPONSE_ACCEPT
                                ? gtk_file_chooser_get_file(GTK_FILE_CHOOSER(dialog))
                                : NULL;
    const char *path = file ? tr_window_local_path(window, file) : NULL;
    /* What is chosen may close the window, or open another dialog. */
    GObject *kept = g_object_steal_data(G_OBJECT(window), WINDOW_KEY);
    if (path)
        self->chosen(window, path, self->data);
    g_clear_object(&kept);
}

void tr_chooser_run(GtkFileChooser *chooser, tr_path_chosen *chosen, gconstpointer data)
{
    GtkNativeDialog *dialog = GTK_NATIVE_DIALOG(chooser);
    reply *self = tr_state_new(dialog, sizeof *self);
    *self = (reply){chosen, data};
    g_signal_connect(dialog, "response", G_CALLBACK(responded), self);
    g_object_set_data_full(G_OBJECT(gtk_native_dialog_get_transient_for(dialog)), WINDOW_KEY,
                           dialog, g_object_unref);
    gtk_native_dialog_show(dialog);
}
