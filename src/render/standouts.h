/* The single pixels that a zoomed-out picture must not lose, found by one pass over the image. */
#pragma once

#include "base/progress.h"
#include "render/picture.h"

#define TR_STANDOUT_BLOCK 8
#define TR_MAX_STANDOUTS 16384

/* A pixel far brighter or darker than the rest of its block. */
typedef struct {
    uint32_t x;
    uint32_t y;
    double strength; /* its distance from the block's mean */
} tr_standout;

typedef struct {
    size_t count;
    tr_standout pixels[2 * TR_MAX_STANDOUTS]; /* the strongest, first; the rest is scratch */
    /* NULL if none is clipped. For each block, in reading order: 0, or 1 + the place within it of a
     * clipped pixel. */
    uint8_t *clipped;
    uint32_t blocks_across;
} tr_standouts;

/* Slow: keep it off the GTK thread. */
tr_standouts *tr_standouts_new(const tr_picture *picture, tr_progress *progress, tr_error *error);

/* Accepts NULL. */
void tr_standouts_free(tr_standouts *standouts);
