/* Column and row sums of grey integers in one pass, shaped for a CPU.
 *
 * A work-group is one work-item, and takes one tile of a band of rows. It reads STEP rows side by
 * side, 64 bytes at a time. Each 32-bit word holds two or four pixels, and masks and shifts part
 * them, which is cheaper than widening. The columns' sums stay parted like that, in the first-level
 * cache, for as many rows as 16 bits are sure to hold of 8-bit values. */

#define STEP 8
#define PARTED_ROWS 256
#define PER_WORD (4 / SAMPLE_BYTES)
#define PER_VECTOR (16 * PER_WORD)
#define TILE (TR_CPU_GREY_TILE_BYTES / SAMPLE_BYTES)
#define EVERY_OTHER (SAMPLE_BYTES == 1 ? 0x00FF00FFU : 0xFFFFU)

#define ADD_HALVES(v) ((v).lo + (v).hi)
#define ADD_LANES(v) ADD_HALVES(ADD_HALVES(ADD_HALVES(ADD_HALVES(v))))

typedef struct {
    uint16 even[TILE / PER_VECTOR], odd[TILE / PER_VECTOR];
} parted_columns;

INLINE uint16 keep_held(uint16 words, ulong held)
{
    const uint16 halves = (uint16)((uint8)(uint)held, (uint8)(uint)(held >> (PER_VECTOR - 32)));
    return words & BITS_TO_SAMPLES(halves >> LANES * PER_WORD % 32);
}

/* Adds vector i of each row. */
INLINE void add_vectors(const pixel_reader *tile, uint y, const uint row_count, size_t i,
                        size_t ahead, const bool masked, parted_columns *parted, uint16 *sums)
{
    global const uchar *stored = (global const uchar *)(row_at(tile, y) + tile->strip.x) + 64 * i;
    uint16 even = parted->even[i], odd = parted->odd[i];
#pragma unroll
    for (uint row = 0; row < STEP; row++) {
        if (row >= row_count)
            break;
        global const uchar *at = stored + row * tile->strip.pitch;
        READ_AHEAD(at, ahead);
        uint16 words = words_at(at);
        if (masked)
            words = keep_held(words,
                              held_from(tile, tile->strip.x + i * PER_VECTOR, y + row, PER_VECTOR));
        const uint16 first = words & EVERY_OTHER;
        const uint16 second = words >> (8 * SAMPLE_BYTES) & EVERY_OTHER;
        even += first;
        odd += second;
        sums[row] += first + second;
    }
    parted->even[i] = even;
    parted->odd[i] = odd;
}

/* The columns that the mask holds in all the rows, and those that it holds in none. Only vectors
 * that are in neither, on its border, pay for the mask. */
INLINE void compare_mask_rows(const pixel_reader *tile, uint y, const uint row_count, ulong *in_all,
                              ulong *in_none)
{
    const size_t first = (tile->strip.x - tile->strip.mask_left) / 64;
    const size_t count = (tile->strip.x % 64 + tile->strip.width + 63) / 64;
    for (size_t word = 0; word < count; word++) {
        ulong every = ALL_HELD, some = 0;
#pragma unroll
        for (uint row = 0; row < STEP; row++) {
            const ulong bits =
                ((global const ulong *)mask_row(tile, y + min(row, row_count - 1)))[first + word];
            every &= bits;
            some |= bits;
        }
        in_all[word] = every;
        in_none[word] = ~some;
    }
}

INLINE void add_rows(const pixel_reader *tile, uint y, const uint row_count, parted_columns *parted,
                     global uint *columns, global uint *rows)
{
    const size_t width = tile->strip.width, vectors = width / PER_VECTOR, pitch = tile->strip.pitch;
    ulong in_all[TILE / 64 + 1], in_none[TILE / 64 + 1];
    if (MASKED)
        compare_mask_rows(tile, y, row_count, in_all, in_none);
    uint16 sums[STEP];
#pragma unroll
    for (uint row = 0; row < STEP; row++)
        sums[row] = 0;
    for (size_t i = 0; i < vectors; i++) {
        /* Near the tile's right edge, what comes next is the start of the next step's rows. */
        const size_t ahead =
            2 * AHEAD + (64 * i + 2 * AHEAD < 64 * vectors ? 0 : row_count * pitch - 64 * vectors);
        const uint x = tile->strip.x % 64 + i * PER_VECTOR;
        if (!MASKED || TR_MASK_BITS(in_all, x, PER_VECTOR) == ALL_HELD)
            add_vectors(tile, y, row_count, i, ahead, false, parted, sums);
        else if (TR_MASK_BITS(in_none, x, PER_VECTOR) != ALL_HELD)
            add_vectors(tile, y, row_count, i, ahead, true, parted, sums);
    }
#pragma unroll
    for (uint row = 0; row < STEP; row++) {
        if (row >= row_count)
            break;
        const uint16 lanes =
            SAMPLE_BYTES == 1 ? (sums[row] & 0xFFFFU) + (sums[row] >> 16) : sums[row];
        uint sum = ADD_LANES(lanes);
        for (size_t x = vectors * PER_VECTOR; x < width; x++) {
            const uint pixel = is_held(tile, tile->strip.x + x, y + row)
                                   ? value_at(tile, tile->strip.x + x, y + row)
                                   : 0;
            columns[x] += pixel;
            sum += pixel;
        }
        rows[row] = sum;
    }
}

INLINE void add_parted(const parted_columns *parted, size_t vectors, global uint *columns)
{
    const uint *even = (const uint *)parted->even, *odd = (const uint *)parted->odd;
    for (size_t word = 0; word < 16 * vectors; word++) {
        global uint *column = columns + word * PER_WORD;
#if SAMPLE_BYTES == 1
        vstore4(vload4(0, column) + (uint4)(even[word] & 0xFFFF, odd[word] & 0xFFFF,
                                            even[word] >> 16, odd[word] >> 16),
                0, column);
#else
        vstore2(vload2(0, column) + (uint2)(even[word], odd[word]), 0, column);
#endif
    }
}

/* A band's height is within 65536, so 32 bits hold 16-bit sums. */
KERNEL void sums_partial(READER_PARAMETERS, PARTIAL_PARAMETERS)
{
    const uint band = get_group_id(0) / layout.tiles, left = get_group_id(0) % layout.tiles * TILE;
    pixel_reader tile = {pixels, correction, decoded, mask, strip};
    tile.strip.x += left;
    tile.strip.width = min(strip.width - left, (uint)TILE);
    const size_t vectors = tile.strip.width / PER_VECTOR;
    columns += (size_t)band * layout.stride + left;
    rows += (size_t)(left / TILE) * strip.height;
    for (uint x = 0; x < tile.strip.width; x++)
        columns[x] = 0;

    const uint band_end = min((band + 1) * layout.band_rows, strip.height);
    for (uint row = band * layout.band_rows; row < band_end;) {
        parted_columns parted;
        for (size_t i = 0; i < vectors; i++)
            parted.even[i] = parted.odd[i] = 0;
        const uint end = min(row + PARTED_ROWS, band_end);
        for (; row + STEP <= end; row += STEP)
            add_rows(&tile, strip.y + row, STEP, &parted, columns, rows + row);
        for (; row < end; row++)
            add_rows(&tile, strip.y + row, 1, &parted, columns, rows + row);
        add_parted(&parted, vectors, columns);
    }
}
