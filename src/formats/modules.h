/* The formats that modules read. The core holds only enough of each to recognise its files. */
#pragma once

#include "formats/format.h"

extern const tr_format tr_format_camera_raw;
extern const tr_format tr_format_exr;
extern const tr_format tr_format_hdf5;
extern const tr_format tr_format_video;

/* The format from its module if it is one of the above, and otherwise itself. */
const tr_format *tr_format_load(const tr_format *format, tr_error *error);
