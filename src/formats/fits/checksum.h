/* The CHECKSUM and DATASUM keywords of a unit, as section 4.4.2.7 of the FITS standard has them. */
#pragma once

#include "formats/fits/library.h"

typedef struct {
    uint64_t header; /* the offsets of the unit's header, of its data, and of the end of both */
    uint64_t data;
    uint64_t end;
    bool has_checksum;
    uint32_t datasum;    /* 0 if there is none */
    uint64_t selections; /* of its planes, so far */
    bool data_summed;
    uint32_t data_sum; /* as we found it */
    bool header_summed;
    uint32_t header_sum;
} tr_fits_checksum;

/* Reads the keywords of the current unit into a checksum whose offsets are set. */
void tr_fits_checksum_read(fitsfile *file, tr_fits_checksum *checksum);

/* Call this whenever one of the unit's planes is selected. Data that has changed is an error, and a
 * change that may be only in the header is a warning in the frame. Nothing is summed twice, and a
 * large cube is summed only when much of it has been read anyway. */
bool tr_fits_checksum_verify(tr_fits_checksum *checksum, const tr_input *input, uint32_t plane,
                             uint32_t planes, tr_frame *frame, tr_error *error);
