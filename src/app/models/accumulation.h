/* The answers of measurements that take all the open frames together, each from a thread of its
 * own. */
#pragma once

#include "app/models/every_frame.h"
#include "app/models/measurement.h"

/* Whether a result is of such a measurement. */
bool tr_is_accumulated(const tr_result *result);

/* Whether a result comes from the open files. That of `m2 --table` does not. */
bool tr_is_of_frames(const tr_result *result);

/* The answer to a flattened measurement for these files, valid until the next call. If it is still
 * to be found, that is begun, and `arrived(owner)` says when to ask again. */
tr_answer tr_accumulation_answer(TrMeasurement *measurement, const tr_measurement *asked,
                                 const tr_decoded *frame, TrDeviceChoice *devices,
                                 void (*arrived)(gpointer owner), gpointer owner);

/* Whether its answer is on its way. That may take minutes, so the old one must not be exported. It
 * accepts NULL. */
bool tr_accumulation_is_running(TrMeasurement *measurement);

/* Cancels the work for a measurement, and drops its answer. */
void tr_accumulation_forget(TrMeasurement *measurement);
