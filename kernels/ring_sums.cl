/* Only the sum and the count of each ring about a centre. One more ring counts the pixels that are
 * skipped.
 *
 * On a CPU a work-item takes a band of rows, through cpu/rings.h, and ring_sums_finish then adds
 * the bands to the first. On a GPU this is only for integers, which add up alike in any order: a
 * work-group takes a tile, adds its pixels to rings in local memory, and those to the totals. */

#if GPU_SHAPE

/* More than the tile's diagonal. No ring has 1,024 pixels in a tile either. */
#define TILE_RINGS 304
#define TILE_CHUNKS (TR_RING_TILE_WIDTH / CHUNK)

/* A ring's count rides above the sum of its values' lowest ten bits. */
#define LOW_BITS 10
#define COUNT_SHIFT 20

INLINE uint ring_at(const tr_rings *rings, const tr_ring_finder *finder, float column, uint x,
                    uint y)
{
    const float place = sqrt(tr_ring_finder_square(finder, column)) + 0.5f;
    /* Adding 2²³ rounds to an integer, and is quicker than a conversion. */
    const float nearest = (place + 0x1p23f) - 0x1p23f, beyond = place - nearest;
    const uint ring = (as_uint(place + 0x1p23f) & 0x7FFFFF) - (beyond < 0);
    return fabs(beyond) > fma(place, TR_RING_DOUBT, TR_RING_DOUBT)
               ? ring
               : tr_ring_near(ring, tr_rings_square(rings, x, y));
}

/* A ring at or just inside that of the tile's nearest pixel. */
INLINE uint first_ring_of(const tr_rings *rings, uint left, uint top)
{
    const tr_ring_finder finder = tr_ring_finder_for(rings, 0);
    const float x = clamp(finder.x, (float)left, left + TR_RING_TILE_WIDTH - 1.0f) - finder.x;
    const float centre_y = real_to_float(rings->y);
    const float y = clamp(centre_y, (float)top, top + TR_RING_TILE_HEIGHT - 1.0f) - centre_y;
    return (uint)fmax(sqrt(x * x + y * y) - 6, 0.0f);
}

INLINE void add_to_total(global uint *total, ulong sum, uint count)
{
    const uint before = atomic_add(&total[0], (uint)sum);
    const uint carry = (uint)((before + sum) >> 32);
    if (carry > 0)
        atomic_add(&total[1], carry);
    atomic_add(&total[2], count);
}

/* `totals` starts as zeros, and has three words for each ring: its sum's two, and its count. */
KERNEL void ring_sums(READER_PARAMETERS, const tr_rings rings, global uint *restrict totals)
{
    OPEN_READER;
    const tr_rings wanted = rings;
    local uint lows[TILE_RINGS], highs[TILE_RINGS];
    for (uint i = get_local_id(0); i < TILE_RINGS; i += GROUP)
        lows[i] = highs[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint across = CHUNKS_ACROSS(strip), tiles = (across + TILE_CHUNKS - 1) / TILE_CHUNKS;
    const uint left = get_group_id(0) % tiles * TILE_CHUNKS;
    const uint top = get_group_id(0) / tiles * TR_RING_TILE_HEIGHT;
    const uint rows = min(strip.height - top, (uint)TR_RING_TILE_HEIGHT);
    const uint first = first_ring_of(&wanted, (FIRST_CHUNK(strip) + left) * CHUNK, strip.y + top);
    uint skipped = 0;
    for (uint next = get_local_id(0); next < rows * TILE_CHUNKS; next += GROUP) {
        if (left + next % TILE_CHUNKS >= across)
            continue;
        const uint index = FIRST_CHUNK(strip) + left + next % TILE_CHUNKS;
        const uint y = strip.y + top + next / TILE_CHUNKS;
        const chunk loaded = load_chunk(image, index, y);
        const tr_ring_finder finder = tr_ring_finder_for(&wanted, y);
        const float column = index * CHUNK;
#pragma unroll
        for (uint lane = 0; lane < CHUNK; lane++) {
            const uint x = index * CHUNK + lane, pixel = chunk_value(image, &loaded, lane);
            skipped += column_is_inside(image, x) && !chunk_holds(&loaded, lane);
            if (!column_is_inside(image, x) || !chunk_holds(&loaded, lane))
                continue;
            const uint ring = ring_at(&wanted, &finder, column + lane, x, y) - first;
            atomic_add(&lows[ring], (pixel & ((1 << LOW_BITS) - 1)) | 1 << COUNT_SHIFT);
#if SAMPLE_BYTES > 1 || CHANNELS > 1
            atomic_add(&highs[ring], pixel >> LOW_BITS);
#endif
        }
    }
    /* No pixel reaches the last place. */
    if (skipped > 0)
        atomic_add(&highs[TILE_RINGS - 1], skipped);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = get_local_id(0); i < TILE_RINGS; i += GROUP)
        if (lows[i] > 0)
            add_to_total(totals + 3 * (first + i - rings.first),
                         (lows[i] & ((1 << COUNT_SHIFT) - 1)) + ((ulong)highs[i] << LOW_BITS),
                         lows[i] >> COUNT_SHIFT);
    if (get_local_id(0) == 0 && highs[TILE_RINGS - 1] > 0)
        add_to_total(totals + 3 * rings.count, 0, highs[TILE_RINGS - 1]);
}

#else

KERNEL void ring_sums(READER_PARAMETERS, const tr_rings rings, global tr_ring_sum *restrict sums)
{
    OPEN_READER;
    const tr_rings wanted = rings;
    sums += get_global_id(0) * (rings.count + 1);
    for (uint ring = 0; ring <= rings.count; ring++)
        sums[ring].sum = sums[ring].count = 0;
    FOR_MY_SHARE(row, strip.height)
    {
        rings_add_row(sums, image, &wanted, strip.x, strip.x + strip.width, strip.y + row);
    }
    rings_finish(sums, image, &wanted);
}

KERNEL void ring_sums_finish(const uint count, const uint bands, global tr_ring_sum *sums)
{
    for (size_t band = 1; band < bands; band++)
        FOR_MY_SHARE(ring, count)
        {
            sums[ring].sum += sums[band * count + ring].sum;
            sums[ring].count += sums[band * count + ring].count;
        }
}

#endif
