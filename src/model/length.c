#include "model/length.h"

#include "base/error.h"

#include <math.h>
#include <string.h>

static double picometres_in(const char *unit)
{
    static const struct {
        const char *unit;
        double size;
    } lengths[] = {{"pm", 1},        {"angstrom", 100}, {"nm", 1e3}, {"um", 1e6},
                   {"mm", 1e9},      {"cm", 1e10},      {"m", 1e12}, {"km", 1e15},
                   {"inch", 25.4e9}, {"ft", 304.8e9}};
    for (size_t i = 0; i < TR_COUNT(lengths); i++)
        if (strcmp(unit, lengths[i].unit) == 0)
            return lengths[i].size;
    return NAN;
}

double tr_length_ratio(const char *from, const char *to)
{
    return strcmp(from, to) == 0 ? 1 : picometres_in(from) / picometres_in(to);
}
