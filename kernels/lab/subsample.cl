/* The sum of the unit normals at every `step`th pixel of every `step`th row. A work-group takes a
 * share of those rows, and writes one sum: x, y and z in fixed point, and the count. */

#define FIXED_ONE 0x1p24f

#if CHANNELS >= 3

/* `scale` is the sample that stands for zero: half of full scale. */
INLINE float3 normal_at(global const sample *row, uint x, uint y, uint width, uint height,
                        float scale)
{
    global const sample *texel = row + (size_t)x * CHANNELS;
    return ((float3)(texel[0], texel[1], texel[2]) - scale) * (1 / scale);
}

#else

/* `scale` is the height of one unit. A pixel that is not finite gives NaN. */
INLINE float3 normal_at(global const sample *row, uint x, uint y, uint width, uint height,
                        float scale)
{
    const uint left = max(x, 1U) - 1, right = min(x + 1, width - 1);
    global const sample *above = y > 0 ? row - width : row;
    global const sample *below = y + 1 < height ? row + width : row;
    /* Half of the normal, so that no difference of floats overflows. */
    const float across = 0.5f * row[left] - 0.5f * row[right];
    const float up = 0.5f * below[x] - 0.5f * above[x];
    const float3 normal = (float3)(across * (right - left == 2 ? scale / 2 : scale),
                                   up * (y > 0 && y + 1 < height ? scale / 2 : scale),
                                   IS_FINITE(row[x]) ? 0.5f : NAN);
#if SAMPLE_BYTES == 4
    /* Nor may its square. */
    if (fmax(fabs(normal.x), fabs(normal.y)) > 0x1p63f)
        return normal * 0x1p-65f;
#endif
    return normal;
}

#endif

#define ADD(a, b) ((a) + (b))

KERNEL void sum_normals(global const sample *pixels, uint width, uint height, uint step,
                        float scale, global long4 *sums)
{
    local long4 shared[GROUP];
    const ulong rows = (height + step - 1) / step;
    const uint end = rows * (get_group_id(0) + 1) / get_num_groups(0) * step;
    long x_sum = 0, y_sum = 0, z_sum = 0, count = 0;
    for (uint y = rows * get_group_id(0) / get_num_groups(0) * step; y < end; y += step) {
        global const sample *row = pixels + (size_t)y * width * CHANNELS;
        for (uint x = get_local_id(0) * step; x < width; x += GROUP * step) {
            const float3 normal = normal_at(row, x, y, width, height, scale);
            const float square = normal.x * normal.x + normal.y * normal.y + normal.z * normal.z;
            if (!(square >= 0.01f && square < INFINITY))
                continue;
            const float stretch = FIXED_ONE / sqrt(square);
            x_sum += (int)(normal.x * stretch);
            y_sum += (int)(normal.y * stretch);
            z_sum += (int)(normal.z * stretch);
            count++;
        }
    }
    REDUCE_IN_GROUP(shared, (long4)(x_sum, y_sum, z_sum, count), ADD);
    if (get_local_id(0) == 0)
        sums[get_group_id(0)] = shared[0];
}
