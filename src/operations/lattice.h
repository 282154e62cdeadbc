/* A mosaic's red, blue, green1 or green2 sites as an image of their own, for the operations that
 * follow pixels to their neighbours. */
#pragma once

#include "operations/run.h"

typedef struct {
    tr_run run;   /* its job and saturated pixels are the lattice's; the rest is as it was given */
    int32_t x, y; /* where the lattice's first pixel is in the mosaic */
    int32_t step; /* 2, or 1 if the run is the given one, since it has no such sites */
    tr_mask *saturated;
} tr_lattice;

/* For the run of one region. Close it after a failure too. */
bool tr_lattice_open(const tr_run *run, tr_lattice *lattice, tr_error *error);
void tr_lattice_close(tr_lattice *lattice);

/* From the lattice's coordinates to the mosaic's. */
tr_point tr_lattice_point(const tr_lattice *lattice, tr_point point);
tr_rect tr_lattice_rect(const tr_lattice *lattice, tr_rect rect);

/* Refuses both greens together, which make no rows and columns. */
bool tr_check_lattice(const tr_job *job, tr_error *error);
