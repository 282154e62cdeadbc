#include "masked.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum {
    ELLIPSE,
    SPECKS,    /* half of the pixels */
    PINHOLES,  /* nearly all */
    STARS,     /* nearly none */
    STRETCHES, /* runs of about a hundred pixels */
    NOTHING,
    OUTLINE_COUNT,
} outline;

static bool is_drawn(outline kind, tr_rect box, int32_t x, int32_t y, bool last, uint64_t *random)
{
    switch (kind) {
    case ELLIPSE:
        return hypot((x + 0.5 - box.x) / box.width - 0.5, (y + 0.5 - box.y) / box.height - 0.5) <
               0.5;
    case SPECKS:
        return random_below(random, 2);
    case PINHOLES:
        return random_below(random, 150) > 0;
    case STARS:
        return random_below(random, 40) == 0;
    case STRETCHES:
        return last != (random_below(random, 100) == 0);
    default:
        return false;
    }
}

static void draw_mask(masked_trial *run)
{
    tr_rect box = run->job.region;
    if (random_below(run->random, 2)) {
        const uint32_t more_x = random_below(run->random, 150),
                       more_y = random_below(run->random, 9);
        const tr_rect larger = {box.x - (int32_t)more_x, box.y - (int32_t)more_y,
                                box.width + 2 * more_x, box.height + 2 * more_y};
        box = tr_rect_intersect(larger, tr_image_bounds(run->job.image));
    }
    run->job.mask = tr_mask_new(box, &run->error);
    if (!run->job.mask)
        abort();
    const outline kind = random_below(run->random, 2 * OUTLINE_COUNT - 1) % OUTLINE_COUNT;
    bool held = true;
    FOR_PIXELS(x, y, box)
    {
        held = is_drawn(kind, box, x, y, held, run->random);
        if (held)
            *tr_mask_word(run->job.mask, x, y) |= UINT64_C(1) << x % 64;
        else
            run->seen.values[(size_t)y * run->job.image->info.width + x] = NAN;
    }
}

static bool open_job(masked_trial *run)
{
    run->device = run->test->device;
    run->backend = run->device->backend;
    const bool done = trial_open_job(run->test, &run->timing, &run->job, &run->error);
    run->divisor = tr_job_divisor(&run->job);
    return done;
}

void run_masked(trial *test, masked_check *check_it, bool with_mask)
{
    masked_trial run = {.test = test, .seen = *test->scene, .random = &test->scene->random};
    if (!succeeded(&run, open_job(&run)))
        return;
    const size_t area = tr_rect_area(tr_image_bounds(run.job.image));
    run.seen.values = allocate(area, sizeof *run.seen.values);
    memcpy(run.seen.values, test->scene->values, area * sizeof *run.seen.values);
    if (with_mask)
        draw_mask(&run);
    check_it(&run);
    free(run.seen.values);
    tr_mask_unref(run.job.mask);
    tr_image_unref(run.job.correction);
}

bool succeeded(masked_trial *run, bool done)
{
    if (!done)
        trial_fail(run->test, "%s", run->error.message);
    return done;
}

void expect_near(masked_trial *run, const char *what, size_t index, long double got,
                 long double wanted, long double tolerance)
{
    if (!(fabsl(got - wanted) <= tolerance))
        trial_fail(run->test, "%s number %zu is %.20Lg, not %.20Lg", what, index, got, wanted);
}

void add_value(summary *all, long double value)
{
    if (isnan(value))
        return;
    all->count++;
    all->sum += value;
    all->size += fabsl(value);
}

void expect_total(masked_trial *run, size_t index, uint64_t count, long double sum,
                  const summary *wanted)
{
    expect_near(run, "count", index, count, wanted->count, 0);
    expect_near(run, "sum", index, sum / run->divisor, wanted->sum,
                run->seen.whole ? 0 : 1e-9L * wanted->size);
}

static void expect_extreme(masked_trial *run, const char *what, size_t index, double got,
                           uint32_t at, double wanted, int32_t x, int32_t y)
{
    const scene *seen = &run->seen;
    const double slack = seen->slack * fabs(wanted);
    expect_near(run, what, index, got / run->divisor, wanted, slack);
    /* Values that are worked out may tie for the oracle and differ in the last digit here. */
    if (slack > 0 && at < tr_rect_area(tr_image_bounds(seen->image)) &&
        fabs(seen->values[at] - wanted) <= slack)
        return;
    expect_near(run, "an extreme's place", index, at, (uint64_t)y * seen->image->info.width + x, 0);
}

void expect_stats(masked_trial *run, size_t index, const tr_stats_accumulator *got,
                  const summary *wanted, uint64_t area)
{
    expect_total(run, index, got->count, (long double)got->sum.rounded + got->sum.rest, wanted);
    expect_near(run, "skipped", index, got->skipped, area - wanted->count, 0);
    if (wanted->count == 0)
        return;
    expect_extreme(run, "min", index, got->min, got->min_at, wanted->min, wanted->min_x,
                   wanted->min_y);
    expect_extreme(run, "max", index, got->max, got->max_at, wanted->max, wanted->max_x,
                   wanted->max_y);
    if (wanted->count == 1)
        return;
    const long double squares =
        got->squares - (long double)got->deviations * got->deviations / got->count;
    const double largest = fmax(fabs(wanted->min), fabs(wanted->max));
    expect_near(run, "sd", index, sqrtl(fmaxl(squares, 0) / (got->count - 1)) / run->divisor,
                wanted->sd,
                1e-7L * wanted->sd + (run->seen.whole ? 0 : run->seen.slack + 1e-15) * largest);
}

double some_threshold(masked_trial *run)
{
    const tr_rect region = run->job.region;
    const int64_t x = region.x + (int64_t)random_below(run->random, region.width);
    const double value =
        value_at(run->test->scene, x, region.y + (int64_t)random_below(run->random, region.height));
    return threshold_near(&run->seen, isnan(value) ? 0.5 : value);
}
