/* The bins of a histogram. A part of ../shared.h. */

/* Bin k holds the values from thresholds[k] up to, but without, thresholds[k + 1]. A value's bin is
 * usually (value − origin) × bins_per_unit, and the thresholds have the last word. */
typedef struct {
    real origin, bins_per_unit;
    uint32_t count, unused;
} tr_bins;

/* For a finite number. It gives `count` for one that is in no bin. */
INLINE uint32_t tr_search_bins(TR_GLOBAL const real *thresholds, uint32_t count, real number)
{
    if (real_less(number, thresholds[0]) || !real_less(number, thresholds[count]))
        return count;
    uint32_t low = 0, high = count;
    while (high - low > 1) {
        const uint32_t middle = (low + high) / 2;
        if (real_less(number, thresholds[middle]))
            high = middle;
        else
            low = middle;
    }
    return low;
}

/* Arithmetic that has been found to put every integer in the same bin as the thresholds do. A
 * `count` of 0 says that there is none. */
typedef struct {
    uint64_t bias;
    uint32_t low, span, scale, shift;
    uint32_t count;
    uint32_t is_narrow; /* 32 bits hold the product, which vectors then work out far sooner */
} tr_bin_rule;

/* `narrow` may be set if the rule `is_narrow`. */
INLINE uint32_t tr_bin_by_rule(const tr_bin_rule *rule, bool narrow, uint32_t whole)
{
    const uint32_t above = whole - rule->low;
    const uint32_t bin =
        narrow ? (above * rule->scale + (uint32_t)rule->bias) >> rule->shift
               : (uint32_t)(((uint64_t)above * rule->scale + rule->bias) >> rule->shift);
    const uint32_t last = rule->count - 1, inside = bin < last ? bin : last;
    return above < rule->span ? inside : rule->count;
}
