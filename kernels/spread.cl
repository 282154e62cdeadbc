/* The sum, squares and extremes of every column and row of grey integers, in one pass. A work-group
 * takes one tile of a band of rows, and leaves parts that spread_finish adds up.
 *
 * On a GPU it goes as in sums_gpu.cl: a work-item walks down its chunk with its columns in
 * registers, and the rows meet in local memory after each step. A CPU has cpu/spread.h. */

/* `columns` is [band][stride] and `rows` is [tile][height]. */
#define PART_PARAMETERS                                                                            \
    READER_PARAMETERS, const tr_sums_layout layout, global part *restrict columns,                 \
        global part *restrict rows

#if GPU_SHAPE

/* A tr_spread_part, as words that go in one load. */
typedef uint4 part;

#define STEP 8
#define TEAM (GROUP > STEP ? GROUP / STEP : 1)
#define SHARE (GROUP / TEAM)

typedef struct {
    ulong squares;
    uint sum, min, max;
} running;

INLINE running running_start(void)
{
    const running empty = {0, 0, 0xFFFF, 0};
    return empty;
}

INLINE void running_add(running *mine, uint number)
{
    mine->squares += (ulong)number * number;
    mine->sum += number;
    mine->min = min(mine->min, number);
    mine->max = max(mine->max, number);
}

INLINE part part_of(running mine)
{
    return (part)((uint)mine.squares, (uint)(mine.squares >> 32), mine.sum,
                  mine.min | mine.max << 16);
}

INLINE tr_spread_part unpack(part packed)
{
    const tr_spread_part whole = {upsample(packed.y, packed.x), packed.z, packed.w, packed.w >> 16};
    return whole;
}

INLINE part merge_parts(local const part *parts, uint count, uint stride)
{
    running all = running_start();
#pragma unroll
    for (uint i = 0; i < count; i++) {
        const part next = parts[i * stride];
        all.squares += upsample(next.y, next.x);
        all.sum += next.z;
        all.min = min(all.min, next.w & 0xFFFF);
        all.max = max(all.max, next.w >> 16);
    }
    return part_of(all);
}

/* A column outside the region is kept all the same, and never read. */
INLINE void walk_step(running *down, const pixel_reader *image, uint index, uint y, uint row_count,
                      uint inside, local part *parts)
{
    chunk loaded[STEP];
#pragma unroll
    for (uint row = 0; row < STEP; row++)
        loaded[row] = load_chunk(image, index, y + min(row, row_count - 1));
#pragma unroll
    for (uint row = 0; row < STEP; row++) {
        running across = running_start();
#pragma unroll
        for (uint lane = 0; lane < CHUNK; lane++) {
            if (row < row_count)
                running_add(&down[lane], chunk_sample(&loaded[row], lane));
            if (inside >> lane & 1)
                running_add(&across, chunk_sample(&loaded[row], lane));
        }
        parts[row * GROUP + get_local_id(0)] = part_of(across);
    }
}

KERNEL void spread_partial(PART_PARAMETERS)
{
    OPEN_READER;
    local part parts[STEP * GROUP], team_parts[STEP * (TEAM + 1)];
    const uint tile = get_group_id(0) % layout.tiles, band = get_group_id(0) / layout.tiles;
    const uint wanted = (strip.x - layout.lead) / CHUNK + tile * GROUP + get_local_id(0);
    const uint index = clamp(wanted, FIRST_CHUNK(strip), (strip.x + strip.width - 1) / CHUNK);
    running down[CHUNK];
    uint inside = 0;
#pragma unroll
    for (uint lane = 0; lane < CHUNK; lane++) {
        down[lane] = running_start();
        inside |= (uint)column_is_inside(image, wanted * CHUNK + lane) << lane;
    }
    const uint end = min((band + 1) * layout.band_rows, strip.height);
    for (uint top = band * layout.band_rows; top < end; top += STEP) {
        const uint row_count = min(end - top, (uint)STEP);
        if (row_count == STEP && inside == WHOLE_CHUNK)
            walk_step(down, image, index, strip.y + top, STEP, WHOLE_CHUNK, parts);
        else
            walk_step(down, image, index, strip.y + top, row_count, inside, parts);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint member = get_local_id(0); member < STEP * TEAM; member += GROUP)
            team_parts[member + member / TEAM] =
                merge_parts(parts + member / TEAM * GROUP + member % TEAM, SHARE, TEAM);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint row = get_local_id(0); row < row_count; row += GROUP)
            rows[(size_t)tile * strip.height + top + row] =
                merge_parts(team_parts + row * (TEAM + 1), TEAM, 1);
    }
    /* As [lane][work-item] within the tile, so that neighbours write neighbouring parts. */
    columns += (size_t)band * layout.stride + tile * GROUP * CHUNK + get_local_id(0);
#pragma unroll
    for (uint lane = 0; lane < CHUNK; lane++)
        columns[lane * GROUP] = part_of(down[lane]);
}

#define COLUMN_AT(place)                                                                           \
    ((place) / (GROUP * CHUNK) * (GROUP * CHUNK) + (place) % GROUP * CHUNK +                       \
     (place) / GROUP % CHUNK)

#else

typedef tr_spread_part part;
#define unpack(packed) (packed)
#define COLUMN_AT(place) (place)

KERNEL void spread_partial(PART_PARAMETERS)
{
    OPEN_READER;
    const uint tile = get_group_id(0) % layout.tiles, band = get_group_id(0) / layout.tiles;
    const uint left = tile * TR_CPU_TILE, top = band * layout.band_rows;
    spread_tile(image, strip.x + left, strip.y + top, min(strip.width - left, (uint)TR_CPU_TILE),
                min(strip.height - top, layout.band_rows),
                columns + (size_t)band * layout.stride + left,
                rows + (size_t)tile * strip.height + top);
}

#endif

/* Writes the columns and then the rows. */
KERNEL void spread_finish(PART_PARAMETERS, global tr_spread *restrict lines)
{
    FOR_MY_SHARE(place, layout.stride + strip.height)
    {
        const bool is_row = place >= layout.stride;
        const uint line =
            is_row ? strip.width + place - layout.stride : COLUMN_AT(place) - layout.lead;
        if (!is_row && line >= strip.width)
            continue;
        global const part *first = is_row ? rows + (place - layout.stride) : columns + place;
        const size_t stride = is_row ? strip.height : layout.stride;
        tr_spread all = tr_spread_start();
#pragma unroll 16
        for (uint i = 0; i < (is_row ? layout.tiles : layout.bands); i++)
            tr_spread_add(&all, unpack(first[i * stride]));
        lines[line] = all;
    }
}
