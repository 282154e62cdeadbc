/* Column and row sums of integers on a CPU.
 *
 * Pixels of every kind are summed as the bytes that they are made of, several rows side by side,
 * and only the sums are put together and weighed. A tile's column sums stay in 16-bit lanes in the
 * first cache, for as many rows as those are sure to hold. */

#define SUM_ROWS (VECTOR_BYTES == 64 ? 8 : 4)
#define BYTE_SUM_ROWS 256
#define BYTE_SUM_VECTORS (VECTOR_BYTES == 64 ? 192 : 256)

/* A block is the fewest vectors that hold whole pixels. Their number is a power of two. */
#define BLOCK_VECTORS (CHANNELS == 3 ? 3 : 1)
#define BLOCK_PIXELS (uint32_t)(BLOCK_VECTORS * VECTOR_BYTES / (CHANNELS * SAMPLE_BYTES))

/* The sums of whole lanes modulo 2¹⁶, and of their odd bytes. The even bytes' sums follow. */
typedef struct {
    vec_u16 lanes, odd;
} byte_sums;

/* What the bytes of one of a block's vectors are: their weights, and their bits in a mask. */
typedef struct {
    vec_u16 even_weights, odd_weights;
    vec_u8 mask_bytes, mask_bits;
} byte_roles;

INLINE void assign_roles(const pixel_reader *image, byte_roles *roles)
{
    uint32_t pixel = 0, channel = 0;
    for (uint32_t at = 0; at < BLOCK_VECTORS * VECTOR_BYTES; at++) {
        byte_roles *its = &roles[at / VECTOR_BYTES];
        const uint32_t lane = at % VECTOR_BYTES;
        ((uint16_t *)(lane % 2 ? &its->odd_weights : &its->even_weights))[lane / 2] =
            (uint16_t)image->strip.weights[channel];
        ((uint8_t *)&its->mask_bytes)[lane] = (uint8_t)(pixel / 8);
        ((uint8_t *)&its->mask_bits)[lane] = (uint8_t)(1 << pixel % 8);
        channel += SAMPLE_BYTES == 1 || at % 2 != 0;
        pixel += channel == CHANNELS;
        channel = channel == CHANNELS ? 0 : channel;
    }
}

INLINE vec_u16 keep_held(vec_u16 lanes, const byte_roles *roles, uint64_t held)
{
    const vec_u8 bytes = pick_bytes((vec_u8)(EVERY_LANE(vec_u64, held)), roles->mask_bytes);
    return lanes & (vec_u16)((bytes & roles->mask_bits) == roles->mask_bits);
}

/* Adds a vector of each row. `held` has their blocks' bits of the mask, or is NULL if all count. A
 * colour row's sums are in 32-bit lanes instead: of the even bytes and of the odd, weighed. */
INLINE void add_vectors(global const uint8_t *stored, size_t pitch, uint32_t row_count,
                        size_t ahead, bool colour, const byte_roles *roles, const uint64_t *held,
                        byte_sums *column, byte_sums *rows)
{
    byte_sums down = *column;
    UNROLL
    for (uint32_t row = 0; row < row_count; row++) {
        READ_AHEAD(stored + row * pitch, ahead);
        const vec_u16 all = STORED(vec_u16, stored + row * pitch);
        const vec_u16 lanes = held ? keep_held(all, roles, held[row]) : all, odd = lanes >> 8;
        down.lanes += lanes;
        down.odd += odd;
        if (colour) {
            const vec_u32 evens = add_products(lanes & 0xFF, roles->even_weights);
            const vec_u32 odds = add_products(odd, roles->odd_weights);
            rows[row].lanes = (vec_u16)((vec_u32)rows[row].lanes + evens);
            rows[row].odd = (vec_u16)((vec_u32)rows[row].odd + odds);
        } else {
            rows[row].lanes += lanes;
            rows[row].odd += odd;
        }
    }
    *column = down;
}

INLINE uint64_t total_of_row(const pixel_reader *image, byte_sums sums, bool colour)
{
    const uint32_t shift = SAMPLE_BYTES == 2 ? 8 : 0;
    if (colour)
        return sum_of_words((vec_u32)sums.lanes) + (sum_of_words((vec_u32)sums.odd) << shift);
    const vec_u32 even = (vec_u32)(sums.lanes - (sums.odd << 8)), odd = (vec_u32)sums.odd;
    return sum_of_words((even & 0xFFFF) + (even >> 16) + (((odd & 0xFFFF) + (odd >> 16)) << shift));
}

/* Finds the columns that the mask holds in all the rows, and those that it holds in none. Only
 * blocks that are in neither, on its border, pay for the mask. */
INLINE void compare_mask_rows(const pixel_reader *image, uint32_t x, uint32_t y, uint32_t width,
                              uint32_t row_count, uint64_t *in_all, uint64_t *in_none)
{
    for (uint32_t word = 0; word * 64 < x % 64 + width; word++) {
        uint64_t every = ALL_HELD, some = 0;
        UNROLL
        for (uint32_t row = 0; row < row_count; row++) {
            const uint64_t bits =
                mask_words(image, y + row)[(x - image->strip.mask_left) / 64 + word];
            every &= bits;
            some |= bits;
        }
        in_all[word] = every;
        in_none[word] = ~some;
    }
}

/* How many of the bits from `first` are set before one is clear, up to `most`. */
INLINE uint32_t ones_from(const uint64_t *words, uint32_t first, uint32_t most)
{
    uint32_t at = first;
    while (at - first < most && ~words[at / 64] >> at % 64 == 0)
        at += 64 - at % 64;
    return at - first < most ? LESSER(at - first + first_bit(~words[at / 64] >> at % 64), most)
                             : most;
}

/* Adds a few rows of whole blocks. Its three last arguments are constants. */
INLINE void add_byte_rows(const pixel_reader *image, const byte_roles *roles, uint32_t x,
                          uint32_t y, uint32_t width, byte_sums *columns, global uint64_t *totals,
                          uint32_t row_count, bool colour, bool masked)
{
    uint64_t in_all[TR_CPU_TILE / 64 + 1], in_none[TR_CPU_TILE / 64 + 1], held[SUM_ROWS];
    if (masked)
        compare_mask_rows(image, x, y, width, row_count, in_all, in_none);
    byte_sums rows[SUM_ROWS];
    UNROLL
    for (uint32_t row = 0; row < row_count; row++)
        rows[row].lanes = rows[row].odd = EVERY_LANE(vec_u16, 0);
    global const uint8_t *stored = pixel_at(image, x, y);
    const size_t pitch = image->strip.pitch, bytes = (size_t)width * CHANNELS * SAMPLE_BYTES;
    const uint32_t pixels = BLOCK_PIXELS, vectors = colour ? BLOCK_VECTORS : 1;
    const uint32_t shift = first_bit(pixels);
    for (uint32_t done = 0, blocks; done < width; done += blocks * pixels) {
        const uint32_t bit = x % 64 + done, rest = width - done;
        const uint32_t whole = (masked ? ones_from(in_all, bit, rest) : rest) >> shift;
        const uint32_t empty = masked && whole == 0 ? ones_from(in_none, bit, rest) >> shift : 0;
        const bool border = masked && whole + empty == 0;
        const size_t first = (done >> shift) * vectors;
        blocks = whole + empty + border;
        for (size_t i = first, role = 0; i < first + whole * vectors; i++) {
            const size_t at = i * VECTOR_BYTES, ahead = ahead_in_tile(at, bytes, row_count * pitch);
            add_vectors(stored + at, pitch, row_count, ahead, colour, roles + role, 0, columns + i,
                        rows);
            role = role + 1 < vectors ? role + 1 : 0;
        }
        for (uint32_t row = 0; border && row < row_count; row++)
            held[row] = held_from(image, x + done, y + row, pixels);
        for (size_t i = 0; border && i < vectors; i++)
            add_vectors(stored + (first + i) * VECTOR_BYTES, pitch, row_count, 2 * AHEAD, colour,
                        roles + i, held, columns + first + i, rows);
    }
    UNROLL
    for (uint32_t row = 0; row < row_count; row++)
        totals[row] += total_of_row(image, rows[row], colour);
}

/* Weighs the sums of one byte of each sample, and adds them to the columns. */
INLINE void add_sample_sums(const pixel_reader *image, const int32_t *samples, uint32_t width,
                            uint32_t shift, global uint64_t *columns)
{
    int32_t weighed[TR_CPU_TILE];
    if (CHANNELS > 1)
        weigh_colours(image, samples, width, weighed);
    const int32_t *pixels = CHANNELS > 1 ? weighed : samples;
    VECTORISE()
    for (size_t i = 0; i < width; i++)
        columns[i] += (uint64_t)(uint32_t)pixels[i] << shift;
}

INLINE void add_byte_columns(const pixel_reader *image, const byte_sums *sums, uint32_t width,
                             global uint64_t *columns)
{
    const size_t count = (size_t)width * CHANNELS * SAMPLE_BYTES / 2;
    uint16_t even[BYTE_SUM_VECTORS * LANES_16], odd[BYTE_SUM_VECTORS * LANES_16];
    for (size_t i = 0; i < count; i += LANES_16, sums++) {
        KEPT(vec_u16, even + i) = sums->lanes - (sums->odd << 8);
        KEPT(vec_u16, odd + i) = sums->odd;
    }
    int32_t samples[BYTE_SUM_VECTORS * VECTOR_BYTES];
    if (SAMPLE_BYTES == 1) {
        VECTORISE()
        for (size_t i = 0; i < count; i++) {
            samples[2 * i] = even[i];
            samples[2 * i + 1] = odd[i];
        }
        add_sample_sums(image, samples, width, 0, columns);
    }
    for (uint32_t shift = 0; SAMPLE_BYTES == 2 && shift <= 8; shift += 8) {
        const uint16_t *bytes = shift ? odd : even;
        VECTORISE()
        for (size_t i = 0; i < count; i++)
            samples[i] = bytes[i];
        add_sample_sums(image, samples, width, shift, columns);
    }
}

/* Adds an area of whole blocks, of at most BYTE_SUM_VECTORS by BYTE_SUM_ROWS. */
OUTLINE void add_blocks(const pixel_reader *image, const byte_roles *roles, uint32_t x, uint32_t y,
                        uint32_t width, uint32_t height, global uint64_t *columns,
                        global uint64_t *rows)
{
    byte_sums sums[BYTE_SUM_VECTORS];
    for (size_t i = 0; i < (size_t)width * CHANNELS * SAMPLE_BYTES / VECTOR_BYTES; i++)
        sums[i].lanes = sums[i].odd = EVERY_LANE(vec_u16, 0);
    uint32_t row = 0;
    for (; row + SUM_ROWS <= height; row += SUM_ROWS)
        if (CHANNELS == 1 && !MASKED)
            add_byte_rows(image, roles, x, y + row, width, sums, rows + row, SUM_ROWS, false,
                          false);
        else if (CHANNELS == 1)
            add_byte_rows(image, roles, x, y + row, width, sums, rows + row, SUM_ROWS, false, true);
        else if (!MASKED)
            add_byte_rows(image, roles, x, y + row, width, sums, rows + row, SUM_ROWS, true, false);
        else
            add_byte_rows(image, roles, x, y + row, width, sums, rows + row, SUM_ROWS, true, true);
    for (; row < height; row++)
        add_byte_rows(image, roles, x, y + row, width, sums, rows + row, 1, CHANNELS > 1, MASKED);
    add_byte_columns(image, sums, width, columns);
}

/* Adds the pixels of a row that are too few for a block. */
INLINE void add_last_pixels(const pixel_reader *image, uint32_t x, uint32_t y, uint32_t count,
                            global uint64_t *columns, global uint64_t *row)
{
    int32_t values[VECTOR_BYTES];
    uint64_t sum = 0;
    read_wholes(image, x, y, count, values);
    REPLACE_MASKED(values, x, y, count, 0)
    for (size_t i = 0; i < count; i++) {
        columns[i] += (uint32_t)values[i];
        sum += (uint32_t)values[i];
    }
    *row += sum;
}

/* Adds an area that is at most TR_CPU_TILE wide to its columns and its rows. */
INLINE void add_whole_tile(const pixel_reader *image, uint32_t x, uint32_t y, uint32_t width,
                           uint32_t height, global uint64_t *columns, global uint64_t *rows)
{
    byte_roles roles[3];
    assign_roles(image, roles);
    const uint32_t blocks = width / BLOCK_PIXELS, end = blocks * BLOCK_PIXELS;
    const uint32_t parts = 1 + (blocks - (blocks > 0)) / (BYTE_SUM_VECTORS / BLOCK_VECTORS);
    const uint32_t part_width = (blocks + parts - 1) / parts * BLOCK_PIXELS;
    for (uint32_t top = 0; top < height; top += BYTE_SUM_ROWS)
        for (uint32_t left = 0; left < end; left += part_width)
            add_blocks(image, roles, x + left, y + top, LESSER(end - left, part_width),
                       LESSER(height - top, BYTE_SUM_ROWS), columns + left, rows + top);
    for (uint32_t row = 0; end < width && row < height; row++)
        add_last_pixels(image, x + end, y + row, width - end, columns + end, rows + row);
}
