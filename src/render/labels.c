#include "render/labels.h"

#include "numerics/range.h"

#include <stdlib.h>

#define GAP 3
#define MOST_COVERED 0.2

static int by_prominence(const void *a, const void *b)
{
    const tr_label *first = a, *second = b;
    if (first->prominence != second->prominence)
        return first->prominence > second->prominence ? -1 : 1;
    return (first->row > second->row) - (first->row < second->row);
}

static bool covers(const tr_label *label, tr_point point)
{
    return point.x >= label->corner.x && point.x <= label->corner.x + label->width &&
           point.y >= label->corner.y && point.y <= label->corner.y + label->height;
}

static bool clash(const tr_label *a, const tr_label *b)
{
    return covers(a, b->peak) || covers(b, a->peak) ||
           (a->corner.x < b->corner.x + b->width + GAP &&
            b->corner.x < a->corner.x + a->width + GAP &&
            a->corner.y < b->corner.y + b->height + GAP &&
            b->corner.y < a->corner.y + a->height + GAP);
}

/* Tries beyond the peak's top. Only if the plot ends there does it try each side, since a label
 * beside a crowded peak would seem to belong to the next. */
static bool place(tr_label *label, const tr_label *placed, size_t count, tr_point size,
                  tr_point outward)
{
    const tr_point ways[] = {outward, {-outward.y, outward.x}, {outward.y, -outward.x}};
    for (size_t way = 0; way < 3; way++) {
        const double x = label->peak.x + ways[way].x * (label->width / 2 + GAP);
        const double y = label->peak.y + ways[way].y * (label->height / 2 + GAP);
        label->corner = (tr_point){tr_clamp(x - label->width / 2, 0, size.x - label->width),
                                   tr_clamp(y - label->height / 2, 0, size.y - label->height)};
        if (covers(label, label->peak))
            continue;
        bool is_free = true;
        for (size_t i = 0; is_free && i < count; i++)
            is_free = !clash(label, &placed[i]);
        if (is_free || way == 0)
            return is_free;
    }
    return false;
}

size_t tr_place_labels(tr_label *labels, size_t count, double width, double height,
                       tr_point outward)
{
    if (count == 0)
        return 0;
    qsort(labels, count, sizeof *labels, by_prominence);
    const tr_label plot = {.width = width, .height = height};
    double room = MOST_COVERED * width * height;
    size_t placed = 0;
    for (size_t i = 0; i < count; i++) {
        tr_label label = labels[i];
        if (!covers(&plot, label.peak) || label.width > width || label.height > height)
            continue;
        if (label.width * label.height > room)
            break;
        if (!place(&label, labels, placed, (tr_point){width, height}, outward))
            continue;
        room -= label.width * label.height;
        labels[i] = labels[placed];
        labels[placed++] = label;
    }
    return placed;
}
