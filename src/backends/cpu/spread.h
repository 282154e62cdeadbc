/* The sums, squares and extremes of every column and row of grey integers on a CPU, after
 * summary.h. A step reads a few rows side by side, whose own sums stay in registers. */

#define SPREAD_ROWS (VECTOR_BYTES == 64 ? 4 : 2)
#define SPREAD_WIDTH 2048

/* Of one vector's columns. Two rows are paired lane by lane, so that add_powers() adds downwards.
 */
typedef struct {
    power_sums firsts, lasts;
    vec_u16 least, most;
} column_spreads;

/* `row_count` is SPREAD_ROWS or 1. A lone row is paired with values that add nothing. */
INLINE void spread_rows(global const uint8_t *stored, uint32_t bytes, size_t pitch,
                        uint32_t row_count, size_t width, column_spreads *columns,
                        tr_spread_part *rows)
{
    lane_spreads across[SPREAD_ROWS];
    UNROLL
    for (uint32_t row = 0; row < row_count; row++)
        across[row] = no_spreads();
    for (size_t i = 0; i < width; i += LANES_16, columns++) {
        const size_t ahead = i * bytes + ahead_in_tile(i * bytes, width * bytes, row_count * pitch);
        column_spreads down = *columns;
        vec_u16 above = {};
        UNROLL
        for (uint32_t row = 0; row < row_count; row++) {
            READ_AHEAD(stored + row * pitch, ahead);
            const vec_u16 values = whole_samples(stored + row * pitch, bytes, i);
            add_to_lanes(&across[row], values);
            down.least = lesser_shorts(down.least, values);
            down.most = greater_shorts(down.most, values);
            if (row % 2 != 0 || row_count == 1) {
                add_powers(&down.firsts, pair_firsts(above, values ^ SIGN_16));
                add_powers(&down.lasts, pair_lasts(above, values ^ SIGN_16));
            }
            above = values ^ SIGN_16;
        }
        *columns = down;
    }
    UNROLL
    for (uint32_t row = 0; row < row_count; row++)
        rows[row] = spread_of_lanes(across[row], (uint32_t)width);
}

INLINE void write_columns(const column_spreads *down, uint32_t height, global tr_spread_part *parts)
{
    FOR_LANES (LANES_16) {
        const power_sums *sums = lane % 8 < 4 ? &down->firsts : &down->lasts;
        const uint32_t at = lane / 8 * 4 + lane % 4;
        parts[lane] = spread_of_powers(sums->sum[at], sums->squares[at], sums->upper_halves[at],
                                       height, down->least[lane], down->most[lane]);
    }
}

/* Writes the columns of an area of whole vectors, and adds to its rows. */
OUTLINE void spread_vectors(const pixel_reader *image, uint32_t x, uint32_t y, uint32_t width,
                            uint32_t height, global tr_spread_part *columns,
                            global tr_spread_part *rows)
{
    const size_t pitch = image->strip.pitch;
    const column_spreads none = {.least = EVERY_LANE(vec_u16, 0xFFFF)};
    column_spreads down[SPREAD_WIDTH / LANES_16];
    for (size_t i = 0; i < width / LANES_16; i++)
        down[i] = none;
    for (uint32_t top = 0, step; top < height; top += step) {
        global const uint8_t *stored = pixel_at(image, x, y + top);
        tr_spread_part across[SPREAD_ROWS];
        step = height - top < SPREAD_ROWS ? 1 : SPREAD_ROWS;
        if (step == 1) {
            spread_rows(stored, SAMPLE_BYTES, pitch, 1, width, down, across);
        } else {
            FOR_INTEGER_TYPE(spread_rows(stored, bytes, pitch, SPREAD_ROWS, width, down, across))
        }
        for (uint32_t row = 0; row < step; row++)
            rows[top + row] = spread_of_both(rows[top + row], across[row]);
    }
    for (size_t i = 0; i < width / LANES_16; i++)
        write_columns(&down[i], height, columns + i * LANES_16);
}

/* Writes the parts of an area that is at most TR_DIRECT_SPAN wide and tall. */
INLINE void spread_tile(const pixel_reader *image, uint32_t x, uint32_t y, uint32_t width,
                        uint32_t height, global tr_spread_part *columns,
                        global tr_spread_part *rows)
{
    const uint32_t end = width / LANES_16 * LANES_16;
    const tr_spread_part none = {0, 0, 0xFFFF, 0};
    for (uint32_t row = 0; row < height; row++)
        rows[row] = none;
    for (uint32_t left = 0; left < end; left += SPREAD_WIDTH)
        spread_vectors(image, x + left, y, LESSER(end - left, SPREAD_WIDTH), height, columns + left,
                       rows);
    for (uint32_t i = end; i < width; i++)
        columns[i] = none;
    for (uint32_t row = 0; row < height; row++)
        for (uint32_t i = end; i < width; i++) {
            const uint16_t number =
                (uint16_t)whole_sample(pixel_at(image, x, y + row), SAMPLE_BYTES, i);
            columns[i] = spread_with(columns[i], number);
            rows[row] = spread_with(rows[row], number);
        }
}
