#include "model/light.h"

#include <math.h>

/* Real colour spaces stay near 1. Beyond this, the primaries all but lie on a line. */
#define LARGEST_WEIGHT 100

/* Twice the signed area of a triangle. */
static double area(tr_chromaticity a, tr_chromaticity b, tr_chromaticity c)
{
    return (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
}

/* White is a mixture of the primaries, in the proportions of its barycentric coordinates. */
bool tr_primaries_shares(const tr_primaries *primaries, double shares[3])
{
    const tr_chromaticity corners[] = {primaries->red, primaries->green, primaries->blue};
    const tr_chromaticity white = primaries->white;
    const double whole = area(corners[0], corners[1], corners[2]) * white.y;
    bool usable = whole != 0;
    for (int i = 0; usable && i < 3; i++) {
        shares[i] = area(white, corners[(i + 1) % 3], corners[(i + 2) % 3]) / whole;
        usable = fabs(shares[i] * corners[i].y) <= LARGEST_WEIGHT;
    }
    return usable;
}

bool tr_primaries_luminance(const tr_primaries *primaries, double weights[3])
{
    if (!tr_primaries_shares(primaries, weights))
        return false;
    weights[0] *= primaries->red.y;
    weights[1] *= primaries->green.y;
    weights[2] *= primaries->blue.y;
    return true;
}
