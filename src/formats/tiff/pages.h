/* The chain of a TIFF's directories. We walk it ourselves, because libtiff parses each directory in
 * full on the way, and takes a chain or a tag that is cut off for one that is absent. */
#pragma once

#include "formats/common/input.h"
#include "model/image.h"

/* One frame: a directory, or one band of a directory that holds several grey bands. */
typedef struct {
    uint64_t offset;
    uint32_t directory; /* its place in the chain, from 0 */
    uint32_t band;
    uint32_t band_count;  /* 0 unless the samples of a pixel are separate frames */
    double pixel_size[2]; /* 1 / resolution in x and y, or 0; libtiff would round it to a float */
    uint32_t width, height, samples;
    uint8_t filters[4]; /* the colours of a 2×2 CFAPattern, as stored: 0 red, 1 green, 2 blue */
    bool is_mosaic;
    bool has_description;
    bool has_predictor;
    bool has_palette;
    const char *malformed_tag; /* the name of one that changes the values, or NULL */
} tr_tiff_page;

/* The tags of a gel scanner's file, as Molecular Dynamics defined them. */
typedef struct {
    uint32_t power;    /* of a sample, that gives its value: 1 or 2, and 0 in any other file */
    uint32_t scale[2]; /* the numerator and denominator of a factor after that */
    char unit[TR_VALUE_UNIT_SIZE];
} tr_tiff_gel;

typedef struct {
    tr_tiff_page *items; /* for the caller to free, even after a failure */
    uint32_t count;
    uint32_t metamorph_planes; /* that follow the first page's pixels; usually 0 */
    uint64_t metamorph_offset; /* of what it says about each of them */
    tr_tiff_gel gel;
} tr_tiff_pages;

/* Lists at least one page. Thumbnails, pyramid levels and masks are left out. */
bool tr_tiff_list_pages(const tr_input *input, tr_tiff_pages *pages, tr_progress *progress,
                        tr_error *error);
