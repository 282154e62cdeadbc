/* The sum of unit normals, as a tally for fold.cl. A step takes one pixel: a texel of a normal map
 * (AS_MAP), or a height and its four neighbours. */

typedef tr_normal_tally tally;
typedef tr_normal_settings settings;

INLINE tally tally_start(void)
{
    const tally empty = {REAL_ZERO, REAL_ZERO, REAL_ZERO, 0, 0, 0};
    return empty;
}

INLINE void tally_merge(tally *mine, tally other)
{
    tr_normal_tally_merge(mine, &other);
}

INLINE void add_normal(tally *mine, real x, real y, real z, real square, bool usable)
{
    if (usable) {
        const real shrink = real_rsqrt(square);
        mine->x = real_add_product(mine->x, x, shrink);
        mine->y = real_add_product(mine->y, y, shrink);
        mine->z = real_add_product(mine->z, z, shrink);
    }
    mine->count += usable;
    mine->skipped += !usable;
}

#if AS_MAP

INLINE real component(const settings *options, sample stored)
{
    return real_sub(sample_to_real(stored), options->centre);
}

INLINE void tally_add(tally *mine, const view *image, const settings *options,
                      global const uint *extra, uint x, uint y)
{
    global const sample *texel = row_at(image, y) + (size_t)x * CHANNELS;
    const real nx = component(options, texel[0]), ny = component(options, texel[1]);
    const real flat = real_add_product(real_mul(nx, nx), ny, ny);
#if REBUILD_Z
    const real rest = real_sub(options->unit_square, flat);
    const bool rises = real_is_finite(rest) && real_less(REAL_ZERO, rest);
    const real nz = rises ? real_mul(rest, real_rsqrt(rest)) : REAL_ZERO;
#else
    const real nz = component(options, texel[2]);
#endif
    const real square = real_add_product(flat, nz, nz);
    const bool usable = real_is_finite(square) && !real_less(square, options->least_square);
    add_normal(mine, nx, ny, nz, square, usable);
    mine->off_unit += usable && (real_less(square, options->short_square) ||
                                 real_less(options->long_square, square));
}

#else

/* The fall from one height to the other, which lie `distance` (0, 1 or 2) pixels apart. */
INLINE real fall(const settings *options, value from, value to, uint distance)
{
#if EXACT
    const real difference = real_from_long((int)(from - to));
#else
    const real difference = real_sub(from, to);
#endif
    return real_mul(difference, distance == 2 ? options->half_height_scale : options->height_scale);
}

INLINE void tally_add(tally *mine, const view *image, const settings *options,
                      global const uint *extra, uint x, uint y)
{
    const uint left = max(x, 1U) - 1, right = min(x + 1, image->piece.image_width - 1);
    const uint above = max(y, 1U) - 1, below = min(y + 1, image->piece.image_height - 1);
    const real nx =
        fall(options, value_at(image, left, y), value_at(image, right, y), right - left);
    const real ny =
        fall(options, value_at(image, x, below), value_at(image, x, above), below - above);
    const real square = real_add_product(real_add_product(REAL_ONE, nx, nx), ny, ny);
    add_normal(mine, nx, ny, REAL_ONE, square,
               real_is_finite(square) && value_is_finite(value_at(image, x, y)));
}

#endif
