/* The structs that pass between host and kernels, and how tallies merge. Both compilers read this
 * file, so each is written once. Wide members come first, and sizes are multiples of 8, so there is
 * no padding. */
#ifndef TR_SHARED_H
#define TR_SHARED_H

#ifndef __OPENCL_VERSION__
#include <stdint.h>
typedef double real;
#define INLINE static inline
#define real_add(a, b) ((a) + (b))
#endif

#define TR_PICK_LUMA 4

/* The rows of a region that one launch covers, and how to read their pixels. */
typedef struct {
    uint64_t pitch; /* bytes from one row of the buffer to the next */
    uint64_t correction_pitch;
    real divisor;
    real inverse_divisor;
    real inverse_full_scale;
    uint32_t weights[4];
    uint32_t picked;  /* a channel, or TR_PICK_LUMA */
    uint32_t top_row; /* the image row with which the buffer begins */
    uint32_t x, y, width, height;
    uint32_t image_width, image_height;
} tr_piece;

/* The widest run of a row that a CPU sums at once. Its column sums stay in the core's cache. */
#define TR_CPU_TILE 16384

typedef struct {
    uint32_t tiles, bands, band_rows;
    uint32_t stride; /* column partials in a band */
    uint32_t lead;   /* those left of the region, which starts inside a chunk */
    uint32_t unused;
} tr_sums_layout;

/* A texel is its samples less `centre`, unscaled. The squares are of lengths in those units. */
typedef struct {
    real centre;
    real unit_square;
    real least_square;              /* a shorter texel is skipped */
    real short_square, long_square; /* outside these it is far from unit length */
    real height_scale, half_height_scale;
    uint32_t as_map, rebuild_z;
} tr_normal_settings;

typedef struct {
    real x, y, z;
    uint64_t count, skipped, off_unit;
} tr_normal_tally;

INLINE void tr_normal_tally_merge(tr_normal_tally *mine, const tr_normal_tally *other)
{
    mine->x = real_add(mine->x, other->x);
    mine->y = real_add(mine->y, other->y);
    mine->z = real_add(mine->z, other->z);
    mine->count += other->count;
    mine->skipped += other->skipped;
    mine->off_unit += other->off_unit;
}

#endif
