/* Which values are in a range, on a CPU. Vector units compare a run into one byte for each pixel,
 * and then gather those into bits. */

/* The finite values v with least ≤ v < beyond. */
typedef struct {
    double least, beyond;
} value_range;

typedef union {
    uint8_t each[TR_RUN];
    uint64_t eights[TR_RUN / 8];
} run_flags;

/* An exact job's values are whole, from 0 to below 2³¹, so the first at or above a bound is this.
 */
INLINE int32_t whole_bound(double bound)
{
    const double inside = LESSER(GREATER(bound, 0), 0x7FFFFFFF);
    return (int32_t)inside + ((int32_t)inside < inside);
}

INLINE void flag_grey(global const uint8_t *stored, uint32_t bytes, uint16_t least, uint16_t span,
                      size_t count, uint8_t *flags)
{
    VECTORISE_SHORTS
    for (size_t i = 0; i < count; i++)
        flags[i] = FLAG((uint16_t)(whole_sample(stored, bytes, i) - least) <= span);
}

/* Sets a flag for each of at most TR_RUN pixels, whatever the mask says. */
INLINE void flag_run(const pixel_reader *image, value_range wanted, uint32_t x, uint32_t y,
                     size_t count, uint8_t *flags)
{
    const int32_t least = whole_bound(wanted.least), beyond = whole_bound(wanted.beyond);
    if (EXACT && CHANNELS == 1 && least < LESSER(beyond, 0x10000)) {
        const uint16_t span = (uint16_t)(LESSER(beyond, 0x10000) - 1 - least);
        FOR_INTEGER_TYPE(
            flag_grey(pixel_at(image, x, y), bytes, (uint16_t)least, span, count, flags))
    } else if (EXACT) {
        int32_t wholes[TR_RUN];
        read_wholes(image, x, y, (uint32_t)count, wholes);
        VECTORISE()
        for (size_t i = 0; i < count; i++)
            flags[i] = FLAG((wholes[i] >= least) & (wholes[i] < beyond));
    } else {
        /* With a finite lower end, the two comparisons also refuse NaN and both infinities. */
        const double lowest = GREATER(wanted.least, -DBL_MAX);
        double values[TR_RUN];
        read_unmasked(image, x, y, (uint32_t)count, values);
        VECTORISE()
        for (size_t i = 0; i < count; i++)
            flags[i] = FLAG((values[i] >= lowest) & (values[i] < wanted.beyond));
    }
    read_next_run(image, x, y, (uint32_t)count);
}

/* A mask's words for the pixels from x up to `right`, from the word that holds x on. Those must be
 * at most TR_RUN / 64 words. Returns how many they are. */
INLINE uint32_t select_run(const pixel_reader *image, value_range wanted, uint32_t x,
                           uint32_t right, uint32_t y, uint64_t *words)
{
    const uint32_t left = x / 64 * 64, count = (right - left + 63) / 64;
    ALIGNED run_flags flags;
    for (uint32_t i = 0; i < 8; i++)
        flags.eights[i] = flags.eights[8 * (count - 1) + i] = 0;
    flag_run(image, wanted, x, y, right - x, flags.each + (x - left));
    for (uint32_t word = 0; word < count; word++) {
        const uint32_t from = GREATER(left + 64 * word, x);
        const uint64_t bits = word_of_flags(flags.each + 64 * word);
        words[word] = bits & held_from(image, from, y, LESSER(left + 64 * word + 64, right) - from)
                                 << from % 64;
    }
    return count;
}

INLINE uint32_t end_of_run(uint32_t x, uint32_t right)
{
    return LESSER(x / 64 * 64 + TR_RUN, right);
}

INLINE void select_row(const pixel_reader *image, double least, double beyond, uint32_t x,
                       uint32_t right, uint32_t y, global uint64_t *words)
{
    const value_range wanted = {least, beyond};
    for (; x < right; x = end_of_run(x, right)) {
        uint64_t found[TR_RUN / 64];
        const uint32_t count = select_run(image, wanted, x, end_of_run(x, right), y, found);
        for (uint32_t i = 0; i < count; i++)
            *words++ = found[i];
    }
}

INLINE uint16_t highest_grey(global const uint8_t *stored, uint32_t bytes, size_t count)
{
    uint16_t most = 0;
    VECTORISE_SHORTS
    for (size_t i = 0; i < count; i++) {
        const uint16_t number = (uint16_t)whole_sample(stored, bytes, i);
        most = GREATER(number, most);
    }
    return most;
}

/* Whether a finite value that counts, from x up to `right`, is at least `least`. */
INLINE bool any_in_row(const pixel_reader *image, double least, uint32_t x, uint32_t right,
                       uint32_t y)
{
    if (EXACT && CHANNELS == 1 && !MASKED) {
        FOR_INTEGER_TYPE(return highest_grey(pixel_at(image, x, y), bytes, right - x) >= least)
    }
    const value_range wanted = {least, INFINITY};
    for (; x < right; x = end_of_run(x, right)) {
        uint64_t found[TR_RUN / 64];
        for (uint32_t i = select_run(image, wanted, x, end_of_run(x, right), y, found); i-- > 0;)
            if (found[i])
                return true;
    }
    return false;
}
