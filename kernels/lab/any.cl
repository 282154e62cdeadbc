/* Is any pixel above a threshold? One work-item looks at one pixel, and the kernels differ only in
 * how they raise the flag, which starts at zero. */

#define PARAMETERS global const sample *pixels, ulong count, float threshold
#define MY_PIXEL_IS_SET is_set(pixels, count, threshold)
#define OR(a, b) ((a) | (b))

INLINE bool is_set(PARAMETERS)
{
    const size_t at = get_global_id(0);
    return at < count && IS_FINITE(pixels[at]) && pixels[at] > threshold;
}

/* The first stage leaves a flag for each work-group, */
KERNEL void or_groups(PARAMETERS, global int *flags)
{
    local int shared[GROUP];
    REDUCE_IN_GROUP(shared, MY_PIXEL_IS_SET, OR);
    if (get_local_id(0) == 0)
        flags[get_group_id(0)] = shared[0];
}

/* and in the second, one work-group merges them. */
KERNEL void or_flags(global const int *flags, ulong count, global int *flag)
{
    local int shared[GROUP];
    int mine = 0;
    for (size_t at = get_local_id(0); at < count; at += GROUP)
        mine |= flags[at];
    REDUCE_IN_GROUP(shared, mine, OR);
    if (get_local_id(0) == 0)
        *flag = shared[0];
}

KERNEL void or_atomically(PARAMETERS, global int *flag)
{
    if (MY_PIXEL_IS_SET)
        atomic_or(flag, 1);
}

/* These two race on purpose. Every writer stores the same value, which works on the devices that
 * we know of, but the specification leaves it undefined. */
KERNEL void racy_store(PARAMETERS, global int *flag)
{
    if (MY_PIXEL_IS_SET)
        *flag = 1;
}

KERNEL void racy_store_line(PARAMETERS, global int16 *flag)
{
    if (MY_PIXEL_IS_SET)
        *flag = 1;
}
