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

INLINE void add_to_ring(global tr_ring_sum *sums, int32_t ring, double number)
{
    sums[ring].sum += number;
    sums[ring].count += 1;
}

/* Adds the pixels of a row from x up to `right`. There is one more sum than there are rings, which
 * counts the pixels without a value. Neighbours are often in one ring, and would wait for each
 * other, so a run's two halves take turns. */
INLINE void rings_add_row(global tr_ring_sum *sums, const pixel_reader *image, const tr_rings *rings,
                          uint32_t x, uint32_t right, uint32_t y)
{
    const int32_t spare = (int32_t)rings->count;
    for (; x < right; x += TR_RUN) {
        const uint32_t count = LESSER(right - x, TR_RUN), middle = count / 2;
        double values[TR_RUN];
        int32_t found[TR_RUN];
        read_values(image, x, y, count, values);
        find_rings(rings, x, y, (int32_t)count, found);
        if (!EXACT || MASKED) {
            VECTORISE()
            for (size_t i = 0; i < count; i++) {
                found[i] = real_is_finite(values[i]) ? found[i] : spare;
                values[i] = real_is_finite(values[i]) ? values[i] : 0;
            }
        }
        for (size_t i = 0; i < middle; i++) {
            int32_t one = found[i], other = found[middle + i];
            if (__builtin_expect((one | other) < 0, 0)) {
                one = one < 0 ? settle_ring(rings, x + (uint32_t)i, y) : one;
                other = other < 0 ? settle_ring(rings, x + middle + (uint32_t)i, y) : other;
            }
            add_to_ring(sums, one, values[i]);
            add_to_ring(sums, other, values[middle + i]);
        }
        if (count % 2 != 0)
            add_to_ring(sums, found[count - 1] < 0 ? settle_ring(rings, x + count - 1, y) : found[count - 1],
                        values[count - 1]);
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
