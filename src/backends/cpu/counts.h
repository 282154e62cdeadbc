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

INLINE void bin_grey(global const uint8_t *stored, uint32_t bytes, const tr_bin_rule *rule,
                     size_t count, int32_t *found)
{
    VECTORISE()
    for (size_t i = 0; i < count; i++)
        found[i] = (int32_t)tr_bin_by_rule(rule, true, (uint32_t)whole_sample(stored, bytes, i));
}

INLINE void bin_wholes(const pixel_reader *image, const tr_bin_rule *given, uint32_t x, uint32_t y,
                       uint32_t count, int32_t *found)
{
    const tr_bin_rule rule = *given;
    if (CHANNELS == 1 && rule.is_narrow) {
        FOR_INTEGER_TYPE(bin_grey(pixel_at(image, x, y), bytes, &rule, count, found))
    } else {
        read_wholes(image, x, y, count, found);
        VECTORISE()
        for (size_t i = 0; i < count; i++)
            found[i] = (int32_t)tr_bin_by_rule(&rule, false, (uint32_t)found[i]);
    }
    read_next_run(image, x, y, count);
    REPLACE_MASKED(found, x, y, count, (int32_t)rule.count)
}

/* Counts the pixels of a row from x up to `right`. Neighbours count into four histograms that lie
 * `apart`, which may be 0, so that equal values do not wait for each other. Each has one more bin,
 * for the values outside. */
INLINE void count_row(const pixel_reader *image, const tr_bins *bins, const tr_bin_rule *rule,
                      global const double *thresholds, uint32_t x, uint32_t right, uint32_t y,
                      global uint32_t *counts, size_t apart)
{
    global uint32_t *second = counts + apart, *third = second + apart, *fourth = third + apart;
    for (; x < right; x += TR_RUN) {
        const uint32_t count = LESSER(right - x, TR_RUN);
        int32_t found[TR_RUN];
        if (EXACT && rule->count > 0)
            bin_wholes(image, rule, x, y, count, found);
        else
            bin_values(image, bins, thresholds, x, y, count, found);
        size_t i = 0;
        for (; i + 4 <= count; i += 4) {
            const uint32_t a = found[i], b = found[i + 1], c = found[i + 2], d = found[i + 3];
            counts[a]++;
            second[b]++;
            third[c]++;
            fourth[d]++;
        }
        for (; i < count; i++)
            counts[found[i]]++;
    }
}
