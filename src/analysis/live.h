/* The scheduler for the newest only. A thread keeps an analysis's results up to date with one
 * frame. Each measurement keeps its last result and compares its own inputs, so nothing is
 * invalidated by hand, and a newer question takes the place of an older one, so the answers never
 * fall behind a drag.
 *
 * All the functions are for one thread, the owner's. None waits for a measurement, unless it says
 * so. */
#pragma once

#include "analysis/evaluator.h"

typedef struct tr_live tr_live;

/* The latest that has been collected for a measurement: a result, an error, or neither yet. */
typedef struct {
    tr_result *result;
    tr_error error;
    bool stale; /* it answers an older question, and a new answer is on its way */
} tr_answer;

/* `wake` is called on the other thread when the devices have been found, and whenever there is
 * something to collect. `device` is started at once, while the first image is still being read. If
 * it is NULL, none is even looked for. The evaluator must outlive the scheduler. */
tr_live *tr_live_start(tr_evaluator *evaluator, const char *device, void (*wake)(void *context),
                       void *context, tr_error *error);

/* Cancels, waits for the thread to end, and frees all. Accepts NULL. */
void tr_live_stop(tr_live *live);

/* NULL until they have been found. */
const tr_device_list *tr_live_devices(tr_live *live);

/* Asks the question: this analysis, whose files are loaded, of this image, on this device.
 * Measurements run in their order. While only its arguments change, the first is let finish, so
 * that a plot follows a drag however slow the device is; the others give way to it. If it was
 * answered from kept sums, it runs once more after them all, for its timing. A NULL image forgets
 * every answer. After a failure the old question stands. */
bool tr_live_ask(tr_live *live, tr_image *image, const tr_analysis *analysis, const char *device,
                 tr_error *error);

/* Runs a measurement again, for its timing. Its answer does not turn stale. */
void tr_live_repeat(tr_live *live, const char *name);

/* For how much longer it may hold back heavy measurements, in case a drag goes on. */
double tr_live_rest_ms(tr_live *live);

/* Waits at most so long for the first measurement's newest answer to be ready to collect. */
void tr_live_wait(tr_live *live, double milliseconds);

/* Takes in what has arrived, and returns how many answers changed. Answers change only here and in
 * tr_live_ask(). `seen`, unless NULL, is called for each, and must not ask. */
typedef void tr_live_seen(void *context, const char *name, const tr_answer *answer);
uint32_t tr_live_collect(tr_live *live, tr_live_seen *seen, void *context);

/* NULL if the analysis has no such measurement. Valid until the next tr_live_ask(). */
const tr_answer *tr_live_answer(const tr_live *live, const char *name);
