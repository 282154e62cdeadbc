/* The sum, squares and extremes of every column and row of grey integers, in one pass on a CPU. A
 * work-item takes one tile of a band of rows, through cpu/spread.h, and leaves parts that
 * spread_finish adds up. */

typedef tr_spread_part part;

/* `columns` is [band][stride] and `rows` is [tile][height]. */
#define PART_PARAMETERS                                                                            \
    READER_PARAMETERS, const tr_sums_layout layout, global part *restrict columns,                 \
        global part *restrict rows

KERNEL void spread_partial(PART_PARAMETERS)
{
    OPEN_READER;
    const uint tile = get_group_id(0) % layout.tiles, band = get_group_id(0) / layout.tiles;
    const uint left = tile * TR_CPU_TILE, top = band * layout.band_rows;
    spread_tile(image, strip.x + left, strip.y + top, min(strip.width - left, (uint)TR_CPU_TILE),
                min(strip.height - top, layout.band_rows),
                columns + (size_t)band * layout.stride + left,
                rows + (size_t)tile * strip.height + top);
}

/* Writes the columns and then the rows. */
KERNEL void spread_finish(PART_PARAMETERS, global tr_spread *restrict lines)
{
    FOR_MY_SHARE(line, strip.width + strip.height)
    {
        const bool is_row = line >= strip.width;
        global const part *first = is_row ? rows + (line - strip.width) : columns + line;
        const size_t stride = is_row ? strip.height : layout.stride;
        tr_spread all = tr_spread_start();
#pragma unroll 16
        for (uint i = 0; i < (is_row ? layout.tiles : layout.bands); i++)
            tr_spread_add(&all, first[i * stride]);
        lines[line] = all;
    }
}
