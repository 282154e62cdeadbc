/* The sum, squares and extremes of every column and row of grey integers on a GPU, as parts for
 * tiles.cl. Extremes go two at a time. The least is kept as the greatest of the complements, so
 * that zeros are an empty part, and one step merges both. */

typedef struct __attribute__((aligned(16))) {
    ulong squares;
    uint sum;
    pair extremes; /* the greatest, and then the complement of the least */
} part;

INLINE void part_merge(part *mine, part other)
{
    mine->squares += other.squares;
    mine->sum += other.sum;
    mine->extremes = pair_max(mine->extremes, other.extremes);
}

/* In the order in which opencl/spread.c reads them. */
INLINE void part_leave(part mine, global uint *words, uint apart)
{
    atomic_add(words, mine.sum);
    add_to_wide_total(words + apart, apart, mine.squares);
    atomic_max(words + 3 * apart, mine.extremes & 0xFFFF);
    atomic_max(words + 4 * apart, mine.extremes >> 16);
}

/* A band of bytes is at most 256 rows. */
#if SAMPLE_BYTES == 1
typedef uint squared;
#else
typedef ulong squared;
#endif

typedef struct {
    squared squares[CHUNK];
    uint sums[CHUNK];
    pair least[CHUNK / 2], greatest[CHUNK / 2];
} walker;

INLINE walker walker_start(void)
{
    walker empty = {{0}};
#pragma unroll
    for (uint i = 0; i < CHUNK / 2; i++)
        empty.least[i] = UINT_MAX;
    return empty;
}

/* Samples 2i and 2i + 1. */
INLINE pair chunk_pair(const chunk *loaded, uint i)
{
    return SAMPLE_BYTES == 2
               ? loaded->words[i]
               : chunk_sample(loaded, 2 * i) | (uint)chunk_sample(loaded, 2 * i + 1) << 16;
}

INLINE part walker_add(walker *mine, const pixel_reader *image, const chunk *loaded, uint held)
{
    part row = {0};
    squared squares = 0;
    pair least, greatest;
#pragma unroll
    for (uint i = 0; i < CHUNK / 2; i++) {
        const pair keep = TR_BITS_TO_SHORTS(held >> 2 * i);
        const pair zeroed = chunk_pair(loaded, i) & keep, raised = chunk_pair(loaded, i) | ~keep;
        mine->least[i] = pair_min(mine->least[i], raised);
        mine->greatest[i] = pair_max(mine->greatest[i], zeroed);
        least = i == 0 ? raised : pair_min(least, raised);
        greatest = i == 0 ? zeroed : pair_max(greatest, zeroed);
        row.sum = add_weighted(row.sum, zeroed, 0x0101, false);
#pragma unroll
        for (uint side = 0; side < 2; side++) {
            const uint number = side ? zeroed >> 16 : zeroed & 0xFFFF;
            mine->sums[2 * i + side] += number;
            mine->squares[2 * i + side] += (squared)number * number;
            squares += (squared)number * number;
        }
    }
    row.squares = squares;
    row.extremes =
        pair_max((greatest & 0xFFFF) | ~least << 16, greatest >> 16 | (~least & 0xFFFF0000));
    return row;
}

INLINE part walker_column(const walker *mine, uint lane)
{
    const uint shift = lane % 2 * 16;
    const part column = {mine->squares[lane], mine->sums[lane],
                         (mine->greatest[lane / 2] >> shift & 0xFFFF) |
                             ~mine->least[lane / 2] >> shift << 16};
    return column;
}
