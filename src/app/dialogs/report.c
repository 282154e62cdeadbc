#include "app/dialogs/report.h"

#include "app/dialogs/save.h"
#include "app/models/region_table.h"
#include "render/drawing.h"

typedef struct {
    char *path, *image_path, *device;
    TrDeviceChoice *devices;
    tr_analysis analysis;
    tr_image *image;
    tr_reported_frame frame;
    tr_false_colour_style style;
    tr_text bytes;
    tr_error error;
} reporting;

/* The window's own results follow the selection and may be stale, so they are not the ones used. */
static bool measure(reporting *job, tr_evaluator *evaluator, tr_result **results)
{
    bool done = true;
    for (uint32_t i = 0; done && i < job->analysis.count; i++) {
        tr_measurement flat = {0};
        done = tr_analysis_flatten(&job->analysis, &job->analysis.measurements[i], &flat,
                                   &job->error) &&
               (results[i] = tr_evaluate(evaluator, job->image, &flat,
                                         &(tr_evaluation){.device = job->device}, &job->error));
        tr_measurement_clear(&flat);
    }
    return done;
}

static void work(GTask *task, G_GNUC_UNUSED gpointer window, gpointer data,
                 G_GNUC_UNUSED GCancellable *cancellable)
{
    const tr_drawing *drawing = &tr_linked_drawing;
    reporting *job = data;
    tr_evaluator *evaluator = tr_device_choice_get_evaluator(job->devices);
    tr_result *results[TR_MAX_MEASUREMENTS] = {0};
    tr_reporter *reporter = drawing->reporter_new(&job->analysis, NULL, NULL);
    tr_false_colour *picture = measure(job, evaluator, results)
                                   ? tr_false_colour_new(evaluator, job->device, job->image,
                                                         &job->analysis, &job->style, &job->error)
                                   : NULL;
    if (picture) {
        tr_reported_frame frame = job->frame;
        frame.results = results;
        drawing->add_frame(reporter, &frame);
        drawing->add_picture(reporter, &frame, picture);
    }
    const bool done =
        picture && drawing->write_report(reporter, job->path, &job->bytes, &job->error);
    drawing->reporter_free(reporter);
    for (uint32_t i = 0; i < job->analysis.count; i++)
        tr_result_unref(results[i]);
    g_task_return_boolean(task, done);
}

static void finish(GObject *window, GAsyncResult *result, gpointer data)
{
    reporting *job = data;
    tr_save_finish(TR_WINDOW(window), job->path, &job->bytes,
                   g_task_propagate_boolean(G_TASK(result), NULL) ? NULL : &job->error);
    tr_analysis_clear(&job->analysis);
    tr_image_unref(job->image);
    g_object_unref(job->devices);
    g_free(job->path);
    g_free(job->image_path);
    g_free(job->device);
    g_free(job);
    g_application_release(g_application_get_default());
}

static tr_false_colour_style style_of(TrDisplaySettings *settings)
{
    tr_display display = *tr_display_settings_get(settings);
    if (tr_model_get_flag(settings, "automatic"))
        display.black = display.white = 0;
    display.map = display.map == TR_MAP_GREY ? TR_MAP_LAGOON : display.map;
    return (tr_false_colour_style){.display = display, .chooses_scale = true};
}

void tr_report_export(TrWindow *window, const char *path)
{
    const TrSession *session = window->session;
    const tr_decoded *frame = tr_frame_get(session->frame);
    reporting *job = g_new(reporting, 1);
    *job = (reporting){.path = g_strdup(path),
                       .image_path = frame->stamp.inode ? g_strdup(frame->path) : NULL,
                       .device = g_strdup(tr_device_choice_get_id(session->devices)),
                       .devices = g_object_ref(session->devices),
                       .image = tr_image_ref(frame->image),
                       .style = style_of(session->display)};
    job->frame = (tr_reported_frame){job->image_path, frame->stamp, frame->frame,
                                     .frame_count = frame->frame_count};
    tr_revision whole = tr_document_draft(session->document);
    const bool has_regions = tr_has_named_regions(&whole.analysis.shared);
    if (!tr_revision_table(&whole, false) && (has_regions || whole.analysis.count == 0))
        tr_keep_region_table(&whole, false);
    if (has_regions)
        tr_keep_region_table(&whole, true);
    const bool ready = tr_revision_to_analysis(&whole, &job->analysis, &job->error);
    tr_revision_clear(&whole);
    /* Closing the window must not cut it short. */
    g_application_hold(g_application_get_default());
    g_autoptr(GTask) task = g_task_new(window, NULL, finish, job);
    g_task_set_task_data(task, job, NULL);
    if (ready)
        g_task_run_in_thread(task, work);
    else
        g_task_return_boolean(task, FALSE);
}
