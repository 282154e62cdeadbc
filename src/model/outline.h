/* The shape of a region as a user types it, such as "circle:40,30,12.5", apart from any image. */
#pragma once

#include "base/text.h"
#include "model/region.h"

#define TR_MAX_VERTICES 100000
#define TR_USUAL_MARGIN 0.1 /* of a set of points */

typedef enum {
    TR_OUTLINE_RECT,    /* X,Y,W,H */
    TR_OUTLINE_CIRCLE,  /* X,Y,R */
    TR_OUTLINE_ANNULUS, /* X,Y,R0,R1 */
    TR_OUTLINE_ELLIPSE, /* X,Y,RX,RY[,ANGLE] */
    TR_OUTLINE_POLYGON, /* X,Y,X,Y,… */
    TR_OUTLINE_GRID,    /* X,Y,W,H,COLUMNS,ROWS[,FILL] */
    TR_OUTLINE_POINTS,  /* N,R[,MARGIN] */
} tr_outline_kind;

/* It owns its numbers, which are as typed: an optional one is there only if it was given. */
typedef struct {
    tr_outline_kind kind;
    size_t count;
    double *numbers;
} tr_outline;

/* Frees the numbers, and leaves {0}. */
void tr_outline_clear(tr_outline *outline);

/* Text that is no valid shape is a TR_ERROR_USAGE. On failure `outline` is {0}. */
bool tr_outline_parse(const char *text, tr_outline *outline, tr_error *error);

/* Refuses what tr_outline_parse() would, for an outline that was made in another way. */
bool tr_outline_check(const tr_outline *outline, tr_error *error);

/* Appends the text that parses back to the same numbers. */
void tr_outline_print(const tr_outline *outline, tr_text *out);

/* Appends a valid outline's region, clipped to an image's bounds; one that lies outside has an area
 * of 0. A grid gives NAME_ROW_COLUMN for each cell, and points give NAME_1 and so on. On failure
 * some of them may have been added. */
bool tr_outline_add_regions(const tr_outline *outline, const char *name, tr_rect bounds,
                            tr_regions *regions, tr_error *error);

/* The same with points laid out on a panel (see panel.h), or with NULL on the whole image. */
bool tr_outline_add_regions_on(const tr_outline *outline, const double *panel, const char *name,
                               tr_rect bounds, tr_regions *regions, tr_error *error);
