/* Places the labels of a plot's peaks, in pixels from the plot's top left. */
#pragma once

#include "model/shape.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    tr_point peak;
    double width, height;
    double prominence; /* not NaN */
    size_t row;        /* the caller's own, to know it by afterwards */
    tr_point corner;   /* its top left, once it is placed */
} tr_label;

/* Moves the labels that get a place to the front, the most prominent first, and returns how many
 * they are. They lie inside the plot, cover neither each other nor a labelled peak, and take at
 * most a fifth of its area. `outward` is the way that peaks point, as {0, -1} for upwards. */
size_t tr_place_labels(tr_label *labels, size_t count, double width, double height,
                       tr_point outward);
