#include "app/models/export_all.h"

#include "app/base/wording.h"
#include "app/models/every_frame.h"
#include "base/atomic_file.h"
#include "operations/axis.h"

/* How long a device may take over one frame, once the window has gone. */
#define SILENCE_MS 2000

typedef struct {
    tr_every_frame frames;
    uint64_t checked; /* frames that were done when the device was last checked */
    bool as_plotted;
    tr_plot_options plotting;
    struct {
        tr_result *result;
        char *label;
    } pins[TR_MAX_PINS]; /* what `plotting` borrows, since pins may be removed meanwhile */
    char *path;
    tr_atomic_file *file;
    tr_text pending;
    tr_exporter exporter;
    tr_warning_digest warnings;
    bool failed;
    tr_error error;
} exporting;

struct _TrExportAll {
    TrModel parent;
    TrPlots *plots;
    TrDeviceChoice *devices;
    TrMessages *messages;
    exporting *job; /* NULL unless one is running */
    char *name;
    guint timer;
};

static bool flush(exporting *job)
{
    const size_t length = job->pending.length;
    job->pending.length = 0;
    return tr_text_ok(&job->pending, &job->error) &&
           tr_atomic_file_write(job->file, job->pending.data, length, &job->error);
}

static void keep_warnings(exporting *job, const char *place, tr_origin origin,
                          const tr_result *result)
{
    const char *missing = tr_exporter_missing_column(&job->exporter, &result->table);
    if (missing)
        tr_warning_digest_add(&job->warnings, place,
                              tr_say(_("its column %s is left out"), missing).text);
    const char *unplaced = tr_exporter_missing_position(&job->exporter, origin);
    if (unplaced)
        tr_warning_digest_add(&job->warnings, place, tr_say(_("its %s left out"), unplaced).text);
    for (size_t i = 0; i < result->warning_count; i++)
        tr_warning_digest_add(&job->warnings, place, result->warnings[i].text);
}

static bool write_frame(void *context, tr_batch_item *item)
{
    exporting *job = context;
    g_autofree char *place = tr_every_frame_name(&job->frames, item);
    tr_result *table = item->failed ? NULL
                       : job->as_plotted
                           ? tr_plotted_table(item->results[0], &job->plotting, &item->error)
                           : tr_result_ref(item->results[0]);
    if (table) {
        job->exporter.file_column = job->frames.sequence->count > 1;
        job->exporter.frame_column = job->frames.has_stacks;
        const tr_origin origin = {item->path, item->frame, item->position};
        tr_exporter_add_result(&job->exporter, table, origin);
        keep_warnings(job, place, origin, table);
    } else {
        tr_error_set(&job->error, item->error.kind, "%s: %s", place, item->error.message);
    }
    job->failed = !table || !flush(job);
    tr_result_unref(table);
    return !job->failed;
}

static bool write_all(exporting *job)
{
    job->file = tr_atomic_file_open(job->path, &job->error);
    if (!job->file)
        return false;
    const bool ran = tr_every_frame_run(&job->frames, write_frame, job, &job->error);
    tr_exporter_finish(&job->exporter);
    if (ran && !job->failed && flush(job))
        return tr_atomic_file_commit(job->file, &job->error);
    tr_atomic_file_abandon(job->file);
    return false;
}

static void write_in_thread(GTask *task, G_GNUC_UNUSED gpointer self, gpointer job,
                            G_GNUC_UNUSED GCancellable *cancellable)
{
    g_task_return_boolean(task, write_all(job));
}

static void end(TrExportAll *self)
{
    self->job = NULL;
    g_clear_handle_id(&self->timer, g_source_remove);
    tr_take_string(&self->name, NULL);
    tr_model_changed(self, NULL);
    g_application_release(g_application_get_default());
}

static void finish(GObject *object, GAsyncResult *result, gpointer data)
{
    TrExportAll *self = TR_EXPORT_ALL(object);
    g_autofree exporting *job = data;
    const bool written = g_task_propagate_boolean(G_TASK(result), NULL);
    g_autofree char *warnings = tr_warning_digest_finish(&job->warnings);
    if (job == self->job) {
        if (written && warnings)
            tr_messages_report(self->messages, TR_TOPIC_EXPORT,
                               _("Exported %s, with a warning about %s"), self->name, warnings);
        else
            tr_messages_exported(self->messages, job->path, written ? NULL : &job->error);
        end(self);
    }
    tr_every_frame_clear(&job->frames);
    for (uint32_t i = 0; i < job->plotting.pin_count; i++) {
        tr_result_unref(job->pins[i].result);
        g_free(job->pins[i].label);
    }
    tr_text_clear(&job->pending);
    g_free(job->path);
}

static void add_pin(exporting *job, uint32_t index, tr_result *result, const char *label)
{
    job->pins[index].result = tr_result_ref(result);
    job->plotting.pins[index].label = job->pins[index].label = g_strdup(label);
}

static void run(TrExportAll *self, exporting *job, const char *path, tr_export_style style)
{
    self->job = job;
    self->name = g_filename_display_basename(path);
    job->path = g_strdup(path);
    job->exporter = (tr_exporter){.out = &job->pending, .style = style};
    /* Closing the window must not cut the writing short. */
    g_application_hold(g_application_get_default());
    g_autoptr(GTask) task = g_task_new(self, NULL, finish, job);
    g_task_set_task_data(task, job, NULL);
    tr_device_choice_run(self->devices, task, write_in_thread);
    tr_model_changed(self, NULL);
}

void tr_export_all_start(TrExportAll *self, const tr_measurement *measurement, tr_axis axis,
                         const char *path, tr_export_style style)
{
    g_return_if_fail(measurement && !self->job);
    const tr_plot_side *side = tr_plots_side(self->plots, axis);
    exporting *job = g_new0(exporting, 1);
    tr_every_frame_init(&job->frames, tr_frame_get(self->plots->frame)->sequence, measurement,
                        self->devices);
    if (axis == TR_AXIS_ROWS && !tr_arguments_parse(&job->frames.measurement.arguments,
                                                    &tr_parameter_axis, "rows", &job->error))
        g_error("%s", job->error.message);
    job->as_plotted = axis != TR_AXIS_DEFAULT;
    if (job->as_plotted)
        job->plotting = side->plotting;
    /* The overlaid regions follow the pins. They are of the open frame, and would be wrong beside
     * any other. */
    uint32_t pins = 0;
    for (; pins < job->plotting.pin_count && !side->pins[pins]->is_region; pins++)
        add_pin(job, pins, side->pins[pins]->results[tr_plots_side_index(axis)],
                side->pins[pins]->label);
    job->plotting.pin_count = pins;
    if (pins == 0)
        job->plotting.compare = TR_COMPARE_OVERLAY;
    run(self, job, path, style);
}

static void start_on_host(TrExportAll *self, const exporting *old)
{
    exporting *job = g_new(exporting, 1);
    *job = (exporting){.as_plotted = old->as_plotted, .plotting = old->plotting};
    tr_every_frame_init(&job->frames, old->frames.sequence, &old->frames.measurement,
                        self->devices);
    g_strlcpy(job->frames.device, "host", sizeof job->frames.device);
    for (uint32_t i = 0; i < job->plotting.pin_count; i++)
        add_pin(job, i, old->pins[i].result, old->pins[i].label);
    run(self, job, old->path, old->exporter.style);
    g_printerr(_("transect: %s does not answer, so %s is measured on the host\n"),
               old->frames.device, self->name);
}

/* No device is at work while the frames are being counted. */
static gboolean check_device(gpointer data)
{
    TrExportAll *self = data;
    exporting *job = self->job;
    const uint64_t before = job->checked;
    job->checked = job->frames.done;
    if (job->frames.total == 0 || job->checked > before)
        return G_SOURCE_CONTINUE;
    const bool was_cancelled = atomic_exchange(&job->frames.progress.cancelled, true);
    end(self);
    if (!was_cancelled)
        start_on_host(self, job);
    return G_SOURCE_REMOVE;
}

void tr_export_all_see_through(TrExportAll *self)
{
    if (self->job && !self->timer && !g_str_equal(self->job->frames.device, "host"))
        self->timer = g_timeout_add(SILENCE_MS, check_device, self);
}

const char *tr_export_all_busy_with(TrExportAll *self)
{
    return self->name;
}

double tr_export_all_progress(TrExportAll *self)
{
    return self->job ? tr_every_frame_fraction(&self->job->frames) : 0;
}

void tr_export_all_cancel(TrExportAll *self)
{
    if (self->job)
        self->job->frames.progress.cancelled = true;
}

TrExportAll *tr_export_all_new(TrPlots *plots, TrDeviceChoice *devices, TrMessages *messages)
{
    TrExportAll *self = g_object_new(tr_export_all_get_type(), NULL);
    self->plots = plots;
    self->devices = devices;
    self->messages = messages;
    return self;
}

TR_DEFINE_MODEL(TrExportAll, tr_export_all,
                TR_PROPERTIES(klass,
                              {"name", G_TYPE_STRING, offsetof(TrExportAll, name), TR_READ_ONLY}))
