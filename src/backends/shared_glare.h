/* Light weighed by solid angle: what the host and the kernel share, as in shared.h. */
#ifndef TR_SHARED_GLARE_H
#define TR_SHARED_GLARE_H

#ifndef __OPENCL_VERSION__
#include "backends/shared.h"
#include "model/projection.h"
#define real_sqrt(a) __builtin_sqrt(a)
#define real_rsqrt(a) (1 / __builtin_sqrt(a))
#elif HAS_FP64
#define real_sqrt(a) sqrt(a)
#else
#define real_sqrt(a) real_mul(a, real_rsqrt(a))
#endif

/* Enough for the sine and the cosine to be right to 10⁻¹⁰ at 90°. */
#define TR_SERIES_TERMS 8

typedef struct {
    real x, y;           /* where the line of sight meets the image */
    real step_x, step_y; /* a pixel's width and height, in focal lengths */
    real gain, offset;   /* a luminance is gain × value + offset */
    real beyond;         /* a value this high is only counted; it may be infinite */
    /* The series in θ² for cos θ and for sin θ / θ. A device without fp64 has no such constants. */
    real cosine[TR_SERIES_TERMS], sinc[TR_SERIES_TERMS];
    uint32_t projection, unused;
} tr_glare_settings;

/* With L a pixel's luminance, ω its solid angle in square steps, and θ its angle from the line of
 * sight. */
typedef struct {
    real solid_angle;     /* Σ ω */
    real projected;       /* Σ ω cos θ */
    real flux;            /* Σ L ω */
    real illuminance;     /* Σ L ω cos θ */
    real sum_x, sum_y;    /* Σ L ω x and Σ L ω y, in the image's coordinates */
    uint64_t count;       /* of the pixels in those sums */
    uint64_t excess;      /* of those at `beyond` or above */
    uint64_t visited;     /* of all, the skipped ones too */
    uint32_t top, bottom; /* the first and the last row of the excess; UINT32_MAX and 0 if none */
} tr_glare_accumulator;

INLINE void tr_glare_accumulator_merge(tr_glare_accumulator *mine,
                                       const tr_glare_accumulator *other)
{
    mine->solid_angle = real_add(mine->solid_angle, other->solid_angle);
    mine->projected = real_add(mine->projected, other->projected);
    mine->flux = real_add(mine->flux, other->flux);
    mine->illuminance = real_add(mine->illuminance, other->illuminance);
    mine->sum_x = real_add(mine->sum_x, other->sum_x);
    mine->sum_y = real_add(mine->sum_y, other->sum_y);
    mine->count += other->count;
    mine->excess += other->excess;
    mine->visited += other->visited;
    mine->top = other->top < mine->top ? other->top : mine->top;
    mine->bottom = other->bottom > mine->bottom ? other->bottom : mine->bottom;
}

/* Loops over pixels vectorise only if these are inlined into them. */
#ifdef __OPENCL_VERSION__
#define TR_GLARE_INLINE INLINE
#else
#define TR_GLARE_INLINE INLINE __attribute__((always_inline))
#endif

/* A number for each pixel of a step: eight in OpenCL's CPU shape, whose compilers leave our loops
 * scalar, and otherwise one. */
#if defined(__OPENCL_VERSION__) && !GPU_SHAPE
typedef double8 tr_reals;
#else
typedef real tr_reals;
#endif

TR_GLARE_INLINE tr_reals tr_glare_series(const real *terms, tr_reals square)
{
    const tr_reals fourth = real_mul(square, square);
    const tr_reals low = real_add_product(real_add_product(terms[0], terms[1], square),
                                          real_add_product(terms[2], terms[3], square), fourth);
    const tr_reals high = real_add_product(real_add_product(terms[4], terms[5], square),
                                           real_add_product(terms[6], terms[7], square), fourth);
    return real_add_product(low, high, real_mul(fourth, fourth));
}

/* cos θ at a point of an orthographic image. Rounding may put a corner just outside the rim. */
TR_GLARE_INLINE tr_reals tr_glare_depth(tr_reals x, tr_reals y)
{
    const tr_reals rest = real_sub(real_from_float(1.0F), real_add_product(real_mul(x, x), y, y));
    const tr_reals square = real_add(real_size(rest), real_from_float(1e-30F));
    return real_sqrt(square);
}

/* Near the rim of an orthographic image a pixel's solid angle changes too fast for its centre to
 * stand for it. This is the area between its four corners' rays. */
TR_GLARE_INLINE tr_reals tr_glare_orthographic(const tr_glare_settings *lens, tr_reals x,
                                               tr_reals y)
{
    const tr_reals halved = real_from_float(0.5F);
    const tr_reals left = real_sub(x, real_mul(halved, lens->step_x));
    const tr_reals top = real_sub(y, real_mul(halved, lens->step_y));
    const tr_reals right = real_add(left, lens->step_x), bottom = real_add(top, lens->step_y);
    const tr_reals falling = real_sub(tr_glare_depth(right, bottom), tr_glare_depth(left, top));
    const tr_reals rising = real_sub(tr_glare_depth(right, top), tr_glare_depth(left, bottom));
    const tr_reals by_x = real_mul(real_add(falling, rising), lens->step_y);
    const tr_reals by_y = real_mul(real_sub(falling, rising), lens->step_x);
    const tr_reals flat = real_mul(real_from_float(2.0F), real_mul(lens->step_x, lens->step_y));
    const tr_reals flat_square = real_mul(flat, flat);
    const tr_reals square = real_add_product(real_add_product(flat_square, by_x, by_x), by_y, by_y);
    return real_mul(square, real_rsqrt(real_mul(square, flat_square)));
}

typedef struct {
    tr_reals solid_angle; /* in square steps: step_x × step_y steradians */
    tr_reals cosine;      /* 0 behind the eye, from where no light falls on it */
} tr_pixel_weight;

/* For a pixel that is in view. `projection` is the lens's, and should be a constant. */
TR_GLARE_INLINE tr_pixel_weight tr_glare_weigh(const tr_glare_settings *lens, int projection,
                                               tr_reals column, tr_reals row)
{
    const tr_reals x = real_mul(real_sub(column, lens->x), lens->step_x);
    const tr_reals y = real_mul(real_sub(row, lens->y), lens->step_y);
    const tr_reals square = real_add_product(real_mul(x, x), y, y), one = real_from_float(1.0F);
    tr_pixel_weight weight;
    if (projection == TR_PROJECTION_EQUIDISTANT) {
        weight.solid_angle = tr_glare_series(lens->sinc, square);
        weight.cosine = tr_glare_series(lens->cosine, square);
    } else if (projection == TR_PROJECTION_EQUISOLID) {
        weight.solid_angle = one;
        weight.cosine = real_add_product(one, real_from_float(-0.5F), square);
    } else if (projection == TR_PROJECTION_ORTHOGRAPHIC) {
        weight.solid_angle = tr_glare_orthographic(lens, x, y);
        weight.cosine = tr_glare_depth(x, y);
    } else if (projection == TR_PROJECTION_STEREOGRAPHIC) {
        const tr_reals root = real_rsqrt(real_add_product(one, real_from_float(0.25F), square));
        const tr_reals shrink = real_mul(root, root),
                       ahead = real_sub(shrink, real_from_float(0.5F));
        weight.solid_angle = real_mul(shrink, shrink);
        weight.cosine = real_add(ahead, real_size(ahead));
    } else {
        weight.cosine = real_rsqrt(real_add(one, square));
        weight.solid_angle = real_mul(real_mul(weight.cosine, weight.cosine), weight.cosine);
    }
    return weight;
}

#endif
