/* Column and row sums on a GPU, as parts for tiles.cl. */

typedef struct {
    partial sum;
#if COUNTING
    uint count;
#endif
} part;

INLINE void part_merge(part *mine, part other)
{
    mine->sum = total_add(mine->sum, other.sum);
#if COUNTING
    mine->count += other.count;
#endif
}

#if EXACT

/* The total of grey takes one word, and that of colours two. */
INLINE void part_leave(part mine, global uint *words, uint apart)
{
    if (CHANNELS == 1)
        atomic_add(words, (uint)mine.sum);
    else
        add_to_wide_total(words, apart, mine.sum);
}

#else

INLINE void part_leave(part mine, global total *sums, global uint *counts, uint at)
{
    sums[at] = mine.sum;
#if COUNTING
    counts[at] = mine.count;
#endif
}

#endif

#if PLAIN_GREY && SAMPLE_BYTES == 1

/* A band of bytes is at most 256 rows, so its column sums fit 16 bits. */
typedef struct {
    pair even[4], odd[4];
} walker;

INLINE part walker_add(walker *mine, const pixel_reader *image, const chunk *loaded, uint held)
{
    pair both = 0;
#pragma unroll
    for (uint word = 0; word < 4; word++) {
        const uint bytes = loaded->words[word] & word_mask(held, word);
        const pair even = bytes & 0x00FF00FF, odd = bytes >> 8 & 0x00FF00FF;
        mine->even[word] += even;
        mine->odd[word] += odd;
        both += even + odd;
    }
    const part row = {(both & 0xFFFF) + (both >> 16)};
    return row;
}

INLINE part walker_column(const walker *mine, uint lane)
{
    const pair both = lane % 2 ? mine->odd[lane / 4] : mine->even[lane / 4];
    const part column = {(ushort)(both >> 8 * (lane & 2))};
    return column;
}

#else

typedef struct {
    part columns[CHUNK];
} walker;

#if LOCAL_TABLE && REAL_LUMA && !CORRECTED && HAS_FP64

/* A sum is rounded anyway, so it need not have the very last bit of tr_luma, which takes twice the
 * steps. A grey still keeps its value. */
INLINE value summand(const pixel_reader *image, const chunk *loaded, uint lane)
{
    double light[3];
#pragma unroll
    for (uint i = 0; i < 3; i++)
        light[i] = decode(image, chunk_sample(loaded, lane * CHANNELS + i));
    const double red = (int)image->strip.weights[0] / image->strip.divisor;
    const double blue = (int)image->strip.weights[2] / image->strip.divisor;
    return fma(red, light[0] - light[1], fma(blue, light[2] - light[1], light[1]));
}

#else
#define summand chunk_value
#endif

/* Adds the pixels that are `held` to their columns, and returns their part of the row. */
INLINE part walker_add(walker *mine, const pixel_reader *image, const chunk *loaded, uint held)
{
    part row = {TOTAL_ZERO};
#pragma unroll
    for (uint lane = 0; lane < CHUNK; lane++) {
        const value pixel = summand(image, loaded, lane);
        const bool counts = (held >> lane & 1) & is_summed(pixel);
        const part one = {
            counts ? pixel : TOTAL_ZERO,
#if COUNTING
            counts
#endif
        };
        part_merge(&mine->columns[lane], one);
        if (lane == 0)
            row = one;
        else
            part_merge(&row, one);
    }
    return row;
}

#define walker_column(mine, lane) ((mine)->columns[lane])

#endif

INLINE walker walker_start(void)
{
    const walker empty = {{TOTAL_ZERO}};
    return empty;
}
