#include "app/models/device_choice.h"

struct _TrDeviceChoice {
    TrModel parent;
    TrMessages *messages;
    tr_evaluator *evaluator;
    tr_device_list list;
    uint32_t index;
    const char *id;
    char *wanted;
    bool recalled;
    uint32_t tasks; /* that have yet to end */
};

tr_evaluator *tr_device_choice_get_evaluator(TrDeviceChoice *self)
{
    return self->evaluator;
}

static void note_end(TrDeviceChoice *self)
{
    self->tasks--;
}

void tr_device_choice_run(TrDeviceChoice *self, GTask *task, GTaskThreadFunc work)
{
    self->tasks++;
    tr_model_follow(self, task, "notify::completed", note_end);
    g_task_run_in_thread(task, work);
}

void tr_device_choice_wait(TrDeviceChoice *self)
{
    while (self->tasks > 0)
        g_main_context_iteration(NULL, TRUE);
}

const tr_device_list *tr_device_choice_get_list(TrDeviceChoice *self)
{
    return &self->list;
}

uint32_t tr_device_choice_get_index(TrDeviceChoice *self)
{
    return self->index;
}

const char *tr_device_choice_get_id(TrDeviceChoice *self)
{
    return self->id ? self->id : self->wanted;
}

bool tr_device_choice_is_recalled(TrDeviceChoice *self)
{
    return self->recalled;
}

static void use(TrDeviceChoice *self, const tr_device_info *device, const char *why)
{
    self->index = (uint32_t)(device - self->list.devices);
    self->id = device->id;
    tr_model_changed(self, why);
}

void tr_device_choice_set_list(TrDeviceChoice *self, const tr_device_list *list)
{
    self->list = *list;
    tr_error error;
    const tr_device_info *found = tr_device_list_find(&self->list, self->wanted, &error);
    if (!found) {
        tr_error unused;
        found = tr_device_list_find(&self->list, "auto", &unused);
        tr_messages_report(self->messages, TR_TOPIC_OTHER,
                           self->recalled ? _("Using %s: the device from last time, %s, is gone")
                                          : _("Using %s, not the device asked for: %s"),
                           found->name, self->recalled ? self->wanted : error.message);
    }
    use(self, found, "found");
}

void tr_device_choice_choose(TrDeviceChoice *self, const char *name)
{
    tr_error error;
    const tr_device_info *found = tr_device_list_find(&self->list, name, &error);
    if (!found)
        tr_messages_report(self->messages, TR_TOPIC_OTHER, "%s", error.message);
    else if (found->id != self->id)
        use(self, found, "chosen");
}

/* The list ends with the host, so a run of failures ends too. */
bool tr_device_choice_fall_back(TrDeviceChoice *self, const tr_error *cause)
{
    if (self->index + 1 >= self->list.count)
        return false;
    const tr_device_info *next = &self->list.devices[self->index + 1];
    tr_messages_report(self->messages, TR_TOPIC_OTHER, _("Now using %s, because %s"), next->name,
                       cause->message);
    use(self, next, "failed");
    return true;
}

void tr_device_choice_finish_on_host(TrDeviceChoice *self)
{
    if (self->index + 1 < self->list.count)
        use(self, &self->list.devices[self->list.count - 1], "closing");
}

TrDeviceChoice *tr_device_choice_new(TrMessages *messages, const char *wanted, bool recalled)
{
    TrDeviceChoice *self = g_object_new(tr_device_choice_get_type(), NULL);
    tr_error error;
    if (!(self->evaluator = tr_evaluator_new(&error)))
        g_error("%s", error.message);
    self->messages = messages;
    self->wanted = g_strdup(wanted ? wanted : "");
    self->recalled = recalled;
    return self;
}

static void clear(GObject *object)
{
    tr_evaluator_free(TR_DEVICE_CHOICE(object)->evaluator);
    g_free(TR_DEVICE_CHOICE(object)->wanted);
}

TR_DEFINE_MODEL(TrDeviceChoice, tr_device_choice, TR_CLEAR(clear),
                TR_PROPERTIES(klass,
                              {"id", G_TYPE_STRING, offsetof(TrDeviceChoice, id), TR_READ_ONLY}))
