/* A PNG's pixels. They are decoded in bands, unless they are interlaced or have a transparent
 * colour. Then stb_image is handed the header and the pixels alone. */
#pragma once

#include "formats/common/colour.h"
#include "formats/png/light.h"

#define TR_PNG_HEADER_BYTES 13

/* The colour types that need treating apart. */
enum {
    TR_PNG_GREY = 0,
    TR_PNG_PALETTE = 3,
};

/* A reader's state, which opening the file fills in. */
typedef struct {
    uint8_t header[TR_PNG_HEADER_BYTES];
    uint32_t depth;
    uint32_t colour_type;
    uint32_t stored_channels;
    bool interlaced;
    tr_colour palette[256];
    uint32_t palette_count;
    tr_png_chunk key;       /* the transparent grey or colour; length 0 if there is none */
    uint64_t pixels_offset; /* of the first IDAT chunk */
    uint64_t packed_bytes;
    bool animated;
    tr_png_light light;
} tr_png;

/* How long the pixels' zlib stream is once it has been inflated. */
uint64_t tr_png_inflated_bytes(const tr_png *png, const tr_image_info *info);

/* The format's `read`. */
bool tr_png_read(const tr_reader *reader, const tr_rows *rows, tr_error *error);
