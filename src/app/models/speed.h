/* How long the profile has taken on each device since the frame was shown.
 *
 * Property: repeat (writable; the profile runs again and again) */
#pragma once

#include "app/models/measurements.h"
#include "render/history.h"

G_DECLARE_FINAL_TYPE(TrSpeed, tr_speed, TR, SPEED, TrModel)

TrSpeed *tr_speed_new(TrMeasurements *measurements, TrFrame *frame, TrDeviceChoice *devices);

/* Its devices are indices into the device list. */
const tr_history *tr_speed_get_history(TrSpeed *self);
