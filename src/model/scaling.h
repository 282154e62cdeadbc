/* A factor and an offset, which turn the numbers that a device reduces into values in a unit. */
#pragma once

#include <stdbool.h>

/* {0} changes nothing. */
typedef struct {
    double factor, offset;
} tr_scaling;

/* A factor of 1 without an offset gives {0}, so that integers stay integers. */
static inline tr_scaling tr_scaling_of(double factor, double offset)
{
    return factor == 1 && offset == 0 ? (tr_scaling){0} : (tr_scaling){factor, offset};
}

static inline bool tr_scaling_is_set(tr_scaling scaling)
{
    return scaling.factor != 0;
}

static inline double tr_scaled(tr_scaling scaling, double number)
{
    return tr_scaling_is_set(scaling) ? scaling.factor * number + scaling.offset : number;
}

static inline double tr_unscaled(tr_scaling scaling, double value)
{
    return tr_scaling_is_set(scaling) ? (value - scaling.offset) / scaling.factor : value;
}

/* For a difference or a spread, from which the offset cancels. */
static inline double tr_scaled_difference(tr_scaling scaling, double difference)
{
    return tr_scaling_is_set(scaling) ? scaling.factor * difference : difference;
}
