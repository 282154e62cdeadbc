/* Every work-item needs the same four values, which take `shared_cost` rounds to work out from a
 * seed, and then spends `own_cost` rounds on its own pixel. The kernels differ only in where the
 * values come from. One work-item takes one pixel. */

INLINE uint4 work_out(uint seed, uint shared_cost)
{
    uint4 values = seed + (uint4)(0, 1, 2, 3);
    for (uint round = 0; round < shared_cost; round++) {
        values = values * 1664525U + 1013904223U;
        values ^= values >> 15;
    }
    return values;
}

#if SAMPLE_BYTES == 4
#define BITS_OF(value) as_uint(value)
#else
#define BITS_OF(value) (value)
#endif

/* Each launch of a batch writes its own part of `out`, from `first`. */
#define PARAMETERS                                                                                 \
    global const sample *pixels, ulong count, uint own_cost, global uint *out, ulong first

#define USE(values) use(values, pixels, count, own_cost, out + first)

INLINE void use(uint4 values, global const sample *pixels, ulong count, uint own_cost,
                global uint *out)
{
    const size_t at = get_global_id(0);
    if (at >= count)
        return;
    uint bits = BITS_OF(pixels[at]);
    for (uint round = 0; round < own_cost; round++)
        bits = bits * (values.x | 1) + values.y;
    out[at] = (bits ^ values.z) + values.w;
}

#ifdef BUILT_IN_VALUES

KERNEL void from_build_options(PARAMETERS)
{
    USE((uint4)(BUILT_IN_VALUES));
}

#else

KERNEL void from_private(PARAMETERS, uint seed, uint shared_cost)
{
    USE(work_out(seed, shared_cost));
}

KERNEL void from_local(PARAMETERS, uint seed, uint shared_cost)
{
    local uint4 values;
    if (get_local_id(0) == 0)
        values = work_out(seed, shared_cost);
    barrier(CLK_LOCAL_MEM_FENCE);
    USE(values);
}

KERNEL void from_arguments(PARAMETERS, uint4 values)
{
    USE(values);
}

KERNEL void from_constant(PARAMETERS, constant uint4 *values)
{
    USE(*values);
}

#endif
