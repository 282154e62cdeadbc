/* A tile-compressed image. CFITSIO decompresses a tile only once we have found it sound. */
#pragma once

#include "formats/fits/library.h"

typedef struct tr_fits_tiles tr_fits_tiles;

/* Checks the parameters and the table of a unit. Release the result with free(). */
tr_fits_tiles *tr_fits_tiles_new(fitsfile *file, int number, const tr_input *input,
                                 tr_error *error);

/* The rows in a tile. */
uint32_t tr_fits_tile_height(const tr_fits_tiles *tiles);

/* Gives the stored numbers, unscaled and in the host's byte order. Safe on many threads at once. */
bool tr_fits_tiles_read(tr_fits_tiles *tiles, uint32_t plane, const tr_rows *rows, void *stored,
                        tr_error *error);
