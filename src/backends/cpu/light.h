/* Light weighed by solid angle on a CPU, for one slice of a region. Its runs are gathered end to
 * end, so that short ones fill the same vector loops as long rows do. */

/* So that all of a batch's arrays stay in the core's first cache, and are no multiple of 4 KiB
 * apart, at which a core takes a load for one of a recent store. */
#define LIGHT_BATCH 384

/* Each array has room to be filled up to a whole vector. */
typedef struct {
    ALIGNED double values[LIGHT_BATCH + LANES_64];
    double columns[LIGHT_BATCH + LANES_64], rows[LIGHT_BATCH + LANES_64];
    double solid_angles[LIGHT_BATCH + LANES_64], cosines[LIGHT_BATCH + LANES_64];
    uint32_t count;
} light_batch;

INLINE void weigh_as(const tr_glare_settings *settings, int projection, light_batch *gathered)
{
    const tr_glare_settings lens = *settings;
    const size_t count = gathered->count;
    VECTORISE()
    for (size_t i = 0; i < count; i++) {
        const double x = (gathered->columns[i] - lens.x) * lens.step_x;
        const double y = (gathered->rows[i] - lens.y) * lens.step_y;
        const double square = real_fused(x, x, y * y);
        gathered->solid_angles[i] = tr_glare_weigh(&lens, projection, x, y, square).solid_angle;
        gathered->cosines[i] = tr_glare_weigh(&lens, projection, x, y, square).cosine;
    }
}

/* With a constant for the projection, each case becomes its own vector loop. */
INLINE void weigh_batch(const tr_glare_settings *lens, light_batch *gathered)
{
    if (PROJECTION == TR_PROJECTION_EQUIDISTANT)
        weigh_as(lens, TR_PROJECTION_EQUIDISTANT, gathered);
    else if (PROJECTION == TR_PROJECTION_EQUISOLID)
        weigh_as(lens, TR_PROJECTION_EQUISOLID, gathered);
    else if (PROJECTION == TR_PROJECTION_ORTHOGRAPHIC)
        weigh_as(lens, TR_PROJECTION_ORTHOGRAPHIC, gathered);
    else if (PROJECTION == TR_PROJECTION_STEREOGRAPHIC)
        weigh_as(lens, TR_PROJECTION_STEREOGRAPHIC, gathered);
    else
        weigh_as(lens, TR_PROJECTION_PERSPECTIVE, gathered);
}

/* Empties the batch. */
OUTLINE void add_light(tr_glare_accumulator *mine, const tr_glare_settings *lens,
                       light_batch *gathered)
{
    const size_t count = gathered->count;
    const vec_f64 gain = EVERY_LANE(vec_f64, lens->gain),
                  offset = EVERY_LANE(vec_f64, lens->offset);
    weigh_batch(lens, gathered);
    for (size_t i = count; i % LANES_64 != 0; i++)
        gathered->values[i] = gathered->columns[i] = gathered->rows[i] = gathered->solid_angles[i] =
            gathered->cosines[i] = 0;
    vec_f64 solid_angle = {}, projected = {}, flux = {}, illuminance = {}, sum_x = {}, sum_y = {};
    for (size_t i = 0; i < count; i += LANES_64) {
        const vec_f64 angle = KEPT(vec_f64, gathered->solid_angles + i);
        const vec_f64 cosine = KEPT(vec_f64, gathered->cosines + i);
        const vec_f64 light = fused(KEPT(vec_f64, gathered->values + i), gain, offset) * angle;
        solid_angle += angle;
        projected = fused(angle, cosine, projected);
        flux += light;
        illuminance = fused(light, cosine, illuminance);
        sum_x = fused(light, KEPT(vec_f64, gathered->columns + i), sum_x);
        sum_y = fused(light, KEPT(vec_f64, gathered->rows + i), sum_y);
    }
    mine->solid_angle += sum_of_doubles(solid_angle);
    mine->projected += sum_of_doubles(projected);
    mine->flux += sum_of_doubles(flux);
    mine->illuminance += sum_of_doubles(illuminance);
    mine->sum_x += sum_of_doubles(sum_x);
    mine->sum_y += sum_of_doubles(sum_y);
    mine->count += count;
    gathered->count = 0;
}

/* Closes up the values of a run in row y that are to be weighed, and returns how many they are. Of
 * the others, the finite ones are the excess. */
INLINE uint32_t keep_weighed(tr_glare_accumulator *mine, double beyond, uint32_t y, uint32_t count,
                             double *values, double *columns)
{
    int64_t weighed = 0, excess = 0;
    VECTORISE(reduction(+ : weighed))
    for (size_t i = 0; i < count; i++)
        weighed += (values[i] >= -DBL_MAX) & (values[i] < beyond);
    if (weighed == count)
        return count;
    VECTORISE(reduction(+ : excess))
    for (size_t i = 0; i < count; i++)
        excess += (values[i] >= beyond) & real_is_finite(values[i]);
    if (excess > 0) {
        mine->excess += (uint64_t)excess;
        mine->top = LESSER(y, mine->top);
        mine->bottom = GREATER(y, mine->bottom);
    }
    for (size_t i = 0, kept = 0; kept < (size_t)weighed; i++) {
        const double number = values[i];
        values[kept] = number;
        columns[kept] = columns[i];
        kept += (number >= -DBL_MAX) & (number < beyond);
    }
    return (uint32_t)weighed;
}

INLINE void gather_light(tr_glare_accumulator *mine, const pixel_reader *image,
                         const tr_glare_settings *lens, tr_slice_run run, light_batch *gathered)
{
    const uint32_t at = gathered->count;
    read_values(image, run.x, run.y, run.length, gathered->values + at);
    vec_f64 columns = lane_numbers() + (double)run.x;
    /* NOLINTNEXTLINE(bugprone-integer-division): a vector holds a whole number of lanes */
    for (size_t i = at; i < at + run.length; i += LANES_64, columns += (double)LANES_64) {
        KEPT(vec_f64, gathered->columns + i) = columns;
        KEPT(vec_f64, gathered->rows + i) = EVERY_LANE(vec_f64, (double)run.y);
    }
    mine->visited += run.length;
    gathered->count += EXACT && !MASKED && lens->beyond > DBL_MAX
                           ? run.length
                           : keep_weighed(mine, lens->beyond, run.y, run.length,
                                          gathered->values + at, gathered->columns + at);
}

/* Takes the runs that are in the rows of the reader's strip. */
INLINE tr_glare_accumulator weigh_slice(const pixel_reader *image, const tr_glare_settings *lens,
                                        const tr_slice *slice, global const tr_slice_run *runs)
{
    tr_glare_accumulator mine = {.top = 0xFFFFFFFF};
    light_batch gathered;
    gathered.count = 0;
    for (uint32_t index = 0; index < slice->run_count; index++) {
        tr_slice_run rest = run_of(runs, slice, index);
        while (rest.length > 0 && rest.y - image->strip.y < image->strip.height) {
            const tr_slice_run run = {rest.x, rest.y,
                                      LESSER(rest.length, LIGHT_BATCH - gathered.count)};
            gather_light(&mine, image, lens, run, &gathered);
            rest.x += run.length;
            rest.length -= run.length;
            if (gathered.count > LIGHT_BATCH - 64)
                add_light(&mine, lens, &gathered);
        }
    }
    add_light(&mine, lens, &gathered);
    return mine;
}
