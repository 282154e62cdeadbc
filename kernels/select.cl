/* Marks the pixels whose values are in a range, in the layout of a mask. On a GPU a work-item
 * makes one 32-bit word at a time, and on a CPU whole rows, through cpu/ranges.h. */

#if GPU_SHAPE

typedef struct {
    real least, beyond;
    uint least_whole, beyond_whole;
} range;

INLINE bool is_in_range(value pixel, const range *wanted)
{
#if EXACT
    return (pixel >= wanted->least_whole) & (pixel < wanted->beyond_whole);
#else
    return value_is_finite(pixel) && !real_less(pixel, wanted->least) &&
           real_less(pixel, wanted->beyond);
#endif
}

/* The word for the 32 pixels from `left`, of which those from `from` up to `to` are in the region.
 */
INLINE uint select_word(const pixel_reader *image, const range *wanted, uint left, uint from,
                        uint to, uint y)
{
    uint bits = 0;
    for (uint index = from / CHUNK; index * CHUNK < to; index++) {
        const chunk loaded = load_chunk(image, index, y);
        uint found = 0;
#pragma unroll
        for (uint lane = 0; lane < CHUNK; lane++)
            found |= (uint)is_in_range(chunk_value(image, &loaded, lane), wanted) << lane;
        bits |= (found & loaded.held) << (index * CHUNK - left);
    }
    return bits & UINT_MAX << (from - left) & UINT_MAX >> (left + 32 - to);
}

#endif

KERNEL void select_pixels(READER_PARAMETERS, const real least, const real beyond,
                          const uint least_whole, const uint beyond_whole, const uint across,
                          global uint *restrict words)
{
    OPEN_READER;
#if GPU_SHAPE
    const range wanted = {least, beyond, least_whole, beyond_whole};
    FOR_MY_SHARE(word, across * strip.height)
    {
        const uint left = strip.x / 64 * 64 + word % across * 32;
        const uint from = max(left, strip.x), to = min(left + 32, strip.x + strip.width);
        words[word] =
            from < to ? select_word(image, &wanted, left, from, to, strip.y + word / across) : 0;
    }
#else
    FOR_MY_SHARE(row, strip.height)
    {
        select_row(image, least, beyond, strip.x, strip.x + strip.width, strip.y + row,
                   (global ulong *)(words + (size_t)row * across));
    }
#endif
}
