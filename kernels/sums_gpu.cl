/* Column and row sums in one pass, shaped for a GPU.
 *
 * A work-group takes a tile: GROUP chunks across, one band of rows down. A work-item walks down
 * its chunk, STEP rows at a time, with its columns' sums in registers. After each step the group's
 * row sums meet in local memory.
 *
 * Grey integers add up alike in any order, so they go straight to their totals by atomics, and save
 * the second launch. Everything else leaves partial sums for sums_finish. */

#define DIRECT (EXACT && CHANNELS == 1)
/* A band of 8-bit grey is at most 256 rows, so its column sums fit 16 bits. */
#define PACKED (DIRECT && SAMPLE_BYTES == 1)

#define STEP (CHANNELS > 1 || !HAS_FP64 ? 4 : 8)

/* The work-items that share the adding of one row, and how many partials each then takes. */
#define TEAM (GROUP > STEP ? GROUP / STEP : 1)
#define SHARE (GROUP / TEAM)
/* Padding puts the rows of a step on different banks. */
#define PADDED (GROUP + TEAM)

typedef struct __attribute__((aligned(16))) {
    partial sums[CHUNK];
} column_chunk;

typedef struct {
#if PACKED
    uint even[4], odd[4]; /* two 16-bit sums each */
    uint inside[4];
#else
    partial sums[CHUNK];
    uint counts[CHUNK];
    bool inside[CHUNK];
#endif
} walker;

typedef struct {
    partial sums[STEP * PADDED], team_sums[STEP * TEAM];
#if COUNTING
    uint counts[STEP * PADDED], team_counts[STEP * TEAM];
#endif
} meeting;

#if PACKED

INLINE void start_walker(walker *mine, const pixel_reader *image, uint index)
{
#pragma unroll
    for (uint word = 0; word < 4; word++) {
        mine->even[word] = mine->odd[word] = mine->inside[word] = 0;
#pragma unroll
        for (uint byte = 0; byte < 4; byte++)
            if (column_is_inside(image, index * CHUNK + 4 * word + byte))
                mine->inside[word] |= 0xFFU << 8 * byte;
    }
}

INLINE partial add_chunk(walker *mine, const pixel_reader *image, const chunk *loaded, uint index,
                         uint y, uint *count)
{
    uint pairs = 0;
#pragma unroll
    for (uint word = 0; word < 4; word++) {
        const uint bytes = loaded->words[word] & mine->inside[word] & chunk_word_mask(loaded, word);
        const uint even = bytes & 0x00FF00FF, odd = bytes >> 8 & 0x00FF00FF;
        mine->even[word] += even;
        mine->odd[word] += odd;
        pairs += even + odd;
    }
    return (pairs & 0xFFFF) + (pairs >> 16);
}

INLINE partial column_sum(const walker *mine, uint lane)
{
    return (ushort)((lane % 2 ? mine->odd[lane / 4] : mine->even[lane / 4]) >> 8 * (lane & 2));
}

#else

INLINE void start_walker(walker *mine, const pixel_reader *image, uint index)
{
#pragma unroll
    for (uint lane = 0; lane < CHUNK; lane++) {
        mine->sums[lane] = TOTAL_ZERO;
        mine->counts[lane] = 0;
        mine->inside[lane] = column_is_inside(image, index * CHUNK + lane);
    }
}

/* Adds a chunk to the columns, and returns its part of the row. */
INLINE partial add_chunk(walker *mine, const pixel_reader *image, const chunk *loaded, uint index,
                         uint y, uint *count)
{
    partial row = TOTAL_ZERO;
#pragma unroll
    for (uint lane = 0; lane < CHUNK; lane++) {
        const value pixel = chunk_value(image, loaded, lane, index, y);
        if (mine->inside[lane] && chunk_holds(loaded, lane) && is_summed(pixel)) {
            mine->sums[lane] = total_add(mine->sums[lane], pixel);
            mine->counts[lane]++;
            row = total_add(row, pixel);
            ++*count;
        }
    }
    return row;
}

#define column_sum(mine, lane) ((mine)->sums[lane])

#endif

/* All loads come first, so that they are in flight together. */
INLINE void walk_step(walker *mine, const pixel_reader *image, uint index, uint y, uint row_count,
                      local meeting *group)
{
    chunk loaded[STEP];
#pragma unroll
    for (uint row = 0; row < STEP; row++)
        loaded[row] = load_chunk(image, index, y + min(row, row_count - 1));
#pragma unroll
    for (uint row = 0; row < STEP; row++) {
        uint count = 0;
        partial sum = TOTAL_ZERO;
        if (row < row_count)
            sum = add_chunk(mine, image, &loaded[row], index, y + row, &count);
        group->sums[row * PADDED + get_local_id(0)] = sum;
#if COUNTING
        group->counts[row * PADDED + get_local_id(0)] = count;
#endif
    }
}

INLINE void meet(local meeting *group, uint row_count, global row_partial *rows,
                 global uint *counts)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint member = get_local_id(0); member < STEP * TEAM; member += GROUP) {
        const uint first = member / TEAM * PADDED + member % TEAM;
        partial sum = TOTAL_ZERO;
#pragma unroll
        for (uint i = 0; i < SHARE; i++)
            sum = total_add(sum, group->sums[first + i * TEAM]);
        group->team_sums[member] = sum;
#if COUNTING
        uint count = 0;
#pragma unroll
        for (uint i = 0; i < SHARE; i++)
            count += group->counts[first + i * TEAM];
        group->team_counts[member] = count;
#endif
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint row = get_local_id(0); row < row_count; row += GROUP) {
        row_partial sum = TOTAL_ZERO;
#pragma unroll
        for (uint i = 0; i < TEAM; i++)
            sum = total_add(sum, group->team_sums[row * TEAM + i]);
#if DIRECT
        atomic_add(&rows[row], sum);
#else
        rows[row] = sum;
#endif
#if COUNTING
        uint count = 0;
#pragma unroll
        for (uint i = 0; i < TEAM; i++)
            count += group->team_counts[row * TEAM + i];
        counts[row] = count;
#endif
    }
}

/* Walks down a band, and leaves the tile's part of each row in `rows`. False for a work-item beyond
 * an edge, which rereads the nearest chunk and finds no column inside. */
INLINE bool walk_band(walker *mine, const pixel_reader *image, const tr_sums_layout *layout,
                      local meeting *group, global row_partial *rows, global uint *row_counts)
{
    const tr_strip *strip = &image->strip;
    const uint tile = get_group_id(0) % layout->tiles, band = get_group_id(0) / layout->tiles;
    const uint wanted = (strip->x - layout->lead) / CHUNK + tile * GROUP + get_local_id(0);
    const uint index = clamp(wanted, FIRST_CHUNK(*strip), (strip->x + strip->width - 1) / CHUNK);
    start_walker(mine, image, wanted);
    const uint end = min((band + 1) * layout->band_rows, strip->height);
    for (uint row = band * layout->band_rows; row < end; row += STEP) {
        const uint row_count = min(end - row, (uint)STEP);
        if (row_count == STEP)
            walk_step(mine, image, index, strip->y + row, STEP, group);
        else
            walk_step(mine, image, index, strip->y + row, row_count, group);
        meet(group, row_count, rows + row, row_counts + row);
    }
    return index == wanted;
}

#if DIRECT

/* `totals` starts as zeros. It holds the columns, as [tile][lane][work-item] so that neighbours
 * touch neighbouring words, and then the rows of each TR_DIRECT_SPAN columns. The launch also
 * zeroes `spent`, the last one's totals, for the next. */
KERNEL void sums_direct(READER_PARAMETERS, const tr_sums_layout layout,
                        global uint *restrict totals, global uint *restrict spent,
                        const uint spent_words)
{
    OPEN_READER;
    local meeting group;
    FOR_MY_SHARE(word, spent_words)
    {
        spent[word] = 0;
    }
    const uint left = get_group_id(0) % layout.tiles * GROUP * CHUNK;
    global uint *rows = totals + layout.stride + left / TR_DIRECT_SPAN * strip.height;
    walker mine;
    if (!walk_band(&mine, image, &layout, &group, rows, rows))
        return;
#pragma unroll
    for (uint lane = 0; lane < CHUNK; lane++)
        atomic_add(&totals[left + lane * GROUP + get_local_id(0)], column_sum(&mine, lane));
}

#else

KERNEL void sums_partial(READER_PARAMETERS, PARTIAL_PARAMETERS)
{
    OPEN_READER;
    local meeting group;
    const uint tile = get_group_id(0) % layout.tiles, band = get_group_id(0) / layout.tiles;
    const size_t first_row = (size_t)tile * strip.height;
    walker mine;
    if (!walk_band(&mine, image, &layout, &group, rows + first_row, row_counts + first_row))
        return;
    const size_t at = (size_t)band * layout.stride + (tile * GROUP + get_local_id(0)) * CHUNK;
    column_chunk sums;
#pragma unroll
    for (uint lane = 0; lane < CHUNK; lane++) {
        sums.sums[lane] = column_sum(&mine, lane);
#if COUNTING
        column_counts[at + lane] = mine.counts[lane];
#endif
    }
    *(global column_chunk *)(columns + at) = sums;
}

#endif
