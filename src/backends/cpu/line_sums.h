/* Column and row sums on a CPU, of all but grey integers, which have a quicker way of their own. */

/* Adds a run's finite values to their columns, and returns their sum. The others are counted in
 * `skipped`, for each column, and in `row_skipped`. A masked pixel is taken as `masked`. */
INLINE double add_to_columns(const pixel_reader *image, uint32_t x, uint32_t y, uint32_t count,
                             double masked, global double *columns, global uint32_t *skipped,
                             uint32_t *row_skipped)
{
    double values[TR_RUN], sum = 0;
    int64_t unusable = 0;
    read_unmasked(image, x, y, count, values);
    read_next_run(image, x, y, count);
    REPLACE_MASKED(values, x, y, count, masked)
    VECTORISE(reduction(+ : sum, unusable))
    for (size_t i = 0; i < count; i++) {
        const bool finite = real_is_finite(values[i]);
        const double number = finite ? values[i] : 0;
        columns[i] += number;
        sum += number;
        unusable += !finite;
    }
    *row_skipped += (uint32_t)unusable;
    if (unusable > 0) {
        VECTORISE()
        for (size_t i = 0; i < count; i++)
            skipped[i] += !real_is_finite(values[i]);
    }
    return sum;
}

/* Colour integers are summed as they lie, each channel apart, and only the sums are weighed. A step
 * takes COLOUR_LANES samples, which is whole pixels of any kind, of COLOUR_ROWS rows. */
#define COLOUR_LANES 48
#define COLOUR_ROWS 4

/* Adds `steps` steps to the samples' columns and to the rows' lanes. */
INLINE void add_colour_steps(global const uint8_t *stored, uint32_t bytes, size_t pitch,
                             size_t steps, uint32_t *columns, uint32_t lanes[][COLOUR_LANES])
{
    for (; steps > 0; steps--, stored += COLOUR_LANES * bytes, columns += COLOUR_LANES) {
        for (size_t row = 0; row < COLOUR_ROWS; row++)
            for (size_t line = 0; line < bytes; line++)
                READ_AHEAD(stored + row * pitch, 2 * AHEAD + 64 * line);
        VECTORISE()
        for (size_t i = 0; i < COLOUR_LANES; i++) {
            const int32_t first = whole_sample(stored, bytes, i);
            const int32_t second = whole_sample(stored + pitch, bytes, i);
            const int32_t third = whole_sample(stored + 2 * pitch, bytes, i);
            const int32_t fourth = whole_sample(stored + 3 * pitch, bytes, i);
            lanes[0][i] += first;
            lanes[1][i] += second;
            lanes[2][i] += third;
            lanes[3][i] += fourth;
            columns[i] += first + second + third + fourth;
        }
    }
}

/* The pixels that steps do not take: at the edges, and at a mask's border. */
INLINE void add_colour_rest(const pixel_reader *image, uint32_t x, uint32_t y, uint32_t count,
                            global uint64_t *columns, global uint64_t *row)
{
    int32_t values[TR_RUN];
    uint64_t sum = 0;
    read_wholes(image, x, y, count, values);
    REPLACE_MASKED(values, x, y, count, 0)
    VECTORISE(reduction(+ : sum))
    for (size_t i = 0; i < count; i++) {
        columns[i] += (uint32_t)values[i];
        sum += (uint32_t)values[i];
    }
    *row += sum;
}

/* How the mask has 48 pixels of a step's rows: 1 for all, 0 for none, and −1 for some. */
INLINE int32_t colour_block_held(const pixel_reader *image, uint32_t x, uint32_t y)
{
    uint64_t every = ALL_HELD, some = 0;
    for (uint32_t row = 0; row < COLOUR_ROWS; row++) {
        every &= held_from(image, x, y + row, COLOUR_LANES);
        some |= held_from(image, x, y + row, COLOUR_LANES);
    }
    return every == ALL_HELD ? 1 : some << (64 - COLOUR_LANES) ? -1 : 0;
}

/* Adds the whole blocks of 48 pixels that the mask holds in COLOUR_ROWS rows to `samples`, and the
 * other pixels straight to `columns`. */
INLINE void add_colour_rows(const pixel_reader *image, uint32_t left, uint32_t y, uint32_t width,
                            uint32_t row_count, uint32_t *samples, global uint64_t *columns,
                            global uint64_t *rows)
{
    uint32_t lanes[COLOUR_ROWS][COLOUR_LANES] = {{0}};
    const uint32_t blocks_end = row_count == COLOUR_ROWS ? width / COLOUR_LANES * COLOUR_LANES : 0;
    for (uint32_t x = 0, end; x < width; x = end) {
        const int32_t held = x < blocks_end ? colour_block_held(image, left + x, y) : -1;
        end = x < blocks_end ? x + COLOUR_LANES : LESSER(x + TR_RUN, width);
        while (end < blocks_end && (held >= 0 || end + COLOUR_LANES - x <= TR_RUN) &&
               colour_block_held(image, left + end, y) == held)
            end += COLOUR_LANES;
        if (held > 0) {
            FOR_INTEGER_TYPE(add_colour_steps(
                pixel_at(image, left + x, y), bytes, image->strip.pitch,
                (end - x) / COLOUR_LANES * CHANNELS, samples + x * CHANNELS, lanes))
        }
        for (uint32_t row = 0; held < 0 && row < row_count; row++)
            add_colour_rest(image, left + x, y + row, end - x, columns + x, rows + row);
    }
    uint32_t weights[COLOUR_LANES];
    for (uint32_t i = 0, channel = 0; i < COLOUR_LANES; i++) {
        weights[i] = image->strip.weights[channel];
        channel = channel + 1 < CHANNELS ? channel + 1 : 0;
    }
    for (uint32_t row = 0; row < row_count; row++) {
        uint64_t sum = 0;
        for (size_t i = 0; i < COLOUR_LANES; i++)
            sum += (uint64_t)weights[i] * lanes[row][i];
        rows[row] += sum;
    }
}

/* Adds an area of colour integers, at most TR_CPU_TILE wide and TR_DIRECT_SPAN tall, to its columns
 * and its rows. */
INLINE void add_colour_tile(const pixel_reader *image, uint32_t x, uint32_t y, uint32_t width,
                            uint32_t height, global uint64_t *columns, global uint64_t *rows)
{
    uint32_t samples[4 * TR_CPU_TILE];
    for (size_t i = 0; i < width * CHANNELS; i++)
        samples[i] = 0;
    for (uint32_t row = 0; row < height; row += COLOUR_ROWS)
        add_colour_rows(image, x, y + row, width, LESSER(height - row, COLOUR_ROWS), samples,
                        columns, rows + row);
    for (size_t channel = 0; channel < CHANNELS; channel++)
        for (size_t i = 0; i < width; i++)
            columns[i] += (uint64_t)image->strip.weights[channel] * samples[i * CHANNELS + channel];
}
