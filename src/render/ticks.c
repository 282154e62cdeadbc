#include "render/ticks.h"

#include "base/error.h"

#include <stdio.h>

static double round_step(double least)
{
    const double power = pow(10, floor(log10(least)));
    const double mantissa = least / power * (1 - 1e-12);
    return power * (mantissa <= 1 ? 1 : mantissa <= 2 ? 2 : mantissa <= 5 ? 5 : 10);
}

/* Writes just the digits that tell ticks `step` apart, all in the unit that suits `largest`. */
static void write_label(tr_tick *tick, double step, double largest)
{
    const int step_power = (int)floor(log10(step) + 1e-9);
    const int top_power = (int)floor(log10(largest) + 1e-9);
    int unit = 0;
    if (top_power < -3 || (top_power >= 5 && step_power >= 3))
        unit = 3 * (int)floor(top_power / 3.0);
    const int decimals = unit > step_power ? unit - step_power : 0;
    const double shown = tick->value / pow(10, unit);
    const char *prefix = unit == 3 ? "k" : unit == 6 ? "M" : unit == 9 ? "G" : "";
    if (tick->value == 0)
        snprintf(tick->label, sizeof tick->label, "0");
    else if (unit == 0 || prefix[0])
        snprintf(tick->label, sizeof tick->label, "%.*f%s", decimals, shown, prefix);
    else
        snprintf(tick->label, sizeof tick->label, "%.*fe%d", decimals, shown, unit);
}

tr_ticks tr_ticks_for(tr_range range, double intervals, double least_step)
{
    tr_ticks ticks = {0};
    const double from = range.logarithmic ? log10(range.from) : range.from;
    const double to = range.logarithmic ? log10(range.to) : range.to;
    const double least = (to - from) / tr_clamp(intervals, 1, TR_MAX_TICKS - 1);
    if (!isnormal(least) || least < 0)
        return ticks;
    const double step = round_step(fmax(least, range.logarithmic ? 1 : least_step));
    const double first = ceil(from / step - 1e-9);
    while (ticks.count < TR_MAX_TICKS && first + ticks.count <= to / step + 1e-9) {
        const double at = (first + ticks.count) * step;
        tr_tick *tick = &ticks.ticks[ticks.count++];
        tick->value = range.logarithmic ? pow(10, at) : at;
        if (range.logarithmic)
            write_label(tick, tick->value, tick->value);
        else
            write_label(tick, step, fmax(fabs(from), fabs(to)));
    }
    return ticks;
}

tr_ticks tr_ticks_within_decades(tr_range range)
{
    static const double multiples[] = {1, 2, 5};
    tr_ticks ticks = {0};
    if (!isfinite(log10(range.from)))
        return ticks;
    const int first = (int)floor(log10(range.from));
    for (uint32_t i = 0; i < TR_MAX_TICKS; i++) {
        const int decade = first + (int)(i / TR_COUNT(multiples));
        const double power = pow(10, decade), value = multiples[i % TR_COUNT(multiples)] * power;
        if (!(value >= range.from && value <= range.to))
            continue;
        ticks.ticks[ticks.count].value = value;
        write_label(&ticks.ticks[ticks.count++], power, value);
    }
    return ticks;
}

static double value_at(tr_range range, double fraction)
{
    return range.logarithmic ? range.from * pow(range.to / range.from, fraction)
                             : range.from + (range.to - range.from) * fraction;
}

tr_range tr_range_part(tr_range range, double from, double to)
{
    const tr_range part = {value_at(range, from), value_at(range, to), range.logarithmic};
    const double span = part.to - part.from;
    const bool usable = isnormal(span) && span > 1e-13 * fabs(part.to) &&
                        (!part.logarithmic || isnormal(part.to / part.from));
    return usable ? part : range;
}
