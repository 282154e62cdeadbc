/* The values at the two ends of an axis. */
#pragma once

#include <math.h>
#include <stdbool.h>

/* `from` is below `to`, and above 0 if the axis is logarithmic. */
typedef struct {
    double from;
    double to;
    bool logarithmic;
} tr_range;

/* 0 at `from` and 1 at `to`. Not finite for a value that the axis cannot show. */
static inline double tr_range_fraction(tr_range range, double value)
{
    if (range.logarithmic)
        return log(value / range.from) / log(range.to / range.from);
    return (value - range.from) / (range.to - range.from);
}

static inline double tr_clamp(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}
