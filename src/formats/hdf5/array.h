/* A dataset of numbers. Where a virtual dataset's source is missing, or a chunk was never written,
 * the library gives zeros and no error. So we follow the sources ourselves, and look for chunks. */
#pragma once

#include "formats/hdf5/library.h"

typedef struct {
    int rank;
    hsize_t sizes[H5S_MAX_RANK];
} tr_h5_shape;

typedef struct tr_h5_source tr_h5_source;

/* {0} is closed. */
typedef struct {
    hid_t dataset, space, creation;
    tr_h5_shape shape;
    H5D_layout_t layout;
    hsize_t chunk[H5S_MAX_RANK];
    size_t chunk_bytes;
    tr_h5_source *sources; /* of a virtual dataset */
    size_t source_count;
} tr_h5_array;

typedef struct {
    hsize_t start[H5S_MAX_RANK];
    hsize_t count[H5S_MAX_RANK];
} tr_h5_box;

/* The rank is 0 for a single value, and negative for what is no dataset. */
tr_h5_shape tr_h5_shape_of(hid_t object);
uint64_t tr_h5_shape_count(const tr_h5_shape *shape);

/* Takes the dataset over, or fails with the error untouched if it is negative. Close the array even
 * if this fails. */
bool tr_h5_array_open(tr_h5_array *array, hid_t dataset, tr_error *error);
void tr_h5_array_close(tr_h5_array *array);

/* Reads the box's values as `type`, in the order of the dataset's axes. The type is a native
 * number, or text, for which `values` must start as zeros. */
bool tr_h5_array_read(tr_h5_array *array, const tr_h5_box *box, hid_t type, void *values,
                      tr_error *error);

/* Finds which of those values the file holds. `*written` is NULL if it holds all, and is otherwise
 * the caller's, with a byte for each that is 1 or 0. `*is_unfinished` tells whether any were
 * left unwritten, and are not just between a virtual dataset's sources. */
bool tr_h5_array_find_written(tr_h5_array *array, const tr_h5_box *box, uint8_t **written,
                              bool *is_unfinished, tr_error *error);
