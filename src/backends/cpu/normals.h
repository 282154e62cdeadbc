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

/* The two quick ways work in floats as far as those are exact, and guess each normal's 1/length. A
 * second loop makes the guesses right in doubles, since a core cannot overlap the turns of one that
 * does both. They take whole vectors, of at most NORMAL_RUN pixels at once. Their arrays are then
 * no multiple of 4 KiB apart, at which a core takes a load for one of a recent store. */
#define NORMAL_RUN 576

/* 1/√square to the last digit, by the series for (1 + off)^−½. A guess of 0 stays 0. */
INLINE vec_f64 refine_inverse_roots(vec_f64 squares, vec_f64 guesses)
{
    const vec_f64 off = fused(guesses * guesses, squares, EVERY_LANE(vec_f64, -1));
    vec_f64 series = EVERY_LANE(vec_f64, -0.3125);
    if (VECTOR_BYTES < 64)
        series = fused(off, EVERY_LANE(vec_f64, 0.2734375), series);
    series = fused(off, series, EVERY_LANE(vec_f64, 0.375));
    series = fused(off, series, EVERY_LANE(vec_f64, -0.5));
    return fused(guesses * off, series, guesses);
}

/* Heights of integers, away from the image's edges, with slopes whose squares a float holds: every
 * pixel has a normal. */
INLINE tr_normal_accumulator add_up_slopes(const pixel_reader *image,
                                           const tr_normal_settings *settings, uint32_t bytes,
                                           uint32_t x, uint32_t y, size_t count)
{
    global const uint8_t *left = pixel_at(image, x - 1, y), *right = pixel_at(image, x + 1, y);
    global const uint8_t *above = pixel_at(image, x, y - 1), *below = pixel_at(image, x, y + 1);
    const double across = settings->slope_x / 2, down = settings->slope_y / 2;
    const vec_f32 near_across = EVERY_LANE(vec_f32, (float)(across * across));
    const vec_f32 near_down = EVERY_LANE(vec_f32, (float)(down * down));
    ALIGNED float by_x[NORMAL_RUN], by_y[NORMAL_RUN], guesses[NORMAL_RUN];
    for (size_t i = 0; i < count; i += LANES_32) {
        READ_AHEAD(below + i * bytes, 4 * AHEAD);
        const vec_f32 dx = AS_FLOATS(whole_words(left, bytes, i) - whole_words(right, bytes, i));
        const vec_f32 dy = AS_FLOATS(whole_words(below, bytes, i) - whole_words(above, bytes, i));
        KEPT(vec_f32, by_x + i) = dx;
        KEPT(vec_f32, by_y + i) = dy;
        KEPT(vec_f32, guesses + i) = rough_inverse_roots(fused_floats(
            dx * dx, near_across, fused_floats(dy * dy, near_down, EVERY_LANE(vec_f32, 1))));
    }
    vec_f64 sum_x = {}, sum_y = {}, sum_z = {};
    for (size_t i = 0; i < count; i += LANES_64) {
        const vec_f64 nx = widen_floats(by_x + i) * across, ny = widen_floats(by_y + i) * down;
        const vec_f64 shrink = refine_inverse_roots(
            fused(nx, nx, fused(ny, ny, EVERY_LANE(vec_f64, 1))), widen_floats(guesses + i));
        sum_x = fused(nx, shrink, sum_x);
        sum_y = fused(ny, shrink, sum_y);
        sum_z += shrink;
    }
    const tr_normal_accumulator sums = {
        sum_of_doubles(sum_x), sum_of_doubles(sum_y), sum_of_doubles(sum_z), count, 0, 0};
    return sums;
}

/* The usual map, of 8 bits with its own z. A texel's parts are whole numbers of halves, and its
 * square is one of quarters. */
INLINE tr_normal_accumulator add_up_texels(const pixel_reader *image, const tr_normal_settings *map,
                                           uint32_t channels, uint32_t x, uint32_t y, size_t count)
{
    const float centre = (float)map->centre;
    const float least = (float)GREATER(ceil(4 * map->least_square), 1) / 4;
    const float shortest = (float)ceil(4 * map->short_square) / 4;
    const float longest = (float)floor(4 * map->long_square) / 4;
    global const uint8_t *stored = pixel_at(image, x, y);
    ALIGNED float parts[3][NORMAL_RUN], squares[NORMAL_RUN], guesses[NORMAL_RUN];
    vec_i32 taken = {}, near_unit = {};
    for (size_t i = 0; i < count; i += LANES_32) {
        READ_AHEAD(stored + i * channels, 4 * AHEAD);
        vec_f32 square = {};
        UNROLL
        for (uint32_t part = 0; part < 3; part++) {
            const vec_f32 centred =
                AS_FLOATS(widen_channel(stored + i * channels, channels, part)) - centre;
            KEPT(vec_f32, parts[part] + i) = centred;
            square = fused_floats(centred, centred, square);
        }
        const vec_i32 keep = square >= least;
        KEPT(vec_f32, squares + i) = square;
        KEPT(vec_i32, guesses + i) = (vec_i32)rough_inverse_roots(square) & keep;
        taken -= keep;
        near_unit -= (square >= shortest) & (square <= longest);
    }
    vec_f64 sum_x = {}, sum_y = {}, sum_z = {};
    for (size_t i = 0; i < count; i += LANES_64) {
        const vec_f64 shrink =
            refine_inverse_roots(widen_floats(squares + i), widen_floats(guesses + i));
        sum_x = fused(widen_floats(parts[0] + i), shrink, sum_x);
        sum_y = fused(widen_floats(parts[1] + i), shrink, sum_y);
        sum_z = fused(widen_floats(parts[2] + i), shrink, sum_z);
    }
    const uint64_t kept = sum_of_words((vec_u32)taken);
    const tr_normal_accumulator sums = {
        sum_of_doubles(sum_x), sum_of_doubles(sum_y),
        sum_of_doubles(sum_z), kept,
        count - kept,          kept - sum_of_words((vec_u32)near_unit)};
    return sums;
}

/* Adds the pixels of a row from x up to `right`. */
INLINE void normal_add_row(tr_normal_accumulator *mine, const pixel_reader *image,
                           const tr_normal_settings *settings, uint32_t x, uint32_t right,
                           uint32_t y)
{
    const uint32_t width = image->strip.image_width;
    const bool plain = !AS_MAP && EXACT && CHANNELS == 1 && !MASKED && y > 0 &&
                       y + 1 < image->strip.image_height &&
                       real_size(settings->slope_x) + real_size(settings->slope_y) < 1e12;
    const bool usual_map = AS_MAP && SAMPLE_BYTES == 1 && CHANNELS >= 3 && !MASKED &&
                           !settings->rebuild_z && !settings->x_in_alpha &&
                           settings->centre < 512 &&
                           2 * settings->centre == (int32_t)(2 * settings->centre);
    /* A height needs its neighbours, and the last load of RGB reaches a third further. */
    const uint32_t margin = plain ? 1 : CHANNELS == 3 ? LANES_32 / 3 + 1 : 0;
    const uint32_t quick_end =
        plain || usual_map ? LESSER(right, GREATER(width, margin) - margin) : 0;
    for (uint32_t count; x < right; x += count) {
        tr_normal_accumulator more;
        const bool at_edge = plain && x == 0;
        count =
            at_edge || x > quick_end ? 0 : LESSER(quick_end - x, NORMAL_RUN) / LANES_32 * LANES_32;
        if (count > 0 && plain) {
            FOR_INTEGER_TYPE(more = add_up_slopes(image, settings, bytes, x, y, count))
        } else if (count > 0) {
            more = add_up_texels(image, settings, CHANNELS, x, y, count);
        } else {
            normals run;
            count = LESSER(right - x, at_edge ? LANES_32 : TR_RUN);
            const double centre = read_normals(image, settings, x, y, count, &run);
            more = add_up_normals(settings, &run, centre, count);
        }
        tr_normal_accumulator_merge(mine, &more);
    }
}
