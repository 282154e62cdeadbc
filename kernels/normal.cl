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

#if GPU_SHAPE && HAS_FP64

typedef struct {
    double x, y, z;
    uint visited, count, off_unit;
} runner;

INLINE runner runner_start(void)
{
    const runner empty = {0};
    return empty;
}

INLINE accumulator runner_finish(const runner *mine, const pixel_reader *image)
{
    const accumulator whole = {
        mine->x, mine->y, mine->z, mine->count, mine->visited - mine->count, mine->off_unit};
    return whole;
}

#endif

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

#if GPU_SHAPE && HAS_FP64 && SAMPLE_BYTES <= 2 && !REBUILD_Z

/* The usual map, of integers, a chunk at a time. Twice a texel's parts are integers too, and so is
 * the square of their length, which keeps the tests off the units for doubles. */
#define BY_CHUNKS

#if SAMPLE_BYTES == 1
typedef uint squared;
#else
typedef ulong squared;
#endif

INLINE int doubled_less(const chunk *loaded, uint position, int full)
{
#if SAMPLE_BYTES == 1
    return add_dot(-full, loaded->words[position / 4], 2U << 8 * (position % 4));
#else
    return 2 * chunk_sample(loaded, position) - full;
#endif
}

INLINE void runner_add(runner *mine, const settings *options, const chunk *loaded)
{
    const int full = (int)(2 * options->centre);
    const squared least = (squared)ceil(4 * options->least_square);
    const squared shortest = (squared)ceil(4 * options->short_square);
    const squared span = (squared)(4 * options->long_square) - shortest;
    uint count = 0, near_unit = 0;
#pragma unroll
    for (uint lane = 0; lane < CHUNK; lane++) {
        int parts[3];
        squared square = 0;
#pragma unroll
        for (uint i = 0; i < 3; i++) {
            parts[i] = doubled_less(loaded, lane * CHANNELS + i, full);
            square += (squared)parts[i] * parts[i];
        }
        square = chunk_holds(loaded, lane) ? square : 0;
        const double root = normal_rsqrt(SAMPLE_BYTES == 1 ? offset_by(square, 0) : square);
        const double shrink = square >= least ? root : 0;
        mine->x = fma((double)parts[0], shrink, mine->x);
        mine->y = fma((double)parts[1], shrink, mine->y);
        mine->z = fma((double)parts[2], shrink, mine->z);
        count += square >= least;
        near_unit += square - shortest <= span;
    }
    mine->visited += CHUNK;
    mine->count += count;
    mine->off_unit += count - near_unit;
}

INLINE void runner_add_pile(runner *mine, const pixel_reader *image, const settings *options,
                            pile next)
{
    FOR_CHUNKS_OF(next, 1, true, runner_add(mine, options, loaded))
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

/* The same down a pile, so that each row is read once, and kept for the two below it.
 * Built with GENTLE, the heights are integers, and no slope is so steep that a square overflows. */
#define BY_CHUNKS

typedef struct {
    value lanes[CHUNK];
} heights;

INLINE heights heights_of(const pixel_reader *image, chunk loaded)
{
    heights row;
#pragma unroll
    for (uint lane = 0; lane < CHUNK; lane++)
        row.lanes[lane] = chunk_value(image, &loaded, lane);
    return row;
}

INLINE double difference(value from, value to)
{
#if EXACT
    return (int)(from - to);
#else
    return from - to;
#endif
}

INLINE void runner_add_pile(runner *mine, const pixel_reader *image, const settings *options,
                            pile next)
{
    const uint left = next.index * CHUNK;
    const uint last_y = min(next.bottom, image->strip.image_height - 1);
    /* At an edge of the image, the two heights are one pixel apart and not two. */
    const double across = options->slope_x / 2;
    const double at_left = left == 0 ? options->slope_x : across;
    const double at_right = left + CHUNK == image->strip.image_width ? options->slope_x : across;
    heights above = heights_of(image, load_pixels(image, next.index, max(next.top, 1U) - 1));
    heights row = heights_of(image, load_pixels(image, next.index, next.top));
    chunk coming = load_pixels(image, next.index, min(next.top + 1, last_y));
#pragma unroll 1
    for (uint y = next.top; y < next.bottom; y++) {
        const uint held = MASKED ? mask_word_from(image, left, y) : WHOLE_CHUNK;
        const heights below = heights_of(image, coming);
        const value before = value_at(image, max(left, 1U) - 1, y);
        const value after = value_at(image, min(left + CHUNK, image->strip.image_width - 1), y);
        coming = load_pixels(image, next.index, min(y + 2, last_y));
        fetch_chunk(image, next.index, min(y + 1 + ROWS_AHEAD, last_y));
        const double down = y > 0 && y < last_y ? options->slope_y / 2 : options->slope_y;
#pragma unroll
        for (uint lane = 0; lane < CHUNK; lane++) {
            const bool is_first = lane == 0, is_last = lane == CHUNK - 1;
            const double slope = is_first ? at_left : is_last ? at_right : across;
            const double nx = slope * difference(is_first ? before : row.lanes[lane - 1],
                                                 is_last ? after : row.lanes[lane + 1]);
            const double ny = difference(below.lanes[lane], above.lanes[lane]) * down;
            const double square = fma(nx, nx, fma(ny, ny, 1)), shrink = normal_rsqrt(square);
            const bool finite = GENTLE || (square <= DBL_MAX) & value_is_finite(row.lanes[lane]);
            if ((held >> lane & 1) & finite) {
                mine->x = fma(nx, shrink, mine->x);
                mine->y = fma(ny, shrink, mine->y);
                mine->z += shrink;
                mine->count++;
            }
        }
        mine->visited += CHUNK;
        above = row;
        row = below;
    }
}

#endif

#endif

#if !GPU_SHAPE
#define BY_ROWS
#define accumulator_add_row normal_add_row
#endif
