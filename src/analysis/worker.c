#include "analysis/worker.h"

#include "backends/device.h"
#include "base/memory.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct tr_worker {
    tr_worker_listener listener;
    tr_engine *engine;
    char first_device[TR_DEVICE_ID_SIZE];
    tr_timing early; /* what starting it cost, until a result has said so */
    pthread_t thread;
    tr_progress progress;
    pthread_mutex_t lock; /* guards what follows, and writes to progress.cancelled */
    pthread_cond_t wake;
    tr_worker_job pending; /* none while its image is NULL */
    bool first_step;       /* the running job is at its first step */
    bool stopping;
};

static void release_job(tr_worker_job *job)
{
    for (uint32_t i = 0; job->image && i < job->step_count; i++)
        tr_correction_unref(job->steps[i].request.correction);
    tr_image_unref(job->image);
    job->image = NULL;
}

/* Waits for a job, and is false when it is time to stop. */
static bool take_job(tr_worker *worker, tr_worker_job *job)
{
    pthread_mutex_lock(&worker->lock);
    while (!worker->pending.image && !worker->stopping)
        pthread_cond_wait(&worker->wake, &worker->lock);
    *job = worker->pending;
    worker->pending.image = NULL;
    worker->first_step = true;
    atomic_store(&worker->progress.cancelled, false);
    pthread_mutex_unlock(&worker->lock);
    return job->image != NULL;
}

static bool may_go_on(tr_worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    worker->first_step = false;
    const bool wanted = !worker->pending.image && !atomic_load(&worker->progress.cancelled);
    pthread_mutex_unlock(&worker->lock);
    return wanted;
}

static void run_step(tr_worker *worker, const tr_worker_job *job, const tr_worker_step *step)
{
    tr_outcome outcome = {.serial = job->serial, .tag = step->tag};
    outcome.result =
        tr_analyse(worker->engine, job->image, &step->request, &worker->progress, &outcome.error);
    if (outcome.result && strcmp(outcome.result->device.id, worker->first_device) == 0) {
        outcome.result->timing.start_ms += worker->early.start_ms;
        if (outcome.result->companion)
            outcome.result->companion->timing = outcome.result->timing;
        worker->early.start_ms = 0;
    }
    if (outcome.result || outcome.error.kind != TR_ERROR_CANCELLED)
        worker->listener.step_done(worker->listener.context, &outcome);
}

/* A failure is left for the first job to meet again, and report. */
static void start_first_device(tr_worker *worker)
{
    tr_error unused;
    const tr_device *device =
        tr_engine_start(worker->engine, worker->first_device, &worker->early, &unused);
    snprintf(worker->first_device, sizeof worker->first_device, "%s",
             device ? device->info.id : "");
}

static void *work(void *data)
{
    tr_worker *worker = data;
    worker->listener.devices_found(worker->listener.context, tr_engine_devices(worker->engine));
    start_first_device(worker);
    tr_worker_job job;
    while (take_job(worker, &job)) {
        for (uint32_t i = 0; i < job.step_count && (i == 0 || may_go_on(worker)); i++)
            run_step(worker, &job, &job.steps[i]);
        release_job(&job);
    }
    return NULL;
}

static void free_worker(tr_worker *worker)
{
    if (worker->engine)
        tr_engine_free(worker->engine);
    pthread_cond_destroy(&worker->wake);
    pthread_mutex_destroy(&worker->lock);
    free(worker);
}

tr_worker *tr_worker_start(tr_worker_listener listener, const char *device, tr_error *error)
{
    tr_worker *worker = tr_alloc(1, sizeof *worker, error);
    if (!worker)
        return NULL;
    worker->listener = listener;
    snprintf(worker->first_device, sizeof worker->first_device, "%s", device);
    pthread_mutex_init(&worker->lock, NULL);
    pthread_cond_init(&worker->wake, NULL);
    worker->engine = tr_engine_new(error);
    if (worker->engine) {
        if (pthread_create(&worker->thread, NULL, work, worker) == 0)
            return worker;
        tr_error_set(error, TR_ERROR_MEMORY, "cannot start a thread");
    }
    free_worker(worker);
    return NULL;
}

void tr_worker_submit(tr_worker *worker, const tr_worker_job *job)
{
    pthread_mutex_lock(&worker->lock);
    release_job(&worker->pending);
    worker->pending = *job;
    tr_image_ref(job->image);
    for (uint32_t i = 0; i < job->step_count; i++)
        tr_correction_ref(job->steps[i].request.correction);
    if (!worker->first_step)
        atomic_store(&worker->progress.cancelled, true);
    pthread_cond_signal(&worker->wake);
    pthread_mutex_unlock(&worker->lock);
}

void tr_worker_cancel(tr_worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    release_job(&worker->pending);
    atomic_store(&worker->progress.cancelled, true);
    pthread_mutex_unlock(&worker->lock);
}

void tr_worker_stop(tr_worker *worker)
{
    if (!worker)
        return;
    tr_worker_cancel(worker);
    pthread_mutex_lock(&worker->lock);
    worker->stopping = true;
    pthread_cond_signal(&worker->wake);
    pthread_mutex_unlock(&worker->lock);
    pthread_join(worker->thread, NULL);
    free_worker(worker);
}
