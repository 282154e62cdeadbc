#include "model/mean_image.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const tr_mean_image *mean;
    const tr_image *frame;
    const double *light; /* of each sample, or NULL */
} adding;

static size_t sample_count(const tr_image_info *info)
{
    return (size_t)info->width * info->height * info->channels;
}

static void add_row(void *context, uint32_t y, uint32_t thread)
{
    (void)thread;
    const adding *work = context;
    const tr_image *frame = work->frame, *sums = work->mean->sums;
    const uint32_t channels = frame->info.channels;
    size_t index = (size_t)y * frame->info.width * channels;
    for (uint32_t x = 0; x < frame->info.width; x++)
        for (uint32_t channel = 0; channel < channels; channel++, index++) {
            const double sample = tr_image_sample(frame, x, y, channel);
            const tr_mask *data = frame->data[channels >= 3 && channel < 3 ? 1 + channel : 0];
            if (!isfinite(sample) || !tr_mask_holds(data, x, y))
                continue;
            work->mean->counts[index]++;
            ((double *)sums->pixels)[index] += sample;
            if (work->light)
                ((double *)sums->decoded->pixels)[index] += work->light[(uint32_t)sample];
        }
}

static bool add_frame(tr_mean_image *mean, const tr_image *frame, tr_error *error)
{
    const tr_image_info *info = &frame->info;
    double *light = NULL;
    if (mean->sums->decoded &&
        !(light = tr_transfer_table_new(&info->transfer, info->full_scale, error)))
        return false;
    tr_parallel_for(info->height, add_row, &(adding){mean, frame, light});
    free(light);
    if (!mean->sums->info.warnings[0])
        memcpy(mean->sums->info.warnings, info->warnings, sizeof info->warnings);
    return true;
}

static tr_image *new_zeros(const tr_image_info *info, tr_error *error)
{
    tr_image *image = tr_image_new(info, error);
    if (image)
        memset(image->pixels, 0, image->row_bytes * info->height);
    return image;
}

static bool begin_sums(tr_mean_image *mean, tr_error *error)
{
    tr_image_info info = mean->first->info;
    const bool is_encoded = !tr_image_info_is_linear(&info);
    /* Only floats are mixed by their primaries, and the mean must be mixed as its frames are. */
    if (!is_encoded && !tr_sample_is_float(info.sample)) {
        info.primaries = (tr_primaries){0};
        memset(info.luminance_weights, 0, sizeof info.luminance_weights);
    }
    info.sample = TR_SAMPLE_F64;
    info.whole_numbers = false;
    const bool done = (mean->counts = tr_alloc(sample_count(&info), sizeof(uint32_t), error)) &&
                      (mean->sums = new_zeros(&info, error)) &&
                      (!is_encoded || (mean->sums->decoded = new_zeros(&info, error))) &&
                      add_frame(mean, mean->first, error);
    tr_image_unref(mean->first);
    mean->first = NULL;
    return done;
}

static bool check_alike(const tr_mean_image *mean, const tr_image_info *info, tr_error *error)
{
    const tr_image_info *first = mean->first ? &mean->first->info : &mean->sums->info;
    if (info->width != first->width || info->height != first->height)
        return tr_fail(error, TR_ERROR_INPUT, "it is %u×%u, but the first frame is %u×%u",
                       info->width, info->height, first->width, first->height);
    const bool both_floats = tr_sample_is_float(info->sample) && tr_sample_is_float(mean->sample);
    const char *other =
        info->channels != first->channels || info->mosaic != first->mosaic ? "colours"
        : !both_floats && (info->sample != mean->sample || info->full_scale != first->full_scale)
            ? "bits"
        : info->is_developed != first->is_developed ||
                !tr_transfer_equal(&info->transfer, &first->transfer) ||
                strcmp(info->value_unit, first->value_unit) != 0
            ? "values' unit and encoding"
            : NULL;
    return !other ||
           tr_fail(error, TR_ERROR_INPUT, "its %s are not those of the first frame", other);
}

bool tr_mean_image_add(tr_mean_image *mean, tr_image *frame, tr_error *error)
{
    if (!mean->first && !mean->sums) {
        mean->first = tr_image_ref(frame);
        mean->sample = frame->info.sample;
        return true;
    }
    return check_alike(mean, &frame->info, error) && (mean->sums || begin_sums(mean, error)) &&
           add_frame(mean, frame, error);
}

tr_image *tr_mean_image_finish(tr_mean_image *mean)
{
    for (tr_image *image = mean->sums; image; image = image->decoded)
        for (size_t i = 0, count = sample_count(&image->info); i < count; i++) {
            double *sum = (double *)image->pixels + i;
            *sum = mean->counts[i] > 0 ? *sum / mean->counts[i] : NAN;
        }
    return tr_image_ref(mean->sums ? mean->sums : mean->first);
}

void tr_mean_image_clear(tr_mean_image *mean)
{
    tr_image_unref(mean->first);
    tr_image_unref(mean->sums);
    free(mean->counts);
    *mean = (tr_mean_image){0};
}
