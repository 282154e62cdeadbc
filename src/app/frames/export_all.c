/* Measures every frame and writes each table as it comes, so that memory does not grow with them.
 */
#include "app/actions/save.h"
#include "app/frames/frames.h"
#include "app/frames/sweep.h"
#include "app/plot/plots.h"

#include "base/atomic_file.h"

typedef struct {
    tr_sweep sweep;
    tr_plot_options plotting;
    struct {
        tr_result *result;
        char *label;
    } pins[TR_MAX_PINS]; /* what the plot settings borrows, since pins may be removed meanwhile */
    char *path;
    char *name;
    tr_atomic_file *file;
    tr_text pending;
    tr_exporter exporter;
    char warning[512]; /* the first */
    tr_error error;
} exporting;

static exporting **running(TrWindow *window)
{
    return tr_window_part(window, "tr-export-all", sizeof(exporting *), NULL);
}

static bool flush(exporting *job, tr_error *error)
{
    const size_t length = job->pending.length;
    job->pending.length = 0;
    return tr_text_ok(&job->pending, error) &&
           tr_atomic_file_write(job->file, job->pending.data, length, error);
}

static void keep_warning(exporting *job, tr_place place, const tr_result *result)
{
    const char *missing = tr_exporter_missing_column(&job->exporter, &result->table);
    if (job->warning[0] || (!missing && result->warning_count == 0))
        return;
    tr_error note;
    if (missing)
        tr_error_set(&note, TR_ERROR_INPUT, _("its column %s is left out"), missing);
    else
        tr_error_set(&note, TR_ERROR_INPUT, "%s", result->warnings[0]);
    tr_sweep_blame(&job->sweep, place, &note);
    g_strlcpy(job->warning, note.message, sizeof job->warning);
}

static bool write_frame(void *context, tr_place place, tr_result *result, tr_error *error)
{
    exporting *job = context;
    const tr_sequence *sequence = job->sweep.sequence;
    tr_plotted plotted = {0};
    if (!result || !tr_plotted_make(result, &job->plotting, &plotted, error)) {
        tr_sweep_blame(&job->sweep, place, error);
        return false;
    }
    job->exporter.file_column = sequence->count > 1;
    job->exporter.frame_column = job->sweep.has_stacks;
    tr_exporter_add_result(&job->exporter, plotted.result,
                           (tr_origin){sequence->files[place.file].path, place.frame});
    keep_warning(job, place, plotted.result);
    tr_plotted_clear(&plotted);
    return flush(job, error);
}

static bool write_all(exporting *job, tr_engine *engine, tr_error *error)
{
    job->file = tr_atomic_file_open(job->path, error);
    if (!job->file)
        return false;
    const bool swept = tr_sweep_run(&job->sweep, engine, write_frame, job, error);
    tr_exporter_finish(&job->exporter);
    if (swept && flush(job, error))
        return tr_atomic_file_commit(job->file, error);
    tr_atomic_file_abandon(job->file);
    return false;
}

static void write_in_thread(GTask *task, G_GNUC_UNUSED gpointer window, gpointer data,
                            G_GNUC_UNUSED GCancellable *cancellable)
{
    exporting *job = data;
    tr_engine *engine = tr_engine_new(&job->error);
    const bool written = engine && write_all(job, engine, &job->error);
    tr_engine_free(engine);
    g_task_return_boolean(task, written);
}

static void conclude(TrWindow *window, const exporting *job, bool written)
{
    if (written && job->warning[0])
        tr_session_report(window->session, _("Exported %s, with a warning about %s"), job->name,
                          job->warning);
    else
        tr_save_conclude(window, job->path, written ? NULL : &job->error);
}

static void finish(GObject *object, GAsyncResult *result, gpointer data)
{
    TrWindow *window = TR_WINDOW(object);
    exporting *job = data;
    conclude(window, job, g_task_propagate_boolean(G_TASK(result), NULL));
    *running(window) = NULL;
    tr_sweep_clear(&job->sweep);
    for (uint32_t i = 0; i < job->plotting.pin_count; i++) {
        tr_result_unref(job->pins[i].result);
        g_free(job->pins[i].label);
    }
    tr_text_clear(&job->pending);
    g_free(job->path);
    g_free(job->name);
    g_free(job);
    g_signal_emit_by_name(window->loader, "changed::export");
    g_application_release(g_application_get_default());
}

static tr_request plotted_request(const TrSession *session, tr_quantity quantity, bool rows)
{
    tr_measure measure = TR_MEASURE_PROFILE;
    if (quantity == TR_QUANTITY_NORMAL)
        measure = TR_MEASURE_NORMAL_COLUMNS;
    else if (rows && session->crosshair.shown)
        measure = TR_MEASURE_CROSS_COLUMN;
    tr_request request = tr_session_request_for(session, measure);
    request.axis = rows ? TR_AXIS_ROWS : request.axis;
    return request;
}

static void follow_plot(exporting *job, const TrWindow *window, tr_axis axis)
{
    const TrSession *session = window->session;
    const tr_plot_side *side = tr_plots_side(tr_plots_of(window->view), axis);
    const bool rows = axis == TR_AXIS_ROWS;
    const tr_request request = plotted_request(session, side->plotting.quantity, rows);
    tr_sweep_init(&job->sweep, session->document.sequence, &request);
    job->sweep.with_channels = side->plotting.quantity == TR_QUANTITY_RGB;
    job->plotting = side->plotting;
    for (uint32_t i = 0; i < job->plotting.pin_count; i++) {
        job->pins[i].result = tr_result_ref(side->pins[i]->results[rows]);
        job->plotting.pins[i].label = job->pins[i].label = g_strdup(side->pins[i]->label);
    }
}

void tr_export_all(TrWindow *window, tr_axis axis, const char *path, tr_export_style style)
{
    g_return_if_fail(!*running(window));
    if (!tr_save_begin(window, path))
        return;
    exporting *job = *running(window) = g_new0(exporting, 1);
    follow_plot(job, window, axis);
    job->path = g_strdup(path);
    job->name = g_filename_display_basename(path);
    job->exporter = (tr_exporter){.out = &job->pending, .style = style};
    /* Closing the window must not cut the writing short. */
    g_application_hold(g_application_get_default());
    g_autoptr(GTask) task = g_task_new(window, NULL, finish, job);
    g_task_set_task_data(task, job, NULL);
    g_task_run_in_thread(task, write_in_thread);
    g_signal_emit_by_name(window->loader, "changed::export");
}

const char *tr_export_all_busy_with(TrWindow *window)
{
    return *running(window) ? (*running(window))->name : NULL;
}

double tr_export_all_progress(TrWindow *window)
{
    return *running(window) ? tr_sweep_fraction(&(*running(window))->sweep) : 0;
}

void tr_export_all_cancel(TrWindow *window)
{
    if (*running(window))
        (*running(window))->sweep.progress.cancelled = true;
}
