#include "app/dialogs/export.h"

#include "app/canvas/picture_png.h"
#include "app/dialogs/chooser.h"
#include "app/dialogs/report.h"
#include "app/dialogs/save.h"
#include "app/models/accumulation.h"
#include "app/models/findings.h"
#include "app/models/waiting.h"
#include "app/plots/figure.h"
#include "app/widgets/widgets.h"
#include "sources/suffixes.h"

/* The dialog lists them in this order, after the analysis's own measurements. */
static const tr_exportable fixed[] = {
    {TR_EXPORT_COLUMNS, N_("Column Profile"), "columns", "csv"},
    {TR_EXPORT_ROWS, N_("Row Profile"), "rows", "csv"},
    {TR_STATS, N_("Statistics"), "stats", "csv"},
    {TR_HISTOGRAM, N_("Histogram"), "histogram", "csv"},
    {TR_NORMAL, N_("Average Normal"), "normal", "csv"},
    {TR_PERIODS, N_("Periods"), "periods", "csv"},
    {TR_EXPORT_OVER_TIME, N_("Over Time"), "frames", "csv"},
    {TR_EXPORT_CLIPPING, N_("Clipping Test"), "clipping", "csv"},
    {TR_EXPORT_TIMING, N_("Timing History"), "timing", "csv"},
    {TR_EXPORT_PLOT, N_("Plot"), "plot", "svg"},
    {TR_EXPORT_ROW_PLOT, N_("Row Plot"), "row-plot", "svg"},
    {TR_EXPORT_PICTURE, N_("Picture"), "picture", "png"},
    {TR_EXPORT_REPORT, N_("Report"), "report", "pdf"},
};

typedef struct {
    tr_exportable what; /* with the suffix that was asked for */
    bool is_table, every_frame, opens;
} request;

static tr_exportable describe(TrWindow *window, const char *name)
{
    const tr_shape_kind shape = tr_plots_shape(window->session->plots);
    if (g_str_equal(name, TR_EXPORT_COLUMNS) && shape == TR_SHAPE_LINE)
        return (tr_exportable){TR_EXPORT_COLUMNS, _("Line Profile"), "line", "csv"};
    if (g_str_equal(name, TR_EXPORT_COLUMNS) && shape == TR_SHAPE_RADIAL)
        return (tr_exportable){TR_EXPORT_COLUMNS, _("Radial Profile"), "radial", "csv"};
    for (const tr_exportable *each = fixed; each < fixed + TR_COUNT(fixed); each++)
        if (g_str_equal(name, each->name))
            return (tr_exportable){each->name, _(each->title), each->word, each->suffix};
    TrMeasurement *measurement = tr_session_find(window->session, name);
    const char *own = tr_measurement_get_name(measurement);
    const char *title = tr_measurement_get_operation(measurement)->title;
    g_autofree char *both = g_strdup_printf("%s · %s", title, own);
    bool plain = g_str_equal(own, tr_measurement_get_operation(measurement)->name);
    /* The sidebar's own statistics, for one, are listed too, and are another table. */
    for (const tr_exportable *each = fixed; each < fixed + TR_COUNT(fixed); each++)
        plain &= !g_str_equal(title, each->title);
    return (tr_exportable){
        own, plain ? title : g_intern_string(both), own,
        tr_operation_makes_image(tr_measurement_get_operation(measurement)) ? "tif" : "csv"};
}

/* The axis of a profile or of its plot, and TR_AXIS_DEFAULT for anything else. */
static tr_axis axis_of(const char *name)
{
    if (g_str_equal(name, TR_EXPORT_ROWS) || g_str_equal(name, TR_EXPORT_ROW_PLOT))
        return TR_AXIS_ROWS;
    return g_str_equal(name, TR_EXPORT_COLUMNS) || g_str_equal(name, TR_EXPORT_PLOT)
               ? TR_AXIS_COLUMNS
               : TR_AXIS_DEFAULT;
}

static const tr_result *result_of(const TrSession *session, const char *name)
{
    if (axis_of(name) != TR_AXIS_DEFAULT)
        return tr_measurements_get_profile(session->measurements, axis_of(name));
    if (tr_accumulation_is_running(tr_session_find(session, name)))
        return NULL;
    return g_str_equal(name, TR_EXPORT_CLIPPING)
               ? tr_clipping_result(session)
               : tr_measurement_get_result(tr_session_find(session, name));
}

static bool is_accumulating(const TrSession *session)
{
    const tr_analysis *analysis = &tr_document_get(session->document)->analysis;
    bool running = false;
    for (uint32_t i = 0; i < analysis->count; i++)
        running |=
            tr_accumulation_is_running(tr_session_find(session, analysis->measurements[i].name));
    return running;
}

bool tr_can_export(TrWindow *window, const char *name)
{
    const TrSession *session = window->session;
    if (g_str_equal(name, TR_EXPORT_PICTURE))
        return tr_frame_get(session->frame)->image != NULL;
    if (g_str_equal(name, TR_EXPORT_REPORT))
        return result_of(session, TR_PROFILE) && !is_accumulating(session) &&
               tr_is_read_as_asked(session->document, tr_frame_get(session->frame));
    if (g_str_equal(name, TR_EXPORT_OVER_TIME))
        return session->trend->complete;
    return result_of(session, g_str_equal(name, TR_EXPORT_TIMING) ? TR_PROFILE : name) != NULL;
}

/* The flattened measurement behind a table, or NULL. */
static const tr_measurement *question_of(const TrSession *session, const char *name)
{
    if (g_str_equal(name, TR_EXPORT_COLUMNS) || g_str_equal(name, TR_EXPORT_ROWS))
        return tr_plots_measurement(session->plots, axis_of(name));
    const char *own = tr_measurement_get_name(tr_session_find(session, name));
    return own ? tr_analysis_find(tr_measurements_get_question(session->measurements), own) : NULL;
}

bool tr_can_export_all(TrWindow *window, const char *name)
{
    const TrSession *session = window->session;
    const tr_measurement *asked = question_of(session, name);
    return tr_decoded_is_one_of_many(tr_frame_get(session->frame)) && asked &&
           !tr_operation_accumulates(asked->operation, &asked->arguments) &&
           tr_is_read_as_asked(session->document, tr_frame_get(session->frame)) &&
           tr_device_choice_get_list(session->devices)->count > 0 &&
           !tr_export_all_busy_with(session->export_all) &&
           (axis_of(name) != TR_AXIS_ROWS || session->selection.shape.kind == TR_SHAPE_REGION);
}

GArray *tr_export_list(TrWindow *window)
{
    const tr_analysis *analysis = &tr_document_get(window->session->document)->analysis;
    GArray *list = g_array_new(FALSE, FALSE, sizeof(tr_exportable));
    for (size_t i = 0; i < analysis->count + TR_COUNT(fixed); i++) {
        const char *name =
            i < analysis->count ? analysis->measurements[i].name : fixed[i - analysis->count].name;
        if (!tr_can_export(window, name))
            continue;
        const tr_exportable each = describe(window, name);
        g_array_append_val(list, each);
    }
    return list;
}

static bool write_timing(TrWindow *window, tr_export_style style, tr_text *out, tr_error *error)
{
    const TrSession *session = window->session;
    const tr_decoded *frame = tr_frame_get(session->frame);
    tr_table table = {0};
    const bool made = tr_history_table(tr_speed_get_history(session->speed),
                                       tr_device_choice_get_list(session->devices), &table, error);
    if (made) {
        tr_exporter exporter = {.out = out, .style = style};
        tr_exporter_add_table(&exporter, &table,
                              (tr_origin){frame->path, frame->frame, frame->position});
        tr_exporter_finish(&exporter);
    }
    tr_table_clear(&table);
    return made && tr_text_ok(out, error);
}

static bool write_bytes(TrWindow *window, const request *asked, const char *path,
                        tr_export_style style, tr_text *out, tr_error *error)
{
    TrSession *session = window->session;
    const char *name = asked->what.name;
    if (g_str_equal(name, TR_EXPORT_PICTURE))
        return tr_picture_png(session, out, error);
    if (!asked->is_table && axis_of(name) != TR_AXIS_DEFAULT)
        return tr_figure_write(session->plots, axis_of(name), path, out, error);
    if (g_str_equal(name, TR_EXPORT_TIMING))
        return write_timing(window, style, out, error);
    if (g_str_equal(name, TR_EXPORT_OVER_TIME))
        return tr_trend_write(session->trend, style, out, error);
    return axis_of(name) != TR_AXIS_DEFAULT
               ? tr_save_plotted(window, axis_of(name), style, out, error)
               : tr_save_result(window, result_of(session, name), style, out, error);
}

/* An export that has its file, and waits for its numbers. */
typedef struct {
    TrWindow *window;
    request asked;
    char *path;
    tr_export_style style;
} pending;

static bool is_stale(const TrSession *session, gconstpointer data)
{
    const char *name = ((const pending *)data)->asked.what.name;
    if (g_str_equal(name, TR_EXPORT_REPORT))
        return tr_report_is_stale(session);
    if (axis_of(name) != TR_AXIS_DEFAULT)
        return tr_plots_are_stale(session->plots);
    bool stale = tr_measurement_is_stale(tr_session_find(session, name));
    for (size_t i = 0; g_str_equal(name, TR_EXPORT_CLIPPING) && i < TR_COUNT(tr_clipping_tests);
         i++)
        stale |= tr_measurement_is_stale(tr_session_find(session, tr_clipping_tests[i]));
    return stale;
}

static void write_pending(gpointer data, const tr_error *obstacle)
{
    g_autofree pending *self = data;
    g_autofree char *path = self->path;
    TrWindow *window = self->window;
    const request *asked = &self->asked;
    const tr_result *result = result_of(window->session, asked->what.name);
    tr_text bytes = {0};
    tr_error error;
    if (obstacle)
        tr_save_finish(window, path, &bytes, obstacle);
    else if (result && result->image)
        tr_save_image(window, path, result->image, asked->opens);
    else if (g_str_equal(asked->what.name, TR_EXPORT_REPORT))
        tr_report_export(window, path);
    else
        tr_save_finish(window, path, &bytes,
                       write_bytes(window, asked, path, self->style, &bytes, &error) ? NULL
                                                                                     : &error);
    g_object_unref(window);
}

/* The suffix that is typed has the last word, and without one the format that was chosen holds. */
static void export_to(TrWindow *window, const char *path, gconstpointer data)
{
    const request *asked = data;
    const char *name = asked->what.name;
    const bool json = g_str_equal(asked->what.suffix, "json") && !tr_has_suffix(path, "csv");
    const tr_export_style style = tr_save_style(window, json ? "table.json" : path);
    if (!tr_save_begin(window, path, asked->is_table ? TR_SAVING_TABLE : TR_SAVING_OTHER))
        return;
    if (asked->every_frame) {
        tr_export_all_start(window->session->export_all, question_of(window->session, name),
                            axis_of(name), path, style);
        return;
    }
    pending *self = g_new(pending, 1);
    *self = (pending){g_object_ref(window), *asked, g_strdup(path), style};
    tr_when_current(window->session, is_stale, write_pending, self);
}

static void choose_file(TrWindow *window, const char *name, bool every_frame, const char *suffix,
                        bool opens)
{
    if (!(every_frame ? tr_can_export_all : tr_can_export)(window, name))
        return;
    tr_exportable what = describe(window, name);
    const bool is_table = g_str_equal(what.suffix, "csv");
    what.suffix = suffix ? suffix : what.suffix;
    const char *folder = tr_frame_get(window->session->frame)->sequence->folder;
    g_autofree char *whole = folder && every_frame ? g_canonicalize_filename(folder, NULL) : NULL;
    g_autofree char *stem = whole ? tr_display_name(whole) : NULL;
    g_autofree char *title =
        g_strdup_printf(every_frame ? _("Export %s of Every Frame") : _("Export %s"), what.title);
    g_autofree char *ending =
        g_strdup_printf("-%s%s.%s", every_frame ? "all-" : "", what.word, what.suffix);
    GtkFileChooser *chooser = tr_save_chooser_new(window, title, stem, ending);
    request *asked = g_new(request, 1);
    *asked = (request){what, is_table, every_frame, opens};
    g_object_set_data_full(G_OBJECT(chooser), "tr-request", asked, g_free);
    tr_chooser_run(chooser, export_to, asked);
}

void tr_export(TrWindow *window, const char *name, bool every_frame, const char *suffix)
{
    choose_file(window, name, every_frame, suffix, false);
}

void tr_export_and_open(TrWindow *window, const char *name)
{
    choose_file(window, name, false, NULL, true);
}
