#include "backends/line_steps.h"

#include "base/memory.h"

#include <math.h>

/* Keeps the offsets at which centre + offset × slope is from `low` to `high`. */
static void narrow(double centre, double slope, double low, double high, double *least,
                   double *most)
{
    if (slope == 0) {
        *most = centre >= low && centre <= high ? *most : -INFINITY;
        return;
    }
    const double from = ((slope > 0 ? low : high) - centre) / slope;
    const double to = ((slope > 0 ? high : low) - centre) / slope;
    *least = TR_MAX(*least, from);
    *most = TR_MIN(*most, to);
}

tr_line_step tr_line_step_near(const tr_line_settings *line, const double *centres, uint32_t index,
                               tr_rect area)
{
    const double *centre = centres + 4 * (size_t)index;
    tr_line_step step = {centre[0], centre[1], centre[2], centre[3], 0, 0};
    double least = -line->middle, most = line->width - 1 - line->middle;
    narrow(step.x, step.across_x, area.x - 1.0, (double)area.x + area.width, &least, &most);
    narrow(step.y, step.across_y, area.y - 1.0, (double)area.y + area.height, &least, &most);
    if (least <= most) {
        step.first = (uint32_t)ceil(least + line->middle);
        step.end = (uint32_t)floor(most + line->middle) + 1;
    }
    return step;
}
