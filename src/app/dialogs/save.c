#include "app/dialogs/save.h"

#include "analysis/files.h"
#include "analysis/reading.h"
#include "analysis/skipping.h"
#include "app/base/beside.h"
#include "app/dialogs/chooser.h"
#include "app/models/accumulation.h"
#include "app/models/plots.h"
#include "app/models/session.h"
#include "base/atomic_file.h"
#include "export/own_table.h"
#include "formats/write/image_file.h"
#include "render/one_region.h"
#include "sources/suffixes.h"

#include <glib/gi18n.h>

#define SPREADSHEET "spreadsheet"

typedef struct {
    char *path;
    tr_text text;
    tr_error error;
    tr_save_job write; /* in place of the text */
    gpointer data;
    GDestroyNotify release;
    bool opens;
    const char *lost; /* what the file cannot hold, or NULL */
} saving;

tr_export_style tr_save_style(const TrWindow *window, const char *path)
{
    return tr_has_suffix(path, "json")
               ? (tr_export_style){.format = TR_FORMAT_JSON}
               : tr_export_style_of(tr_document_get_shared(window->session->document));
}

bool tr_save_result(const TrWindow *window, const tr_result *result, tr_export_style style,
                    tr_text *out, tr_error *error)
{
    const tr_decoded *frame = tr_frame_get(window->session->frame);
    if (!result)
        return tr_fail(error, TR_ERROR_INPUT, "%s", _("nothing has been measured yet"));
    const bool is_one_file =
        tr_is_of_frames(result) && frame->sequence->count == 1 && !frame->sequence->folder;
    const tr_origin origin = tr_is_accumulated(result)
                                 ? (tr_origin){.file = is_one_file ? frame->path : NULL}
                                 : (tr_origin){frame->path, frame->frame, frame->position};
    return tr_export_result(result, origin, style, out, error);
}

bool tr_save_plotted(const TrWindow *window, tr_axis axis, tr_export_style style, tr_text *out,
                     tr_error *error)
{
    const tr_plot_side *side = tr_plots_side(window->session->plots, axis);
    if (side->measured && !side->plotted.result)
        return tr_fail(error, side->error.kind, "%s", side->error.message);
    tr_result *table =
        side->measured ? tr_result_with_region_column(side->plotted.result, error) : NULL;
    const bool done =
        (table || !side->measured) && tr_save_result(window, table, style, out, error);
    tr_result_unref(table);
    return done;
}

static bool is_for_spreadsheets(const TrWindow *window)
{
    return tr_save_style(window, "").decimal_comma;
}

/* Left alone, the choice keeps a delimiter that the command line gave. */
void tr_save_for_spreadsheets(TrWindow *window, bool wanted)
{
    if (wanted == is_for_spreadsheets(window))
        return;
    tr_revision draft = tr_document_draft(window->session->document);
    tr_revision_set(&draft, NULL, "delimiter", NULL);
    tr_revision_set(&draft, NULL, "decimal-comma", wanted ? "true" : NULL);
    tr_document_commit(window->session->document, &draft, TR_EDIT_AMEND, NULL);
}

static void take_style(GtkFileChooser *chooser, int response, TrWindow *window)
{
    const char *choice = gtk_file_chooser_get_choice(chooser, SPREADSHEET);
    if (response == GTK_RESPONSE_ACCEPT && choice)
        tr_save_for_spreadsheets(window, g_str_equal(choice, "true"));
}

static void offer_style(TrWindow *window, GtkFileChooser *chooser)
{
    gtk_file_chooser_add_choice(chooser, SPREADSHEET,
                                _("For spreadsheets: semicolons and decimal commas"), NULL, NULL);
    gtk_file_chooser_set_choice(chooser, SPREADSHEET,
                                is_for_spreadsheets(window) ? "true" : "false");
    g_signal_connect(chooser, "response", G_CALLBACK(take_style), window);
}

static bool is_behind_pin(const char *path, const tr_pinned *pin)
{
    return tr_same_input(path, pin->decoded.path) ||
           tr_analysis_uses_file(&(tr_analysis){.shared = pin->results[0]->arguments}, path);
}

const char *tr_save_role_of(const TrWindow *window, const char *path)
{
    const tr_decoded *frame = tr_frame_get(window->session->frame);
    const tr_argument *named =
        tr_analysis_uses_file(&tr_document_get(window->session->document)->analysis, path);
    const TrPlots *plots = window->session->plots;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return NULL;
    if (frame->image && tr_same_input(path, frame->path))
        return _("it is the open image");
    if (named && named->parameter == &tr_parameter_dark)
        return _("it is the dark frame");
    if (named && named->parameter == &tr_parameter_flat)
        return _("it is the flat field");
    if (named)
        return named->parameter == &tr_parameter_mask ? _("it is the mask")
                                                      : _("the analysis reads it");
    for (uint32_t i = 0; frame->image && i < frame->sequence->count; i++)
        if (tr_same_input(path, frame->sequence->files[i].path))
            return _("it is one of the open files");
    for (uint32_t i = 0; i < plots->pin_count; i++)
        if (is_behind_pin(path, &plots->pins[i]))
            return _("a pinned curve comes from it");
    return NULL;
}

bool tr_save_begin(TrWindow *window, const char *path, tr_saving what)
{
    tr_messages_withdraw(window->session->messages, TR_TOPIC_EXPORT);
    const char *role = tr_save_role_of(window, path);
    const char *analysis = tr_document_get_path(window->session->document);
    if (!role && analysis && tr_same_file(path, analysis))
        role = _("it is the open analysis");
    const tr_table_kind kind = tr_table_kind_of(path);
    if (!role && what != TR_SAVING_TO_LOG && kind == TR_TABLE_LOG)
        role = _("it is a log of live frames; choose another name, or delete it first");
    if (!role && what == TR_SAVING_TABLE && kind == TR_TABLE_FOREIGN)
        role = _("it is not a table that Transect wrote; choose another name, or delete it first");
    if (!role)
        return true;
    tr_error error;
    tr_error_set(&error, TR_ERROR_IO, "%s", role);
    tr_messages_exported(window->session->messages, path, &error);
    return false;
}

static void conclude(TrWindow *window, saving *job, bool written)
{
    if (written && job->lost)
        tr_messages_report(window->session->messages, TR_TOPIC_EXPORT, _("Exported, but %s"),
                           job->lost);
    else
        tr_messages_exported(window->session->messages, job->path, written ? NULL : &job->error);
    /* The values are corrected already, so this window's analysis must not see them. */
    g_autofree char *program = written && job->opens ? tr_beside_program("transect") : NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(GSubprocess) child =
        program ? g_subprocess_new(G_SUBPROCESS_FLAGS_NONE, &error, program, "--device",
                                   tr_device_choice_get_id(window->session->devices), "--",
                                   job->path, NULL)
                : NULL;
    if (program && !child)
        tr_messages_report(window->session->messages, TR_TOPIC_EXPORT, "%s", error->message);
    if (job->release)
        job->release(job->data);
    tr_text_clear(&job->text);
    g_free(job->path);
    g_free(job);
}

static void write_in_thread(GTask *task, G_GNUC_UNUSED gpointer window, gpointer data,
                            G_GNUC_UNUSED GCancellable *cancellable)
{
    saving *job = data;
    g_task_return_boolean(
        task, job->write ? job->write(job->data, job->path, &job->error)
                         : tr_write_file(job->path, job->text.data, job->text.length, &job->error));
}

static void finish(GObject *window, GAsyncResult *result, gpointer job)
{
    conclude(TR_WINDOW(window), job, g_task_propagate_boolean(G_TASK(result), NULL));
    g_application_release(g_application_get_default());
}

static void start(TrWindow *window, saving wanted)
{
    saving *job = g_memdup2(&wanted, sizeof wanted);
    if (job->error.kind != TR_ERROR_NONE) {
        conclude(window, job, false);
        return;
    }
    /* Closing the window must not cut the writing short. */
    g_application_hold(g_application_get_default());
    g_autoptr(GTask) task = g_task_new(window, NULL, finish, job);
    g_task_set_task_data(task, job, NULL);
    g_task_run_in_thread(task, write_in_thread);
}

void tr_save_finish(TrWindow *window, const char *path, tr_text *bytes, const tr_error *error)
{
    start(window, (saving){g_strdup(path), *bytes, .error = error ? *error : (tr_error){0}});
}

void tr_save_in_thread(TrWindow *window, const char *path, tr_save_job write, gpointer data,
                       GDestroyNotify release)
{
    start(window, (saving){g_strdup(path), .write = write, .data = data, .release = release});
}

static bool write_image(gpointer image, const char *path, tr_error *error)
{
    if (!tr_names_image_file(path))
        return tr_fail(error, TR_ERROR_IO, "%s", _("its name must end in .tif, .fits or .npy"));
    if (!tr_image_may_replace(path))
        return tr_fail(
            error, TR_ERROR_IO, "%s",
            _("it is not an image that Transect made; choose another name, or delete it first"));
    return tr_image_save(image, path, error);
}

static void release_image(gpointer image)
{
    tr_image_unref(image);
}

void tr_save_image(TrWindow *window, const char *path, tr_image *image, bool opens)
{
    start(window, (saving){g_strdup(path), .write = write_image, .data = tr_image_ref(image),
                           .release = release_image, .opens = opens,
                           .lost = tr_image_file_loses(path, &image->info)});
}

GtkFileChooser *tr_save_chooser_new(TrWindow *window, const char *title, const char *stem,
                                    const char *ending)
{
    const char *open = tr_frame_get(window->session->frame)->name;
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
