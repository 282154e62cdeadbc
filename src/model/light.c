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
bool tr_primaries_luminance(const tr_primaries *primaries, double weights[3])
{
    const tr_chromaticity corners[] = {primaries->red, primaries->green, primaries->blue};
    const tr_chromaticity white = primaries->white;
    const double whole = area(corners[0], corners[1], corners[2]) * white.y;
    bool usable = whole != 0;
    for (int i = 0; usable && i < 3; i++) {
        weights[i] = area(white, corners[(i + 1) % 3], corners[(i + 2) % 3]) * corners[i].y / whole;
        usable = fabs(weights[i]) <= LARGEST_WEIGHT;
    }
    return usable;
}
