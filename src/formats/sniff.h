/* The table of formats, and the choice among them by a file's first bytes. */
#pragma once

#include "formats/format.h"

extern const tr_format tr_format_bmp;
extern const tr_format tr_format_fits;
extern const tr_format tr_format_gif;
extern const tr_format tr_format_hdr;
extern const tr_format tr_format_jpeg;
extern const tr_format tr_format_npy;
extern const tr_format tr_format_pfm;
extern const tr_format tr_format_png;
extern const tr_format tr_format_pnm;
extern const tr_format tr_format_raw;
extern const tr_format tr_format_text;
extern const tr_format tr_format_tga;
extern const tr_format tr_format_tiff;
extern const tr_format tr_format_webp;

/* NULL if we do not read the file; the error then says what it is and what to do. Pass the
 * result through tr_format_load() before reading with it. */
const tr_format *tr_sniff(const tr_input *input, tr_error *error);
