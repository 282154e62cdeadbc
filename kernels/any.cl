/* Is any value at least `least`? A work-item looks through its share until it finds one, and then
 * sets the one flag, which nothing clears. The store is atomic because plain stores from many
 * work-items are a data race by the specification, even of one value. A CPU has cpu/ranges.h. */

KERNEL void find_any(READER_PARAMETERS, const real least, const uint least_whole, global uint *flag)
{
    OPEN_READER;
    uint found = 0;
#if !GPU_SHAPE
    FOR_MY_SHARE(row, strip.height)
    {
        found = found || any_in_row(image, least, strip.x, strip.x + strip.width, strip.y + row);
    }
#elif EXACT
    FOR_MY_VALUES(pixel, found, found |= pixel >= least_whole)
#else
    FOR_MY_VALUES(pixel, found, found |= !real_less(pixel, least))
#endif
    if (found)
        atomic_or(flag, 1);
}
