/* Statistics of one slice of a region on a CPU, after summary.h. Its runs are gathered end to end,
 * so that short ones fill the same vector loops as long rows do. */

#define RUNS_AHEAD 8
#define BATCH_RUNS 256
#define COPY_STEP 32

typedef struct {
    double values[TR_RUN];
    uint16_t copies[GREY_RUN + COPY_STEP]; /* in place of the values, for grey integers */
    tr_slice_run runs[BATCH_RUNS];
    uint32_t count, run_count;
} batch;

INLINE uint32_t place_in_image(const batch *gathered, uint32_t image_width, uint32_t index)
{
    if (index == NOWHERE)
        return index;
    const tr_slice_run *run = gathered->runs;
    for (; index >= run->length; run++)
        index -= run->length;
    return run->y * image_width + run->x + index;
}

INLINE void add_centroids(tr_region_accumulator *mine, const batch *gathered, const tr_slice *slice)
{
    const double *values = gathered->values;
    for (const tr_slice_run *run = gathered->runs; run < gathered->runs + gathered->run_count;
         run++) {
        const int32_t x = (int32_t)(run->x - slice->left), length = (int32_t)run->length;
        double sum = 0, by_x = 0;
        VECTORISE(reduction(+ : sum, by_x))
        for (int32_t i = 0; i < length; i++) {
            const double weight = real_is_finite(values[i]) ? values[i] : 0;
            sum += weight;
            by_x += weight * (x + i);
        }
        mine->sum_x += by_x;
        mine->sum_y += sum * (run->y - slice->top);
        values += length;
    }
}

/* Copies whole steps, beyond the run's end, where the row has them. */
INLINE void copy_grey(const pixel_reader *image, tr_slice_run run, uint32_t bytes, uint16_t *copies)
{
    global const uint8_t *stored = pixel_at(image, run.x, run.y);
    if (run.x + run.length + COPY_STEP > image->strip.image_width) {
        for (size_t i = 0; i < run.length; i++)
            copies[i] = (uint16_t)whole_sample(stored, bytes, i);
        return;
    }
    for (size_t done = 0; done < run.length; done += COPY_STEP) {
        VECTORISE()
        for (size_t i = 0; i < COPY_STEP; i++)
            copies[done + i] = (uint16_t)whole_sample(stored, bytes, done + i);
    }
}

/* The hardware cannot foresee a jump to another row. */
INLINE void read_run_ahead(const pixel_reader *image, tr_slice_run run)
{
    const size_t bytes = LESSER(run.length * CHANNELS * SAMPLE_BYTES, AHEAD);
    for (size_t at = 0; at < bytes + 63 && run.y - image->strip.y < image->strip.height; at += 64)
        READ_AHEAD(pixel_at(image, run.x, run.y), at);
}

/* Empties the batch. */
OUTLINE void add_batch(tr_region_accumulator *mine, const pixel_reader *image, batch *gathered,
                       const tr_slice *slice, bool grey, bool with_centroids)
{
    if (with_centroids)
        add_centroids(mine, gathered, slice);
    tr_stats_accumulator stats =
        grey ? summarise_copies(gathered->copies, gathered->count, &mine->stats)
             : summarise(gathered->values, gathered->count, &mine->stats);
    stats.min_at = place_in_image(gathered, image->strip.image_width, stats.min_at);
    stats.max_at = place_in_image(gathered, image->strip.image_width, stats.max_at);
    tr_stats_accumulator_merge(&mine->stats, stats);
    gathered->count = gathered->run_count = 0;
}

/* Takes the runs that are in the rows of the reader's strip. */
INLINE tr_region_accumulator measure_slice(const pixel_reader *image, const tr_slice *slice,
                                           global const tr_slice_run *runs, bool with_centroids)
{
    const bool grey = EXACT && CHANNELS == 1 && !MASKED && !with_centroids;
    const uint32_t room = grey ? GREY_RUN : TR_RUN;
    tr_region_accumulator mine = {.sum_x = 0};
    batch gathered;
    gathered.count = gathered.run_count = 0;
    for (uint32_t index = 0; index < slice->run_count; index++) {
        if (index + RUNS_AHEAD < slice->run_count)
            read_run_ahead(image, run_of(runs, slice, index + RUNS_AHEAD));
        tr_slice_run rest = run_of(runs, slice, index);
        while (rest.length > 0 && rest.y - image->strip.y < image->strip.height) {
            const tr_slice_run run = {rest.x, rest.y, LESSER(rest.length, room - gathered.count)};
            if (grey) {
                FOR_INTEGER_TYPE(copy_grey(image, run, bytes, gathered.copies + gathered.count))
            } else {
                read_values(image, run.x, run.y, run.length, gathered.values + gathered.count);
            }
            gathered.runs[gathered.run_count++] = run;
            gathered.count += run.length;
            rest.x += run.length;
            rest.length -= run.length;
            if (gathered.count == room || gathered.run_count == BATCH_RUNS)
                add_batch(&mine, image, &gathered, slice, grey, with_centroids);
        }
    }
    if (gathered.count > 0)
        add_batch(&mine, image, &gathered, slice, grey, with_centroids);
    return mine;
}
