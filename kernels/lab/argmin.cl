/* The position of the smallest finite pixel. A key holds a value's rank above its position, so the
 * smallest key is the answer, and the first of equal values wins. */

#define NO_KEY ULONG_MAX

INLINE ulong key_at(global const sample *pixels, size_t at)
{
#if SAMPLE_BYTES == 4
    /* By the bits: −0 ranks with 0, and no device can flush a tiny value. */
    const uint bits = as_uint(pixels[at]), size = bits & 0x7FFFFFFF;
    const uint rank = bits == size ? 0x80000000 + size : 0x80000000 - size;
    return size < 0x7F800000 ? (ulong)rank << 32 | at : NO_KEY;
#else
    return (ulong)pixels[at] << 32 | at;
#endif
}

/* A work-item compares one pair, and each launch halves what is left. */
KERNEL void pair_pixels(global const sample *pixels, ulong count, global ulong *keys)
{
    const size_t at = get_global_id(0), kept = (count + 1) / 2;
    if (at < kept)
        keys[at] = min(key_at(pixels, at), at + kept < count ? key_at(pixels, at + kept) : NO_KEY);
}

KERNEL void pair_keys(global ulong *keys, ulong count)
{
    const size_t at = get_global_id(0), kept = (count + 1) / 2;
    if (at + kept < count)
        keys[at] = min(keys[at], keys[at + kept]);
}

/* Shares out `count` things: on a GPU neighbours take neighbours, and on a CPU each takes a run. */
#if GPU_SHAPE
#define FOR_MY_SHARE(at, count)                                                                    \
    for (size_t at = get_global_id(0); at < (count); at += get_global_size(0))
#else
#define FOR_MY_SHARE(at, count)                                                                    \
    for (size_t at = (count)*get_global_id(0) / get_global_size(0),                                \
                end = (count) * (get_global_id(0) + 1) / get_global_size(0);                       \
         at < end; at++)
#endif

/* A work-item scans its share, and a work-group writes one key. */
KERNEL void reduce_in_groups(global const sample *pixels, ulong count, global ulong *keys)
{
    local ulong shared[GROUP];
    ulong least = NO_KEY;
    FOR_MY_SHARE(at, count)
    least = min(least, key_at(pixels, at));
    REDUCE_IN_GROUP(shared, least, min);
    if (get_local_id(0) == 0)
        keys[get_group_id(0)] = shared[0];
}
