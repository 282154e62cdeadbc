/* Reading and steering the measurements that point at pixels: extremes, clipping and the spot. */
#pragma once

#include "app/models/session.h"

typedef enum {
    TR_DARKEST,
    TR_BRIGHTEST,
} tr_extreme;

/* Where the statistics found it; NaN if they did not. */
tr_point tr_extreme_pixel(const TrSession *session, tr_extreme extreme);

/* The test of the first channel that is clipped, or else of the first channel; NULL if the image
 * cannot clip or the answers have not come. */
tr_result *tr_clipping_result(const TrSession *session);

/* Whether that test or a measurement has found saturated pixels. */
bool tr_is_clipped(const TrSession *session);

/* Measures the spot at the brightest pixel near a point of the canvas, or at the brightest of all.
 */
void tr_spot_pick(TrSession *session, tr_point screen);
void tr_spot_pick_brightest(TrSession *session);

/* From the background to the start pixel's value. Either may be NaN, and they need not rise. */
tr_range tr_spot_heights(const TrSession *session);

/* The threshold, as a fraction of those heights or as a value. It holds for later spots too. */
void tr_spot_set_fraction(TrSession *session, double fraction);
void tr_spot_set_threshold(TrSession *session, double threshold);

/* Also cancels it if it is still growing. */
void tr_spot_clear(TrSession *session);
