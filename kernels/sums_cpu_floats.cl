/* Column and row sums of grey 32-bit floats in one pass, shaped for a CPU.
 *
 * A work-group is one work-item, and takes one tile of a band of rows. It reads STEP rows side by
 * side, 16 pixels at a time, into the band's own column sums, which stay in the core's cache. */

#define STEP 8
#define LANES ((uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))

typedef double16 partials;

#define ADD_HALVES(v) ((v).lo + (v).hi)
#define ADD_LANES(v) ADD_HALVES(ADD_HALVES(ADD_HALVES(ADD_HALVES(v))))

/* 16 values, with 0 in place of those that are masked or not finite. `finite` is -1 for the others.
 */
INLINE partials load_values(const pixel_reader *image, uint x, uint y, int16 *finite)
{
    const int16 held = ((uint16)((uint)held_from(image, x, y, 16)) >> LANES & 1) != 0;
#if HOPEFUL
    return convert_double16(as_float16(as_int16(vload16(0, row_at(image, y) + x)) & held));
#else
    const int16 bits = as_int16(vload16(0, row_at(image, y) + x));
    *finite = held & ((bits & 0x7F800000) != 0x7F800000);
    return convert_double16(as_float16(bits & *finite));
#endif
}

INLINE void add_rows(const pixel_reader *image, uint y, const uint row_count,
                     global partial *columns, global uint *column_counts, global partial *rows,
                     global uint *row_counts)
{
    const uint left = image->strip.x, width = image->strip.width;
    partials sums[STEP];
    int16 counts[STEP];
#pragma unroll
    for (uint row = 0; row < STEP; row++) {
        sums[row] = 0;
        counts[row] = 0;
    }
    uint x = 0;
    for (; x + 16 <= width; x += 16) {
        /* Near the tile's right edge, what comes next is the start of the next step's rows. */
        const size_t ahead = AHEAD + (x * SAMPLE_BYTES + AHEAD < width * SAMPLE_BYTES
                                          ? 0
                                          : row_count * image->strip.pitch - width * SAMPLE_BYTES);
        partials down = 0;
        int16 counted = 0;
#pragma unroll
        for (uint row = 0; row < STEP; row++) {
            if (row >= row_count)
                break;
            READ_AHEAD(row_at(image, y + row) + left + x, ahead);
            int16 finite = 0;
            const partials values = load_values(image, left + x, y + row, &finite);
            down += values;
            sums[row] += values;
            counted -= finite;
            counts[row] -= finite;
        }
        vstore16(vload16(0, columns + x) + down, 0, columns + x);
        if (COUNTING)
            vstore16(vload16(0, column_counts + x) + as_uint16(counted), 0, column_counts + x);
    }
#pragma unroll
    for (uint row = 0; row < STEP; row++) {
        if (row >= row_count)
            break;
        partial sum = ADD_LANES(sums[row]);
        uint count = ADD_LANES(counts[row]);
        for (uint rest = x; rest < width; rest++) {
            const value pixel = value_at(image, left + rest, y + row);
            if (!is_summed(pixel) || !is_held(image, left + rest, y + row))
                continue;
            columns[rest] += pixel;
            sum += pixel;
            count++;
            if (COUNTING)
                column_counts[rest]++;
        }
        rows[row] = sum;
        if (COUNTING)
            row_counts[row] = count;
    }
}

KERNEL void sums_partial(READER_PARAMETERS, PARTIAL_PARAMETERS)
{
    const uint tile = get_group_id(0) % layout.tiles, band = get_group_id(0) / layout.tiles;
    const uint left = tile * TR_CPU_TILE;
    pixel_reader tiled = {pixels, correction, decoded, mask, strip};
    tiled.strip.x += left;
    tiled.strip.width = min(strip.width - left, (uint)TR_CPU_TILE);
    columns += (size_t)band * layout.stride + left;
    column_counts += (size_t)band * layout.stride + left;
    rows += (size_t)tile * strip.height;
    row_counts += (size_t)tile * strip.height;
    for (uint x = 0; x < tiled.strip.width; x++) {
        columns[x] = 0;
        if (COUNTING)
            column_counts[x] = 0;
    }

    const uint end = min((band + 1) * layout.band_rows, strip.height);
    uint row = band * layout.band_rows;
    for (; row + STEP <= end; row += STEP)
        add_rows(&tiled, strip.y + row, STEP, columns, column_counts, rows + row, row_counts + row);
    for (; row < end; row++)
        add_rows(&tiled, strip.y + row, 1, columns, column_counts, rows + row, row_counts + row);
}
