/* The axes of a TIFF's frames, as ImageJ, OME, tifffile or MetaMorph declare them. */
#pragma once

#include "formats/tiff/description.h"

/* Fills the axes of a reader that has its count of frames. */
bool tr_tiff_declare_axes(tr_reader *reader, const tr_tiff_description *description,
                          const tr_tiff_pages *pages, tr_error *error);
