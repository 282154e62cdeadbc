/* Runs a measurement that accumulates: frames go in one at a time, and one result comes out. Each
 * frame goes through the evaluator, so its values, regions and warnings are those of any other
 * measurement. Like the evaluator, this is not for the GTK thread. */
#pragma once

#include "analysis/batch.h"

typedef struct tr_accumulator tr_accumulator;

/* The measurement is flattened, and its files are loaded. It, the evaluator and what `how` points
 * to must outlive the accumulator. The automatic device is the host. */
tr_accumulator *tr_accumulator_new(tr_evaluator *evaluator, const tr_measurement *measurement,
                                   const tr_evaluation *how, tr_error *error);

/* Refuses a frame whose size or unit is not that of the first. After a failure, only free it. */
bool tr_accumulator_add(tr_accumulator *self, tr_image *image, const tr_position *position,
                        tr_error *error);

/* The result, for the caller to release. Call it once. */
tr_result *tr_accumulator_finish(tr_accumulator *self, tr_error *error);

/* Accepts NULL. */
void tr_accumulator_free(tr_accumulator *self);

/* All of that for a batch's files, whose frames are decoded on all cores. Without --frame, it takes
 * every frame of each. Of `files` it uses the paths, the evaluator, the device, the progress,
 * `tell` and, if it is set, `take`, which is shown each frame that has been added, and may say that
 * it is the last. A frame that fails ends the whole, with an error that names it.
 *
 * Unless `feed` is NULL, its frames take the place of the files', until it is cancelled. */
tr_result *tr_accumulate_batch(const tr_batch *files, tr_feed *feed,
                               const tr_measurement *measurement, tr_error *error);
