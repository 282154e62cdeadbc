/* A beam as its first and second moments, and the ISO 11146 widths that follow from them. */
#pragma once

#include <math.h>

/* About the centre, with y down. */
typedef struct {
    double x, y;
    double xx, yy, xy;
} tr_ellipse;

#define TR_NO_ELLIPSE ((tr_ellipse){NAN, NAN, NAN, NAN, NAN})

typedef struct {
    double major, minor; /* 4σ; NaN for a negative variance */
    double turn; /* of the major axis, in radians from x towards y: clockwise as displayed */
} tr_ellipse_axes;

tr_ellipse_axes tr_axes_of(const tr_ellipse *ellipse);

/* How a rectangle about the ellipse is turned. The axes of one that is nearly round point wherever
 * noise or rounding has left them, and a rectangle that followed them would never settle. */
static inline double tr_turn_of_area(tr_ellipse_axes axes)
{
    return axes.minor > 0.95 * axes.major ? 0 : axes.turn;
}

/* The same beam in other units. */
tr_ellipse tr_ellipse_scaled(const tr_ellipse *ellipse, double x_size, double y_size);

/* `share` of the way from one to the other. */
tr_ellipse tr_ellipse_between(const tr_ellipse *from, const tr_ellipse *to, double share);

/* The most that the centre or a width differs, relative to the width. */
double tr_ellipse_change(const tr_ellipse *from, const tr_ellipse *to);
