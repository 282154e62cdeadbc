#include "export/log_writer.h"

#include "base/memory.h"
#include "export/export.h"
#include "export/log.h"
#include "sources/cameras/camera.h"

#include <pthread.h>

#define QUEUE_LENGTH 256

typedef struct {
    tr_result *result;
    char *file;
    tr_origin origin;
    int64_t time_ns;
    uint64_t dropped;
} queued_frame;

struct tr_log_writer {
    char *path;
    pthread_t thread;

    /* The thread's own, until it has ended. */
    tr_exporter exporter;
    tr_text rows;
    tr_result *first;
    tr_error error;

    pthread_mutex_t lock; /* for all below */
    pthread_cond_t changed;
    queued_frame queue[QUEUE_LENGTH];
    uint64_t added, written, dropped;
    bool closing, failed;
};

static bool write_frame(tr_log_writer *self, tr_log *log, const queued_frame *frame)
{
    const tr_table *table = &frame->result->table;
    if (!self->first) {
        self->first = tr_result_ref(frame->result);
        self->exporter.file_column = !tr_is_camera(frame->file);
    }
    if (memcmp(table->names, self->first->table.names, sizeof table->names) != 0)
        return tr_fail(&self->error, TR_ERROR_INPUT, "the measurement's columns have changed");
    tr_origin origin = frame->origin;
    origin.file = frame->file;
    self->rows.length = 0;
    tr_exporter_set_time(&self->exporter, frame->time_ns, frame->dropped);
    tr_exporter_add_table(&self->exporter, table, origin);
    return tr_text_ok(&self->rows, &self->error) &&
           tr_log_append(log, self->rows.data, self->rows.length, &self->error);
}

static void *write_queue(void *context)
{
    tr_log_writer *self = context;
    tr_log *log = tr_log_open(self->path, &self->error);
    bool ok = log != NULL;
    pthread_mutex_lock(&self->lock);
    for (self->failed = !ok; !self->closing || self->written < self->added; self->failed = !ok) {
        if (self->written == self->added) {
            pthread_cond_wait(&self->changed, &self->lock);
            continue;
        }
        const queued_frame frame = self->queue[self->written++ % QUEUE_LENGTH];
        pthread_mutex_unlock(&self->lock);
        ok = ok && write_frame(self, log, &frame);
        tr_result_unref(frame.result);
        free(frame.file);
        pthread_mutex_lock(&self->lock);
    }
    pthread_mutex_unlock(&self->lock);
    tr_error later;
    self->failed = !tr_log_close(log, ok ? &self->error : &later) || !ok;
    return NULL;
}

tr_log_writer *tr_log_writer_open(const char *path, tr_export_style style, tr_error *error)
{
    tr_log_writer *self = tr_alloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    style.format = TR_FORMAT_CSV;
    self->exporter = (tr_exporter){
        .out = &self->rows, .style = style, .frame_column = true, .live_columns = true};
    self->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    self->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    if ((self->path = tr_copy_string(path, error)) &&
        (pthread_create(&self->thread, NULL, write_queue, self) == 0 ||
         tr_fail(error, TR_ERROR_MEMORY, "cannot start a thread")))
        return self;
    free(self->path);
    free(self);
    return NULL;
}

bool tr_log_writer_add(tr_log_writer *self, tr_result *result, tr_origin origin, int64_t time_ns,
                       uint64_t dropped)
{
    tr_error unused;
    pthread_mutex_lock(&self->lock);
    char *file =
        self->added - self->written < QUEUE_LENGTH ? tr_copy_string(origin.file, &unused) : NULL;
    if (file)
        self->queue[self->added++ % QUEUE_LENGTH] =
            (queued_frame){tr_result_ref(result), file, origin, time_ns, self->dropped + dropped};
    self->dropped = file ? 0 : self->dropped + dropped + 1;
    const bool ok = !self->failed;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
    return ok;
}

bool tr_log_writer_close(tr_log_writer *self, tr_error *error)
{
    if (!self)
        return true;
    pthread_mutex_lock(&self->lock);
    self->closing = true;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
    pthread_join(self->thread, NULL);
    const bool ok = !self->failed;
    *error = self->error;
    tr_result_unref(self->first);
    tr_text_clear(&self->rows);
    free(self->path);
    free(self);
    return ok;
}
