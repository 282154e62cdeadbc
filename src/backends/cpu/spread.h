/* The sums, squares and extremes of every column and row of grey integers on a CPU, after
 * summary.h. A step reads SPREAD_ROWS rows of a tile from memory for its columns, and then again
 * from the cache for its rows. */

#define SPREAD_ROWS 8

/* Squares are kept as their upper halves and their whole selves modulo 2³², which is enough. */
typedef struct {
    uint32_t sums[TR_CPU_TILE], squares[TR_CPU_TILE], upper_halves[TR_CPU_TILE];
    uint16_t least[TR_CPU_TILE], most[TR_CPU_TILE];
} column_spreads;

INLINE void spread_down(global const uint8_t *stored, uint32_t bytes, size_t pitch, size_t rows,
                        size_t width, column_spreads *columns)
{
    VECTORISE()
    for (size_t i = 0; i < width; i++) {
        uint32_t sum = 0, squares = 0, upper_halves = 0;
        uint16_t least = columns->least[i], most = columns->most[i];
        UNROLL
        for (size_t row = 0; row < SPREAD_ROWS; row++) {
            if (row >= rows)
                break;
            const uint16_t number = (uint16_t)whole_sample(stored + row * pitch, bytes, i);
            const uint32_t square = (uint32_t)number * number;
            sum += number;
            squares += square;
            upper_halves += square >> 16;
            least = LESSER(number, least);
            most = GREATER(number, most);
        }
        columns->sums[i] += sum;
        columns->squares[i] += squares;
        columns->upper_halves[i] += upper_halves;
        columns->least[i] = least;
        columns->most[i] = most;
    }
}

/* Writes the parts of an area that is at most TR_CPU_TILE wide and TR_DIRECT_SPAN tall. */
INLINE void spread_tile(const pixel_reader *image, uint32_t x, uint32_t y, uint32_t width,
                        uint32_t height, global tr_spread_part *columns,
                        global tr_spread_part *rows)
{
    column_spreads down;
    for (size_t i = 0; i < width; i++) {
        down.sums[i] = down.squares[i] = down.upper_halves[i] = down.most[i] = 0;
        down.least[i] = 0xFFFF;
    }
    const size_t pitch = image->strip.pitch;
    for (uint32_t row = 0, step; row < height; row += step) {
        global const uint8_t *stored = pixel_at(image, x, y + row);
        step = height - row < SPREAD_ROWS ? 1 : SPREAD_ROWS;
        if (step == 1) {
            FOR_INTEGER_TYPE(spread_down(stored, bytes, pitch, 1, width, &down))
        } else {
            FOR_INTEGER_TYPE(spread_down(stored, bytes, pitch, SPREAD_ROWS, width, &down))
        }
        for (uint32_t each = row; each < row + step; each++) {
            for (size_t at = 0; at < 2 * AHEAD; at += 64)
                READ_AHEAD(pixel_at(image, x, y + each), SPREAD_ROWS * pitch + at);
            rows[each] = spread_of_run(image, x, y + each, width);
        }
    }
    for (size_t i = 0; i < width; i++) {
        const uint64_t upper = (uint64_t)down.upper_halves[i] << 16;
        const tr_spread_part part = {upper + (down.squares[i] - (uint32_t)upper), down.sums[i],
                                     down.least[i], down.most[i]};
        columns[i] = part;
    }
}
