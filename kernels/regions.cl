/* Statistics of many regions, after stats.cl. A work-group takes one slice of a region, as far as
 * it is in the strip, and writes one accumulator: on a GPU as in slices.cl, and on a CPU with one
 * work-item that goes along the runs, through cpu/batches.h.
 *
 * `list` holds a tr_slice for each work-group, and then their runs as x, y and length. */

#if GPU_SHAPE

#if !BY_INTEGERS && !BY_FLOATS
typedef accumulator runner;
#define runner_start accumulator_start
#define runner_finish(mine, image) (*(mine))
#endif

/* The pixels lie between two multiples of CHUNK. */
INLINE void add_stretch(runner *mine, const pixel_reader *image, uint from, uint to, uint y)
{
#if defined(BY_CHUNKS)
    chunk loaded = load_chunk(image, from / CHUNK, y);
    loaded.held &= ((1U << (to - from)) - 1) << from % CHUNK;
    runner_add(mine, image, &loaded, from / CHUNK, y);
#else
    for (uint x = from; x < to; x++)
        accumulator_add(mine, image, 0, 0, x, y);
#endif
}

INLINE void add_centroid(tr_region_accumulator *whole, const pixel_reader *image,
                         const tr_slice *slice, uint from, uint to, uint y)
{
    total sum = TOTAL_ZERO, moment = TOTAL_ZERO;
    for (uint i = 0; i < to - from; i++) {
        const value pixel = value_at(image, (size_t)from + i, y);
        const bool counts = is_held(image, from + i, y) && value_is_finite(pixel);
        const value weight = counts ? pixel : TOTAL_ZERO;
        sum = total_add(sum, weight);
#if EXACT
        moment += (ulong)weight * i;
#else
        moment = real_add_product(moment, weight, real_from_long((int)i));
#endif
    }
#if EXACT
    const real flux = real_from_long(sum), by_x = real_from_long(moment);
#else
    const real flux = sum, by_x = moment;
#endif
    whole->sum_x = real_add(
        whole->sum_x, real_add_product(by_x, flux, real_from_long((int)(from - slice->left))));
    whole->sum_y = real_add_product(whole->sum_y, flux, real_from_long((int)(y - slice->top)));
}

#endif

KERNEL void measure_slices(READER_PARAMETERS, global const uint *restrict list,
                           const uint with_centroids,
                           global tr_region_accumulator *restrict accumulators)
{
    OPEN_READER;
    const tr_slice slice = ((global const tr_slice *)list)[get_group_id(0)];
#if !GPU_SHAPE
    accumulators[get_group_id(0)] = measure_slice(
        image, &slice, (global const tr_slice_run *)(list + slice.runs_at), with_centroids);
#else
    const uint team = team_for(&slice);
    const uint member = get_local_id(0) % team;
    runner mine = runner_start();
    tr_region_accumulator whole = {{{REAL_ZERO}}};
    uint visited = 0;
    for (uint index = get_local_id(0) / team; index < slice.run_count; index += GROUP / team) {
        const tr_slice_run run = run_of(list, &slice, index);
        if (run.y - strip.y >= strip.height)
            continue;
        const uint right = run.x + run.length;
        for (uint left = (run.x / CHUNK + member) * CHUNK; left < right; left += team * CHUNK) {
            const uint from = max(left, run.x), to = min(left + CHUNK, right);
            add_stretch(&mine, image, from, to, run.y);
            if (with_centroids)
                add_centroid(&whole, image, &slice, from, to, run.y);
            visited += to - from;
        }
    }
    whole.stats = runner_finish(&mine, image);
    /* A runner takes the rest of a chunk for skipped too. */
    whole.stats.skipped = visited - whole.stats.count;
    MERGE_GROUP(tr_region_accumulator, whole, tr_region_accumulator_merge)
    if (get_local_id(0) == 0)
        accumulators[get_group_id(0)] = whole;
#endif
}
