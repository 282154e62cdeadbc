/* Rings on a CPU. A run's rings are found in vectors of floats, and only a pixel that is too near
 * the border between two is looked at in doubles. */

/* x86's roots are rounded correctly, and then all the roundings come to 5 parts in 2²⁴. */
#define RING_DOUBT (ON_AVX ? TR_RING_DOUBT / 2 : TR_RING_DOUBT)

OUTLINE int32_t settle_ring(const tr_rings *rings, int32_t near, uint32_t x, uint32_t y)
{
    return (int32_t)tr_ring_near((uint32_t)near, tr_rings_square(rings, (int)x, (int)y));
}

/* Leaves the rings of a vector of pixels, less `rings->first`. */
INLINE void find_vector(const tr_rings *rings, tr_ring_finder finder, uint32_t x, uint32_t y,
                        int32_t first, int32_t *found)
{
    const vec_f32 dx = AS_FLOATS(word_numbers() + (int32_t)x) - finder.x - finder.rest_of_x;
    const vec_f32 place = roots(fused_floats(dx, dx, EVERY_LANE(vec_f32, finder.rise)));
    const vec_i32 low = AS_WHOLES(fused_floats(place, EVERY_LANE(vec_f32, 1 - RING_DOUBT),
                                               EVERY_LANE(vec_f32, 0.5F - RING_DOUBT)));
    const vec_i32 high = AS_WHOLES(fused_floats(place, EVERY_LANE(vec_f32, 1 + RING_DOUBT),
                                                EVERY_LANE(vec_f32, 0.5F + RING_DOUBT)));
    KEPT(vec_i32, found) = low - first;
    uint64_t doubts = bits_of_flags((vec_u8)(high > low)) & 0x1111111111111111;
    for (; __builtin_expect(doubts != 0, 0); doubts &= doubts - 1) {
        const uint32_t lane = first_bit(doubts) / 4;
        found[lane] = settle_ring(rings, found[lane] + first, x + lane, y) - first;
    }
}

/* `found` has room for whole vectors. */
INLINE void find_rings(const tr_rings *rings, uint32_t x, uint32_t y, uint32_t count,
                       int32_t *found)
{
    const tr_ring_finder finder = tr_ring_finder_for(rings, (int)y);
    for (uint32_t i = 0; i < count; i += LANES_32)
        find_vector(rings, finder, x + i, y, (int32_t)rings->first, found + i);
}

/* A ring has fewer than 2²⁴ pixels, so for grey integers its count can ride above its sum in one
 * word. That halves the memory that a row goes through. */
#define RINGS_ARE_PACKED (EXACT && CHANNELS == 1 && !MASKED)
#define RING_COUNT_SHIFT 40

typedef uint64_t __attribute__((may_alias)) packed_ring;

INLINE void add_packed(global packed_ring *sums, const int32_t *found, global const uint8_t *stored,
                       uint32_t bytes, size_t i)
{
    sums[(uint32_t)found[i]] +=
        (uint64_t)whole_sample(stored, bytes, i) + ((uint64_t)1 << RING_COUNT_SHIFT);
}

/* Neighbours are often in one ring, and would wait for each other, so a run's two halves take
 * turns. A core finds a vector's rings and adds to those of an earlier one at once. */
INLINE void add_grey_run(global packed_ring *sums, const pixel_reader *image, const tr_rings *rings,
                         uint32_t bytes, uint32_t x, uint32_t y, uint32_t count)
{
    global const uint8_t *stored = pixel_at(image, x, y);
    const tr_ring_finder finder = tr_ring_finder_for(rings, (int)y);
    const int32_t first = (int32_t)rings->first;
    const uint32_t middle = count / (2 * LANES_32) * LANES_32, lag = 2 * LANES_32;
    ALIGNED int32_t found[TR_RUN];
    for (uint32_t i = 0; i < middle + lag; i += LANES_32) {
        if (i < middle) {
            READ_AHEAD(stored + 2 * i * bytes, count * bytes);
            find_vector(rings, finder, x + i, y, first, found + i);
            find_vector(rings, finder, x + middle + i, y, first, found + middle + i);
        }
        if (i < lag)
            continue;
        UNROLL
        for (size_t lane = 0; lane < LANES_32; lane++) {
            add_packed(sums, found + (i - lag), stored + (i - lag) * bytes, bytes, lane);
            add_packed(sums, found + (i - lag + middle), stored + (i - lag + middle) * bytes, bytes,
                       lane);
        }
    }
    find_rings(rings, x + 2 * middle, y, count - 2 * middle, found + 2 * middle);
    for (size_t i = 2 * middle; i < count; i++)
        add_packed(sums, found, stored, bytes, i);
}

INLINE void add_to_ring(global tr_ring_sum *sum, double number)
{
    sum->sum += number;
    sum->count += 1;
}

INLINE void add_run(global tr_ring_sum *sums, const pixel_reader *image, const tr_rings *rings,
                    uint32_t x, uint32_t y, uint32_t count)
{
    const int32_t spare = (int32_t)rings->count;
    double values[TR_RUN];
    int32_t found[TR_RUN];
    find_rings(rings, x, y, count, found);
    read_values(image, x, y, count, values);
    VECTORISE()
    for (size_t i = 0; i < count; i++) {
        found[i] = real_is_finite(values[i]) ? found[i] : spare;
        values[i] = real_is_finite(values[i]) ? values[i] : 0;
    }
    const size_t middle = count / 2;
    for (size_t i = 0; i < middle; i++) {
        add_to_ring(sums + found[i], values[i]);
        add_to_ring(sums + found[middle + i], values[middle + i]);
    }
    if (count % 2 != 0)
        add_to_ring(sums + found[count - 1], values[count - 1]);
}

/* Adds the pixels of a row from x up to `right`. There is one more sum than there are rings, which
 * counts the pixels without a value. They start as zeros, and need rings_finish() at the end. */
INLINE void rings_add_row(global tr_ring_sum *sums, const pixel_reader *image,
                          const tr_rings *rings, uint32_t x, uint32_t right, uint32_t y)
{
    for (; x < right; x += TR_RUN) {
        const uint32_t count = LESSER(right - x, TR_RUN);
        if (RINGS_ARE_PACKED) {
            FOR_INTEGER_TYPE(
                add_grey_run((global packed_ring *)sums, image, rings, bytes, x, y, count))
        } else {
            add_run(sums, image, rings, x, y, count);
        }
    }
}

/* Unpacks the rings from the last, so that none is overwritten before it is read. */
INLINE void rings_finish(global tr_ring_sum *sums, const pixel_reader *image, const tr_rings *rings)
{
    for (size_t ring = rings->count; RINGS_ARE_PACKED && ring-- > 0;) {
        const uint64_t packed = ((global const packed_ring *)sums)[ring];
        sums[ring].sum = (double)(packed & (((uint64_t)1 << RING_COUNT_SHIFT) - 1));
        sums[ring].count = (double)(packed >> RING_COUNT_SHIFT);
    }
}

/* The same into whole accumulators, for the spread. */
INLINE void ring_stats_add_row(global tr_stats_accumulator *accumulators, const pixel_reader *image,
                               const tr_rings *rings, uint32_t x, uint32_t right, uint32_t y)
{
    for (; x < right; x += TR_RUN) {
        const uint32_t count = LESSER(right - x, TR_RUN);
        double values[TR_RUN];
        int32_t found[TR_RUN];
        read_values(image, x, y, count, values);
        find_rings(rings, x, y, count, found);
        for (uint32_t i = 0; i < count; i++) {
            tr_stats_accumulator mine = accumulators[found[i]];
            tr_stats_accumulator_add(&mine, values[i], 0);
            accumulators[found[i]] = mine;
        }
    }
}
