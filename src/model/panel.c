#include "model/panel.h"

#include <stddef.h>

static tr_point corner(const double corners[8], size_t index)
{
    return (tr_point){corners[2 * (index % 4)], corners[2 * (index % 4) + 1]};
}

/* Twice the signed area of the triangle that the other three corners make. */
static double area_opposite(const double corners[8], size_t index)
{
    const tr_point a = corner(corners, index + 1), b = corner(corners, index + 2),
                   c = corner(corners, index + 3);
    return (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
}

bool tr_panel_is_valid(const double corners[8])
{
    bool valid = true;
    for (size_t i = 0; i < 4; i++)
        valid = valid && area_opposite(corners, i) > 0;
    return valid;
}

/* Places on the panel are bilinear in homogeneous coordinates, in which each corner is weighted by
 * its depth. The depths are in the proportions of the opposite triangles' areas. */
tr_point tr_panel_point(const double corners[8], double across, double down)
{
    const double parts[] = {(1 - across) * (1 - down), across * (1 - down), across * down,
                            (1 - across) * down};
    tr_point sum = {0};
    double total = 0;
    for (size_t i = 0; i < 4; i++) {
        const double weight = parts[i] * area_opposite(corners, i);
        sum.x += weight * corner(corners, i).x;
        sum.y += weight * corner(corners, i).y;
        total += weight;
    }
    return (tr_point){sum.x / total, sum.y / total};
}
