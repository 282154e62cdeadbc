/* How values become colours. Nothing here changes a measured number.
 *
 * Properties: black, white, automatic (the contrast was not set by hand); and writable: map (a
 * tr_colour_map), mark-clipped, logarithmic, contours, log-histogram */
#pragma once

#include "app/base/model.h"
#include "render/display.h"

G_DECLARE_FINAL_TYPE(TrDisplaySettings, tr_display_settings, TR, DISPLAY_SETTINGS, TrModel)

const tr_display *tr_display_settings_get(TrDisplaySettings *self);

/* Does nothing unless both are finite and black < white. */
void tr_display_settings_set_contrast(TrDisplaySettings *self, double black, double white);

/* Makes the contrast automatic, and sets it from this picture. */
void tr_display_settings_stretch(TrDisplaySettings *self, const tr_picture *picture);

/* Call it before a new picture is stretched. A declared luminance is shown on a logarithmic scale,
 * and values with a unit always through the map, so that the colour bar is true of them. */
void tr_display_settings_suit(TrDisplaySettings *self, const tr_image_info *info, bool has_unit);
