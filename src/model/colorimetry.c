#include "model/colorimetry.h"

#include <math.h>

/* Where Krystek's curve holds, in kelvin. */
#define COOLEST 1000.0
#define HOTTEST 15000.0

/* Further from the curve than this, a colour has no temperature. */
#define FURTHEST 0.05

const tr_primaries tr_srgb_primaries = {{0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}, {0.3127, 0.3290}};

tr_xyz tr_xyz_of(const tr_primaries *primaries, const double rgb[3])
{
    double shares[3];
    if (!tr_primaries_shares(primaries, shares))
        tr_primaries_shares(primaries = &tr_srgb_primaries, shares);
    const tr_chromaticity corners[] = {primaries->red, primaries->green, primaries->blue};
    tr_xyz sum = {0};
    for (int i = 0; i < 3; i++) {
        const double total = shares[i] * rgb[i];
        sum.x += total * corners[i].x;
        sum.y += total * corners[i].y;
        sum.z += total * (1 - corners[i].x - corners[i].y);
    }
    return sum;
}

tr_chromaticity tr_chromaticity_of(tr_xyz colour)
{
    const double total = colour.x + colour.y + colour.z;
    return total > 0 && colour.y > 0 ? (tr_chromaticity){colour.x / total, colour.y / total}
                                     : (tr_chromaticity){NAN, NAN};
}

tr_uv tr_uv_of(tr_chromaticity colour)
{
    const double divisor = 3 - 2 * colour.x + 12 * colour.y;
    return (tr_uv){4 * colour.x / divisor, 9 * colour.y / divisor};
}

/* The distance in CIE 1960 u, v to a black body's colour, by Krystek's rational approximation. */
static double from_black_body(tr_uv colour, double t)
{
    const double u = (0.860117757 + (1.54118254e-4 + 1.28641212e-7 * t) * t) /
                     (1 + (8.42420235e-4 + 7.08145163e-7 * t) * t);
    const double v = (0.317398726 + (4.22806245e-5 + 4.20481691e-8 * t) * t) /
                     (1 + (-2.89741816e-5 + 1.61456053e-7 * t) * t);
    return hypot(colour.u - u, colour.v * 2 / 3 - v);
}

double tr_colour_temperature(tr_chromaticity colour)
{
    const tr_uv own = tr_uv_of(colour);
    double low = COOLEST, high = HOTTEST;
    while (high - low > 1e-3) {
        const double third = (high - low) / 3;
        if (from_black_body(own, low + third) < from_black_body(own, high - third))
            high -= third;
        else
            low += third;
    }
    /* The approximation is good to a few kelvin, so further digits would say nothing. */
    return low > COOLEST && high < HOTTEST && from_black_body(own, low) <= FURTHEST ? round(low)
                                                                                    : NAN;
}
