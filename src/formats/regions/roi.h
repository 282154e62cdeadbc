/* One of ImageJ's regions of interest, and the pixels that ImageJ 1.53t measures in it. */
#pragma once

#include "formats/regions/roi_path.h"
#include "model/region.h"

#define TR_ROI_SIGNATURE "Iout"

/* It owns its name and its path. */
typedef struct {
    char *name;          /* in UTF-8; NULL if none is stored */
    const char *no_area; /* what it is if it encloses none, as "a line"; else NULL */
    tr_rect box;         /* of a rectangle or an oval */
    bool is_oval;
    tr_roi_path path; /* of any other shape, in our own coordinates and with no origin */
} tr_roi;

/* Decodes the bytes of a .roi file. Clear `roi` even if this fails. */
bool tr_roi_decode(const uint8_t *bytes, size_t length, tr_roi *roi, tr_error *error);
void tr_roi_clear(tr_roi *roi);

/* As the functions of model/fill.h. */
bool tr_roi_fill(const tr_roi *roi, tr_rect bounds, tr_region *region, tr_error *error);
