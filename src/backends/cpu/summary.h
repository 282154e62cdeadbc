/* Count, sum, deviations and extremes on a CPU. Grey integers stay 16 bits wide, and all else goes
 * through doubles. A run's extreme is looked for again, to find its place, only if it is a new one.
 */

#define NOWHERE 0xFFFFFFFFU

#define GREY_RUN 8192

/* Sums of 16-bit values less 2¹⁵, which makes them signed, and of their squares: vector units
 * multiply and add a pair of such in one step. The squares' sum is kept modulo 2³², and what that
 * loses follows from the sum of their upper halves. */
typedef struct {
    vec_u32 sum, squares, upper_halves;
} power_sums;

#define SIGN_16 0x8000

INLINE void add_powers(power_sums *sums, vec_u16 signed_values)
{
    const vec_u32 squares = add_products(signed_values, signed_values);
    sums->sum += add_products(signed_values, EVERY_LANE(vec_u16, 1));
    sums->squares += squares;
    sums->upper_halves += squares >> 16;
}

/* Undoes all that, for at most TR_DIRECT_SPAN values. */
INLINE tr_spread_part spread_of_powers(uint32_t sum, uint32_t squares, uint32_t upper_halves,
                                       uint32_t count, uint16_t least, uint16_t most)
{
    const uint64_t upper = (uint64_t)upper_halves << 16;
    const uint32_t whole_sum = sum + count * SIGN_16;
    const tr_spread_part part = {upper + (uint32_t)(squares - (uint32_t)upper) +
                                     ((uint64_t)whole_sum << 16) - ((uint64_t)count << 30),
                                 whole_sum, least, most};
    return part;
}

typedef struct {
    power_sums powers;
    vec_u16 least, most;
} lane_spreads;

INLINE lane_spreads no_spreads(void)
{
    const lane_spreads none = {.least = EVERY_LANE(vec_u16, 0xFFFF)};
    return none;
}

INLINE void add_to_lanes(lane_spreads *lanes, vec_u16 values)
{
    add_powers(&lanes->powers, values ^ SIGN_16);
    lanes->least = lesser_shorts(lanes->least, values);
    lanes->most = greater_shorts(lanes->most, values);
}

INLINE tr_spread_part spread_of_lanes(lane_spreads lanes, uint32_t count)
{
    uint32_t sum = 0, squares = 0, upper_halves = 0;
    uint16_t least = 0xFFFF, most = 0;
    FOR_LANES (LANES_32) {
        sum += lanes.powers.sum[lane];
        squares += lanes.powers.squares[lane];
        upper_halves += lanes.powers.upper_halves[lane];
    }
    FOR_LANES (LANES_16) {
        least = LESSER(lanes.least[lane], least);
        most = GREATER(lanes.most[lane], most);
    }
    return spread_of_powers(sum, squares, upper_halves, count, least, most);
}

INLINE tr_spread_part spread_of_both(tr_spread_part a, tr_spread_part b)
{
    const tr_spread_part both = {a.squares + b.squares, a.sum + b.sum, LESSER(a.min, b.min),
                                 GREATER(a.max, b.max)};
    return both;
}

INLINE tr_spread_part spread_with(tr_spread_part part, uint16_t number)
{
    const tr_spread_part one = {(uint64_t)number * number, number, number, number};
    return spread_of_both(part, one);
}

/* Defines a function that gives the tr_spread_part of up to GREY_RUN integers, and one that finds
 * the first of a value among them. */
#define GREY_LOOPS(spread_of, place_in, pointer, vector_at_i)                                      \
    INLINE tr_spread_part spread_of(pointer values, size_t count)                                  \
    {                                                                                              \
        lane_spreads lanes = no_spreads();                                                         \
        size_t i = 0;                                                                              \
        for (; i + LANES_16 <= count; i += LANES_16) {                                             \
            READ_AHEAD(values + i, 4 * AHEAD);                                                     \
            add_to_lanes(&lanes, vector_at_i);                                                     \
        }                                                                                          \
        tr_spread_part part = spread_of_lanes(lanes, (uint32_t)i);                                 \
        for (; i < count; i++)                                                                     \
            part = spread_with(part, values[i]);                                                   \
        return part;                                                                               \
    }                                                                                              \
                                                                                                   \
    INLINE uint32_t place_in(pointer values, uint32_t count, uint16_t wanted)                      \
    {                                                                                              \
        for (uint32_t start = 0;; start += 64) {                                                   \
            uint16_t found = 0;                                                                    \
            for (size_t i = 0; start + 64 < count && i < 64; i++)                                  \
                found |= (values + start)[i] == wanted;                                            \
            if (!found && start + 64 < count)                                                      \
                continue;                                                                          \
            while (values[start] != wanted)                                                        \
                start++;                                                                           \
            return start;                                                                          \
        }                                                                                          \
    }

GREY_LOOPS(spread_of_bytes, place_in_bytes, global const uint8_t *, whole_samples(values, 1, i))
GREY_LOOPS(spread_of_shorts, place_in_shorts, global const uint16_t *, STORED(vec_u16, values + i))
GREY_LOOPS(spread_of_copies, place_in_copies, const uint16_t *, KEPT(vec_u16, values + i))

INLINE tr_spread_part spread_of_run(const pixel_reader *image, uint32_t x, uint32_t y,
                                    uint32_t count)
{
    global const uint8_t *stored = pixel_at(image, x, y);
    return SAMPLE_BYTES == 1 ? spread_of_bytes(stored, count)
                             : spread_of_shorts((global const uint16_t *)stored, count);
}

INLINE tr_stats_accumulator stats_of_part(tr_spread_part part, uint32_t count)
{
    tr_spread spread = tr_spread_start();
    tr_spread_add(&spread, part);
    tr_stats_accumulator stats = tr_stats_of_spread(spread, count);
    stats.min_at = stats.max_at = NOWHERE;
    return stats;
}

INLINE bool is_new_min(const tr_stats_accumulator *run, const tr_stats_accumulator *so_far)
{
    return so_far->count == 0 || run->min < so_far->min;
}

INLINE bool is_new_max(const tr_stats_accumulator *run, const tr_stats_accumulator *so_far)
{
    return so_far->count == 0 || run->max > so_far->max;
}

/* These two give an accumulator that is to be merged into `so_far`, whose values all come before.
 * An extreme's place is an index, or NOWHERE unless it beats those so far. */
INLINE tr_stats_accumulator summarise_copies(const uint16_t *copies, uint32_t count,
                                             const tr_stats_accumulator *so_far)
{
    const tr_spread_part part = spread_of_copies(copies, count);
    tr_stats_accumulator run = stats_of_part(part, count);
    if (is_new_min(&run, so_far))
        run.min_at = place_in_copies(copies, count, part.min);
    if (is_new_max(&run, so_far))
        run.max_at = place_in_copies(copies, count, part.max);
    return run;
}

/* Integers in the order of the doubles, since compilers vectorise only an integer's minimum. It is
 * its own inverse. */
INLINE int64_t order_key(int64_t bits)
{
    return bits ^ (int64_t)((uint64_t)(bits >> 63) >> 1);
}

INLINE uint32_t place_of(const double *values, uint32_t count, double wanted)
{
    int32_t place = (int32_t)count;
    VECTORISE(reduction(min : place))
    for (int32_t i = 0; i < (int32_t)count; i++) {
        const int32_t here = values[i] == wanted ? i : (int32_t)count;
        place = LESSER(here, place);
    }
    return (uint32_t)place;
}

INLINE tr_stats_accumulator summarise(const double *values, uint32_t count,
                                      const tr_stats_accumulator *so_far)
{
    tr_stats_accumulator run = {.skipped = count, .min_at = NOWHERE, .max_at = NOWHERE};
    uint32_t first = 0;
    while (first < count && !real_is_finite(values[first]))
        first++;
    if (first == count)
        return run;
    /* The pivot stands in for a value that does not count: it adds no deviation and no extreme. */
    const double pivot = values[first];
    double sum = 0, deviations = 0, squares = 0;
    int64_t taken = 0, low = order_key(real_bits(pivot)), high = low;
    VECTORISE(reduction(+ : sum, deviations, squares, taken) reduction(min : low) reduction(max : high))
    for (size_t i = 0; i < count; i++) {
        const bool finite = real_is_finite(values[i]);
        const double number = finite ? values[i] : pivot, deviation = number - pivot;
        const int64_t key = order_key(real_bits(number));
        sum += finite ? number : 0;
        deviations += deviation;
        squares += deviation * deviation;
        taken += finite;
        low = LESSER(key, low);
        high = GREATER(key, high);
    }
    run.sum.rounded = sum;
    run.pivot = pivot;
    run.deviations = deviations;
    run.squares = squares;
    run.count = (uint64_t)taken;
    run.skipped = count - run.count;
    run.min = real_from_bits((uint64_t)order_key(low));
    run.max = real_from_bits((uint64_t)order_key(high));
    /* Zeros of both signs are equal, and the first of them is the extreme. */
    if (is_new_min(&run, so_far))
        run.min = values[run.min_at = place_of(values, count, run.min)];
    if (is_new_max(&run, so_far))
        run.max = values[run.max_at = place_of(values, count, run.max)];
    return run;
}

INLINE void merge_run(tr_stats_accumulator *mine, tr_stats_accumulator run, uint32_t at)
{
    run.min_at += run.min_at == NOWHERE ? 0 : at;
    run.max_at += run.max_at == NOWHERE ? 0 : at;
    tr_stats_accumulator_merge(mine, run);
}

INLINE uint32_t place_in_run(const pixel_reader *image, uint32_t x, uint32_t y, uint32_t count,
                             uint16_t wanted)
{
    global const uint8_t *stored = pixel_at(image, x, y);
    return SAMPLE_BYTES == 1 ? place_in_bytes(stored, count, wanted)
                             : place_in_shorts((global const uint16_t *)stored, count, wanted);
}

INLINE tr_stats_accumulator summarise_grey(const pixel_reader *image, uint32_t x, uint32_t y,
                                           uint32_t count, const tr_stats_accumulator *so_far)
{
    const tr_spread_part part = spread_of_run(image, x, y, count);
    tr_stats_accumulator run = stats_of_part(part, count);
    if (is_new_min(&run, so_far))
        run.min_at = place_in_run(image, x, y, count, part.min);
    if (is_new_max(&run, so_far))
        run.max_at = place_in_run(image, x, y, count, part.max);
    return run;
}

/* How the mask has up to 64 pixels: 1 for all, 0 for none, and −1 for some. */
INLINE int32_t block_held(const pixel_reader *image, uint32_t x, uint32_t y, uint32_t right)
{
    const uint32_t count = LESSER(right - x, 64);
    const uint64_t held = held_from(image, x, y, count);
    return held == ALL_HELD ? 1 : held << (64 - count) ? -1 : 0;
}

/* Adds the pixels of a row from x up to `right`. Only those on a mask's border pay for it. */
INLINE void stats_add_row(tr_stats_accumulator *mine, const pixel_reader *image, uint32_t x,
                          uint32_t right, uint32_t y)
{
    for (uint32_t count; x < right; x += count) {
        const int32_t held = block_held(image, x, y, right);
        const bool grey = EXACT && CHANNELS == 1 && held > 0;
        const uint32_t most = LESSER(right - x, grey ? GREY_RUN : TR_RUN);
        for (count = MASKED ? 64 : most;
             count < most && block_held(image, x + count, y, right) == held;)
            count += 64;
        count = LESSER(count, most);
        const uint32_t at = y * image->strip.image_width + x;
        if (grey) {
            merge_run(mine, summarise_grey(image, x, y, count, mine), at);
        } else if (held == 0) {
            mine->skipped += count;
        } else {
            double values[TR_RUN];
            read_values(image, x, y, count, values);
            merge_run(mine, summarise(values, count, mine), at);
        }
    }
}
