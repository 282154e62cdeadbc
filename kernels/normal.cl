/* The sum of unit normals, as an accumulator for fold.cl. A step takes one pixel: a texel of a
 * normal map (AS_MAP), or a height and its four neighbours. The mask says which pixels get a
 * normal, and a neighbour is read whatever it says. */

typedef tr_normal_accumulator accumulator;
typedef tr_normal_settings settings;

INLINE accumulator accumulator_start(void)
{
    const accumulator empty = {REAL_ZERO, REAL_ZERO, REAL_ZERO, 0, 0, 0};
    return empty;
}

INLINE void accumulator_merge(accumulator *mine, accumulator other)
{
    tr_normal_accumulator_merge(mine, &other);
}

INLINE void add_normal(accumulator *mine, real x, real y, real z, real square, bool usable)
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

INLINE void accumulator_add(accumulator *mine, const pixel_reader *image, const settings *options,
                            global const uint *extra, uint x, uint y)
{
    global const sample *texel = row_at(image, y) + (size_t)x * CHANNELS;
    const real nx = component(options, texel[tr_normal_x_channel(options, CHANNELS)]);
    const real ny = component(options, texel[tr_normal_y_channel(options, CHANNELS)]);
    const real flat = real_add_product(real_mul(nx, nx), ny, ny);
#if REBUILD_Z
    const real rest = real_sub(options->unit_square, flat);
    const bool rises = real_is_finite(rest) && real_less(REAL_ZERO, rest);
    const real nz = rises ? real_mul(rest, real_rsqrt(rest)) : REAL_ZERO;
#else
    const real nz = component(options, texel[2]);
#endif
    const real square = real_add_product(flat, nz, nz);
    const bool usable =
        is_held(image, x, y) && real_is_finite(square) && !real_less(square, options->least_square);
    add_normal(mine, nx, ny, nz, square, usable);
    mine->off_unit += usable && (real_less(square, options->short_square) ||
                                 real_less(options->long_square, square));
}

#if GPU_SHAPE && HAS_FP64 && SAMPLE_BYTES == 1 && !REBUILD_Z

/* The usual map, of 8 bits, in fewer steps. Twice a texel's parts are integers, and so is the
 * square of its length, which a float holds exactly. One Newton step takes the float's root to
 * 1e-13; native_rsqrt promises no accuracy to start from. */
#define BY_CHUNKS
#define IN_FLIGHT 1

typedef struct {
    double x, y, z;
    uint visited, count, near_unit;
} runner;

INLINE runner runner_start(void)
{
    const runner empty = {0};
    return empty;
}

INLINE void runner_add(runner *mine, const pixel_reader *image, const settings *options,
                       const chunk *loaded, uint index, uint y)
{
    const double full = 2 * options->centre;
    const int whole_full = (int)full, least = max((int)ceil(4 * options->least_square), 1);
    const uint shortest = (uint)ceil(4 * options->short_square);
    const uint span = (uint)(4 * options->long_square) - shortest;
#pragma unroll
    for (uint lane = 0; lane < CHUNK; lane++) {
        uint twice[3];
        int square = 0;
#pragma unroll
        for (uint part = 0; part < 3; part++) {
            twice[part] = 2 * chunk_sample(loaded, lane * CHANNELS + part);
            square += ((int)twice[part] - whole_full) * ((int)twice[part] - whole_full);
        }
        square = chunk_holds(loaded, lane) ? square : 0;
        const double root = square >= least ? rsqrt((float)square) : 0.0f;
        const double shrink = root * fma(offset_by(square, 0) * root, -root, 3);
        mine->x = fma(offset_by(twice[0], full), shrink, mine->x);
        mine->y = fma(offset_by(twice[1], full), shrink, mine->y);
        mine->z = fma(offset_by(twice[2], full), shrink, mine->z);
        mine->count += square >= least;
        mine->near_unit += square - shortest <= span;
    }
    mine->visited += CHUNK;
}

/* The Newton step's factor of a half was left for here. */
INLINE accumulator runner_finish(const runner *mine, const pixel_reader *image)
{
    const accumulator whole = {mine->x / 2,
                               mine->y / 2,
                               mine->z / 2,
                               mine->count,
                               mine->visited - mine->count,
                               mine->count - mine->near_unit};
    return whole;
}

#endif

#else

/* The fall from one height to the other, which lie `distance` (0, 1 or 2) pixels apart. */
INLINE real fall(real slope, value from, value to, uint distance)
{
#if EXACT
    const real difference = real_from_long((int)(from - to));
#else
    const real difference = real_sub(from, to);
#endif
    return real_mul(difference, distance == 2 ? real_mul(slope, real_from_float(0.5f)) : slope);
}

INLINE void accumulator_add(accumulator *mine, const pixel_reader *image, const settings *options,
                            global const uint *extra, uint x, uint y)
{
    const uint left = max(x, 1U) - 1, right = min(x + 1, image->strip.image_width - 1);
    const uint above = max(y, 1U) - 1, below = min(y + 1, image->strip.image_height - 1);
    const real nx =
        fall(options->slope_x, value_at(image, left, y), value_at(image, right, y), right - left);
    const real ny =
        fall(options->slope_y, value_at(image, x, below), value_at(image, x, above), below - above);
    const real square = real_add_product(real_add_product(REAL_ONE, nx, nx), ny, ny);
    add_normal(mine, nx, ny, REAL_ONE, square,
               is_held(image, x, y) && real_is_finite(square) &&
                   value_is_finite(value_at(image, x, y)));
}

#if GPU_SHAPE && HAS_FP64

/* The same a chunk at a time, with the chunks above and below it. */
#define BY_CHUNKS
#define IN_FLIGHT 1

typedef struct {
    double x, y, z;
    uint visited, count;
} runner;

INLINE runner runner_start(void)
{
    const runner empty = {0};
    return empty;
}

INLINE void runner_add(runner *mine, const pixel_reader *image, const settings *options,
                       const chunk *loaded, uint index, uint y)
{
    const uint left = index * CHUNK, last = image->strip.image_width - 1;
    const uint above = max(y, 1U) - 1, below = min(y + 1, image->strip.image_height - 1);
    const chunk upper = load_pixels(image, index, above), lower = load_pixels(image, index, below);
    value row[CHUNK + 2];
    row[0] = value_at(image, max(left, 1U) - 1, y);
    row[CHUNK + 1] = value_at(image, min(left + CHUNK, last), y);
#pragma unroll
    for (uint lane = 0; lane < CHUNK; lane++)
        row[lane + 1] = chunk_value(image, loaded, lane, index, y);
    const double down = below - above == 2 ? options->slope_y / 2 : options->slope_y;
#pragma unroll
    for (uint lane = 0; lane < CHUNK; lane++) {
        const bool at_edge = (lane == 0 && left == 0) || (lane == CHUNK - 1 && left + lane == last);
        const double nx = value_difference(row[lane], row[lane + 2]) *
                          (at_edge ? options->slope_x : options->slope_x / 2);
        const double ny = value_difference(chunk_value(image, &lower, lane, index, below),
                                           chunk_value(image, &upper, lane, index, above)) *
                          down;
        const double square = fma(nx, nx, fma(ny, ny, 1)), shrink = rsqrt(square);
        if (chunk_holds(loaded, lane) && square <= DBL_MAX && value_is_finite(row[lane + 1])) {
            mine->x = fma(nx, shrink, mine->x);
            mine->y = fma(ny, shrink, mine->y);
            mine->z += shrink;
            mine->count++;
        }
    }
    mine->visited += CHUNK;
}

INLINE accumulator runner_finish(const runner *mine, const pixel_reader *image)
{
    const accumulator whole = {mine->x, mine->y, mine->z, mine->count, mine->visited - mine->count,
                               0};
    return whole;
}

#endif

#endif

#if !GPU_SHAPE
#define BY_ROWS
#define accumulator_add_row normal_add_row
#endif
