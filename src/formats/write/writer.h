/* Each of the three formats is a header and then the bare samples. So an image streams into a file
 * that cannot seek, with no second copy in memory, which libtiff and CFITSIO could not do. */
#pragma once

#include "base/text.h"
#include "formats/format.h"

#define TR_WRITTEN_BY "Transect stack result"

/* How the samples follow the header. {0} is little-endian, from the top row down. */
typedef struct {
    bool big_endian, bottom_up;
    bool signed_16; /* 16-bit samples are stored less 32768 */
    uint32_t block; /* zeros fill the last one */
} tr_sample_layout;

typedef struct {
    const char *suffixes; /* as tr_has_suffix() takes them */
    void (*header)(const tr_image_info *info, tr_text *out, tr_sample_layout *layout);
    bool (*is_own)(const tr_head *head);
} tr_image_writer;

extern const tr_image_writer tr_tiff_writer, tr_fits_writer, tr_npy_writer;
