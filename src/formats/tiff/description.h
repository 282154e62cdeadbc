/* What a TIFF says about its pixels beyond their layout: the descriptions that ImageJ, OME and
 * tifffile put in the first page, the resolution, and a gel scanner's tags. */
#pragma once

#include "formats/tiff/imagej.h"
#include "formats/tiff/ome.h"
#include "formats/tiff/pages.h"

#define TR_TIFF_MOST_AXES 32

/* The array that tifffile wrote. `letters` is empty unless its axes were named. */
typedef struct {
    uint32_t count;
    uint64_t sizes[TR_TIFF_MOST_AXES];
    char letters[TR_TIFF_MOST_AXES + 1];
} tr_tiff_shape;

/* Starts as {0}. */
typedef struct {
    bool is_imagej;
    tr_imagej imagej;
    tr_ome ome;
    tr_tiff_shape shape;
    uint64_t samples; /* in all of a stack that tifffile wrote with one directory, or 0 */
} tr_tiff_description;

/* Fails only for want of memory. Clear the description either way. */
bool tr_tiff_description_parse(tr_tiff_description *description, const char *text, const char *path,
                               const tr_tiff_pages *pages, tr_error *error);
void tr_tiff_description_clear(tr_tiff_description *description);

/* Sets the pixel size of a page, or notes why the one that is declared cannot be used.
 * `in_centimetres` is whether that is the unit of the page's resolution. */
void tr_tiff_describe_scale(const tr_tiff_description *description, const tr_tiff_pages *pages,
                            const tr_tiff_page *page, bool in_centimetres, tr_image_info *info);

/* Sets the colour mosaic of a page that has one. */
void tr_tiff_describe_mosaic(const tr_tiff_page *page, tr_image_info *info);

/* The mapping of a gel scan, whose `power` is not 0. */
bool tr_tiff_gel_mapping(const tr_tiff_gel *gel, tr_mapping *mapping, tr_error *error);
