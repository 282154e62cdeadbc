/* The light that reaches the eye from a view, and the glare sources in it. */
#pragma once

#include "backends/glare.h"
#include "operations/run.h"

typedef struct {
    const tr_region *pixels;   /* those of its peaks too */
    tr_glare_accumulator sums; /* without its peaks */
} tr_glare_source;

/* It starts as {run, lens}. Luminances are in cd/m², and solid angles in steradians. */
typedef struct {
    const tr_run *run;
    tr_lens lens;

    tr_regions *seen; /* one region: the run's pixels that are in view */
    tr_glare_accumulator background, all;
    uint32_t source_count;
    tr_glare_source *sources; /* the most light first */
    tr_regions *groups, *peaks;
} tr_glare_view;

/* Fills `seen`. The other calls need it. */
bool tr_glare_view_open(tr_glare_view *view, tr_error *error);

/* The mean luminance by solid angle. NaN if no pixel has a value. */
bool tr_glare_view_mean(const tr_glare_view *view, double *mean, tr_error *error);

/* Fills the rest. Sources are made of the pixels above the threshold. */
bool tr_glare_view_find_sources(tr_glare_view *view, double threshold, tr_error *error);

void tr_glare_view_close(tr_glare_view *view);
