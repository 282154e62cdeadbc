/* The mappings of a virtual dataset: which part of which dataset gives each part of it. */
#pragma once

#include "formats/hdf5/library.h"

typedef struct {
    char *file; /* "." for the virtual dataset's own */
    char *path;
    hid_t target; /* selects the part of the virtual dataset */
    hid_t source; /* selects as many values of the source, or is none for all of it */
} tr_h5_mapping;

/* On success it owns the mapping. */
typedef bool (*tr_h5_mapping_taker)(void *context, const tr_h5_mapping *mapping, tr_error *error);

/* A mapping without an end is cut at the end of `space`, and one for numbered sources becomes a
 * mapping for each. */
bool tr_h5_list_mappings(hid_t creation, hid_t space, tr_h5_mapping_taker take, void *context,
                         tr_error *error);
void tr_h5_mapping_clear(tr_h5_mapping *mapping);

/* Selects the values of the source that give those `wanted` of the virtual dataset. Negative if the
 * source, whose space is given, does not have them all. */
hid_t tr_h5_mapping_project(const tr_h5_mapping *mapping, hid_t source_space, hid_t wanted,
                            tr_error *error);
