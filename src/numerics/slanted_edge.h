/* The modulation transfer function (MTF) of a straight edge that is slanted to the pixels. Because
 * of the slant, each line of pixels meets the edge at another phase, and together they sample it
 * more finely than one line does. */
#pragma once

#include "base/progress.h"
#include "numerics/edge_profile.h"

#include <stddef.h>

/* Lines of pixels that each cross the edge. `read` gives NaN for a pixel that does not count. */
typedef struct {
    uint32_t count, length;
    uint32_t pitch;  /* along a line, from one pixel that can count to the next: 2 in a mosaic */
    uint32_t period; /* how far an edge along an axis moves until the lines see it as before */
    double (*read)(const void *context, uint32_t line, uint32_t place);
    const void *context;
    double quantum; /* the step between the values that pixels can take, or 0 */
    tr_progress *progress;
} tr_edge_lines;

typedef enum {
    TR_EDGE_FOUND,
    TR_EDGE_TOO_SMALL,
    TR_EDGE_TOO_FAINT,
    TR_EDGE_NOT_STRAIGHT,
    TR_EDGE_NEAR_0,
    TR_EDGE_NEAR_45,
} tr_edge_outcome;

/* One step of the edge's profile, which goes from 0 to 1 in all. */
typedef struct {
    double at, width; /* in pixels, at right angles to the edge */
    double rise;
} tr_edge_step;

/* The rest means something only if it was found. Distances are in pixels. */
typedef struct {
    tr_edge_outcome outcome;
    double place, slope; /* where it crosses the middle line, and how that moves with each line */
    double rise_10_90;
    double room;    /* from the edge to the nearer side of the pixels */
    double wander;  /* the sd of its distance from a straight line, beyond what noise explains */
    double noise;   /* the sd that noise gives the MTF, for each cycle a pixel */
    double levels;  /* how many quanta high it is, or infinity */
    double missing; /* the share of the pixels on its rise that do not count */
    bool is_undersampled; /* the lines meet it at too few phases for how sharp it is */
    tr_edge_flaws flaws;
    size_t step_count;
    tr_edge_step *steps; /* the caller's to free, whatever the outcome */
} tr_edge;

/* Fails only for lack of memory, or when cancelled. */
bool tr_measure_edge(const tr_edge_lines *lines, tr_edge *edge, tr_error *error);

/* Frequencies are in cycles a pixel, up to this. */
#define TR_EDGE_HIGHEST_FREQUENCY 1.0

double tr_edge_mtf(const tr_edge *edge, double frequency);

/* The lowest frequency at which the MTF has fallen to `level`, or NaN if it never does. */
double tr_edge_frequency_at(const tr_edge *edge, double level);
