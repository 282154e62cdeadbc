/* Only reads: the speed that no reduction can beat. So that the reads are real and can be checked,
 * it adds up each row's bytes as 32-bit words, modulo 2³².
 *
 * On a GPU a work-item has eight 16-byte loads in flight, and a work-group writes one sum. On a
 * CPU a work-item reads a band of rows, four side by side. */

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

INLINE uint read_rows(const pixel_reader *image, uint y, const uint row_count)
{
    global const uchar *bytes = (global const uchar *)row_at(image, y);
    const size_t pitch = image->strip.pitch;
    uint16 words = 0;
    size_t at = 0;
    for (; at + 64 <= pitch; at += 64)
        for (uint row = 0; row < row_count; row++) {
            READ_AHEAD(bytes + row * pitch + at, AHEAD);
            words += words_at(bytes + row * pitch + at);
        }
    uint sum = ADD_HALVES(ADD_HALVES(ADD_HALVES(ADD_HALVES(words))));
    for (; at < pitch; at++)
        for (uint row = 0; row < row_count; row++)
            sum += (uint)bytes[row * pitch + at] << 8 * (at % 4);
    return sum;
}

KERNEL void read_all(READER_PARAMETERS, global uint *restrict sums)
{
    OPEN_READER;
    const uint end = SHARE_START(get_global_id(0) + 1, strip.height);
    uint row = SHARE_START(get_global_id(0), strip.height), sum = 0;
    for (; row + 4 <= end; row += 4)
        sum += read_rows(image, strip.y + row, 4);
    for (; row < end; row++)
        sum += read_rows(image, strip.y + row, 1);
    sums[get_global_id(0)] = sum;
}

#endif
