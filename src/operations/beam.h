/* One frame's beam, for the operations that follow it through many frames. */
#pragma once

#include "numerics/ellipse.h"
#include "operations/run.h"

/* Gives the second moments of the beam in the run's region, in pixels, or TR_NO_ELLIPSE if there is
 * none. It adds every warning that `beam` would, which includes the check against a fitted
 * Gaussian, since that is what shows a halo or a second spot. */
bool tr_measure_beam(const tr_run *run, tr_ellipse *beam, tr_result *warnings, tr_error *error);
