/* Finds the factor that makes the selected region read as a meter did. */
#include "app/dialogs/dialogs.h"

#include "analysis/calibrate.h"
#include "analysis/units.h"
#include "app/dialogs/form.h"
#include "base/number.h"
#include "model/luminance.h"

#include <glib/gi18n.h>

enum {
    READING,
    UNIT
};

typedef struct {
    tr_revision trial; /* the document as it is to be, but with a name for the patch */
    tr_image *image;
    char *patch, *unit;
    double reading;
} calibration;

static void set_unit(tr_revision *draft, const char *unit)
{
    const bool luminance = tr_is_luminance_unit(unit);
    tr_revision_set(draft, NULL, "luminance", luminance ? "true" : NULL);
    tr_revision_set(draft, NULL, "unit", luminance || !unit[0] ? NULL : unit);
}

static void work(GTask *task, gpointer session, gpointer data,
                 G_GNUC_UNUSED GCancellable *cancellable)
{
    calibration *job = data;
    tr_evaluator *evaluator = tr_device_choice_get_evaluator(TR_SESSION(session)->devices);
    g_task_return_boolean(task, tr_calibrate(evaluator, job->image, job->patch, job->reading,
                                             &job->trial.analysis, &job->trial.error));
}

static void finish(GObject *object, GAsyncResult *result, gpointer data)
{
    TrSession *session = TR_SESSION(object);
    calibration *job = data;
    if (g_task_propagate_boolean(G_TASK(result), NULL)) {
        const char *factor = tr_revision_argument(&job->trial, NULL, "factor")->text;
        tr_revision draft = tr_document_draft(session->document);
        set_unit(&draft, job->unit);
        for (uint32_t i = 0; i < draft.analysis.count; i++)
            tr_arguments_remove(&draft.analysis.measurements[i].arguments, "factor");
        /* A factor of 1 is kept too, since it makes an estimate a calibrated value. */
        tr_arguments_parse(&draft.analysis.shared, &tr_parameter_factor, factor, &draft.error);
        if (tr_document_commit(session->document, &draft, TR_EDIT_ONCE, NULL))
            tr_messages_toast(session->messages, _("Calibrated, with a factor of %.5g"),
                              g_ascii_strtod(factor, NULL));
    } else {
        tr_messages_report(session->messages, TR_TOPIC_OTHER, _("Could not calibrate: %s"),
                           job->trial.error.message);
    }
    tr_revision_clear(&job->trial);
    tr_image_unref(job->image);
    g_free(job->patch);
    g_free(job->unit);
    g_free(job);
}

static void apply(TrForm *form, TrSession *session, tr_revision *draft)
{
    const tr_decoded *frame = tr_frame_get(session->frame);
    const tr_region *region = tr_region_item_get_region(g_object_get_data(G_OBJECT(form), "patch"));
    g_autofree char *typed = tr_form_text(form, READING, true);
    double reading;
    if (!tr_parse_double(typed, &reading)) {
        tr_error_set(&draft->error, TR_ERROR_USAGE, "%s", _("type the reading as a number"));
        return;
    }
    calibration *job = g_new(calibration, 1);
    *job = (calibration){tr_revision_copy(draft), tr_image_ref(frame->image),
                         g_strdup(region->name ? region->name : _("the patch")),
                         tr_form_text(form, UNIT, false), reading};
    set_unit(&job->trial, job->unit);
    if (!region->name) {
        const tr_rect box = region->box;
        tr_arguments *shared = &job->trial.analysis.shared;
        g_autofree char *outline =
            g_strdup_printf("rect:%d,%d,%u,%u", box.x, box.y, box.width, box.height);
        tr_arguments_remove(shared, TR_REGIONS);
        tr_arguments_add(shared,
                         tr_argument_parse(&tr_parameter_roi, outline, job->patch, &draft->error),
                         &draft->error);
    }
    tr_messages_dismiss(session->messages);
    g_autoptr(GTask) task = g_task_new(session, NULL, finish, job);
    g_task_set_task_data(task, job, NULL);
    tr_device_choice_run(session->devices, task, work);
}

void tr_calibrate_dialog_show(TrWindow *window)
{
    TrSession *session = window->session;
    TrRegionItem *patch = tr_region_list_get_selected(session->regions);
    if (!patch) {
        tr_messages_toast(session->messages, "%s",
                          _("First drag over the patch that you metered, or select its region"));
        return;
    }
    /* A raw photo is developed for its luminance, which can happen while the user types. */
    if (tr_frame_get(session->frame)->image->info.sensor.white > 0)
        tr_document_set(session->document, NULL, "luminance", "true", NULL);
    const char *name = tr_region_item_get_region(patch)->name;
    const char *unit = tr_preview_get_unit(session->preview);
    g_autofree char *valid = g_utf8_make_valid(name ? name : _("the rectangle"), -1);
    g_autofree char *note = g_strdup_printf(
        _("All values are scaled so that the mean of %s is the meter's reading."), valid);
    TrForm *form = tr_form_new(window, _("Calibrate"), note, apply);
    g_object_set_data_full(G_OBJECT(form), "patch", g_object_ref(patch), g_object_unref);
    tr_form_add(form, _("Reading"), NULL);
    gtk_editable_set_text(tr_form_add(form, _("Unit"), NULL), unit[0] ? unit : "cd/m²");
    gtk_window_present(GTK_WINDOW(form));
}
