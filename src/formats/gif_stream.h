/* A GIF's blocks and indices, through giflib. */
#pragma once

#include "formats/common/colour.h"
#include "formats/format.h"

#include <gif_lib.h>

/* It must not move while it is open. */
typedef struct {
    GifFileType *file;
    tr_cursor cursor; /* giflib never reads ahead, so this may be moved between its calls */
    bool read_failed;
    tr_error read_error;
} tr_gif_stream;

/* Reads up to the first block. Close a zeroed stream even if this fails. */
bool tr_gif_open(tr_gif_stream *stream, const tr_input *input, tr_error *error);
void tr_gif_close(tr_gif_stream *stream);

/* Whether a call to giflib that returned `status` succeeded. If not, the error says why. */
bool tr_gif_check(tr_gif_stream *stream, int status, tr_error *error);

/* Fills the start of `colours` from a map that may be NULL, and returns how many there are. */
uint32_t tr_gif_colours(const ColorMapObject *map, tr_colour colours[256]);

/* Decodes the frame whose descriptor is at `offset`, in the order of its stored rows. `indices` has
 * room for `area`. Afterwards `file->Image` describes it. */
bool tr_gif_read_indices(tr_gif_stream *stream, uint64_t offset, tr_rect area, uint8_t *indices,
                         tr_progress *progress, tr_error *error);
