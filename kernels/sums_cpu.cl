/* Column and row sums in one pass, shaped for a CPU, after cpu/whole_sums.h or cpu/line_sums.h.
 * Grey 32-bit floats have a file of their own.
 *
 * A work-group is one work-item, and takes one tile of a band of rows. The band's own column sums
 * stay in the core's cache. */

KERNEL void sums_partial(READER_PARAMETERS, PARTIAL_PARAMETERS)
{
    OPEN_READER;
    const uint tile = get_group_id(0) % layout.tiles, band = get_group_id(0) / layout.tiles;
    const uint left = tile * TR_CPU_TILE, width = min(strip.width - left, (uint)TR_CPU_TILE);
    const uint top = band * layout.band_rows, height = min(strip.height - top, layout.band_rows);
    const size_t first_column = (size_t)band * layout.stride + left;
    const size_t first_row = (size_t)tile * strip.height + top;
    columns += first_column;
    rows += first_row;
    for (uint x = 0; x < width; x++)
        columns[x] = 0;
    for (uint row = 0; row < height; row++)
        rows[row] = 0;
#if EXACT
    add_whole_tile(image, strip.x + left, strip.y + top, width, height, columns, rows);
#elif HOPEFUL
    add_linear_tile(image, strip.x + left, strip.y + top, width, height, columns, rows);
#else
    /* The counts are of the skipped values until the end. */
    column_counts += first_column;
    for (uint x = 0; x < width; x++)
        column_counts[x] = 0;
    for (uint row = 0; row < height; row++) {
        uint skipped = 0;
        for (uint x = 0; x < width; x += TR_RUN)
            rows[row] += add_to_columns(image, strip.x + left + x, strip.y + top + row,
                                        LESSER(width - x, TR_RUN), NO_VALUE, columns + x,
                                        column_counts + x, &skipped);
        row_counts[first_row + row] = width - skipped;
    }
    for (uint x = 0; x < width; x++)
        column_counts[x] = height - column_counts[x];
#endif
}
