/* How pixels are read and cut up, and the type `real` on the host. A part of ../shared.h. */

#ifndef __OPENCL_VERSION__
#include <stdbool.h>
#include <stdint.h>
typedef double real;
#define INLINE static inline __attribute__((always_inline))
#define real_add(a, b) ((a) + (b))
#define real_sub(a, b) ((a) - (b))
#define real_mul(a, b) ((a) * (b))
#define real_add_product(sum, a, b) ((sum) + (a) * (b))
#define real_less(a, b) ((a) < (b))
#define real_equal(a, b) ((a) == (b))
#define real_size(a) __builtin_fabs(a)
#define real_root(a) __builtin_sqrt(a)
#define real_rsqrt(a) (1 / __builtin_sqrt(a))
#define real_from_long(a) ((double)(a))
#define real_from_float(a) ((double)(a))
#define real_truncate(a) ((int)(a))
#define real_is_finite(a) __builtin_isfinite(a)
#define real_to_float(a) ((float)(a))
#if defined(__FMA__) || defined(__FP_FAST_FMA)
#define HAS_FUSED 1
#define real_fused(a, b, c) __builtin_fma(a, b, c)
#else
#define HAS_FUSED 0
#define real_fused(a, b, c) ((a) * (b) + (c))
#endif
#define real_divide(a, b, inverse_of_b) ((a) / (b))
#define TR_GLOBAL
#else
#define TR_GLOBAL global
#endif

#define TR_PICK_LUMA 4

/* The rows of a region that one launch covers, and how to read their pixels. */
typedef struct {
    uint64_t pitch; /* bytes from one row of the buffer to the next */
    uint64_t correction_pitch, mask_pitch;
    real divisor;
    real inverse_divisor;
    real flat_mean; /* for a correction that is held as its frames */
    uint32_t weights[4];
    uint32_t picked;  /* a channel, or TR_PICK_LUMA */
    uint32_t top_row; /* the image row with which the buffer begins */
    uint32_t x, y, width, height;
    uint32_t image_width, image_height;
    uint32_t correction_top_row, mask_top_row;
    uint32_t mask_left; /* the column of a mask row's first bit: a multiple of 64 */
    uint32_t unused;
} tr_strip;

/* The luma of colours that are not integers. A grey keeps its value. Two fused steps give the very
 * quotient that a division does, since the divisor is a small integer, and are far quicker. */
INLINE real tr_luma(const tr_strip *strip, real red, real green, real blue)
{
    real sum = real_mul(real_from_long((int)strip->weights[0]), red);
    sum = real_add_product(sum, real_from_long((int)strip->weights[1]), green);
    sum = real_add_product(sum, real_from_long((int)strip->weights[2]), blue);
#if HAS_FUSED
    const real near = sum * strip->inverse_divisor;
    const real luma =
        real_fused(real_fused(-near, strip->divisor, sum), strip->inverse_divisor, near);
#else
    const real luma = real_divide(sum, strip->divisor, strip->inverse_divisor);
#endif
    return (real_equal(red, green) & real_equal(green, blue)) ? green : luma;
}

/* The bits of a mask's row for `count` pixels, from 1 to 64, starting at bit `x`. Higher bits of
 * the result are set, so it is all ones if the mask holds every one of those pixels. A macro, so
 * that the row may be in any of OpenCL's address spaces. */
#define TR_MASK_BITS(row, x, count)                                                                \
    ((row)[(x) / 64] >> (x) % 64 | (row)[((x) + (count)-1) / 64] << 1 << (63 - (x) % 64) |         \
     ~(uint64_t)1 << ((count)-1))

/* Widens the lowest bits of a mask to the four 8-bit or two 16-bit samples of a 32-bit word. */
#define TR_BITS_TO_BYTES(bits) ((((bits)&15) * 0x00204081 & 0x01010101) * 0xFF)
#define TR_BITS_TO_SHORTS(bits) ((((bits)&3) * 0x8001 & 0x00010001) * 0xFFFF)

/* The most pixels of a row that a CPU turns into values at once. */
#define TR_RUN 1024

/* The widest run of a row that a CPU sums at once. Its column sums stay in the core's cache. */
#define TR_CPU_TILE 4096

/* The most 16-bit values whose sum is sure to fit 32 bits, as a power of two. */
#define TR_DIRECT_SPAN 65536

typedef struct {
    uint32_t tiles, bands, band_rows;
    uint32_t stride; /* column partials in a band */
    uint32_t lead;   /* those left of the region, which starts inside a chunk */
    uint32_t unused;
} tr_sums_layout;
