/* The frame's pixels as the measurements see them, for drawing. Slow work is done on another
 * thread. It keeps an automatic contrast up to date. */
#pragma once

#include "app/models/display_settings.h"
#include "app/models/measurements.h"
#include "app/models/view.h"
#include "render/standouts.h"

G_DECLARE_FINAL_TYPE(TrPreview, tr_preview, TR, PREVIEW, TrModel)

TrPreview *tr_preview_new(TrMeasurements *measurements, TrFrame *frame, TrDeviceChoice *devices,
                          TrDisplaySettings *display, TrView *view);

/* Its image is NULL until one is open. */
const tr_picture *tr_preview_get_picture(TrPreview *self);

/* The unit of its values as people read it, or ""; and whether they are an estimated luminance. */
const char *tr_preview_get_unit(TrPreview *self);
bool tr_preview_is_estimate(TrPreview *self);

/* False while the picture lacks a correction or a mask that was asked for. */
bool tr_preview_is_exact(TrPreview *self);

/* They are sought only once the screen has too few pixels for the image; until then, NULL. */
const tr_standouts *tr_preview_get_standouts(TrPreview *self);
