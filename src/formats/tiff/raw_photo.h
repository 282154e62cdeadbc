/* Most cameras wrap their raw photos in a TIFF whose first image is only a thumbnail. */
#pragma once

#include "formats/common/input.h"

/* Takes any file that starts as a TIFF does. One that is too damaged to tell is no raw photo. */
bool tr_tiff_is_raw_photo(const tr_input *input, bool *is_raw_photo, tr_error *error);

/* What LibRaw does not say of a DNG's raw images, or does not check. */
typedef struct {
    uint64_t last_start; /* of the strips or tiles of the first image */
    uint32_t active_top, active_left;
    bool is_scattered; /* in planes, or uncompressed and not in one run of whole rows */
    bool has_opcodes;
} tr_dng_layout;

/* Fails if any of the raw images, or of their tags, is cut off. */
bool tr_dng_read_layout(const tr_input *input, tr_dng_layout *layout, tr_error *error);
