/* Rings on a CPU. A run's rings are found in vectors of floats, and only a pixel that is too near
 * the border between two is looked at in doubles. */

/* Leaves each ring's number less `rings->first`, or −1 for a pixel in doubt. */
INLINE void find_rings(const tr_rings *rings, uint32_t x, uint32_t y, int32_t count, int32_t *found)
{
    const tr_ring_finder finder = tr_ring_finder_for(rings, (int)y);
    const int32_t first = (int32_t)rings->first;
    VECTORISE()
    for (int32_t i = 0; i < count; i++) {
        const float place = float_root(tr_ring_finder_square(&finder, (float)((int32_t)x + i)));
        const int32_t low = (int32_t)(place * (1 - TR_RING_DOUBT) + (0.5F - TR_RING_DOUBT));
        const int32_t high = (int32_t)(place * (1 + TR_RING_DOUBT) + (0.5F + TR_RING_DOUBT));
        found[i] = low == high ? low - first : -1;
    }
}

OUTLINE int32_t settle_ring(const tr_rings *rings, uint32_t x, uint32_t y)
{
    const double square = tr_rings_square(rings, (int)x, (int)y);
    return (int32_t)(tr_ring_near((uint32_t)real_root(square), square) - rings->first);
}

/* A ring has fewer than 2²⁴ pixels, so for grey integers its count can ride above its sum in one
 * word. That halves the memory that a row goes through. */
#define RINGS_ARE_PACKED (EXACT && CHANNELS == 1 && !MASKED)
#define RING_COUNT_SHIFT 40

typedef uint64_t __attribute__((may_alias)) packed_ring;

/* `bytes` is that of a sample if the rings are packed, and otherwise 0. */
INLINE void add_to_ring(global tr_ring_sum *sums, int32_t ring, uint32_t bytes,
                        global const uint8_t *stored, const double *values, size_t i)
{
    if (bytes > 0) {
        ((global packed_ring *)sums)[ring] +=
            (uint64_t)whole_sample(stored, bytes, i) + ((uint64_t)1 << RING_COUNT_SHIFT);
    } else {
        sums[ring].sum += values[i];
        sums[ring].count += 1;
    }
}

/* Neighbours are often in one ring, and would wait for each other, so a run's two halves take
 * turns. */
INLINE void add_to_rings(global tr_ring_sum *sums, const pixel_reader *image, const tr_rings *rings,
                         uint32_t bytes, uint32_t x, uint32_t y, uint32_t count,
                         const int32_t *found, const double *values)
{
    global const uint8_t *stored = pixel_at(image, x, y);
    const size_t middle = count / 2, last = count - 1;
    for (size_t i = 0; i < middle; i++) {
        int32_t one = found[i], other = found[middle + i];
        if (__builtin_expect((one | other) < 0, 0)) {
            one = one < 0 ? settle_ring(rings, x + (uint32_t)i, y) : one;
            other = other < 0 ? settle_ring(rings, x + (uint32_t)(middle + i), y) : other;
        }
        add_to_ring(sums, one, bytes, stored, values, i);
        add_to_ring(sums, other, bytes, stored, values, middle + i);
    }
    if (count % 2 != 0)
        add_to_ring(sums, found[last] < 0 ? settle_ring(rings, x + count - 1, y) : found[last],
                    bytes, stored, values, last);
}

/* Adds the pixels of a row from x up to `right`. There is one more sum than there are rings, which
 * counts the pixels without a value. They start as zeros, and need rings_finish() at the end. */
INLINE void rings_add_row(global tr_ring_sum *sums, const pixel_reader *image,
                          const tr_rings *rings, uint32_t x, uint32_t right, uint32_t y)
{
    const int32_t spare = (int32_t)rings->count;
    for (; x < right; x += TR_RUN) {
        const uint32_t count = LESSER(right - x, TR_RUN);
        double values[TR_RUN];
        int32_t found[TR_RUN];
        find_rings(rings, x, y, (int32_t)count, found);
        if (RINGS_ARE_PACKED) {
            read_next_run(image, x, y, count);
            FOR_INTEGER_TYPE(add_to_rings(sums, image, rings, bytes, x, y, count, found, values))
            continue;
        }
        read_values(image, x, y, count, values);
        VECTORISE()
        for (size_t i = 0; i < count; i++) {
            found[i] = real_is_finite(values[i]) ? found[i] : spare;
            values[i] = real_is_finite(values[i]) ? values[i] : 0;
        }
        add_to_rings(sums, image, rings, 0, x, y, count, found, values);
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
        find_rings(rings, x, y, (int32_t)count, found);
        for (uint32_t i = 0; i < count; i++) {
            const int32_t ring = found[i] < 0 ? settle_ring(rings, x + i, y) : found[i];
            tr_stats_accumulator mine = accumulators[ring];
            tr_stats_accumulator_add(&mine, values[i], 0);
            accumulators[ring] = mine;
        }
    }
}
