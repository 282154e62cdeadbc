/* Something of every column and every row in one pass, shaped for a GPU. The operation's file comes
 * before this one. It defines a `part`, which is what is known of some pixels of a line, with
 * part_merge, and a `walker`, which holds a part for each column of a chunk, with walker_start,
 * walker_add and walker_column.
 *
 * A work-group takes a tile: ACROSS chunks wide, and one band of rows high. A work-item walks down
 * its chunk, STEP rows at a time, with its columns in registers. After each step the parts of the
 * rows meet in local memory, and at the end those of the columns do.
 *
 * Integers add up alike in any order, so part_leave adds them straight to their totals by atomics,
 * which saves a second launch. Doubles are left for sums_finish. */

#define ACROSS (GROUP < TILE_CHUNKS ? GROUP : TILE_CHUNKS)
#define DOWN (GROUP / ACROSS)

/* As many rows as a work-item has registers for, and local memory for their parts. */
#define LOADED_ROWS CHUNKS_IN(HAS_FP64 &&CHANNELS > 1 ? 48 : 24)
#define KEPT_ROWS ((LOCAL_TABLE ? 32U : 64U) / (uint)sizeof(part))
#define STEP (LOADED_ROWS < KEPT_ROWS ? LOADED_ROWS : KEPT_ROWS)
#define ROWS (DOWN * STEP)

/* The work-items that share the merging of one row. The padding keeps teams on different banks. */
#define TEAM (ACROSS < 4 ? ACROSS : 4)
#define PADDED (ACROSS + TEAM)

typedef struct {
    part parts[ROWS > CHUNK ? ROWS : CHUNK][PADDED], team_parts[ROWS][TEAM];
} meeting;

/* Where a tile's lines go: `columns` from its first column, and `rows` from the strip's first. */
typedef struct {
#if EXACT
    global uint *columns, *rows;
    uint apart; /* the words of one total */
#else
    global total *columns, *rows;
    global uint *column_counts, *row_counts;
#endif
} destination;

#if EXACT
#define leave_column(to, at, column) part_leave(column, (to)->columns + (at), (to)->apart)
#define leave_row(to, at, row) part_leave(row, (to)->rows + (at), (to)->apart)
#else
#define leave_column(to, at, column) part_leave(column, (to)->columns, (to)->column_counts, at)
#define leave_row(to, at, row) part_leave(row, (to)->rows, (to)->row_counts, at)
#endif

/* Only the steps on a border pay for leaving pixels out. */
INLINE void add_step(walker *mine, const pixel_reader *image, const chunk *loaded, uint inside,
                     uint y, uint bottom, local part *parts)
{
    uint always_held = y + STEP <= bottom ? inside : 0;
#pragma unroll
    for (uint row = 0; row < STEP; row++)
        always_held &= loaded[row].held;
    if (always_held == WHOLE_CHUNK) {
#pragma unroll
        for (uint row = 0; row < STEP; row++)
            parts[row * PADDED] = walker_add(mine, image, &loaded[row], WHOLE_CHUNK);
    } else {
#pragma unroll
        for (uint row = 0; row < STEP; row++)
            parts[row * PADDED] = walker_add(mine, image, &loaded[row],
                                             y + row < bottom ? loaded[row].held & inside : 0);
    }
}

INLINE part merge_parts(local const part *parts, const uint count, const uint stride)
{
    part all = parts[0];
#pragma unroll
    for (uint i = 1; i < count; i++)
        part_merge(&all, parts[i * stride]);
    return all;
}

INLINE void meet_rows(local meeting *group, const destination *to, uint first, uint count)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint member = get_local_id(0); member < ROWS * TEAM; member += GROUP)
        group->team_parts[member / TEAM][member % TEAM] =
            merge_parts(&group->parts[member / TEAM][member % TEAM], ACROSS / TEAM, TEAM);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint row = get_local_id(0); row < count; row += GROUP)
        leave_row(to, first + row, merge_parts(group->team_parts[row], TEAM, 1));
}

/* The work-items that are above each other take turns. */
INLINE void meet_columns(local meeting *group, const destination *to, const walker *mine)
{
    const uint across = get_local_id(0) % ACROSS;
#pragma unroll 1
    for (uint turn = 0; turn < DOWN; turn++) {
        if (get_local_id(0) / ACROSS == turn) {
#pragma unroll
            for (uint lane = 0; lane < CHUNK; lane++) {
                part column = walker_column(mine, lane);
                if (turn > 0)
                    part_merge(&column, group->parts[lane][across]);
                group->parts[lane][across] = column;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (uint column = get_local_id(0); column < ACROSS * CHUNK; column += GROUP)
        leave_column(to, column, group->parts[column % CHUNK][column / CHUNK]);
}

/* A work-item beyond an edge rereads the nearest chunk, and finds no column inside. */
INLINE void walk_tile(const pixel_reader *image, const tr_sums_layout *layout, uint tile, uint band,
                      local meeting *group, const destination *to)
{
    const tr_strip *strip = &image->strip;
    const uint across = get_local_id(0) % ACROSS, down = get_local_id(0) / ACROSS * STEP;
    const uint wanted = (strip->x - layout->lead) / CHUNK + tile * ACROSS + across;
    const uint index = clamp(wanted, FIRST_CHUNK(*strip), (strip->x + strip->width - 1) / CHUNK);
    const uint inside = columns_inside(image, wanted);
    const uint top = strip->y + band * layout->band_rows;
    const uint bottom = min(top + layout->band_rows, strip->y + strip->height);
    walker mine = walker_start();
    chunk loaded[STEP];
    load_chunks(loaded, STEP, image, index, top + down, bottom);
    for (uint y = top; y < bottom; y += ROWS) {
        add_step(&mine, image, loaded, inside, y + down, bottom, &group->parts[down][across]);
        /* The next loads are under way while the group waits. */
        if (y + ROWS < bottom)
            load_chunks(loaded, STEP, image, index, y + ROWS + down, bottom);
        meet_rows(group, to, y - strip->y, min(bottom - y, (uint)ROWS));
    }
    meet_columns(group, to, &mine);
}

#if EXACT

/* `totals` starts as zeros. For each word of a total it holds the columns, and then the rows of
 * each TR_DIRECT_SPAN columns, in `apart` words. The launch also zeroes `spent`, the last one's
 * totals, for the next. */
KERNEL void add_tiles(READER_PARAMETERS, const tr_sums_layout layout, const uint apart,
                      global uint *restrict totals, global uint *restrict spent,
                      const uint spent_words)
{
    OPEN_READER;
    local meeting group;
    FOR_MY_SHARE(word, spent_words)
    {
        spent[word] = 0;
    }
    const uint tile = get_group_id(0) % layout.tiles, left = tile * ACROSS * CHUNK;
    const destination to = {totals + left,
                            totals + layout.stride + left / TR_DIRECT_SPAN * strip.height, apart};
    walk_tile(image, &layout, tile, get_group_id(0) / layout.tiles, &group, &to);
}

#else

KERNEL void sums_partial(READER_PARAMETERS, PARTIAL_PARAMETERS)
{
    OPEN_READER;
    local meeting group;
    const uint tile = get_group_id(0) % layout.tiles, band = get_group_id(0) / layout.tiles;
    const size_t column = (size_t)band * layout.stride + tile * ACROSS * CHUNK;
    const size_t row = (size_t)tile * strip.height;
    const destination to = {columns + column, rows + row, column_counts + column, row_counts + row};
    walk_tile(image, &layout, tile, band, &group, &to);
}

#endif
