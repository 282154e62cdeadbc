/* A report of the results that are on screen. */
#include "app/dialogs/report.h"

#include "app/dialogs/save.h"
#include "app/models/accumulation.h"
#include "app/models/region_table.h"
#include "base/atomic_file.h"
#include "render/drawing.h"

typedef struct {
    TrDeviceChoice *devices;
    tr_analysis analysis;
    tr_result *results[TR_MAX_MEASUREMENTS];
    tr_image *image;
    tr_sequence *sequence;
    tr_reported_frame frame; /* its path is the sequence's */
    tr_false_colour_style style;
    tr_error error;
} reporting;

static void free_job(gpointer data)
{
    reporting *job = data;
    for (uint32_t i = 0; i < job->analysis.count; i++)
        tr_result_unref(job->results[i]);
    tr_analysis_clear(&job->analysis);
    tr_image_unref(job->image);
    tr_sequence_unref(job->sequence);
    g_object_unref(job->devices);
    g_free(job);
}

static void add_results(const reporting *job, const tr_drawing *drawing, tr_reporter *reporter)
{
    tr_result *of_frame[TR_MAX_MEASUREMENTS];
    for (uint32_t i = 0; i < job->analysis.count; i++)
        of_frame[i] = tr_is_accumulated(job->results[i]) ? NULL : job->results[i];
    tr_reported_frame frame = job->frame;
    frame.results = of_frame;
    drawing->add_frame(reporter, &frame);
    for (uint32_t i = 0; i < job->analysis.count; i++) {
        if (of_frame[i])
            continue;
        drawing->add_accumulated(reporter, i, job->results[i]);
        for (uint32_t file = 0; tr_is_of_frames(job->results[i]) && file < job->sequence->count;
             file++)
            drawing->add_file(reporter, job->sequence->files[file].path,
                              job->sequence->files[file].stamp);
    }
}

/* The picture is worked out on the host, so that a stalled device cannot hold up the file. */
static bool write_report(gpointer data, const char *path, tr_error *error)
{
    const tr_drawing *drawing = &tr_linked_drawing;
    reporting *job = data;
    *error = job->error;
    tr_false_colour *picture =
        error->kind == TR_ERROR_NONE
            ? tr_false_colour_new(tr_device_choice_get_evaluator(job->devices), "host", job->image,
                                  &job->analysis, &job->style, error)
            : NULL;
    if (!picture)
        return false;
    tr_reporter *reporter = drawing->reporter_new(&job->analysis, NULL, NULL);
    add_results(job, drawing, reporter);
    drawing->add_picture(reporter, &job->frame, picture);
    tr_text bytes = {0};
    const bool done = drawing->write_report(reporter, path, &bytes, error) &&
                      tr_write_file(path, bytes.data, bytes.length, error);
    drawing->reporter_free(reporter);
    tr_text_clear(&bytes);
    return done;
}

static tr_false_colour_style style_of(TrDisplaySettings *settings)
{
    tr_display display = *tr_display_settings_get(settings);
    if (tr_model_get_flag(settings, "automatic"))
        display.black = display.white = 0;
    display.map = display.map == TR_MAP_GREY ? TR_MAP_LAGOON : display.map;
    return (tr_false_colour_style){.display = display, .chooses_scale = true};
}

/* The document's measurements, and those of the window's own that stand for its regions and its
 * line. */
static GPtrArray *list_reported(const TrSession *session)
{
    const tr_revision *revision = tr_document_get(session->document);
    const tr_analysis *analysis = &revision->analysis;
    GPtrArray *list = g_ptr_array_new();
    bool has_shape = session->selection.shape.kind == TR_SHAPE_REGION;
    for (uint32_t i = 0; i < analysis->count; i++) {
        g_ptr_array_add(list, tr_session_find(session, analysis->measurements[i].name));
        has_shape |= tr_reads_profile(analysis->measurements[i].operation);
    }
    for (int summary = 0; summary <= 1 && tr_has_named_regions(&analysis->shared); summary++)
        if (!tr_revision_table(revision, summary))
            g_ptr_array_add(list, tr_region_table(session, summary));
    if (list->len == 0)
        g_ptr_array_add(list, tr_session_find(session, TR_STATS));
    if (!has_shape)
        g_ptr_array_add(list, tr_session_find(session, TR_PROFILE));
    return list;
}

/* It keeps the arguments that it ran with, less those that the report lists as shared. */
static bool take_result(reporting *job, const tr_analysis *question, TrMeasurement *measurement)
{
    const char *name = tr_measurement_get_name(measurement);
    const tr_measurement *asked = tr_analysis_find(question, name);
    tr_result *result = tr_measurement_get_result(measurement);
    const tr_error *failure = tr_measurement_get_error(measurement);
    if (!asked || !result)
        return tr_fail(&job->error, TR_ERROR_INPUT, "%s",
                       failure ? failure->message : _("nothing has been measured yet"));
    const bool is_summary =
        g_str_equal(name, TR_REGION_SUMMARY) && !tr_analysis_find(&job->analysis, "summary");
    tr_measurement *added = tr_analysis_add(&job->analysis, asked->operation,
                                            is_summary       ? "summary"
                                            : name[0] == '(' ? NULL
                                                             : name,
                                            &job->error);
    if (!added)
        return false;
    job->results[job->analysis.count - 1] = tr_result_ref(result);
    for (uint32_t i = 0; i < asked->arguments.count;) {
        const char *key = tr_parameter_key(asked->arguments.items[i]->parameter);
        const tr_arguments own = tr_arguments_of(&asked->arguments, key),
                           shared = tr_arguments_of(&job->analysis.shared, key);
        if (!tr_arguments_equal(&own, &shared) &&
            !tr_arguments_inherit(&added->arguments, &own, &job->error))
            return false;
        i += own.count;
    }
    return true;
}

static reporting *new_job(const TrSession *session, const GPtrArray *reported)
{
    const tr_decoded *frame = tr_frame_get(session->frame);
    reporting *job = g_new(reporting, 1);
    *job =
        (reporting){.devices = g_object_ref(session->devices),
                    .image = tr_image_ref(frame->image),
                    .sequence = tr_sequence_ref(frame->sequence),
                    .frame = {frame->stamp.inode ? frame->sequence->files[frame->file].path : NULL,
                              frame->stamp, frame->frame, .frame_count = frame->frame_count},
                    .style = style_of(session->display)};
    tr_arguments *shared = &job->analysis.shared;
    bool ready =
        tr_arguments_inherit(shared, tr_document_get_shared(session->document), &job->error);
    /* A crosshair takes the place of a lone rectangle. */
    if (session->selection.crosshair.shown && !tr_has_named_regions(shared))
        tr_arguments_remove(shared, TR_REGIONS);
    for (guint i = 0; ready && i < reported->len; i++)
        ready = take_result(job, tr_measurements_get_question(session->measurements),
                            reported->pdata[i]);
    return job;
}

bool tr_report_is_stale(const TrSession *session)
{
    g_autoptr(GPtrArray) reported = list_reported(session);
    bool stale = false;
    for (guint i = 0; i < reported->len; i++)
        stale |= tr_measurement_is_stale(reported->pdata[i]);
    return stale;
}

void tr_report_export(TrWindow *window, const char *path)
{
    g_autoptr(GPtrArray) reported = list_reported(window->session);
    tr_save_in_thread(window, path, write_report, new_job(window->session, reported), free_job);
}
