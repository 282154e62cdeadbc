/* A named set of an image's pixels, whatever outline it came from. It is held as runs along the
 * rows, so its memory follows its border and not its bounding box: 10,000 labels that are scattered
 * over one image take no more than the image. */
#pragma once

#include "model/mask.h"

#define TR_MAX_REGIONS 100000
#define TR_MAX_RUNS 50000000 /* in all the regions of a list */

/* The pixels from x up to, but without, x + length in row y. */
typedef struct {
    uint32_t x, y, length;
} tr_pixel_run;

/* {0} has no name and no pixels. It owns its name and its runs. */
typedef struct {
    char *name;
    tr_rect box;        /* the smallest that holds its pixels, inside the image; or empty */
    uint64_t area;      /* in pixels */
    tr_pixel_run *runs; /* in reading order, and none touching; NULL if it fills its box */
    size_t run_count;
    bool is_cut; /* its outline also holds pixels that are outside the image */
} tr_region;

/* Its maker adds the regions, and from then on it is immutable and may be shared between threads.
 * Reference-counted. */
typedef struct {
    uint32_t count;
    tr_region *items;
    uint64_t run_count; /* stored, in all of them */
    uint64_t id;        /* never reused, so it can key a cache */
    atomic_uint references;
} tr_regions;

/* Appends a run, which must come after the region's others in reading order. One that touches the
 * last joins it. The box and the area follow. */
bool tr_region_add_run(tr_region *region, tr_pixel_run run, tr_error *error);

/* The copy of a named region owns its own name and runs. On failure it is {0}. */
bool tr_region_copy(const tr_region *region, tr_region *copy, tr_error *error);

/* Frees what the region owns, and leaves {0}. */
void tr_region_clear(tr_region *region);

/* How many runs it has, and one of them, also for a region that fills its box. */
static inline size_t tr_region_run_count(const tr_region *region)
{
    return region->runs ? region->run_count : region->box.height;
}

static inline tr_pixel_run tr_region_run(const tr_region *region, size_t index)
{
    const tr_rect box = region->box;
    return region->runs
               ? region->runs[index]
               : (tr_pixel_run){(uint32_t)box.x, (uint32_t)box.y + (uint32_t)index, box.width};
}

/* Sets or clears the region's pixels in a mask, as far as they are in its box. */
void tr_region_fill(const tr_region *region, tr_mask *mask, bool set);

/* How many of its pixels a mask holds. NULL holds them all. */
uint64_t tr_region_count_in(const tr_region *region, const tr_mask *mask);

/* How many of its pixels are such sites. */
uint64_t tr_region_count_sites(const tr_region *region, tr_sites sites);

/* An empty list with one reference. */
tr_regions *tr_regions_new(tr_error *error);

/* These refuse a count beyond its limit. */
bool tr_check_region_count(uint64_t count, tr_error *error);
bool tr_check_run_count(uint64_t count, tr_error *error);

/* Takes over what `region` owns and leaves it {0}, also on failure, as beyond a limit. */
bool tr_regions_add(tr_regions *regions, tr_region *region, tr_error *error);

/* Both accept NULL. */
tr_regions *tr_regions_ref(tr_regions *regions);
void tr_regions_unref(tr_regions *regions);
