/* Rings on a CPU. A run's rings are found in vectors, and its pixels are then added one by one. */

/* Leaves each ring's number less `rings->first`. A distance in floats is right to well within half
 * a pixel, so the ring is its whole part or the next, and the square in doubles says which. */
INLINE void find_rings(const tr_rings *given, uint32_t x, uint32_t y, int32_t count, int32_t *found)
{
    const tr_rings rings = *given;
    VECTORISE()
    for (int32_t i = 0; i < count; i++) {
        const double square = tr_rings_square(&rings, (int32_t)x + i, (int32_t)y);
        const int32_t inner = (int32_t)float_root((float)square);
        const double border = inner + 0.5;
        found[i] = inner - (int32_t)rings.first + (square >= border * border);
    }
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
            add_to_ring(sums, found[i], values[i]);
            add_to_ring(sums, found[middle + i], values[middle + i]);
        }
        if (count % 2 != 0)
            add_to_ring(sums, found[count - 1], values[count - 1]);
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
            tr_stats_accumulator mine = accumulators[found[i]];
            tr_stats_accumulator_add(&mine, values[i], 0);
            accumulators[found[i]] = mine;
        }
    }
}
