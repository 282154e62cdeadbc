/* Light weighed by solid angle: what the host and the kernel share, as in shared.h. */
#ifndef TR_SHARED_GLARE_H
#define TR_SHARED_GLARE_H

#ifndef __OPENCL_VERSION__
#include "backends/shared.h"
#include "model/projection.h"
#endif

/* Enough for the sine and the cosine to be right to 10⁻¹⁰ up to 90°. */
#define TR_SERIES_TERMS 7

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

INLINE real tr_glare_series(const real *terms, real square)
{
    const real high = real_fused(terms[6], square, terms[5]);
    const real middle = real_fused(real_fused(high, square, terms[4]), square, terms[3]);
    const real low = real_fused(real_fused(middle, square, terms[2]), square, terms[1]);
    return real_fused(low, square, terms[0]);
}

/* cos θ at a point of an orthographic image. Rounding may put a corner just outside the rim. */
INLINE real tr_glare_depth(real x, real y)
{
    const real rest = real_sub(real_from_float(1.0F), real_add_product(real_mul(x, x), y, y));
    return real_root(real_add(real_size(rest), real_from_float(1e-30F)));
}

/* Near the rim of an orthographic image a pixel's solid angle changes too fast for its centre to
 * stand for it. This is the area between its four corners' rays. */
INLINE real tr_glare_orthographic(const tr_glare_settings *lens, real x, real y)
{
    const real halved = real_from_float(0.5F);
    const real left = real_sub(x, real_mul(halved, lens->step_x));
    const real top = real_sub(y, real_mul(halved, lens->step_y));
    const real right = real_add(left, lens->step_x), bottom = real_add(top, lens->step_y);
    const real falling = real_sub(tr_glare_depth(right, bottom), tr_glare_depth(left, top));
    const real rising = real_sub(tr_glare_depth(right, top), tr_glare_depth(left, bottom));
    const real by_x = real_mul(real_add(falling, rising), lens->step_y);
    const real by_y = real_mul(real_sub(falling, rising), lens->step_x);
    const real flat = real_mul(real_from_float(2.0F), real_mul(lens->step_x, lens->step_y));
    const real flat_square = real_mul(flat, flat);
    const real square = real_add_product(real_add_product(flat_square, by_x, by_x), by_y, by_y);
    return real_mul(square, real_rsqrt(real_mul(square, flat_square)));
}

typedef struct {
    real solid_angle; /* in square steps: step_x × step_y steradians */
    real cosine;      /* 0 behind the eye, from where no light falls on it */
} tr_pixel_weight;

/* For a pixel that is in view, x and y focal lengths from the line of sight. `projection` is the
 * lens's, and should be a constant. */
INLINE tr_pixel_weight tr_glare_weigh(const tr_glare_settings *lens, int projection, real x, real y,
                                      real square)
{
    const real one = real_from_float(1.0F);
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
        const real root = real_rsqrt(real_add_product(one, real_from_float(0.25F), square));
        const real shrink = real_mul(root, root), ahead = real_sub(shrink, real_from_float(0.5F));
        weight.solid_angle = real_mul(shrink, shrink);
        weight.cosine = real_add(ahead, real_size(ahead));
    } else {
        weight.cosine = real_rsqrt(real_add(one, square));
        weight.solid_angle = real_mul(real_mul(weight.cosine, weight.cosine), weight.cosine);
    }
    return weight;
}

#endif
