/* One measurement, and its latest answer for the frame on screen. The getters accept NULL.
 *
 * Properties: name, title (its operation's), result (for every region, as it is exported), selected
 * (the rows of the selected region, for drawing), error (or NULL), notice (the error or else every
 * warning, as sentences), stale (a newer answer is on its way) */
#pragma once

#include "analysis/live.h"
#include "app/base/model.h"

G_DECLARE_FINAL_TYPE(TrMeasurement, tr_measurement, TR, MEASUREMENT, TrModel)

/* The boxed type of a tr_result. */
GType tr_result_get_type(void);

TrMeasurement *tr_measurement_new(const char *name);

const char *tr_measurement_get_name(TrMeasurement *self);

/* NULL while it is not being measured. */
const tr_operation *tr_measurement_get_operation(TrMeasurement *self);

/* The results may be NULL, and are valid until the next change. */
tr_result *tr_measurement_get_result(TrMeasurement *self);
tr_result *tr_measurement_get_selected(TrMeasurement *self);
const tr_error *tr_measurement_get_error(TrMeasurement *self);
const char *tr_measurement_get_notice(TrMeasurement *self);
bool tr_measurement_is_stale(TrMeasurement *self);

/* For the list that owns it. `region` is the selected one's name, or NULL. */
void tr_measurement_set(TrMeasurement *self, const tr_operation *operation, const tr_answer *answer,
                        const char *region);
