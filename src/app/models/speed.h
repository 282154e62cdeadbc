/* How long the profile has taken on each device since the frame was shown.
 *
 * Properties: headline (which of the last two devices is faster by wall time, or ""), remark (to go
 * with it), repeat (writable; the profile runs again and again) */
#pragma once

#include "app/models/measurements.h"
#include "render/history.h"

G_DECLARE_FINAL_TYPE(TrSpeed, tr_speed, TR, SPEED, TrModel)

TrSpeed *tr_speed_new(TrMeasurements *measurements, TrFrame *frame, TrDeviceChoice *devices);

/* Brings the headline and the remark up to date. It is left to the caller, so that labels need not
 * change at every run. */
void tr_speed_compare(TrSpeed *self);

/* Its devices are indices into the device list. */
const tr_history *tr_speed_get_history(TrSpeed *self);
