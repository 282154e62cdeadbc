/* The pixel sizes in an OME-TIFF's XML. */
#pragma once

#include "base/error.h"
#include "model/scale.h"

#include <stdint.h>

typedef struct {
    tr_scale scale;
    const char *problem; /* why a size that is declared cannot be used: a static string, or NULL */
} tr_ome_size;

/* Starts as {0}. */
typedef struct {
    tr_ome_size *images;
    uint32_t image_count;
    uint32_t *owners; /* for each directory, 1 + the index of its image, or 0 if none claims it */
    uint32_t directory_count;
    bool sizes_differ;
    bool malformed;
} tr_ome;

/* Fails only for want of memory. Clear `ome` either way. */
bool tr_ome_parse(const char *text, uint32_t directory_count, tr_ome *ome, tr_error *error);
void tr_ome_clear(tr_ome *ome);

/* The pixel size of the image that a directory belongs to. */
tr_ome_size tr_ome_size_of(const tr_ome *ome, uint32_t directory);
