/* The compression filters that we add to the library's own: bitshuffle, LZ4 and h5py's LZF. */
#pragma once

#include "formats/hdf5/library.h"

/* Refuses a dataset that needs a filter that is not there, by its name. */
bool tr_h5_check_filters(hid_t creation, tr_error *error);

/* H5Dread() for a dataset whose chunks hold `chunk_bytes`. */
bool tr_h5_read_filtered(hid_t dataset, size_t chunk_bytes, hid_t type, hid_t memory, hid_t stored,
                         void *values, tr_error *error);
