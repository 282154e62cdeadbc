#include "backends/glare.h"

#include <math.h>

static void merge_glare(void *accumulator, const void *other)
{
    tr_glare_accumulator_merge(accumulator, other);
}

static const tr_glare_accumulator no_light = {.top = UINT32_MAX};

const tr_accumulator_kind tr_glare_accumulator_kind = {sizeof no_light, &no_light, merge_glare};

tr_glare_settings tr_glare_settings_for(const tr_lens *lens)
{
    tr_glare_settings settings = {.x = lens->x,
                                  .y = lens->y,
                                  .step_x = lens->step_x,
                                  .step_y = lens->step_y,
                                  .gain = 1,
                                  .beyond = INFINITY,
                                  .projection = lens->projection};
    for (int i = 0; i < TR_SERIES_TERMS; i++) {
        settings.cosine[i] = i == 0 ? 1 : -settings.sinc[i - 1] / (2 * i);
        settings.sinc[i] = settings.cosine[i] / (2 * i + 1);
    }
    return settings;
}

void tr_glare_merge_slices(const tr_slice *slices, const tr_glare_accumulator *partials,
                           size_t count, tr_glare_accumulator *accumulators)
{
    for (size_t i = 0; i < count; i++)
        tr_glare_accumulator_merge(&accumulators[slices[i].region], &partials[i]);
}
