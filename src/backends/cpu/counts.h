/* A histogram on a CPU. A run's bins are worked out in vectors, and then counted one by one. */

INLINE void bin_values(const pixel_reader *image, const tr_bins *bins,
                       global const double *thresholds, uint32_t x, uint32_t y, uint32_t count,
                       int32_t *found)
{
    const double origin = bins->origin, bins_per_unit = bins->bins_per_unit, last = bins->count - 1;
    double values[TR_RUN];
    read_values(image, x, y, count, values);
    VECTORISE()
    for (size_t i = 0; i < count; i++) {
        const double place = (values[i] - origin) * bins_per_unit, above_zero = GREATER(place, 0);
        found[i] = (int32_t)LESSER(above_zero, last);
    }
    for (size_t i = 0; i < count; i++)
        if (!(values[i] >= thresholds[found[i]] && values[i] < thresholds[found[i] + 1]) ||
            values[i] < -DBL_MAX)
            found[i] = (int32_t)(real_is_finite(values[i])
                                     ? tr_search_bins(thresholds, bins->count, values[i])
                                     : bins->count);
}

/* tr_bin_by_rule() for a vector. */
INLINE vec_u32 bins_by_rule(const tr_bin_rule *rule, vec_u32 wholes)
{
    const vec_u64 scale = EVERY_LANE(vec_u64, rule->scale),
                  shift = EVERY_LANE(vec_u64, rule->shift);
    const vec_u32 above = wholes - rule->low, span = EVERY_LANE(vec_u32, rule->span);
    const vec_u32 bounded = lesser_words(above, span), outside = (vec_u32)(bounded == span);
    const vec_u64 even = (wide_products((vec_u64)bounded, scale) + rule->bias) >> shift;
    const vec_u64 odd = (wide_products((vec_u64)bounded >> 32, scale) + rule->bias) >> shift;
    return lesser_words((vec_u32)((even & 0xFFFFFFFF) | odd << 32) | outside,
                        rule->count - 1 - outside);
}

/* Neighbours count into four histograms that lie `apart`, which may be 0, so that equal values do
 * not wait for each other. Each has one more bin, for the values outside. */
INLINE void count_bins(const int32_t *found, size_t count, global uint32_t *counts, size_t apart)
{
    size_t i = 0;
    UNROLL
    for (; i + 4 <= count; i += 4) {
        const uint32_t a = found[i], b = found[i + 1], c = found[i + 2], d = found[i + 3];
        counts[a]++;
        (counts + apart)[b]++;
        (counts + 2 * apart)[c]++;
        (counts + 3 * apart)[d]++;
    }
    for (; i < count; i++)
        counts[found[i]]++;
}

/* Counts integers: grey samples of so many `bytes` or, if that is 0, those in `wholes`. A core
 * works on a vector's bins and on the counts of an earlier one at once. */
INLINE void count_wholes(const tr_bin_rule *given, global const uint8_t *stored, uint32_t bytes,
                         int32_t *wholes, size_t count, global uint32_t *counts, size_t apart)
{
    const tr_bin_rule rule = *given;
    const size_t lag = 32, end = count / LANES_32 * LANES_32;
    for (size_t i = 0; i < end; i += LANES_32) {
        if (bytes > 0) {
            READ_AHEAD(stored + i * bytes, 2 * AHEAD);
            KEPT(vec_u32, wholes + i) = bins_by_rule(&rule, (vec_u32)whole_words(stored, bytes, i));
        } else {
            KEPT(vec_u32, wholes + i) = bins_by_rule(&rule, KEPT(vec_u32, wholes + i));
        }
        if (i >= lag)
            count_bins(wholes + i - lag, LANES_32, counts, apart);
    }
    for (size_t i = end; i < count; i++)
        wholes[i] = (int32_t)tr_bin_by_rule(
            &rule, false, (uint32_t)(bytes > 0 ? whole_sample(stored, bytes, i) : wholes[i]));
    const size_t counted = GREATER(end, lag) - lag;
    count_bins(wholes + counted, count - counted, counts, apart);
}

/* Counts the pixels of a row from x up to `right`. */
INLINE void count_row(const pixel_reader *image, const tr_bins *bins, const tr_bin_rule *rule,
                      global const double *thresholds, uint32_t x, uint32_t right, uint32_t y,
                      global uint32_t *counts, size_t apart)
{
    for (; x < right; x += TR_RUN) {
        const uint32_t count = LESSER(right - x, TR_RUN);
        ALIGNED int32_t found[TR_RUN];
        if (!EXACT || rule->count == 0) {
            bin_values(image, bins, thresholds, x, y, count, found);
            count_bins(found, count, counts, apart);
        } else if (CHANNELS == 1 && !MASKED) {
            FOR_INTEGER_TYPE(
                count_wholes(rule, pixel_at(image, x, y), bytes, found, count, counts, apart))
        } else {
            read_wholes(image, x, y, count, found);
            read_next_run(image, x, y, count);
            REPLACE_MASKED(found, x, y, count, -1)
            count_wholes(rule, 0, 0, found, count, counts, apart);
        }
    }
}
