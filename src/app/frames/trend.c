#include "app/frames/trend.h"

#define COLLECT_MS 150

typedef struct tr_trend_run {
    tr_sweep sweep;
    tr_engine *engine;
    tr_result *like; /* the thread's own */
    tr_error error;
    guint kept; /* rows of the run before that still hold */
    bool collecting;
    GMutex lock;
    GArray *fresh; /* rows that the window has yet to collect */
} trend_run;

static void follow(tr_trend *self);

static void clear_row(gpointer data)
{
    tr_trend_row *row = data;
    tr_result_unref(row->like);
    g_free(row->failure);
}

static GArray *rows_new(void)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(tr_trend_row));
    g_array_set_clear_func(rows, clear_row);
    return rows;
}

static bool is_like(const tr_result *a, const tr_result *b)
{
    return a && tr_rect_equal(a->request.region, b->request.region) &&
           tr_scale_equal(&a->request.scale, &b->request.scale) &&
           a->warning_count == b->warning_count && a->table.cell_count == b->table.cell_count;
}

static bool add_row(void *context, tr_place place, tr_result *result, tr_error *error)
{
    trend_run *run = context;
    tr_trend_row row = {.place = place, .stamp = run->sweep.stamp};
    if (result) {
        g_assert(result->table.cell_count <= TR_TREND_COLUMNS);
        if (!is_like(run->like, result)) {
            tr_result_unref(run->like);
            run->like = tr_result_ref(result);
        }
        row.like = tr_result_ref(run->like);
        row.timing = result->timing;
        memcpy(row.cells, result->table.cells, result->table.cell_count * sizeof(tr_cell));
    } else {
        tr_sweep_blame(&run->sweep, place, error);
        row.failure = g_strdup(error->message);
    }
    g_mutex_lock(&run->lock);
    g_array_append_val(run->fresh, row);
    g_mutex_unlock(&run->lock);
    return true;
}

static void run_in_thread(GTask *task, G_GNUC_UNUSED gpointer window, gpointer data,
                          G_GNUC_UNUSED GCancellable *cancellable)
{
    trend_run *run = data;
    g_task_return_boolean(task, tr_sweep_run(&run->sweep, run->engine, add_row, run, &run->error));
}

static void announce(const tr_trend *self)
{
    g_signal_emit_by_name(self->window->loader, "changed::trend");
}

static gboolean collect(gpointer data)
{
    tr_trend *self = data;
    trend_run *run = self->run;
    if (!run->collecting) {
        g_array_set_size(self->rows, run->kept);
        tr_sequence_unref(self->sequence);
        self->sequence = tr_sequence_ref(run->sweep.sequence);
        self->stale = self->complete = false;
        run->collecting = true;
    }
    gsize count;
    g_mutex_lock(&run->lock);
    g_autofree tr_trend_row *rows = g_array_steal(run->fresh, &count);
    g_mutex_unlock(&run->lock);
    g_array_append_vals(self->rows, rows, (guint)count);
    self->expected = run->kept + run->sweep.total;
    announce(self);
    return G_SOURCE_CONTINUE;
}

static void finish(G_GNUC_UNUSED GObject *window, GAsyncResult *result, gpointer data)
{
    tr_trend *self = data;
    trend_run *run = self->run;
    g_clear_handle_id(&self->timer, g_source_remove);
    if (g_task_propagate_boolean(G_TASK(result), NULL) && !run->sweep.progress.cancelled) {
        collect(self);
        self->complete = true;
    }
    self->run = NULL;
    tr_sweep_clear(&run->sweep);
    tr_result_unref(run->like);
    g_array_unref(run->fresh);
    g_mutex_clear(&run->lock);
    g_free(run);
    follow(self);
    announce(self);
    g_application_release(g_application_get_default());
}

/* When a watched folder gains a file, only that one is measured. */
static void start(tr_trend *self, tr_sequence *sequence)
{
    trend_run *run = self->run = g_new0(trend_run, 1);
    tr_sweep_init(&run->sweep, sequence, &self->request);
    if (self->complete && !self->stale)
        run->sweep.first_file = tr_sequence_shared_start(self->sequence, sequence);
    while (run->kept < self->rows->len &&
           g_array_index(self->rows, tr_trend_row, run->kept).place.file < run->sweep.first_file)
        run->kept++;
    run->engine = self->engine;
    run->fresh = rows_new();
    g_mutex_init(&run->lock);
    self->timer = g_timeout_add(COLLECT_MS, collect, self);
    /* A driver must not be left running while the process ends. */
    g_application_hold(g_application_get_default());
    g_autoptr(GTask) task = g_task_new(self->window, NULL, finish, self);
    g_task_set_task_data(task, run, NULL);
    g_task_run_in_thread(task, run_in_thread);
}

static void outdate(tr_trend *self)
{
    g_clear_handle_id(&self->timer, g_source_remove);
    if (self->run)
        self->run->sweep.progress.cancelled = true;
    self->stale = true;
    self->complete = false;
}

static void forget(tr_trend *self)
{
    outdate(self);
    g_array_set_size(self->rows, 0);
    self->expected = 0;
    g_clear_pointer(&self->sequence, tr_sequence_unref);
}

static bool asks_the_same(const tr_request *a, const tr_request *b)
{
    return tr_rect_equal(a->region, b->region) && a->correction == b->correction &&
           tr_values_equal(&a->values, &b->values) && a->spread == b->spread &&
           tr_scale_equal(&a->scale, &b->scale) && g_str_equal(a->device, b->device);
}

static void follow(tr_trend *self)
{
    const TrSession *session = self->window->session;
    if (!self->shown && !self->run) {
        g_clear_pointer(&self->engine, tr_engine_free);
        g_clear_pointer(&self->request.correction, tr_correction_unref);
    }
    if (!self->shown || !session->document.image || session->devices.count == 0)
        return;
    if (!asks_the_same(&self->request, &session->request)) {
        tr_correction_unref(self->request.correction);
        self->request = session->request;
        tr_correction_ref(self->request.correction);
        self->request.op = TR_OP_PROFILE;
        self->request.axis = TR_AXIS_FRAMES;
        self->request.shape = (tr_shape){0};
        outdate(self);
        announce(self);
    }
    if (!self->run && (!self->complete || self->sequence != session->document.sequence))
        start(self, session->document.sequence);
}

static void follow_document(TrWindow *window)
{
    tr_trend *self = tr_trend_of(window);
    const tr_document *document = &window->session->document;
    if (self->shown && !document->follows) {
        forget(self);
        self->shown = tr_document_is_one_of_many(document);
        announce(self);
    }
    /* A file may be written again without being watched, and then only a step finds that out. */
    const tr_trend_row *row = tr_trend_open_row(self);
    if (row && !self->stale && !tr_stamp_equal(row->stamp, document->stamp)) {
        outdate(self);
        announce(self);
    }
    follow(self);
}

static void follow_request(TrWindow *window)
{
    follow(tr_trend_of(window));
}

void tr_trend_hide(TrWindow *window)
{
    tr_trend_show(window, false);
}

static void clear(gpointer data)
{
    tr_trend *self = data;
    g_array_unref(self->rows);
}

tr_trend *tr_trend_of(TrWindow *window)
{
    tr_trend *self = tr_window_part(window, "tr-trend", sizeof *self, clear);
    if (self->window)
        return self;
    self->window = window;
    self->rows = rows_new();
    g_signal_connect(window, "unrealize", G_CALLBACK(tr_trend_hide), NULL);
    g_signal_connect_object(window->session, "changed::document", G_CALLBACK(follow_document),
                            window, G_CONNECT_SWAPPED);
    g_signal_connect_object(window->session, "changed::request", G_CALLBACK(follow_request), window,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(window->session, "changed::devices", G_CALLBACK(follow_request), window,
                            G_CONNECT_SWAPPED);
    return self;
}

void tr_trend_show(TrWindow *window, bool shown)
{
    tr_trend *self = tr_trend_of(window);
    tr_error error;
    if (shown && !self->engine && !(self->engine = tr_engine_new(&error))) {
        tr_session_report(window->session, _("Could not measure: %s"), error.message);
        return;
    }
    self->shown = shown;
    forget(self);
    follow(self);
    announce(self);
}
