#include "app/actions/save.h"

#include "app/actions/chooser.h"
#include "app/frames/frames.h"
#include "base/atomic_file.h"

#include <glib/gi18n.h>

typedef struct {
    char *path;
    tr_text text;
    tr_error error;
} saving;

tr_export_style tr_save_style(const TrWindow *window, const char *path)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    return g_str_has_suffix(lower, ".json") ? (tr_export_style){.format = TR_FORMAT_JSON}
                                            : window->style;
}

bool tr_save_result(const TrWindow *window, const tr_result *result, tr_export_style style,
                    tr_text *out, tr_error *error)
{
    const tr_document *document = &window->session->document;
    if (!result)
        return tr_fail(error, TR_ERROR_INPUT, "%s", _("nothing has been measured yet"));
    return tr_export_result(result, (tr_origin){document->path, document->frame}, style, out,
                            error);
}

static void conclude(TrWindow *window, saving *job, bool written)
{
    g_autofree char *name = g_filename_display_basename(job->path);
    if (written)
        tr_window_toast(window, _("Exported %s"), name);
    else
        tr_session_report(window->session, _("Could not export %s: %s"), name, job->error.message);
    tr_text_clear(&job->text);
    g_free(job->path);
    g_free(job);
}

static void write_in_thread(GTask *task, G_GNUC_UNUSED gpointer window, gpointer data,
                            G_GNUC_UNUSED GCancellable *cancellable)
{
    saving *job = data;
    g_task_return_boolean(task,
                          tr_write_file(job->path, job->text.data, job->text.length, &job->error));
}

static void finish(GObject *window, GAsyncResult *result, gpointer job)
{
    conclude(TR_WINDOW(window), job, g_task_propagate_boolean(G_TASK(result), NULL));
    g_application_release(g_application_get_default());
}

static void save(TrWindow *window, const char *path, gconstpointer data)
{
    const tr_saveable *what = data;
    saving *job = g_new0(saving, 1);
    job->path = g_strdup(path);
    const bool ready = tr_window_may_write(window, path, &job->error) &&
                       what->write(window, path, &job->text, &job->error);
    if (!ready) {
        conclude(window, job, false);
        return;
    }
    /* Closing the window must not cut the writing short. */
    g_application_hold(g_application_get_default());
    g_autoptr(GTask) task = g_task_new(window, NULL, finish, job);
    g_task_set_task_data(task, job, NULL);
    g_task_run_in_thread(task, write_in_thread);
}

void tr_save_as(TrWindow *window, const tr_saveable *what)
{
    const char *open = window->session->document.name;
    const char *image = open ? open : "transect";
    const char *dot = strrchr(image, '.');
    g_autofree char *stem = g_strndup(image, dot ? (size_t)(dot - image) : strlen(image));
    g_autofree char *name = g_strconcat(stem, what->ending, NULL);
    GtkFileChooser *chooser = tr_chooser_new(window, _(what->title), GTK_FILE_CHOOSER_ACTION_SAVE);
    gtk_file_chooser_set_current_name(chooser, name);
    tr_chooser_run(chooser, save, what);
}
