/* The frame's pixels as the measurements see them, for drawing. Slow work is done on another
 * thread. It keeps an automatic contrast up to date. */
#pragma once

#include "app/base/wording.h"
#include "app/models/display_settings.h"
#include "app/models/measurements.h"
#include "app/models/view.h"
#include "render/standouts.h"

G_DECLARE_FINAL_TYPE(TrPreview, tr_preview, TR, PREVIEW, TrModel)

TrPreview *tr_preview_new(TrMeasurements *measurements, TrFrame *frame, TrDeviceChoice *devices,
                          TrDisplaySettings *display, TrView *view);

/* Its image is NULL until one is open. */
const tr_picture *tr_preview_get_picture(TrPreview *self);

/* The unit of its values as people read it, or "". The second also says if they are an estimate. */
const char *tr_preview_get_unit(TrPreview *self);
tr_words tr_preview_say_unit(TrPreview *self);

/* False while the picture lacks a correction or a mask that was asked for. */
bool tr_preview_is_exact(TrPreview *self);

/* They are sought only once the screen has too few pixels for the image; until then, NULL. */
const tr_standouts *tr_preview_get_standouts(TrPreview *self);
