/* Counts values into bins. On a GPU a work-group counts in local memory if the bins fit there
 * (LOCAL_BINS of them), and adds to the one histogram at the end. On a CPU each work-item counts
 * its rows into a histogram of its own, and the host adds those up. */

/* `bins.count` if the value is in none. */
INLINE uint bin_of(real number, tr_bins bins, global const real *thresholds)
{
    const real place = real_mul(real_sub(number, bins.origin), bins.bins_per_unit);
    const bool plausible = real_is_finite(place) && !real_less(place, REAL_ZERO) &&
                           real_less(place, real_from_long((int)bins.count));
    const uint guess = plausible ? real_truncate(place) : bins.count - 1;
    if (!real_less(number, thresholds[guess]) && real_less(number, thresholds[guess + 1]))
        return guess;
    if (real_less(number, thresholds[0]) || !real_less(number, thresholds[bins.count]))
        return bins.count;
    uint low = 0, high = bins.count;
    while (high - low > 1) {
        const uint middle = (low + high) / 2;
        if (real_less(number, thresholds[middle]))
            high = middle;
        else
            low = middle;
    }
    return low;
}

/* Each histogram has one more bin, for the values outside. */
KERNEL void count_values(READER_PARAMETERS, const tr_bins bins,
                         global const real *restrict thresholds, global uint *restrict counts)
{
    OPEN_READER;
#if !GPU_SHAPE
    counts += get_global_id(0) * (bins.count + 1);
    for (uint bin = 0; bin <= bins.count; bin++)
        counts[bin] = 0;
    FOR_MY_VALUES(pixel, false, counts[bin_of(value_to_real(pixel), bins, thresholds)]++)
#elif LOCAL_BINS
    local uint nearby[LOCAL_BINS];
    for (uint bin = get_local_id(0); bin <= bins.count; bin += GROUP)
        nearby[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_MY_VALUES(pixel, false, atomic_inc(&nearby[bin_of(value_to_real(pixel), bins, thresholds)]))
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = get_local_id(0); bin <= bins.count; bin += GROUP)
        if (nearby[bin] > 0)
            atomic_add(&counts[bin], nearby[bin]);
#else
    FOR_MY_VALUES(pixel, false, atomic_inc(&counts[bin_of(value_to_real(pixel), bins, thresholds)]))
#endif
}
