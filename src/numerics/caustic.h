/* How a beam's diameter d changes along its axis z: d² = a + b z + c z², as in ISO 11146. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* All lengths are in one unit. */
typedef struct {
    double z, diameter;
} tr_beam_plane;

typedef struct {
    double m2;
    double m2_error; /* its standard error, from the scatter; NaN if there are only three planes */
    double waist;    /* a diameter */
    double z0, rayleigh;
    double divergence; /* the full angle, in radians */
    double scatter;    /* the sd of the diameters about the fit, as a share of them; or NaN */
} tr_caustic;

/* Fits the planes, whose diameters are above 0 and which lie at three places or more. False if the
 * best curve has no waist. */
bool tr_fit_caustic(const tr_beam_plane *planes, size_t count, double wavelength,
                    tr_caustic *caustic);

double tr_caustic_diameter(const tr_caustic *caustic, double z);
