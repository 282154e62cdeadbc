/* The background under a beam, and its noise. A bounded sample of pixels, read here, finds its
 * shape; sums on the device then make it precise. All values are the device's. */
#pragma once

#include "operations/moments.h"

typedef struct {
    tr_shading shading;
    double noise;   /* its sd; NaN if the region has no values */
    double quantum; /* the step between the values that pixels really take, or 0 */
    double least;   /* a smaller difference is lost in rounding */
} tr_background;

/* What the pixels around a beam say about the background beneath it. */
typedef struct {
    tr_background background; /* as the sample has it */
    size_t terms;             /* of the shading, as far as there is room to fit them */
    double diameters;         /* of the rectangle about the beam that is left out */
    tr_moments_settings window;
    tr_placed_value *pixels; /* the sample; see tr_surroundings_open() */
    size_t count;
    double *scratch;
} tr_surroundings;

/* Fits a background to the whole region, of which a beam may light up to half. Release the
 * surroundings with tr_surroundings_clear(), also after a failure. */
bool tr_surroundings_open(tr_surroundings *around, const tr_job *job, tr_error *error);
void tr_surroundings_clear(tr_surroundings *around);

/* Fits it again to a window about the beam, without the beam. */
void tr_surroundings_centre(tr_surroundings *around, const tr_job *job, const tr_ellipse *beam);

/* The part of the window that is left to the beam. Where there is little room, it is a square on
 * its tip, which leaves only the corners, since they are farthest from the light. */
tr_moments_settings tr_surroundings_hole(const tr_surroundings *around, const tr_ellipse *beam);

/* Makes an area's weights those above the shading, and limits it to pixels that are at its level,
 * give or take the noise. */
tr_moments_settings tr_unlit_part(const tr_background *background, tr_moments_settings area);

/* The shading that suits the moments of the unlit part of the window, less those of the unlit part
 * of `hole`, which lies inside it. `pixels` gets the number of pixels whose mean is as precise. */
tr_shading tr_surroundings_refine(const tr_surroundings *around,
                                  const tr_moments_accumulator *in_window,
                                  const tr_moments_settings *hole,
                                  const tr_moments_accumulator *in_hole, double *pixels);
