/* The formulas that rate discomfort glare, with the constants that evalglare uses. */
#pragma once

/* How much less a source glares for lying off the line of sight: from 1 to 16. The ray is as from
 * tr_lens_ray(). */
double tr_position_index(const double ray[3]);

/* For both, `sum` is Σ L² ω / P² over the sources, and `illuminance` is that at the eye, in lux. */
double tr_daylight_glare_probability(double sum, double illuminance);

/* 0 if there are no sources; else NaN unless the background's luminance is above 0. */
double tr_unified_glare_rating(double sum, double background);
