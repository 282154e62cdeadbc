/* Finds a beam and measures it, apart from any table. All values are the device's. */
#pragma once

#include "model/result.h"
#include "numerics/gaussian_2d.h"
#include "numerics/power_widths.h"
#include "operations/moments.h"

typedef struct {
    tr_device *device;
    const tr_job *job;
    const char *why_not; /* if so, only the background and the noise mean anything */
    tr_ellipse beam;
    double background; /* under the beam's centre */
    double noise;
    tr_moments_accumulator inside; /* of the integration area */
    uint64_t lost;                 /* pixels of that area that are not finite */
    double width_noise;            /* the relative sd of a width */
    double change;                 /* of the ellipse in the last round */
    tr_gaussian_2d fit;
    tr_power_widths widths; /* if they were asked for */
} tr_beam_search;

/* A level background that was measured elsewhere, from so many pixels. */
typedef struct {
    double level, noise, pixels;
} tr_flat_background;

/* With NULL for `given`, the background is found around the beam. */
bool tr_find_beam(tr_device *device, const tr_job *job, const tr_flat_background *given,
                  bool with_widths, tr_beam_search *found, tr_error *error);

/* Warns of all that makes the widths of a beam that was found doubtful, except saturation itself.
 */
void tr_warn_of_beam_doubts(const tr_beam_search *found, bool saturated, tr_result *result);
