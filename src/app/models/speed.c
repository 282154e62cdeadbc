#include "app/models/speed.h"

#include "app/base/wording.h"

/* A pause between repeats, so that the chart can be read and drawing does not skew the times. */
#define REPEAT_PAUSE_MS 40

/* A ratio below this would be written as 1.0. */
#define LEAST_RATIO 1.05

struct _TrSpeed {
    TrModel parent;
    TrMeasurements *measurements;
    TrFrame *frame;
    TrDeviceChoice *devices;
    tr_history *history;
    uint64_t image_id; /* that the history is of */
    char *headline, *remark;
    bool repeat;
    guint timer;
};

const tr_history *tr_speed_get_history(TrSpeed *self)
{
    return self->history;
}

static char *say_lead(const tr_device_list *list, uint32_t fast, uint32_t slow, double ratio)
{
    const tr_words first = tr_say_device(list, fast), second = tr_say_device(list, slow);
    return ratio < LEAST_RATIO
               ? g_strdup_printf(_("%s is as fast as %s"), first.text, second.text)
               : g_strdup_printf(_("%s is %s as fast as %s"), first.text,
                                 tr_say_fixed(ratio, ratio < 9.95, "×").text, second.text);
}

void tr_speed_compare(TrSpeed *self)
{
    const tr_device_list *list = tr_device_choice_get_list(self->devices);
    tr_comparison found;
    if (tr_history_compare(self->history, &found)) {
        g_autofree char *kernels =
            found.kernel_ratio < 1
                ? say_lead(list, found.slower, found.faster, 1 / found.kernel_ratio)
                : say_lead(list, found.faster, found.slower, found.kernel_ratio);
        tr_take_string(&self->headline,
                       say_lead(list, found.faster, found.slower, found.wall_ratio));
        tr_take_string(&self->remark,
                       g_strdup_printf(_("By wall time. In the kernels alone, %s."), kernels));
    } else {
        tr_take_string(&self->headline, g_strdup(""));
        tr_take_string(&self->remark,
                       g_strdup(list->count > 1 ? _("Switch device (Ctrl+D) to compare") : ""));
    }
    g_object_notify(G_OBJECT(self), "headline");
    g_object_notify(G_OBJECT(self), "remark");
}

static void follow_frame(TrSpeed *self)
{
    const tr_decoded *frame = tr_frame_get(self->frame);
    if (frame->image->id == self->image_id)
        return;
    self->image_id = frame->image->id;
    /* A camera's frames are all the same work, so their times make one chart. */
    if (!frame->follows || !frame->live.is_live || !tr_is_camera(frame->path))
        tr_history_clear(self->history);
    for (size_t i = 0; i < TR_MAX_DEVICES; i++)
        self->history->devices[i].once.upload_ms = 0;
}

static void note_answer(TrSpeed *self, TrMeasurement *measurement)
{
    const tr_result *result = tr_measurement_get_result(measurement);
    const tr_result *selected = tr_measurement_get_selected(measurement);
    const tr_device_list *list = tr_device_choice_get_list(self->devices);
    tr_error unused;
    const uint32_t device =
        (uint32_t)(tr_device_list_find(list, result->device.id, &unused) - list->devices);
    follow_frame(self);
    if (selected && !result->timing.is_partial &&
        g_str_equal(tr_measurement_get_name(measurement), TR_PROFILE))
        tr_history_add(self->history, device, selected);
    else
        tr_history_add_costs(self->history, device, &result->timing);
}

static bool should_repeat(const TrSpeed *self)
{
    return self->repeat && !tr_measurements_are_busy(self->measurements) &&
           tr_measurements_get_profile(self->measurements, TR_AXIS_COLUMNS);
}

static void repeat_now(gpointer data)
{
    TrSpeed *self = data;
    self->timer = 0;
    if (should_repeat(self))
        tr_measurements_repeat(self->measurements);
}

static void repeat_when_idle(TrSpeed *self)
{
    if (!self->timer && should_repeat(self))
        self->timer = g_timeout_add_once(REPEAT_PAUSE_MS, repeat_now, self);
}

TrSpeed *tr_speed_new(TrMeasurements *measurements, TrFrame *frame, TrDeviceChoice *devices)
{
    TrSpeed *self = g_object_new(tr_speed_get_type(), NULL);
    self->history = g_new0(tr_history, 1);
    self->measurements = measurements;
    self->frame = frame;
    self->devices = devices;
    tr_model_follow(self, frame, "changed", follow_frame);
    tr_model_follow(self, measurements, "answered", note_answer);
    tr_model_follow(self, measurements, "changed", repeat_when_idle);
    tr_model_follow(self, self, "changed::repeat", repeat_when_idle);
    return self;
}

static void clear(GObject *object)
{
    TrSpeed *self = TR_SPEED(object);
    g_clear_handle_id(&self->timer, g_source_remove);
    tr_history_clear(self->history);
    g_free(self->history);
    g_free(self->headline);
    g_free(self->remark);
}

TR_DEFINE_MODEL(
    TrSpeed, tr_speed, TR_CLEAR(clear),
    TR_PROPERTIES(klass, {"repeat", G_TYPE_BOOLEAN, offsetof(TrSpeed, repeat), TR_WRITABLE},
                  {"headline", G_TYPE_STRING, offsetof(TrSpeed, headline), TR_READ_ONLY},
                  {"remark", G_TYPE_STRING, offsetof(TrSpeed, remark), TR_READ_ONLY}))
