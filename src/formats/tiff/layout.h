/* How the pixels of one TIFF page lie in the file, and what they mean. */
#pragma once

#include "formats/common/colour.h"
#include "formats/format.h"
#include "formats/tiff/handle.h"
#include "formats/tiff/pages.h"

typedef enum {
    TR_TIFF_PLAIN, /* the samples are the channels */
    TR_TIFF_PALETTE,
    TR_TIFF_CMYK,
    TR_TIFF_RENDERED, /* libtiff makes RGB of it: subsampled YCbCr, Lab and old-style JPEG */
} tr_tiff_colour;

/* A chunk is a strip or a tile, of one plane if the page has several. */
typedef struct {
    tr_tiff_colour colour;
    tr_encoding encoding; /* of a chunk, as it is read or decoded */
    uint32_t samples;     /* in a pixel of the file */
    uint32_t first_used;  /* the run of them that we read */
    uint32_t used;
    bool planar;
    bool inverted;
    bool shown_inverted; /* a viewer shows higher samples darker */
    bool tiled;
    bool uncompressed; /* any row can be read straight from the file */
    bool deflated;     /* we inflate it, and undo `predictor` */
    uint16_t predictor;
    uint32_t chunk_width;
    uint32_t chunk_height;
    uint32_t across;
    uint32_t down;
    uint64_t chunk_row_bytes;
    uint64_t *offsets;  /* of the chunks, if uncompressed */
    uint64_t shift;     /* added to them, for a stack that has one directory */
    uint32_t unwritten; /* chunks that a sparse file leaves out */
    bool all_unwritten;
    double unwritten_sample; /* what they hold */
    tr_colour *palette;
} tr_tiff_layout;

/* Fills a zeroed layout and a blank frame. With `display_only`, a palette or WhiteIsZero does not
 * change the values. Refuses a page whose chunks are not all in the file, unless it lists them as
 * unwritten. */
bool tr_tiff_layout_read(tr_tiff_layout *layout, tr_reader *reader, TIFF *tiff,
                         const tr_tiff_page *page, bool display_only, tr_error *error);

/* Frees what the layout holds and zeroes it. */
void tr_tiff_layout_clear(tr_tiff_layout *layout);

/* Decodes the first `rows` of a chunk of a `deflated` page. */
bool tr_tiff_inflate(const tr_tiff_layout *layout, const tr_tiff_handle *handle, uint32_t index,
                     uint32_t rows, uint8_t *bytes, tr_error *error);

/* Decodes rows of the page. Safe on many threads at once. */
bool tr_tiff_read_rows(const tr_tiff_layout *layout, tr_tiff_pool *pool, const tr_image_info *info,
                       const tr_rows *rows, tr_error *error);
