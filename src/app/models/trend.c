#include "app/models/trend.h"

#include <gio/gio.h>

#define COLLECT_MS 150

typedef struct tr_trend_run {
    tr_every_frame frames;
    tr_result *like; /* the thread's own */
    tr_error error;
    guint kept; /* rows of the run before that still hold */
    bool collecting;
    GMutex lock;
    GArray *fresh; /* rows that the window has yet to collect */
} trend_run;

static void follow(TrTrend *self);

static void clear_row(gpointer data)
{
    tr_trend_row *row = data;
    tr_result_unref(row->like);
    g_free(row->failure);
    g_free(row->cells);
}

static GArray *rows_new(void)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(tr_trend_row));
    g_array_set_clear_func(rows, clear_row);
    return rows;
}

static bool is_like(const tr_result *a, const tr_result *b)
{
    bool alike =
        a && tr_rect_equal(a->box, b->box) && tr_scale_equal(&a->scale, &b->scale) &&
        a->warning_count == b->warning_count && a->table.cell_count == b->table.cell_count &&
        a->table.column_count == b->table.column_count && a->fails_limits == b->fails_limits;
    for (size_t i = 0; alike && i < a->table.cell_count; i++) {
        const tr_cell old = a->table.cells[i], fresh = b->table.cells[i];
        alike = fresh.kind != TR_CELL_TEXT ||
                (old.kind == TR_CELL_TEXT && g_str_equal(old.text, fresh.text));
    }
    for (size_t i = 0; alike && i < a->warning_count; i++)
        alike = g_str_equal(a->warnings[i].text, b->warnings[i].text);
    return alike;
}

static bool add_row(void *context, tr_batch_item *item)
{
    trend_run *run = context;
    tr_trend_row row = {.place = {item->file, item->frame},
                        .position = item->position,
                        .stamp = run->frames.stamps[item->file]};
    if (item->failed) {
        g_autofree char *name = tr_every_frame_name(&run->frames, item);
        row.failure = g_strdup_printf("%s: %s", name, item->error.message);
    } else {
        tr_result *result = item->results[0];
        const tr_table *table = &result->table;
        if (!is_like(run->like, result)) {
            tr_result_unref(run->like);
            run->like = tr_result_ref(result);
        }
        row.like = tr_result_ref(run->like);
        row.timing = result->timing;
        row.cells = g_new(tr_cell, table->cell_count);
        /* Texts must come from the result that is kept. */
        for (size_t i = 0; i < table->cell_count; i++)
            row.cells[i] =
                (table->cells[i].kind == TR_CELL_TEXT ? &row.like->table : table)->cells[i];
    }
    g_mutex_lock(&run->lock);
    g_array_append_val(run->fresh, row);
    g_mutex_unlock(&run->lock);
    return true;
}

static void run_in_thread(GTask *task, G_GNUC_UNUSED gpointer trend, gpointer data,
                          G_GNUC_UNUSED GCancellable *cancellable)
{
    trend_run *run = data;
    g_task_return_boolean(task, tr_every_frame_run(&run->frames, add_row, run, &run->error));
}

static gboolean collect(gpointer data)
{
    TrTrend *self = data;
    trend_run *run = self->run;
    if (!run->collecting) {
        g_array_set_size(self->rows, run->kept);
        tr_sequence_unref(self->sequence);
        self->sequence = tr_sequence_ref(run->frames.sequence);
        self->stale = self->complete = false;
        run->collecting = true;
    }
    gsize count;
    g_mutex_lock(&run->lock);
    g_autofree tr_trend_row *rows = g_array_steal(run->fresh, &count);
    g_mutex_unlock(&run->lock);
    g_array_append_vals(self->rows, rows, (guint)count);
    self->expected = run->kept + run->frames.total;
    tr_model_changed(self, NULL);
    return G_SOURCE_CONTINUE;
}

static void finish(G_GNUC_UNUSED GObject *trend, GAsyncResult *result, gpointer data)
{
    TrTrend *self = data;
    trend_run *run = self->run;
    g_clear_handle_id(&self->timer, g_source_remove);
    if (g_task_propagate_boolean(G_TASK(result), NULL) && !run->frames.progress.cancelled) {
        collect(self);
        self->complete = true;
    }
    self->run = NULL;
    tr_every_frame_clear(&run->frames);
    tr_result_unref(run->like);
    g_array_unref(run->fresh);
    g_mutex_clear(&run->lock);
    g_free(run);
    follow(self);
    tr_model_changed(self, NULL);
}

/* When a watched folder gains a file, only that one is measured. */
static void start(TrTrend *self, tr_sequence *sequence)
{
    trend_run *run = self->run = g_new0(trend_run, 1);
    tr_every_frame_init(&run->frames, sequence, self->question.measurements, self->devices);
    if (self->complete && !self->stale)
        run->frames.first_file = tr_sequence_shared_start(self->sequence, sequence);
    while (run->kept < self->rows->len &&
           g_array_index(self->rows, tr_trend_row, run->kept).place.file < run->frames.first_file)
        run->kept++;

    run->fresh = rows_new();
    g_mutex_init(&run->lock);
    self->timer = g_timeout_add(COLLECT_MS, collect, self);
    g_autoptr(GTask) task = g_task_new(self, NULL, finish, self);
    g_task_set_task_data(task, run, NULL);
    tr_device_choice_run(self->devices, task, run_in_thread);
}

static void outdate(TrTrend *self)
{
    g_clear_handle_id(&self->timer, g_source_remove);
    if (self->run)
        self->run->frames.progress.cancelled = true;
    self->stale = true;
    self->complete = false;
}

static void forget(TrTrend *self)
{
    outdate(self);
    g_array_set_size(self->rows, 0);
    self->expected = 0;
    g_clear_pointer(&self->sequence, tr_sequence_unref);
}

static void follow(TrTrend *self)
{
    const tr_decoded *frame = tr_frame_get(self->frame);
    if (!self->shown || !frame->image || tr_device_choice_get_list(self->devices)->count == 0)
        return;
    tr_analysis question = {0};
    tr_error error;
    tr_decoded along = *frame;
    along.options.plane = tr_stack_plane(frame, tr_loader_get_axis(self->loader));
    self->narrowed = tr_stack_has_choice(frame);
    if (!tr_question_over_frames(self->document, &along, &question, &error))
        g_error("%s", error.message);
    const uint32_t device = tr_device_choice_get_index(self->devices);
    const bool same = device == self->device && tr_analysis_equal(&question, &self->question);
    tr_analysis_clear(&self->question);
    self->question = question;
    self->device = device;
    const bool misread = !tr_is_read_as_asked(self->document, frame);
    if (!same || misread) {
        outdate(self);
        tr_model_changed(self, NULL);
    }
    if (!self->run && !misread && (!self->complete || self->sequence != frame->sequence))
        start(self, frame->sequence);
}

static void follow_frame(TrTrend *self)
{
    const tr_decoded *frame = tr_frame_get(self->frame);
    if (self->shown && !frame->follows) {
        forget(self);
        self->shown = tr_decoded_is_one_of_many(frame);
        tr_model_changed(self, NULL);
    }
    /* A file may be written again without being watched, and then only a step finds that out. */
    const tr_trend_row *row = tr_trend_open_row(self);
    if (row && !self->stale && !tr_stamp_equal(row->stamp, frame->stamp)) {
        outdate(self);
        tr_model_changed(self, NULL);
    }
    follow(self);
}

void tr_trend_show(TrTrend *self, bool shown)
{
    self->shown = shown;
    forget(self);
    tr_analysis_clear(&self->question);
    follow(self);
    tr_model_changed(self, NULL);
}

void tr_trend_hide(TrTrend *self)
{
    tr_trend_show(self, false);
}

TrTrend *tr_trend_new(TrDocument *document, TrFrame *frame, TrLoader *loader,
                      TrDeviceChoice *devices)
{
    TrTrend *self = g_object_new(tr_trend_get_type(), NULL);
    self->rows = rows_new();
    self->pins = g_ptr_array_new_with_free_func(tr_trend_curve_free);
    self->document = document;
    self->frame = frame;
    self->loader = loader;
    self->devices = devices;
    tr_model_follow(self, loader, "changed::axis", follow);
    tr_model_follow(self, frame, "changed", follow_frame);
    tr_model_follow(self, document, "changed", follow);
    tr_model_follow(self, devices, "changed", follow);
    return self;
}

static void clear(GObject *object)
{
    TrTrend *self = TR_TREND(object);
    g_array_unref(self->rows);
    g_ptr_array_unref(self->pins);
    tr_sequence_unref(self->sequence);
    tr_analysis_clear(&self->question);
}

TR_DEFINE_MODEL(
    TrTrend, tr_trend, TR_CLEAR(clear),
    TR_PROPERTIES(klass, {"shown", G_TYPE_BOOLEAN, offsetof(TrTrend, shown), TR_READ_ONLY},
                  {"complete", G_TYPE_BOOLEAN, offsetof(TrTrend, complete), TR_READ_ONLY},
                  {"stale", G_TYPE_BOOLEAN, offsetof(TrTrend, stale), TR_READ_ONLY}))
