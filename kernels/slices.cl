/* How a GPU's work-group goes through a slice of a region. It splits into teams, larger for longer
 * runs. A team takes a run at a time, and its members interleave across the run's chunks. */

#if GPU_SHAPE

INLINE tr_slice_run run_of(global const uint *list, const tr_slice *slice, uint index)
{
    tr_slice_run run = {slice->left, slice->top + slice->first_run + index, slice->width};
    if (slice->width == 0)
        run = ((global const tr_slice_run *)(list + slice->runs_at))[index];
    return run;
}

/* A power of two that leaves each member a few chunks of an average run. */
INLINE uint team_for(const tr_slice *slice)
{
    const uint chunks = slice->pixels / max(slice->run_count, 1U) / CHUNK;
    return min(1U << (31 - clz(max(chunks / 2, 1U))), (uint)GROUP);
}

#endif
