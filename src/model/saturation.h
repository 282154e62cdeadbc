/* Finds the saturated pixels of an image, from its samples as they are held. A file seldom says
 * where its sensor stops, so a level such as 4095 in a 16-bit file is recognised from the pixels.
 */
#pragma once

#include "model/mask.h"
#include "model/values.h"

/* The highest finite sample in part of a row, over the channels that are measured. */
typedef struct {
    double value;
    uint32_t count; /* of the pixels that are saturated if this is a limit; else 0 */
} tr_row_top;

/* Whether a sample is at the file's own limit, and whether it is where a usual sensor stops. */
bool tr_is_file_limit(const tr_image_info *info, double sample);
bool tr_is_sensor_limit(const tr_image_info *info, double sample);

/* Fewer pixels may be at a sensor's limit by chance. */
#define TR_LEAST_AT_SENSOR_LIMIT 3

/* One bit for each channel whose saturation would spoil the mix. Alpha is coverage, and has none.
 */
uint32_t tr_saturating_channels(const tr_image_info *info, const tr_mix *mix);

tr_row_top tr_find_row_top(const tr_image *image, uint32_t channels, uint32_t x, uint32_t y,
                           uint32_t width);

/* How many pixels are saturated, judging by the tops of all of an image's rows. */
uint64_t tr_count_saturated(const tr_image_info *info, const tr_row_top *tops, uint32_t rows);

/* Those pixels, in a mask for the caller to release. It is NULL if there are none. A `level`
 * other than 0 takes the place of the file's. Pixels outside `data` are not looked at. */
bool tr_find_saturated(const tr_image *image, uint32_t channels, double level, const tr_mask *data,
                       tr_mask **mask, tr_error *error);
