/* The pixel sizes, axes and times in an OME-TIFF's XML. */
#pragma once

#include "formats/tiff/pages.h"
#include "model/axes.h"

#include <stdint.h>

typedef struct {
    tr_scale scale;
    const char *problem; /* why a size that is declared cannot be used: a static string, or NULL */
} tr_ome_size;

/* A plane is what one directory holds, and is numbered in its image's order. */
typedef struct {
    tr_ome_size size;
    tr_stack_axis order[TR_STACK_AXES]; /* slowest first */
    uint32_t sizes[TR_STACK_AXES];      /* the samples of one pixel count as one channel */
    double interval_s;
    bool has_timestamps;
} tr_ome_image;

typedef struct {
    uint32_t image; /* from 1, and 0 if none claims the directory */
    uint64_t plane;
} tr_ome_owner;

typedef struct {
    uint32_t image;
    uint64_t plane;
    double time_s;
} tr_ome_timestamp;

/* Starts as {0}. */
typedef struct {
    tr_ome_image *images;
    uint32_t image_count;
    tr_ome_owner *owners; /* of each directory */
    uint32_t directory_count;
    tr_ome_timestamp *timestamps; /* sorted */
    uint32_t timestamp_count;
    const char *contradiction; /* what it says that cannot be: a static string, or NULL */
    bool has_runs;             /* it has a TiffData */
    bool counts_its_pages;     /* one of those names its directories, so the file may be a part */
    bool lacks_axes, has_unknown_time_unit;
    bool sizes_differ;
    bool is_binary_only; /* another file describes its pixels */
    bool malformed;
} tr_ome;

/* Fails only for want of memory. Clear `ome` either way. */
bool tr_ome_parse(const char *text, const char *path, uint32_t directory_count, tr_ome *ome,
                  tr_error *error);
void tr_ome_clear(tr_ome *ome);

/* The pixel size of the image that a directory belongs to. */
tr_ome_size tr_ome_size_of(const tr_ome *ome, uint32_t directory);

uint64_t tr_ome_plane_count(const tr_ome_image *image);

/* The number of the plane at this c, z and t, or UINT64_MAX if the image has none there. */
uint64_t tr_ome_plane_at(const tr_ome_image *image, const uint32_t index[TR_STACK_AXES]);

/* For qsort(). */
int tr_ome_compare_timestamps(const void *a, const void *b);

/* Fills blank axes with a position for each page. Refuses XML that contradicts itself or the file.
 */
bool tr_ome_declare_axes(const tr_ome *ome, const tr_tiff_pages *pages, tr_axes *axes,
                         tr_error *error);
