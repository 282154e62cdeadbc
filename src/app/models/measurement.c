#include "app/models/measurement.h"

#include "analysis/regions.h"
#include "app/base/wording.h"
#include "render/one_region.h"

struct _TrMeasurement {
    TrModel parent;
    char *name;
    const tr_operation *operation;
    const char *title;
    tr_answer answer;
    tr_result *selected;
    char *region; /* that was selected */
    const char *error;
    char *notice;
};

G_DEFINE_BOXED_TYPE(tr_result, tr_result, tr_result_ref, tr_result_unref)

const char *tr_measurement_get_name(TrMeasurement *self)
{
    return self ? self->name : NULL;
}

const tr_operation *tr_measurement_get_operation(TrMeasurement *self)
{
    return self ? self->operation : NULL;
}

tr_result *tr_measurement_get_result(TrMeasurement *self)
{
    return self ? self->answer.result : NULL;
}

tr_result *tr_measurement_get_selected(TrMeasurement *self)
{
    return self ? self->selected : NULL;
}

const tr_error *tr_measurement_get_error(TrMeasurement *self)
{
    return self && self->error ? &self->answer.error : NULL;
}

const char *tr_measurement_get_notice(TrMeasurement *self)
{
    return self && self->notice ? self->notice : "";
}

bool tr_measurement_is_stale(TrMeasurement *self)
{
    return self && self->answer.stale;
}

/* A result for one region alone is shown whichever is selected, so that the plots are dimmed and do
 * not blink while the next region's are on their way. */
static tr_result *rows_of(tr_result *result, const char *region)
{
    const tr_arguments only = tr_arguments_of(&result->arguments, tr_parameter_only_roi.name);
    tr_error unused;
    tr_result *rows = tr_result_of_region(result, region, &unused);
    return rows || only.count != 1 ? rows
                                   : tr_result_of_region(result, only.items[0]->text, &unused);
}

void tr_measurement_set(TrMeasurement *self, const tr_operation *operation, const tr_answer *answer,
                        const char *region)
{
    tr_result *result = answer->result, *old = self->answer.result;
    const bool same_rows = result == old && g_strcmp0(region, self->region) == 0;
    if (same_rows && operation == self->operation && answer->stale == self->answer.stale &&
        g_str_equal(answer->error.message, self->answer.error.message))
        return;
    if (!same_rows) {
        tr_result_unref(self->selected);
        self->selected = result ? rows_of(result, region) : NULL;
        tr_take_string(&self->region, g_strdup(region));
    }
    self->operation = operation;
    self->title = operation ? operation->title : NULL;
    self->answer = *answer;
    self->error = result || !answer->error.message[0] ? NULL : self->answer.error.message;
    if (!result || result != old)
        tr_take_string(&self->notice,
                       result ? tr_say_warnings(result) : tr_sentence(answer->error.message));
    tr_result_ref(result);
    tr_result_unref(old);
    tr_model_changed(self, NULL);
}

TrMeasurement *tr_measurement_new(const char *name)
{
    TrMeasurement *self = g_object_new(tr_measurement_get_type(), NULL);
    self->name = g_strdup(name);
    return self;
}

static void clear(GObject *object)
{
    TrMeasurement *self = TR_MEASUREMENT(object);
    tr_result_unref(self->answer.result);
    tr_result_unref(self->selected);
    g_free(self->name);
    g_free(self->region);
    g_free(self->notice);
}

TR_DEFINE_MODEL(
    TrMeasurement, tr_measurement, TR_CLEAR(clear),
    TR_PROPERTIES(
        klass, {"name", G_TYPE_STRING, offsetof(TrMeasurement, name), TR_READ_ONLY},
        {"title", G_TYPE_STRING, offsetof(TrMeasurement, title), TR_READ_ONLY},
        {"result", tr_result_get_type(), offsetof(TrMeasurement, answer.result), TR_READ_ONLY},
        {"selected", tr_result_get_type(), offsetof(TrMeasurement, selected), TR_READ_ONLY},
        {"error", G_TYPE_STRING, offsetof(TrMeasurement, error), TR_READ_ONLY},
        {"notice", G_TYPE_STRING, offsetof(TrMeasurement, notice), TR_READ_ONLY},
        {"stale", G_TYPE_BOOLEAN, offsetof(TrMeasurement, answer.stale), TR_READ_ONLY}))
