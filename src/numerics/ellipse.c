#include "numerics/ellipse.h"

#include <math.h>

tr_ellipse_axes tr_axes_of(const tr_ellipse *ellipse)
{
    const double both = ellipse->xx + ellipse->yy;
    const double apart = hypot(ellipse->xx - ellipse->yy, 2 * ellipse->xy);
    return (tr_ellipse_axes){sqrt(8 * (both + apart)), sqrt(8 * (both - apart)),
                             atan2(2 * ellipse->xy, ellipse->xx - ellipse->yy) / 2};
}

tr_ellipse tr_ellipse_scaled(const tr_ellipse *ellipse, double x_size, double y_size)
{
    return (tr_ellipse){ellipse->x * x_size, ellipse->y * y_size, ellipse->xx * x_size * x_size,
                        ellipse->yy * y_size * y_size, ellipse->xy * x_size * y_size};
}

tr_ellipse tr_ellipse_between(const tr_ellipse *from, const tr_ellipse *to, double share)
{
    return (tr_ellipse){from->x + share * (to->x - from->x), from->y + share * (to->y - from->y),
                        from->xx + share * (to->xx - from->xx),
                        from->yy + share * (to->yy - from->yy),
                        from->xy + share * (to->xy - from->xy)};
}

double tr_ellipse_change(const tr_ellipse *from, const tr_ellipse *to)
{
    const tr_ellipse_axes before = tr_axes_of(from), after = tr_axes_of(to);
    const double moved = hypot(to->x - from->x, to->y - from->y);
    return fmax(fmax(moved, fabs(after.major - before.major)) / fmax(after.major, 1),
                fabs(after.minor - before.minor) / fmax(after.minor, 1));
}
