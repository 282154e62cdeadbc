/* The sum of unit normals on a CPU, a run of pixels at a time. */

/* 1/√square, to the last digit or so, for a positive and normal number. A CPU's own root and
 * division take three times as long. Halving the exponent gives a guess within 4 %, and each of two
 * steps takes a few terms of the series for (1 − off)^−½. */
INLINE double inverse_root(double square)
{
    const double guess = real_from_bits(0x5FE6EB50C7B537A9 - ((uint64_t)real_bits(square) >> 1));
    const double far = real_fused(square * guess, -guess, 1.0);
    const double root = real_fused(guess * far, real_fused(far, 0.375, 0.5), guess);
    const double off = real_fused(square * root, -root, 1.0);
    const double series =
        real_fused(off, real_fused(off, real_fused(off, 0.2734375, 0.3125), 0.375), 0.5);
    return real_fused(root * off, series, root);
}

/* The same, as accurately, from a `guess` that is as good as a float. Guesses are best made in a
 * loop of their own, since the core cannot overlap the turns of one that does both. */
INLINE double inverse_root_from(double square, double guess)
{
    const double off = real_fused(square * guess, -guess, 1.0);
    return real_fused(guess * off, real_fused(off, 0.375, 0.5), guess);
}

/* Not yet of unit length. A pixel to be skipped has a part that is not finite. */
typedef struct {
    double x[TR_RUN], y[TR_RUN], z[TR_RUN];
} normals;

INLINE void read_texels(const pixel_reader *image, const tr_normal_settings *map, uint32_t x,
                        uint32_t y, uint32_t count, normals *run)
{
    if (CHANNELS >= 3)
        read_colours(image, x, y, count, run->x, run->y, run->z);
    for (uint32_t part = 0; part < 2 && (CHANNELS < 3 || map->x_in_alpha); part++)
        read_channel(image,
                     part ? tr_normal_y_channel(map, CHANNELS) : tr_normal_x_channel(map, CHANNELS),
                     x, y, count, part ? run->y : run->x);
    read_next_run(image, x, y, count);
}

INLINE void rebuild_z(const tr_normal_settings *map, uint32_t count, normals *run)
{
    const double centre = map->centre, unit_square = map->unit_square;
    VECTORISE()
    for (size_t i = 0; i < count; i++) {
        const double nx = run->x[i] - centre, ny = run->y[i] - centre;
        const double rest = unit_square - (nx * nx + ny * ny);
        run->x[i] = nx;
        run->y[i] = ny;
        run->z[i] = real_root(rest > 0 ? rest : 0);
    }
}

INLINE void read_slopes(const pixel_reader *image, const tr_normal_settings *settings, uint32_t x,
                        uint32_t y, uint32_t count, normals *run)
{
    const uint32_t width = image->strip.image_width;
    const uint32_t above = GREATER(y, 1) - 1, below = LESSER(y + 1, image->strip.image_height - 1);
    const double whole = settings->slope_x, across = whole / 2;
    const double down = below - above == 2 ? settings->slope_y / 2 : settings->slope_y;
    read_unmasked(image, x, below, count, run->y);
    read_next_run(image, x, below, count);
    read_unmasked(image, x, above, count, run->z);
    /* At the image's edge a pixel stands in for its missing neighbour, over half the distance. */
    double padded[TR_RUN + 16], *row = padded + 8;
    read_unmasked(image, GREATER(x, 1) - 1, y, 1, row - 1);
    read_unmasked(image, x, y, count, row);
    read_unmasked(image, LESSER(x + count, width - 1), y, 1, row + count);
    VECTORISE()
    for (size_t i = 0; i < count; i++) {
        run->x[i] = ((row - 1)[i] - row[i + 1]) * across;
        run->y[i] = (run->y[i] - run->z[i]) * down;
        run->z[i] = real_is_finite(row[i]) ? 1 : NO_VALUE;
    }
    if (x == 0)
        run->x[0] = (row[-1] - row[1]) * whole;
    if (x + count == width)
        run->x[count - 1] = ((row - 2)[count] - row[count]) * whole;
}

/* Returns what is still to be taken from each part. */
OUTLINE double read_normals(const pixel_reader *image, const tr_normal_settings *settings,
                            uint32_t x, uint32_t y, uint32_t count, normals *run)
{
    if (AS_MAP)
        read_texels(image, settings, x, y, count, run);
    else
        read_slopes(image, settings, x, y, count, run);
    if (AS_MAP && settings->rebuild_z)
        rebuild_z(settings, count, run);
    REPLACE_MASKED(run->z, x, y, count, NO_VALUE)
    return AS_MAP && !settings->rebuild_z ? settings->centre : 0;
}

/* Makes pixel i's normal of unit length, or 0 if it is to be skipped. */
INLINE tr_normal_accumulator unit_normal(const tr_normal_settings *settings, const normals *run,
                                         double centre, size_t i)
{
    const double x = run->x[i] - centre, y = run->y[i] - centre, z = run->z[i] - centre;
    const double square = x * x + y * y + z * z, shrink = inverse_root(square);
    const bool usable = (square <= DBL_MAX) & (square >= settings->least_square);
    const bool off_unit = (square < settings->short_square) | (square > settings->long_square);
    const tr_normal_accumulator one = {
        usable ? x * shrink : 0, usable ? y * shrink : 0, usable ? z * shrink : 0, usable, !usable,
        usable & off_unit};
    return one;
}

INLINE tr_normal_accumulator add_up_normals(const tr_normal_settings *settings, const normals *run,
                                            double centre, size_t count)
{
    const tr_normal_settings limits = *settings;
    double x = 0, y = 0, z = 0;
    uint64_t taken = 0, off_unit = 0;
    VECTORISE(reduction(+ : x, y, z, taken, off_unit))
    for (size_t i = 0; i < count; i++) {
        x += unit_normal(&limits, run, centre, i).x;
        y += unit_normal(&limits, run, centre, i).y;
        z += unit_normal(&limits, run, centre, i).z;
        taken += unit_normal(&limits, run, centre, i).count;
        off_unit += unit_normal(&limits, run, centre, i).off_unit;
    }
    const tr_normal_accumulator sums = {x, y, z, taken, count - taken, AS_MAP ? off_unit : 0};
    return sums;
}

/* Adds each of up to TR_RUN pixels to an accumulator of its own. */
INLINE void normal_add_each(tr_normal_accumulator *accumulators, const pixel_reader *image,
                            const tr_normal_settings *settings, uint32_t x, uint32_t y,
                            uint32_t count)
{
    normals run;
    const double centre = read_normals(image, settings, x, y, count, &run);
    for (size_t i = 0; i < count; i++) {
        tr_normal_accumulator one = unit_normal(settings, &run, centre, i);
        one.off_unit = AS_MAP ? one.off_unit : 0;
        tr_normal_accumulator_merge(&accumulators[i], &one);
    }
}

/* The two quick ways take this many pixels at once. Their arrays are then no multiple of 4 KiB
 * apart, at which a core takes a load for one of a recent store. */
#define NORMAL_RUN 576

/* Heights of integers, away from the image's edges, with slopes whose squares a float holds: every
 * pixel has a normal, and the differences are taken before they become doubles. */
INLINE tr_normal_accumulator add_up_slopes(const pixel_reader *image,
                                           const tr_normal_settings *settings, uint32_t bytes,
                                           uint32_t x, uint32_t y, size_t count)
{
    global const uint8_t *left = pixel_at(image, x - 1, y), *right = pixel_at(image, x + 1, y);
    global const uint8_t *above = pixel_at(image, x, y - 1), *below = pixel_at(image, x, y + 1);
    const double across = settings->slope_x / 2, down = settings->slope_y / 2;
    const float near_across = (float)across, near_down = (float)down;
    int32_t by_x[NORMAL_RUN], by_y[NORMAL_RUN];
    float guesses[NORMAL_RUN];
    read_next_run(image, x, y + 1, (uint32_t)count);
    VECTORISE()
    for (size_t i = 0; i < count; i++) {
        by_x[i] = whole_sample(left, bytes, i) - whole_sample(right, bytes, i);
        by_y[i] = whole_sample(below, bytes, i) - whole_sample(above, bytes, i);
        const float nx = near_across * (float)by_x[i], ny = near_down * (float)by_y[i];
        guesses[i] = 1 / float_root(nx * nx + ny * ny + 1);
    }
    double sum_x = 0, sum_y = 0, sum_z = 0;
    VECTORISE(reduction(+ : sum_x, sum_y, sum_z))
    for (size_t i = 0; i < count; i++) {
        const double nx = across * by_x[i], ny = down * by_y[i];
        const double shrink =
            inverse_root_from(real_fused(nx, nx, real_fused(ny, ny, 1.0)), guesses[i]);
        sum_x += nx * shrink;
        sum_y += ny * shrink;
        sum_z += shrink;
    }
    const tr_normal_accumulator sums = {sum_x, sum_y, sum_z, count, 0, 0};
    return sums;
}

/* The usual map, of 8 bits with its own z. Twice a texel's parts are integers, and so is the
 * square of its length. */
INLINE tr_normal_accumulator add_up_texels(const pixel_reader *image, const tr_normal_settings *map,
                                           size_t channels, uint32_t x, uint32_t y, size_t count)
{
    const int32_t full = (int32_t)(2 * map->centre);
    const int32_t least = GREATER((int32_t)ceil(4 * map->least_square), 1);
    const int32_t shortest = (int32_t)ceil(4 * map->short_square);
    const int32_t longest = (int32_t)(4 * map->long_square);
    int32_t samples[4 * NORMAL_RUN], parts[3][NORMAL_RUN], squares[NORMAL_RUN], taken = 0,
                                                                                near_unit = 0;
    float guesses[NORMAL_RUN];
    widen_wholes(pixel_at(image, x, y), 1, count * channels, samples);
    read_next_run(image, x, y, (uint32_t)count);
    VECTORISE(reduction(+ : taken, near_unit))
    for (size_t i = 0; i < count; i++) {
        const int32_t nx = 2 * samples[i * channels] - full;
        const int32_t ny = 2 * samples[i * channels + 1] - full;
        const int32_t nz = 2 * samples[i * channels + 2] - full;
        const int32_t square = nx * nx + ny * ny + nz * nz, keep = -(int32_t)(square >= least);
        parts[0][i] = nx & keep;
        parts[1][i] = ny & keep;
        parts[2][i] = nz & keep;
        squares[i] = square;
        guesses[i] = 1 / float_root((float)GREATER(square, 1));
        taken -= keep;
        near_unit += (square >= shortest) & (square <= longest);
    }
    double sum_x = 0, sum_y = 0, sum_z = 0;
    VECTORISE(reduction(+ : sum_x, sum_y, sum_z))
    for (size_t i = 0; i < count; i++) {
        const double shrink = inverse_root_from(squares[i], guesses[i]);
        sum_x += parts[0][i] * shrink;
        sum_y += parts[1][i] * shrink;
        sum_z += parts[2][i] * shrink;
    }
    const tr_normal_accumulator sums = {sum_x,
                                        sum_y,
                                        sum_z,
                                        (uint64_t)taken,
                                        count - (uint64_t)taken,
                                        (uint64_t)(taken - near_unit)};
    return sums;
}

/* Adds the pixels of a row from x up to `right`. */
INLINE void normal_add_row(tr_normal_accumulator *mine, const pixel_reader *image,
                           const tr_normal_settings *settings, uint32_t x, uint32_t right,
                           uint32_t y)
{
    const uint32_t last = image->strip.image_width - 1;
    const bool plain = !AS_MAP && EXACT && CHANNELS == 1 && !MASKED && y > 0 &&
                       y + 1 < image->strip.image_height &&
                       real_size(settings->slope_x) + real_size(settings->slope_y) < 1e12;
    const bool usual_map = AS_MAP && SAMPLE_BYTES == 1 && CHANNELS >= 3 && !MASKED &&
                           !settings->rebuild_z && !settings->x_in_alpha;
    for (uint32_t count; x < right; x += count) {
        tr_normal_accumulator more;
        /* Whole vectors only, since a loop's last pixels would be taken one by one. */
        count = plain && x > 0 ? LESSER(LESSER(right, last) - x, NORMAL_RUN) / 64 * 64 : 0;
        if (count > 0) {
            FOR_INTEGER_TYPE(more = add_up_slopes(image, settings, bytes, x, y, count))
        } else if (usual_map) {
            count = LESSER(right - x, NORMAL_RUN);
            more = CHANNELS == 3 ? add_up_texels(image, settings, 3, x, y, count)
                                 : add_up_texels(image, settings, 4, x, y, count);
        } else {
            normals run;
            count = LESSER(right - x, plain ? 64 : TR_RUN);
            const double centre = read_normals(image, settings, x, y, count, &run);
            more = add_up_normals(settings, &run, centre, count);
        }
        tr_normal_accumulator_merge(mine, &more);
    }
}
