/* Reads the image along a line, bilinearly. A work-item takes one step at a time, and accumulates
 * the points across the line's width there. A strip takes the points whose upper row it holds. */

INLINE real between(real from, real to, real fraction)
{
    return real_add_product(real_mul(from, real_sub(REAL_ONE, fraction)), to, fraction);
}

/* A neighbour without weight is not read: it may be NaN, or beyond the edge. */
INLINE real along_row(const pixel_reader *image, uint x, real fraction, uint y)
{
    const real left = real_at(image, x, y);
    return real_equal(fraction, REAL_ZERO) ? left
                                           : between(left, real_at(image, x + 1, y), fraction);
}

KERNEL void sample_line(READER_PARAMETERS, const tr_line_settings line, const uint count,
                        global const tr_line_step *restrict steps,
                        global tr_stats_accumulator *restrict accumulators)
{
    OPEN_READER;
    FOR_MY_SHARE(i, count)
    {
        const tr_line_step here = steps[i];
        tr_stats_accumulator mine = {{REAL_ZERO}};
        for (uint across = here.first; across < here.end; across++) {
            tr_line_point point;
            if (!tr_line_locate(&line, &here, across, &point) || point.y - strip.y >= strip.height)
                continue;
            real number = along_row(image, point.x, point.right, point.y);
            if (!real_equal(point.down, REAL_ZERO))
                number = between(number, along_row(image, point.x, point.right, point.y + 1),
                                 point.down);
            tr_stats_accumulator_add(
                &mine, EXACT ? real_divide(number, strip.divisor, strip.inverse_divisor) : number,
                0);
        }
        accumulators[i] = mine;
    }
}
