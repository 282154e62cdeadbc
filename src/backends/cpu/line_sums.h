/* Column and row sums on a CPU, of values that are not integers. */

/* Adds a run's finite values to their columns, and returns their sum. The others are counted in
 * `skipped`, for each column, and in `row_skipped`. A masked pixel is taken as `masked`. */
INLINE double add_to_columns(const pixel_reader *image, uint32_t x, uint32_t y, uint32_t count,
                             double masked, global double *columns, global uint32_t *skipped,
                             uint32_t *row_skipped)
{
    ALIGNED double values[TR_RUN];
    double sum = 0;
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

/* Decoded values are all finite, and each takes a look-up for each sample, which vectors do not
 * speed up. So these loops keep the rest small: several rows share a column's load and store, and
 * luma is divided only when it has been summed. */
#define LINEAR_ROWS 4

typedef struct {
    global const double *light;
    double red, green, blue;
} decoder;

/* Adds up to 64 pixels of LINEAR_ROWS rows or, if `held` has their bits of the mask, of one. */
INLINE void add_linear_block(const pixel_reader *image, decoder mix, global const uint8_t *stored,
                             size_t count, const uint64_t *held, double *columns, double *rows,
                             bool luma, uint32_t bytes)
{
    const size_t pitch = image->strip.pitch, step = CHANNELS * bytes;
    double sums[LINEAR_ROWS] = {0};
    for (size_t i = 0; i < count; i++, stored += step) {
        double down = columns[i];
        UNROLL
        for (uint32_t row = 0; row < LINEAR_ROWS; row++) {
            if (held && row > 0)
                break;
            global const uint8_t *pixel = stored + row * pitch;
            double number = mix.light[whole_sample(pixel, bytes, 0)];
            if (luma) {
                number = real_fused(mix.light[whole_sample(pixel, bytes, 1)], mix.green,
                                    number * mix.red);
                number = real_fused(mix.light[whole_sample(pixel, bytes, 2)], mix.blue, number);
            }
            number = held && !(*held >> i & 1) ? 0 : number;
            sums[row] += number;
            down += number;
        }
        columns[i] = down;
    }
    UNROLL
    for (uint32_t row = 0; row < LINEAR_ROWS; row++)
        if (!held || row == 0)
            rows[row] += sums[row];
}

/* The same for one row. Were it inline, Clang would merge both into one loop over any rows. */
OUTLINE void add_linear_held(const pixel_reader *image, decoder mix, global const uint8_t *stored,
                             size_t count, uint64_t held, double *columns, double *row, bool luma)
{
    add_linear_block(image, mix, stored, count, &held, columns, row, luma, SAMPLE_BYTES);
}

INLINE void add_linear_rows(const pixel_reader *image, uint32_t x, uint32_t y, uint32_t width,
                            uint32_t row_count, bool luma, double *columns, double *rows)
{
    const uint32_t *weights = image->strip.weights;
    const decoder mix = {image->decoded, (int32_t)weights[0], (int32_t)weights[1],
                         (int32_t)weights[2]};
    const size_t first = luma ? 0 : image->strip.picked * SAMPLE_BYTES;
    for (uint32_t done = 0; done < width; done += 64) {
        const uint32_t count = LESSER(width - done, 64);
        global const uint8_t *stored = pixel_at(image, x + done, y) + first;
        uint64_t held[LINEAR_ROWS], every = ALL_HELD;
        for (uint32_t row = 0; row < row_count; row++) {
            every &= held[row] = held_from(image, x + done, y + row, count);
            for (size_t line = 0; line < CHANNELS * SAMPLE_BYTES; line++)
                READ_AHEAD(stored + row * image->strip.pitch, AHEAD + 64 * line);
        }
        if (row_count < LINEAR_ROWS || every != ALL_HELD) {
            for (uint32_t row = 0; row < row_count; row++)
                add_linear_held(image, mix, stored + row * image->strip.pitch, count, held[row],
                                columns + done, rows + row, luma);
        } else if (luma) {
            FOR_INTEGER_TYPE(
                add_linear_block(image, mix, stored, count, 0, columns + done, rows, true, bytes))
        } else {
            FOR_INTEGER_TYPE(
                add_linear_block(image, mix, stored, count, 0, columns + done, rows, false, bytes))
        }
    }
}

/* Adds an area of decoded values with no correction, at most TR_CPU_TILE wide, to its columns and
 * its rows. */
INLINE void add_linear_tile(const pixel_reader *image, uint32_t x, uint32_t y, uint32_t width,
                            uint32_t height, global double *columns, global double *rows)
{
    const bool luma = CHANNELS >= 3 && image->strip.picked == TR_PICK_LUMA;
    const double divisor = luma ? image->strip.divisor : 1;
    double down[TR_CPU_TILE];
    for (size_t i = 0; i < width; i++)
        down[i] = 0;
    for (uint32_t top = 0; top < height; top += LINEAR_ROWS) {
        const uint32_t row_count = LESSER(height - top, LINEAR_ROWS);
        double across[LINEAR_ROWS] = {0};
        add_linear_rows(image, x, y + top, width, row_count, luma, down, across);
        for (uint32_t row = 0; row < row_count; row++)
            rows[top + row] += across[row] / divisor;
    }
    for (size_t i = 0; i < width; i++)
        columns[i] += down[i] / divisor;
}
