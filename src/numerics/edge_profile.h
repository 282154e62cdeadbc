/* The profile across an edge, and the flaws in it that would pass for blur. */
#pragma once

#include <stddef.h>

/* The pixels that lie at about one distance from the edge. Bins are in the order of distance. */
typedef struct {
    double count, distance, value; /* sums at first, and then means */
    double lowest, highest;
} tr_edge_bin;

/* Tukey's window: 1 as far as `flat`, or over the inner half of `reach` at most, so that it leaves
 * the blur's shape alone. Then it falls to 0, so that noise far from the edge counts for little. */
double tr_edge_window(double distance, double flat, double reach);

/* How far the window is flat, in the edge's rises from 10 % to 90 %. */
#define TR_EDGE_FLAT_RISES 1.5

/* Each is a share of the edge's height, beyond what noise explains. */
typedef struct {
    double tilt;        /* how much the level changes over the outer halves of its sides */
    double second_step; /* the largest one that is apart from the edge's own */
    double outlier;     /* the most that one pixel changes the MTF, for each cycle a pixel */
} tr_edge_flaws;

/* The bins reach to both sides of 0. `noise` is one pixel's sd, and `rise` is in pixels. */
tr_edge_flaws tr_find_edge_flaws(const tr_edge_bin *bins, size_t count, double noise, double rise);
