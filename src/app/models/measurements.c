#include "app/models/measurements.h"

#include "app/models/accumulation.h"
#include "base/parallel.h"

/* How long drawing may wait for a profile: half of the 16 ms that it has. */
#define PATIENCE_MS 8

/* How long the next frame waits for its numbers before it is shown without them. */
#define NEXT_FRAME_MS 300

/* How long a device may be silent, beyond its usual time, before the host stands in for it. */
#define STAND_IN_MS 50

struct _TrMeasurements {
    TrModel parent;
    TrDocument *document;
    TrFrame *frame;
    TrDeviceChoice *devices;
    TrMessages *messages;
    /* The host has a scheduler of its own, so that it never waits behind a call into a driver. It
     * also answers the same question while an OpenCL device is overdue. */
    tr_live *opencl, *host;
    tr_live *live; /* the chosen device's; NULL once they have been stopped */
    bool host_asked, standing_in;
    guint host_timer;
    tr_analysis question;
    tr_wanted wanted;
    gint64 asked_at;
    GHashTable *by_name; /* of TrMeasurement */
    GListStore *list;
    bool busy;
    bool misread; /* the frame has yet to be read again, as the document now says */
    tr_decoded next;
    guint next_timer;
    tr_error device_failure; /* among the answers that are being collected */
};

static TrMeasurement *named(TrMeasurements *self, const char *name)
{
    TrMeasurement *found = g_hash_table_lookup(self->by_name, name);
    if (!found) {
        found = tr_measurement_new(name);
        g_hash_table_insert(self->by_name, (gpointer)tr_measurement_get_name(found), found);
    }
    return found;
}

TrMeasurement *tr_measurements_find(TrMeasurements *self, const char *name)
{
    const tr_measurement *found = tr_revision_find(tr_document_get(self->document), name);
    return found || name[0] == '(' ? named(self, found ? found->name : name) : NULL;
}

static tr_answer answer_for(TrMeasurements *self, TrMeasurement *measurement,
                            const tr_measurement *asked)
{
    const tr_image *image = tr_frame_get(self->frame)->image;
    const tr_answer *answer =
        self->live ? tr_live_answer(self->live, tr_measurement_get_name(measurement)) : NULL;
    tr_result *last = tr_measurement_get_result(measurement);
    /* The old numbers stay while the next frame is read or measured, or another device takes over.
     */
    if (self->next.image ||
        (self->misread && answer && answer->result && answer->result->image_id == image->id) ||
        (answer && answer->stale && !answer->result && last && last->image_id == image->id &&
         tr_measurement_get_operation(measurement) == asked->operation))
        return (tr_answer){.result = last, .stale = true};
    if (!answer || (answer->result && answer->result->image_id != image->id))
        return (tr_answer){.stale = image != NULL};
    return *answer;
}

/* The host's answer, if it is to be shown in place of the device's answer. */
static const tr_answer *stand_in_for(TrMeasurements *self, const char *name, const tr_answer *own)
{
    const tr_answer *answer = self->host_asked ? tr_live_answer(self->host, name) : NULL;
    if (!own->stale || !answer || self->next.image || self->misread)
        return NULL;
    const bool holds = answer->result
                           ? answer->result->image_id == tr_frame_get(self->frame)->image->id
                           : !answer->stale;
    return holds ? answer : NULL;
}

static void publish(TrMeasurements *self);

static void take_accumulated(gpointer self)
{
    if (TR_MEASUREMENTS(self)->live)
        publish(self);
}

/* Its wait is not the frame's, so it does not make the window busy. `asked` may be NULL. */
static bool publish_accumulated(TrMeasurements *self, TrMeasurement *measurement,
                                const tr_measurement *asked)
{
    if (!asked || !self->live || !tr_operation_accumulates(asked->operation, &asked->arguments)) {
        tr_accumulation_forget(measurement);
        return false;
    }
    tr_answer answer = tr_accumulation_answer(
        measurement, asked, self->next.image ? &self->next : tr_frame_get(self->frame),
        self->devices, take_accumulated, self);
    answer.stale |= self->misread && answer.result;
    tr_measurement_set(measurement, asked->operation, &answer,
                       tr_document_get(self->document)->selected);
    return true;
}

static void update_list(TrMeasurements *self)
{
    const tr_analysis *analysis = &tr_document_get(self->document)->analysis;
    GListModel *list = G_LIST_MODEL(self->list);
    for (guint i = g_list_model_get_n_items(list); i-- > 0;) {
        g_autoptr(TrMeasurement) listed = g_list_model_get_item(list, i);
        if (!tr_analysis_find(analysis, tr_measurement_get_name(listed)))
            g_list_store_remove(self->list, i);
    }
    for (guint i = 0, place; i < analysis->count; i++) {
        TrMeasurement *wanted = named(self, analysis->measurements[i].name);
        const bool listed = g_list_store_find(self->list, wanted, &place);
        if (listed && place != i)
            g_list_store_remove(self->list, place);
        if (!listed || place != i)
            g_list_store_insert(self->list, i, wanted);
    }
}

static void publish(TrMeasurements *self)
{
    for (uint32_t i = 0; i < self->question.count; i++)
        named(self, self->question.measurements[i].name);
    self->busy = self->standing_in = false;
    g_autoptr(GList) all = g_hash_table_get_values(self->by_name);
    for (const GList *each = all; each; each = each->next) {
        const tr_measurement *asked =
            tr_analysis_find(&self->question, tr_measurement_get_name(each->data));
        if (publish_accumulated(self, each->data, asked))
            continue;
        const tr_answer answer = asked ? answer_for(self, each->data, asked) : (tr_answer){0};
        const bool is_new = answer.result && answer.result != tr_measurement_get_result(each->data);
        const tr_answer *stand_in = asked ? stand_in_for(self, asked->name, &answer) : NULL;
        tr_measurement_set(each->data, asked ? asked->operation : NULL,
                           stand_in ? stand_in : &answer,
                           tr_document_get(self->document)->selected);
        self->busy |= answer.stale;
        self->standing_in |= stand_in != NULL;
        if (is_new && !stand_in)
            g_signal_emit_by_name(self, "answered", each->data);
    }
    update_list(self);
    tr_model_changed(self, NULL);
}

static void ask_host(TrMeasurements *self, bool wanted)
{
    tr_error unused;
    tr_image *image = wanted && !self->next.image ? tr_frame_get(self->frame)->image : NULL;
    self->host_asked = tr_live_ask(self->host, image, &self->question, "host", &unused) && image;
}

static void call_host(gpointer data)
{
    TR_MEASUREMENTS(data)->host_timer = 0;
    ask_host(data, true);
}

/* The region may have grown a lot since the last answer, as it does in a drag. */
static double expected_ms(TrMeasurements *self, const tr_measurement *asked, const tr_result *last)
{
    const tr_answer *profile = tr_live_answer(self->live, TR_PROFILE);
    const uint64_t area = profile && profile->result ? tr_rect_area(profile->result->box) : 0;
    return fmax(last->timing.upload_ms + last->timing.wall_ms,
                asked->operation->host_ns_per_pixel * (double)area / tr_thread_count() / 1e6);
}

/* A device that is overdue is starting or compiling, which can take seconds. One that is only slow
 * is left alone, since the host's work would spoil its timing. */
static void watch_device(TrMeasurements *self)
{
    bool waiting = false;
    double usual_ms = 0;
    for (uint32_t i = 0; self->live != self->host && i < self->question.count; i++) {
        const tr_answer *answer = tr_live_answer(self->live, self->question.measurements[i].name);
        if (answer && !answer->stale)
            continue;
        waiting = true;
        if (answer && answer->result)
            usual_ms += expected_ms(self, &self->question.measurements[i], answer->result);
    }
    if (self->host_asked)
        ask_host(self, waiting);
    if (!waiting)
        g_clear_handle_id(&self->host_timer, g_source_remove);
    else if (!self->host_asked && !self->host_timer)
        self->host_timer = g_timeout_add_once(
            (guint)(STAND_IN_MS + tr_live_rest_ms(self->live) + 2 * usual_ms), call_host, self);
}

static void choose_scheduler(TrMeasurements *self)
{
    tr_live *chosen =
        g_str_equal(tr_device_choice_get_id(self->devices), "host") ? self->host : self->opencl;
    if (chosen == self->live)
        return;
    tr_error unused;
    tr_live_ask(self->opencl, NULL, &self->question, NULL, &unused);
    ask_host(self, false);
    self->live = chosen;
}

static void ask(TrMeasurements *self)
{
    choose_scheduler(self);
    const tr_decoded *frame = self->next.image ? &self->next : tr_frame_get(self->frame);
    const bool ready = self->live && tr_device_choice_get_list(self->devices)->count > 0;
    tr_error error;
    tr_analysis_clear(&self->question);
    self->misread = !tr_is_read_as_asked(self->document, frame);
    self->asked_at = g_get_monotonic_time();
    if (!tr_question_make(self->document, frame, self->wanted, &self->question, &error) ||
        (ready && !tr_live_ask(self->live, frame->image, &self->question,
                               tr_device_choice_get_id(self->devices), &error))) {
        /* The old answers must not pass for those of this question. */
        tr_analysis_clear(&self->question);
        tr_messages_report(self->messages, TR_TOPIC_MEASURE, _("Could not measure: %s"),
                           error.message);
    }
    if (self->live)
        watch_device(self);
    publish(self);
}

static void show_next(gpointer data)
{
    TrMeasurements *self = data;
    self->next_timer = 0;
    tr_frame_set(self->frame, &self->next);
    g_signal_emit_by_name(self, "settled");
}

static void note_answer(void *context, const char *name, const tr_answer *answer)
{
    TrMeasurements *self = context;
    const tr_device_list *list = tr_device_choice_get_list(self->devices);
    const uint32_t device = tr_device_choice_get_index(self->devices);
    if (!answer->result && answer->error.kind == TR_ERROR_DEVICE && device + 1 < list->count) {
        self->device_failure = answer->error;
        return;
    }
    if (!g_str_equal(name, TR_PROFILE))
        return;
    tr_messages_withdraw(self->messages, TR_TOPIC_MEASURE);
    if (!answer->result && tr_blames_device(&answer->error))
        tr_messages_report(self->messages, TR_TOPIC_MEASURE, _("Could not measure on %s: %s"),
                           list->devices[device].name, answer->error.message);
    else if (!answer->result)
        tr_messages_report(self->messages, TR_TOPIC_MEASURE, _("Could not measure: %s"),
                           answer->error.message);
}

static bool has_every_answer(const TrMeasurements *self)
{
    for (uint32_t i = 0; i < self->question.count; i++) {
        const tr_answer *answer = tr_live_answer(self->live, self->question.measurements[i].name);
        if (!answer || answer->stale)
            return false;
    }
    return true;
}

static gboolean collect(gpointer data)
{
    TrMeasurements *self = data;
    if (!self->live)
        return G_SOURCE_REMOVE;
    if (tr_device_choice_get_list(self->devices)->count == 0 && tr_live_devices(self->opencl))
        tr_device_choice_set_list(self->devices, tr_live_devices(self->opencl));
    self->device_failure.kind = TR_ERROR_NONE;
    const uint32_t arrived = tr_live_collect(self->live, note_answer, self);
    if (arrived + (self->host_asked ? tr_live_collect(self->host, NULL, NULL) : 0) == 0)
        return G_SOURCE_REMOVE;
    if (arrived > 0) {
        g_clear_handle_id(&self->host_timer, g_source_remove);
        watch_device(self);
    }
    if (self->device_failure.kind != TR_ERROR_NONE) {
        tr_device_choice_fall_back(self->devices, &self->device_failure);
    } else if (!self->next.image) {
        publish(self);
    } else if (has_every_answer(self)) {
        g_source_remove(self->next_timer);
        show_next(self);
    }
    return G_SOURCE_REMOVE;
}

/* This comes ahead of drawing, so that an answer is on the screen at once. */
static void wake(void *self)
{
    g_idle_add_full(G_PRIORITY_DEFAULT, collect, g_object_ref(self), g_object_unref);
}

void tr_measurements_catch_up(TrMeasurements *self)
{
    TrMeasurement *profile = named(self, TR_PROFILE);
    const tr_result *last = tr_measurement_get_result(profile);
    if (!self->live || !tr_measurement_is_stale(profile) || !last ||
        last->timing.wall_ms >= PATIENCE_MS)
        return;
    const double waited_ms = (double)(g_get_monotonic_time() - self->asked_at) / 1000;
    tr_live_wait(self->live, fmax(PATIENCE_MS - waited_ms, 0));
    collect(self);
}

void tr_measurements_show(TrMeasurements *self, tr_decoded *frame)
{
    g_return_if_fail(!self->next.image);
    const tr_image *old = tr_frame_get(self->frame)->image;
    if (old && frame->follows && tr_images_are_alike(old, frame->image)) {
        self->next = *frame;
        *frame = (tr_decoded){0};
        self->next_timer = g_timeout_add_once(NEXT_FRAME_MS, show_next, self);
        ask(self);
        return;
    }
    tr_error unused;
    if (self->live)
        tr_live_ask(self->live, NULL, &self->question, NULL, &unused);
    tr_frame_set(self->frame, frame);
}

const tr_decoded *tr_measurements_get_next_frame(TrMeasurements *self)
{
    return self->next.image ? &self->next : NULL;
}

GListModel *tr_measurements_get_list(TrMeasurements *self)
{
    return G_LIST_MODEL(self->list);
}

const tr_analysis *tr_measurements_get_question(TrMeasurements *self)
{
    return &self->question;
}

tr_result *tr_measurements_get_profile(TrMeasurements *self, tr_axis axis)
{
    if (axis == TR_AXIS_ROWS && tr_analysis_find(&self->question, TR_ROW_PROFILE))
        return tr_measurement_get_selected(named(self, TR_ROW_PROFILE));
    tr_result *columns = tr_measurement_get_selected(named(self, TR_PROFILE));
    return columns && axis == TR_AXIS_ROWS ? columns->companion : columns;
}

bool tr_measurements_are_busy(TrMeasurements *self)
{
    return self->busy;
}

void tr_measurements_want(TrMeasurements *self, tr_wanted which, bool wanted)
{
    const tr_wanted before = self->wanted;
    self->wanted = wanted ? before | which : before & ~which;
    if (self->wanted != before)
        ask(self);
}

void tr_measurements_repeat(TrMeasurements *self)
{
    if (self->live)
        tr_live_repeat(self->live, TR_PROFILE);
}

TrMeasurements *tr_measurements_new(TrDocument *document, TrFrame *frame, TrDeviceChoice *devices,
                                    TrMessages *messages)
{
    TrMeasurements *self = g_object_new(tr_measurements_get_type(), NULL);
    self->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_object_unref);
    self->list = g_list_store_new(tr_measurement_get_type());
    self->document = document;
    self->frame = frame;
    self->devices = devices;
    self->messages = messages;
    tr_error error;
    self->live = self->opencl = tr_live_start(tr_device_choice_get_evaluator(devices),
                                              tr_device_choice_get_id(devices), wake, self, &error);
    if (!self->live || !(self->host = tr_live_start(tr_device_choice_get_evaluator(devices), NULL,
                                                    wake, self, &error)))
        g_error("%s", error.message);
    tr_model_follow(self, document, "changed", ask);
    tr_model_follow(self, frame, "changed", ask);
    tr_model_follow(self, devices, "changed", ask);
    return self;
}

void tr_measurements_stop(TrMeasurements *self)
{
    g_clear_handle_id(&self->next_timer, g_source_remove);
    g_clear_handle_id(&self->host_timer, g_source_remove);
    self->host_asked = false;
    self->live = NULL;
    g_autoptr(GList) all = g_hash_table_get_values(self->by_name);
    for (const GList *each = all; each; each = each->next)
        tr_accumulation_forget(each->data);
    g_clear_pointer(&self->host, tr_live_stop);
    g_clear_pointer(&self->opencl, tr_live_stop);
}

static void clear(GObject *object)
{
    TrMeasurements *self = TR_MEASUREMENTS(object);
    tr_analysis_clear(&self->question);
    tr_decoded_clear(&self->next);
    g_hash_table_unref(self->by_name);
    g_object_unref(self->list);
}

TR_DEFINE_MODEL(
    TrMeasurements, tr_measurements, TR_CLEAR(clear),
    TR_PROPERTIES(klass, {"list", G_TYPE_LIST_MODEL, offsetof(TrMeasurements, list), TR_READ_ONLY},
                  {"busy", G_TYPE_BOOLEAN, offsetof(TrMeasurements, busy), TR_READ_ONLY},
                  {"standing-in", G_TYPE_BOOLEAN, offsetof(TrMeasurements, standing_in),
                   TR_READ_ONLY}),
    TR_SIGNAL("settled", 0), TR_SIGNAL("answered", 1, tr_measurement_get_type()))
