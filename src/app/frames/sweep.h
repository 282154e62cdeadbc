/* Runs one request on every frame of a sequence, in order, holding only a few frames at a time. */
#pragma once

#include "analysis/engine.h"
#include "app/state/document.h"

/* `result` is borrowed, and NULL if the frame failed for the reason in `error`. Returning false
 * ends the sweep, with whatever `error` then holds. */
typedef bool tr_sweep_visit(void *context, tr_place place, tr_result *result, tr_error *error);

typedef struct {
    tr_sequence *sequence;
    tr_request request;
    bool with_channels;  /* red, green and blue are measured too */
    uint32_t first_file; /* those before it are passed over */
    bool has_stacks;     /* a file has several frames; known before the first visit */
    tr_stamp stamp;      /* of the file, as the frame being visited was read */

    /* For any thread. */
    tr_progress progress; /* only to cancel with */
    _Atomic uint64_t done;
    _Atomic uint64_t total; /* 0 while the frames are being counted */
} tr_sweep;

/* Takes references to the sequence and the request's correction, until tr_sweep_clear(). */
void tr_sweep_init(tr_sweep *sweep, tr_sequence *sequence, const tr_request *request);
void tr_sweep_clear(tr_sweep *sweep);

/* Blocks, so not on the GTK thread. */
bool tr_sweep_run(tr_sweep *sweep, tr_engine *engine, tr_sweep_visit *visit, void *context,
                  tr_error *error);

/* From 0 to 1. */
double tr_sweep_fraction(const tr_sweep *sweep);

/* Puts the file's name and the frame's number in front of an error's message. */
void tr_sweep_blame(const tr_sweep *sweep, tr_place place, tr_error *error);
