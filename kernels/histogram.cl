/* Counts values into bins. On a GPU a work-group counts in local memory if the bins fit its
 * LOCAL_WORDS, and adds to the one histogram at the end. On a CPU each work-item counts
 * its rows into histograms of its own, through cpu/counts.h, and the host adds those up. Built
 * with BY_RULE, integers need no thresholds. */

#if GPU_SHAPE

/* `bins.count` if the value is in none. */
INLINE uint bin_of(real number, tr_bins bins, global const real *thresholds)
{
    const real place = real_mul(real_sub(number, bins.origin), bins.bins_per_unit);
    const bool plausible = real_is_finite(place) && !real_less(place, REAL_ZERO) &&
                           real_less(place, real_from_long((int)bins.count));
    const uint guess = plausible ? real_truncate(place) : bins.count - 1;
    if (!real_less(number, thresholds[guess]) && real_less(number, thresholds[guess + 1]))
        return guess;
    return tr_search_bins(thresholds, bins.count, number);
}

#if BY_RULE
#define BIN_OF(pixel) tr_bin_by_rule(&by_rule, NARROW_RULE, pixel)
#else
#define BIN_OF(pixel) bin_of(value_to_real(pixel), bins, thresholds)
#endif

#endif

/* Each histogram has one more bin, for the values outside. `apart` and `words` are a CPU's
 * tr_bin_copies. */
KERNEL void count_values(READER_PARAMETERS, const tr_bins bins, const tr_bin_rule rule,
                         global const real *restrict thresholds, const uint apart, const uint words,
                         global uint *restrict counts)
{
    OPEN_READER;
    const tr_bin_rule by_rule = rule;
#if !GPU_SHAPE
    const tr_bins wanted = bins;
    counts += get_global_id(0) * words;
    for (uint word = 0; word < words; word++)
        counts[word] = 0;
    FOR_MY_SHARE(row, strip.height)
    {
        count_row(image, &wanted, &by_rule, thresholds, strip.x, strip.x + strip.width,
                  strip.y + row, counts, apart);
    }
#elif LOCAL_WORDS
    /* Copies of a bin lie side by side, so that neighbouring work-items use different banks. */
    local uint nearby[LOCAL_WORDS];
    const uint copies =
        min(1U << (31 - clz(LOCAL_WORDS / (bins.count + 1))), min((uint)GROUP, 32U));
    for (uint word = get_local_id(0); word < (bins.count + 1) * copies; word += GROUP)
        nearby[word] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    local uint *const mine = nearby + get_local_id(0) % copies;
    FOR_MY_VALUES(pixel, false, atomic_inc(mine + BIN_OF(pixel) * copies))
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = get_local_id(0); bin < bins.count; bin += GROUP) {
        uint count = 0;
        for (uint copy = 0; copy < copies; copy++)
            count += nearby[bin * copies + ((bin + copy) & (copies - 1))];
        if (count > 0)
            atomic_add(&counts[bin], count);
    }
#else
    FOR_MY_VALUES(pixel, false, atomic_inc(&counts[BIN_OF(pixel)]))
#endif
}
