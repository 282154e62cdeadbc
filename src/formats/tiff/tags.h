/* The tags of one directory, straight from the file. libtiff takes a private tag that is cut off
 * for one that is absent, and the types in which it gives one differ between its releases. */
#pragma once

#include "formats/common/input.h"

enum {
    TR_TAG_MODEL_PIXEL_SCALE = 33550,
    TR_TAG_MODEL_TIEPOINT = 33922,
    TR_TAG_ZEISS_SEM = 34118,
    TR_TAG_MODEL_TRANSFORMATION = 34264,
    TR_TAG_FEI_SFEG = 34680,
    TR_TAG_FEI_HELIOS = 34682,
    TR_TAG_GEO_KEYS = 34735,
    TR_TAG_GDAL_METADATA = 42112,
    TR_TAG_GDAL_NO_DATA = 42113,
};

typedef struct {
    uint16_t number;
    uint16_t type;
    uint64_t count;
    uint64_t offset; /* of its values */
} tr_tiff_tag;

typedef struct {
    const tr_input *input;
    bool big_endian;
    tr_tiff_tag *items; /* for the caller to free, even after a failure */
    uint32_t count;
} tr_tiff_tags;

bool tr_tiff_read_tags(const tr_input *input, uint64_t directory, tr_tiff_tags *tags,
                       tr_error *error);

/* NULL if it is missing. */
const tr_tiff_tag *tr_tiff_find_tag(const tr_tiff_tags *tags, uint16_t number);

/* A tag's bytes as a string for the caller to free. It is NULL if `tag` is, or holds no bytes. */
bool tr_tiff_tag_text(const tr_tiff_tags *tags, const tr_tiff_tag *tag, char **text,
                      tr_error *error);

/* Reads as many of a tag's first numbers as there is room for, and leaves the rest of the room as
 * it is. `tag` may be NULL. */
bool tr_tiff_tag_numbers(const tr_tiff_tags *tags, const tr_tiff_tag *tag, double *numbers,
                         size_t room, tr_error *error);
