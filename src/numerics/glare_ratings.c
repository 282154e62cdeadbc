#include "numerics/glare_ratings.h"

#include <math.h>

#define DEGREES (180 / M_PI)
#define HIGHEST_INDEX 16

/* σ is the angle from the line of sight, and τ that around it, from straight up. */
static double guth_exponent(double sigma, double tau)
{
    return (35.2 - 0.31889 * tau - 1.22 * exp(-2 * tau / 9)) * sigma / 1e3 +
           (21 + 0.26667 * tau - 0.002963 * tau * tau) * sigma * sigma / 1e5;
}

static double iwata_exponent(const double ray[3])
{
    const double beta = atan2(hypot(ray[0], 1.15 * ray[1]), ray[2]) * DEGREES;
    return 0.00649 * beta + 0.00021 * beta * beta;
}

double tr_position_index(const double ray[3])
{
    /* The two formulas disagree on the horizon, so rounding must not put a source below it. */
    const double exponent = ray[1] > -1e-9
                                ? guth_exponent(atan2(hypot(ray[0], ray[1]), ray[2]) * DEGREES,
                                                atan2(fabs(ray[0]), fabs(ray[1])) * DEGREES)
                                : iwata_exponent(ray);
    return fmin(exp(exponent), HIGHEST_INDEX);
}

double tr_daylight_glare_probability(double sum, double illuminance)
{
    const double contrast = sum > 0 ? 0.092 * log10(1 + sum / pow(illuminance, 1.87)) : 0;
    const double probability = 5.87e-5 * illuminance + contrast + 0.159;
    return probability > 1 ? 1 : probability;
}

double tr_unified_glare_rating(double sum, double background)
{
    return sum == 0 ? 0 : background > 0 ? 8 * log10(0.25 * sum / background) : NAN;
}
