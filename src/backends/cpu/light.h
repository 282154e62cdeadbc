/* Light weighed by solid angle on a CPU, for one slice of a region. Its runs are gathered end to
 * end, so that short ones fill the same vector loops as long rows do. */

/* So that all of a batch's arrays stay in the core's first cache. */
#define LIGHT_BATCH 512

typedef struct {
    double values[LIGHT_BATCH], columns[LIGHT_BATCH], rows[LIGHT_BATCH];
    double solid_angles[LIGHT_BATCH], cosines[LIGHT_BATCH];
    uint32_t count;
} light_batch;

INLINE void weigh_as(const tr_glare_settings *settings, int projection, light_batch *gathered)
{
    const tr_glare_settings lens = *settings;
    const size_t count = gathered->count;
    VECTORISE()
    for (size_t i = 0; i < count; i++) {
        const double x = gathered->columns[i], y = gathered->rows[i];
        gathered->solid_angles[i] = tr_glare_weigh(&lens, projection, x, y).solid_angle;
        gathered->cosines[i] = tr_glare_weigh(&lens, projection, x, y).cosine;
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

INLINE void count_excess(tr_glare_accumulator *mine, double beyond, const light_batch *gathered)
{
    const size_t count = gathered->count;
    int64_t excess = 0, top = mine->top, bottom = mine->bottom;
    VECTORISE(reduction(+ : excess) reduction(min : top) reduction(max : bottom))
    for (size_t i = 0; i < count; i++) {
        const bool over = real_is_finite(gathered->values[i]) & (gathered->values[i] >= beyond);
        const int64_t row = (int32_t)gathered->rows[i];
        const int64_t upper = over ? row : (int64_t)0xFFFFFFFF, lower = over ? row : 0;
        excess += over;
        top = LESSER(upper, top);
        bottom = GREATER(lower, bottom);
    }
    mine->excess += (uint64_t)excess;
    mine->top = (uint32_t)top;
    mine->bottom = (uint32_t)bottom;
}

/* Empties the batch. */
OUTLINE void add_light(tr_glare_accumulator *mine, const tr_glare_settings *lens,
                       light_batch *gathered)
{
    const double gain = lens->gain, offset = lens->offset, beyond = lens->beyond;
    const size_t count = gathered->count;
    double solid_angle = 0, projected = 0, flux = 0, illuminance = 0, sum_x = 0, sum_y = 0;
    uint64_t taken = 0;
    weigh_batch(lens, gathered);
    VECTORISE(reduction(+ : solid_angle, projected, flux, illuminance, sum_x, sum_y, taken))
    for (size_t i = 0; i < count; i++) {
        const double number = gathered->values[i], cosine = gathered->cosines[i];
        const double whole_angle = gathered->solid_angles[i];
        const bool take = (number >= -DBL_MAX) & (number < beyond);
        const double angle = take ? whole_angle : 0;
        const double light = real_fused(take ? number : 0, gain, offset) * angle;
        solid_angle += angle;
        projected += angle * cosine;
        flux += light;
        illuminance += light * cosine;
        sum_x += light * gathered->columns[i];
        sum_y += light * gathered->rows[i];
        taken += take;
    }
    const tr_glare_accumulator more = {solid_angle, projected, flux,  illuminance, sum_x, sum_y,
                                       taken,       0,         count, 0xFFFFFFFF,  0};
    tr_glare_accumulator_merge(mine, &more);
    if (taken < count)
        count_excess(mine, beyond, gathered);
    gathered->count = 0;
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
            const uint32_t at = gathered.count, count = LESSER(rest.length, LIGHT_BATCH - at);
            double *columns = gathered.columns + at, *rows = gathered.rows + at;
            read_values(image, rest.x, rest.y, count, gathered.values + at);
            VECTORISE()
            for (int32_t i = 0; i < (int32_t)count; i++) {
                columns[i] = (int32_t)rest.x + i;
                rows[i] = (int32_t)rest.y;
            }
            rest.x += count;
            rest.length -= count;
            if ((gathered.count += count) == LIGHT_BATCH)
                add_light(&mine, lens, &gathered);
        }
    }
    add_light(&mine, lens, &gathered);
    return mine;
}
