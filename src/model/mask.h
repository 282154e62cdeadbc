/* A set of pixels, as one bit for each pixel of a box. Its maker fills it in, and from then on it
 * is immutable and may be shared between threads. Reference-counted. */
#pragma once

#include "base/error.h"
#include "model/mosaic.h"

#include <stdatomic.h>
#include <stddef.h>

/* A row starts at a multiple of 64 in the image's own x, so that bit x % 64 of a word is pixel x in
 * every mask, and a wide load of pixels lines up with its bits. Bits outside the box are clear. */
typedef struct {
    tr_rect box; /* not empty, and with no negative coordinate */
    uint64_t id; /* never reused, so it can key a cache */
    size_t row_words;
    uint64_t *words;
    atomic_uint references;
    uint32_t *index; /* for each row, how many bits are set before each few words; or NULL */
} tr_mask;

/* A mask with one reference and no pixel set. */
tr_mask *tr_mask_new(tr_rect box, tr_error *error);

/* Both accept NULL. */
tr_mask *tr_mask_ref(tr_mask *mask);
void tr_mask_unref(tr_mask *mask);

/* The word that holds pixel x, y, which must be in the box. The rest of the row follows it. */
static inline uint64_t *tr_mask_word(const tr_mask *mask, uint32_t x, uint32_t y)
{
    return mask->words + (y - (uint32_t)mask->box.y) * mask->row_words +
           (x / 64 - (uint32_t)mask->box.x / 64);
}

/* Any pixel may be asked for. A mask of NULL holds them all. */
static inline bool tr_mask_holds(const tr_mask *mask, uint32_t x, uint32_t y)
{
    return !mask || (x - (uint32_t)mask->box.x < mask->box.width &&
                     y - (uint32_t)mask->box.y < mask->box.height &&
                     *tr_mask_word(mask, x, y) >> x % 64 & 1);
}

/* The first pixel of row y from x on whose bit is `set`, or else `end`. Those must be in the box.
 */
static inline uint32_t tr_mask_seek(const tr_mask *mask, uint32_t x, uint32_t end, uint32_t y,
                                    bool set)
{
    for (; x < end; x = (x / 64 + 1) * 64) {
        const uint64_t word = *tr_mask_word(mask, x, y);
        const uint64_t rest = (set ? word : ~word) >> x % 64;
        if (rest)
            return TR_MIN(x + (uint32_t)__builtin_ctzll(rest), end);
    }
    return end;
}

/* Makes tr_mask_count() as quick for a wide area as for a narrow one. The mask must be finished. */
bool tr_mask_index(tr_mask *mask, tr_error *error);

/* Sets or clears the pixels of an area, as far as they are in the box. */
void tr_mask_fill(tr_mask *mask, tr_rect area, bool set);

/* Clears each pixel that is not one of these sites. */
void tr_mask_keep_sites(tr_mask *mask, tr_sites sites);

/* Clears each pixel of `mask` that `other` does not hold. NULL holds them all. */
void tr_mask_intersect(tr_mask *mask, const tr_mask *other);

/* How many pixels of an area the mask holds. NULL holds them all. */
uint64_t tr_mask_count(const tr_mask *mask, tr_rect area);

/* A new mask over `box`, of the pixels that `mask` holds together with their four neighbours.
 * Beyond the edges of `mask`'s own box, which must hold `box`, no neighbour is needed. */
tr_mask *tr_mask_erode(const tr_mask *mask, tr_rect box, tr_error *error);
