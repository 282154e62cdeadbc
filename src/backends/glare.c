#include "backends/glare.h"

#include <math.h>

static void merge_glare(void *accumulator, const void *other)
{
    tr_glare_accumulator_merge(accumulator, other);
}

static const tr_glare_accumulator no_light = {.top = UINT32_MAX};

const tr_accumulator_kind tr_glare_accumulator_kind = {sizeof no_light, &no_light, merge_glare};

/* The series in θ² for cos θ or, if it `begins` at 1, for sin θ / θ. Taylor's needs one term more.
 * Taking a multiple of a Chebyshev polynomial away cancels that term, and changes the sum by less
 * than 10⁻¹² up to 90°. */
static void make_series(int begins, double terms[TR_SERIES_TERMS])
{
    static const double chebyshev[TR_SERIES_TERMS + 1] = {-1,     98,    -1568,  9408,
                                                          -26880, 39424, -28672, 8192};
    double taylor[TR_SERIES_TERMS + 1] = {1};
    for (int i = 1; i <= TR_SERIES_TERMS; i++)
        taylor[i] = -taylor[i - 1] / ((2 * i + begins - 1) * (2 * i + begins));
    double multiple = taylor[TR_SERIES_TERMS] / chebyshev[TR_SERIES_TERMS];
    for (int i = TR_SERIES_TERMS - 1; i >= 0; i--) {
        multiple *= M_PI_2 * M_PI_2;
        terms[i] = taylor[i] - multiple * chebyshev[i];
    }
}

tr_glare_settings tr_glare_settings_for(const tr_lens *lens)
{
    tr_glare_settings settings = {.x = lens->x,
                                  .y = lens->y,
                                  .step_x = lens->step_x,
                                  .step_y = lens->step_y,
                                  .gain = 1,
                                  .beyond = INFINITY,
                                  .projection = lens->projection};
    make_series(0, settings.cosine);
    make_series(1, settings.sinc);
    return settings;
}

void tr_glare_merge_slices(const tr_slice *slices, const tr_glare_accumulator *partials,
                           size_t count, tr_glare_accumulator *accumulators)
{
    for (size_t i = 0; i < count; i++)
        tr_glare_accumulator_merge(&accumulators[slices[i].region], &partials[i]);
}
