#include "app/actions/save.h"

#include "app/actions/chooser.h"
#include "app/plot/plots.h"
#include "app/state/problems.h"
#include "base/atomic_file.h"
#include "sources/suffixes.h"

#include <glib/gi18n.h>

#define SPREADSHEET "spreadsheet"

typedef struct {
    char *path;
    tr_text text;
    tr_error error;
} saving;

tr_export_style tr_save_style(const TrWindow *window, const char *path)
{
    return tr_has_suffix(path, "json") ? (tr_export_style){.format = TR_FORMAT_JSON}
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

bool tr_save_plotted(const TrWindow *window, tr_axis axis, tr_export_style style, tr_text *out,
                     tr_error *error)
{
    const tr_plot_side *side = tr_plots_side(tr_plots_of(window->view), axis);
    if (side->measured && !side->plotted.result)
        return tr_fail(error, side->error.kind, "%s", side->error.message);
    return tr_save_result(window, side->plotted.result, style, out, error);
}

static void take_style(GtkFileChooser *chooser, int response, TrWindow *window)
{
    const char *choice = gtk_file_chooser_get_choice(chooser, SPREADSHEET);
    const bool wanted = g_strcmp0(choice, "true") == 0;
    /* Left alone, the choice keeps a delimiter that the command line gave. */
    if (response == GTK_RESPONSE_ACCEPT && choice && wanted != window->style.decimal_comma)
        window->style = (tr_export_style){.decimal_comma = wanted};
}

static void offer_style(TrWindow *window, GtkFileChooser *chooser)
{
    gtk_file_chooser_add_choice(chooser, SPREADSHEET,
                                _("For spreadsheets: semicolons and decimal commas"), NULL, NULL);
    gtk_file_chooser_set_choice(chooser, SPREADSHEET,
                                window->style.decimal_comma ? "true" : "false");
    g_signal_connect(chooser, "response", G_CALLBACK(take_style), window);
}

static bool is_frame(const char *path, const tr_reference_frame *frame)
{
    return frame->image && tr_same_file(path, frame->name);
}

static bool is_behind_pin(const char *path, const tr_pinned *pin)
{
    const tr_correction *correction = pin->results[0]->request.correction;
    return tr_same_file(path, pin->document.path) ||
           (correction && (is_frame(path, &correction->dark) || is_frame(path, &correction->flat)));
}

/* NULL if the file is no input. */
static const char *role_of(const TrWindow *window, const char *path)
{
    const tr_document *document = &window->session->document;
    const tr_correction *correction = window->session->request.correction;
    const tr_plots *plots = tr_plots_of(window->view);
    if (document->image && tr_same_file(path, document->path))
        return _("it is the open image");
    if (correction && is_frame(path, &correction->dark))
        return _("it is the dark frame");
    if (correction && is_frame(path, &correction->flat))
        return _("it is the flat field");
    for (uint32_t i = 0; document->image && i < document->sequence->count; i++)
        if (tr_same_file(path, document->sequence->files[i].path))
            return _("it is one of the open files");
    for (uint32_t i = 0; i < plots->pin_count; i++)
        if (is_behind_pin(path, &plots->pins[i]))
            return _("a pinned curve comes from it");
    return NULL;
}

void tr_save_conclude(TrWindow *window, const char *path, const tr_error *error)
{
    g_autofree char *name = g_filename_display_basename(path);
    if (!error)
        tr_window_toast(window, _("Exported %s"), name);
    else if (error->kind == TR_ERROR_CANCELLED)
        tr_window_toast(window, _("Cancelled: %s was not written"), name);
    else
        tr_problem_report(window->session, TR_TOPIC_EXPORT, _("Could not export %s: %s"), name,
                          error->message);
}

bool tr_save_begin(TrWindow *window, const char *path)
{
    tr_problem_withdraw(window->session, TR_TOPIC_EXPORT);
    const char *role = g_file_test(path, G_FILE_TEST_EXISTS) ? role_of(window, path) : NULL;
    if (!role)
        return true;
    tr_error error;
    tr_error_set(&error, TR_ERROR_IO, "%s", role);
    tr_save_conclude(window, path, &error);
    return false;
}

static void conclude(TrWindow *window, saving *job, bool written)
{
    tr_save_conclude(window, job->path, written ? NULL : &job->error);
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
    if (!tr_save_begin(window, path))
        return;
    saving *job = g_new0(saving, 1);
    job->path = g_strdup(path);
    if (!what->write(window, path, &job->text, &job->error)) {
        conclude(window, job, false);
        return;
    }
    /* Closing the window must not cut the writing short. */
    g_application_hold(g_application_get_default());
    g_autoptr(GTask) task = g_task_new(window, NULL, finish, job);
    g_task_set_task_data(task, job, NULL);
    g_task_run_in_thread(task, write_in_thread);
}

GtkFileChooser *tr_save_chooser_new(TrWindow *window, const char *title, const char *stem,
                                    const char *ending)
{
    const char *open = window->session->document.name;
    const char *image = open ? open : "transect";
    const char *dot = strrchr(image, '.');
    g_autofree char *own = g_strndup(image, dot ? (size_t)(dot - image) : strlen(image));
    g_autofree char *name = g_strconcat(stem ? stem : own, ending, NULL);
    GtkFileChooser *chooser = tr_chooser_new(window, title, GTK_FILE_CHOOSER_ACTION_SAVE);
    gtk_file_chooser_set_current_name(chooser, name);
    if (g_str_has_suffix(ending, ".csv"))
        offer_style(window, chooser);
    return chooser;
}

void tr_save_as(TrWindow *window, const tr_saveable *what)
{
    tr_chooser_run(tr_save_chooser_new(window, _(what->title), NULL, what->ending), save, what);
}
