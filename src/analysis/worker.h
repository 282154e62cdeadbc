/* A thread that owns an engine and keeps a window live. It has one pending job: a newer one takes
 * its place, so the answers never fall behind a drag. */
#pragma once

#include "analysis/engine.h"

#define TR_MAX_WORKER_STEPS 32

typedef struct {
    uint32_t tag; /* the caller's own; it comes back in the outcome */
    tr_request request;
} tr_worker_step;

/* The first step is let finish when a newer job arrives; the others are cancelled or skipped. */
typedef struct {
    uint64_t serial; /* the caller's own, too */
    tr_image *image;
    uint32_t step_count;
    tr_worker_step steps[TR_MAX_WORKER_STEPS];
} tr_worker_job;

typedef struct {
    uint64_t serial;
    uint32_t tag;
    tr_result *result; /* the receiver's to release; NULL if the step failed */
    tr_error error;
} tr_outcome;

/* Called on the worker's thread. A step that was cancelled or skipped has no outcome. */
typedef struct {
    void (*devices_found)(void *context, const tr_device_list *devices); /* once, and first */
    void (*step_done)(void *context, const tr_outcome *outcome);
    void *context;
} tr_worker_listener;

typedef struct tr_worker tr_worker;

/* `device` is started at once, while the first image is still being read. */
tr_worker *tr_worker_start(tr_worker_listener listener, const char *device, tr_error *error);

/* Copies the job and takes references to its image and corrections. Never waits for the running
 * one. */
void tr_worker_submit(tr_worker *worker, const tr_worker_job *job);

/* Drops the pending job and cancels all of the running one, which may still give one outcome. */
void tr_worker_cancel(tr_worker *worker);

/* Cancels, waits for the thread to end, and frees the worker. Accepts NULL. */
void tr_worker_stop(tr_worker *worker);
