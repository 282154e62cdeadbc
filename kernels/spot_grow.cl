/* Grows regions until nothing changes. Every pixel above the threshold has a label: the index of a
 * pixel of its own region. In each round it follows labels to a smaller one (spot_follow), then
 * hands the smallest among its neighbours on to the pixel that its label names (spot_join). Whole
 * regions join at once that way, so a maze takes a few rounds and not one for each step of its
 * path.
 *
 * A work-item takes one pixel at a time. The two buffers keep reads and writes apart. */

#define OUTSIDE UINT_MAX
#define MOST_HOPS 16

INLINE bool is_above(const pixel_reader *image, const tr_spot_settings box, uint x, uint y)
{
    const real number = real_at(image, x, y);
    return real_is_finite(number) && !real_less(number, box.least);
}

KERNEL void spot_begin(READER_PARAMETERS, const tr_spot_settings box, global uint *restrict labels)
{
    OPEN_READER;
    const uint first = (strip.y - box.y) * box.width;
#if GPU_SHAPE
    FOR_MY_SHARE(i, strip.width * strip.height)
    {
        const bool above = is_above(image, box, box.x + i % box.width, strip.y + i / box.width);
        labels[first + i] = above ? first + i : OUTSIDE;
    }
#else
    /* Going along a row, a CPU labels each run at once. */
    FOR_MY_SHARE(row, strip.height)
    {
        uint label = OUTSIDE;
        for (uint x = 0, at = first + row * box.width; x < box.width; x++, at++)
            labels[at] = label =
                is_above(image, box, box.x + x, strip.y + row) ? min(label, at) : OUTSIDE;
    }
#endif
}

KERNEL void spot_follow(const tr_spot_settings box, const uint first, const uint count,
                        global const uint *restrict labels, global uint *restrict followed,
                        global uint *restrict changed)
{
    FOR_MY_SHARE(i, count)
    {
        uint label = labels[first + i];
        for (uint hop = 0; label != OUTSIDE && hop < MOST_HOPS && labels[label] != label; hop++)
            label = labels[label];
        followed[first + i] = label;
    }
}

KERNEL void spot_join(const tr_spot_settings box, const uint first, const uint count,
                      global uint *restrict labels, global const uint *restrict followed,
                      global uint *restrict changed)
{
    bool joined = false;
    FOR_MY_SHARE(i, count)
    {
        const uint at = first + i, own = followed[at];
        if (own == OUTSIDE)
            continue;
        const uint x = at % box.width, y = at / box.width;
        const uint left = x > 0, right = x + 1 < box.width;
        const uint rows[] = {y > 0 ? at - box.width : at, at,
                             y + 1 < box.height ? at + box.width : at};
        uint least = own;
#pragma unroll
        for (uint row = 0; row < 3; row++)
            least = min(min(least, followed[rows[row]]),
                        min(followed[rows[row] - left], followed[rows[row] + right]));
        atomic_min(&labels[at], least);
        if (least < own) {
            atomic_min(&labels[own], least);
            joined = true;
        }
    }
    if (joined)
        atomic_or(changed, 1);
}

/* A bit for each pixel, over the labels that are no longer needed: whether it is in the spot. */
KERNEL void spot_mask(const tr_spot_settings box, global uint *restrict bits,
                      global const uint *restrict followed)
{
    const uint area = box.width * box.height, label = followed[box.start];
    FOR_MY_SHARE(word, (area - 1) / 32 + 1)
    {
        uint found = 0;
        for (uint bit = 0; bit < min(area - 32 * word, 32U); bit++)
            found |= (uint)(label != OUTSIDE && followed[32 * word + bit] == label) << bit;
        bits[word] = found;
    }
}
