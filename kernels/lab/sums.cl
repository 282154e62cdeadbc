/* Textbook ways to sum one axis. Each reads every pixel once, and takes the same shape on every
 * device. Sums are exact for integers and doubles for floats, as the product's are. */

#if SAMPLE_BYTES == 4
typedef real total;
#define NO_TOTAL REAL_ZERO
#define ADD(a, b) real_add(a, b)
#define TO_TOTAL(value) real_from_float(isfinite(value) ? (value) : 0.0f)
#else
typedef ulong total;
#define NO_TOTAL 0
#define ADD(a, b) ((a) + (b))
#define TO_TOTAL(value) ((total)(value))
#endif

/* A work-item walks along one line, whose pixels are `along` apart; lines are `across` apart. */
#define ITEM_PER_LINE(name, space, lines, length, along, across)                                   \
    KERNEL void name(space sample *pixels, uint width, uint height, global total *sums)            \
    {                                                                                              \
        const size_t line = get_global_id(0);                                                      \
        if (line >= lines)                                                                         \
            return;                                                                                \
        total sum = NO_TOTAL;                                                                      \
        for (size_t step = 0; step < length; step++) {                                             \
            const sample value = pixels[line * across + step * along];                             \
            sum = ADD(sum, TO_TOTAL(value));                                                       \
        }                                                                                          \
        sums[line] = sum;                                                                          \
    }

/* Neighbouring work-items read neighbouring pixels, which a GPU fetches together. */
ITEM_PER_LINE(per_column, global const, width, height, width, 1)
ITEM_PER_LINE(per_column_constant, constant, width, height, width, 1)

/* Neighbouring work-items read a whole row apart. */
ITEM_PER_LINE(per_row, global const, height, width, 1, width)

#define TILE 32

/* A work-group turns one tile in local memory, so that it both reads and writes along rows. */
KERNEL void transpose(global const sample *pixels, uint width, uint height, global sample *turned)
{
    local sample tile[TILE][TILE + 1]; /* the odd width spreads a column over the memory banks */
    const uint tiles_across = (width + TILE - 1) / TILE;
    const uint left = (uint)get_group_id(0) % tiles_across * TILE;
    const uint top = (uint)get_group_id(0) / tiles_across * TILE;
    for (uint at = get_local_id(0); at < TILE * TILE; at += GROUP) {
        const uint x = at % TILE, y = at / TILE;
        if (left + x < width && top + y < height)
            tile[y][x] = pixels[(size_t)(top + y) * width + left + x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint at = get_local_id(0); at < TILE * TILE; at += GROUP) {
        const uint x = at / TILE, y = at % TILE;
        if (left + x < width && top + y < height)
            turned[(size_t)(left + x) * height + top + y] = tile[y][x];
    }
}

/* A work-group sums one row of the transposed image, which was a column. */
KERNEL void group_per_row(global const sample *turned, uint width, uint height, global total *sums)
{
    local total shared[GROUP];
    global const sample *row = turned + get_group_id(0) * height;
    total sum = NO_TOTAL;
    for (uint at = get_local_id(0); at < height; at += GROUP)
        sum = ADD(sum, TO_TOTAL(row[at]));
    REDUCE_IN_GROUP(shared, sum, ADD);
    if (get_local_id(0) == 0)
        sums[get_group_id(0)] = shared[0];
}
