/* Only reads: the speed that no reduction can beat. So that the reads are real and can be checked,
 * it adds up each row's bytes as 32-bit words, modulo 2³².
 *
 * On a GPU a work-item has eight 16-byte loads in flight, and a work-group writes one sum. On a
 * CPU a work-item reads a band of rows, by cpu/reading.h. */

#define ADD_HALVES(v) ((v).lo + (v).hi)

#if GPU_SHAPE

KERNEL void read_all(READER_PARAMETERS, global uint *restrict sums)
{
    OPEN_READER;
    global const uint4 *stored = (global const uint4 *)row_at(image, strip.y);
    const size_t count = strip.pitch / 16 * strip.height, stride = get_global_size(0);
    uint4 sum = 0;
    size_t at = get_global_id(0);
    for (; at + 7 * stride < count; at += 8 * stride)
#pragma unroll
        for (uint load = 0; load < 8; load++)
            sum += stored[at + load * stride];
    for (; at < count; at += stride)
        sum += stored[at];

    local uint group_sum;
    if (get_local_id(0) == 0)
        group_sum = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&group_sum, ADD_HALVES(ADD_HALVES(sum)));
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        sums[get_group_id(0)] = group_sum;
}

#else

KERNEL void read_all(READER_PARAMETERS, global uint *restrict sums)
{
    OPEN_READER;
    sums[get_global_id(0)] = read_rows(image, strip.y + SHARE_START(get_global_id(0), strip.height),
                                       strip.y + SHARE_START(get_global_id(0) + 1, strip.height));
}

#endif
