#include "lab/images.h"

#include "base/parallel.h"

#include <math.h>

typedef struct {
    tr_image *image;
    const tr_image *source;
    tr_mix mix;
    float level;
} making;

/* A hash of the position, so that the pixels do not depend on which thread makes them. */
static uint32_t random_at(uint32_t x, uint32_t y)
{
    uint32_t bits = x * 0x9E3779B1U + (y + 1) * 0x7F4A7C15U;
    bits = (bits ^ bits >> 16) * 0x85EBCA6BU;
    bits = (bits ^ bits >> 13) * 0xC2B2AE35U + y;
    return bits ^ bits >> 16;
}

static inline void store(void *row, tr_sample sample, size_t index, float value)
{
    if (sample == TR_SAMPLE_U8)
        ((uint8_t *)row)[index] = (uint8_t)(value + 0.5F);
    else if (sample == TR_SAMPLE_U16)
        ((uint16_t *)row)[index] = (uint16_t)(value + 0.5F);
    else
        ((float *)row)[index] = value;
}

static void make_noise_row(void *context, uint32_t y, uint32_t thread)
{
    (void)thread;
    const tr_image *image = ((const making *)context)->image;
    const tr_image_info info = image->info;
    void *row = tr_image_row(image, y);
    for (uint32_t x = 0; x < info.width; x++) {
        const float share = 0.01F + 0.98F * 0x1p-24F * (float)(int32_t)(random_at(x, y) >> 8);
        store(row, info.sample, x, share * (float)info.full_scale);
    }
}

static void make_map_row(void *context, uint32_t y, uint32_t thread)
{
    (void)thread;
    const tr_image *image = ((const making *)context)->image;
    const tr_image_info info = image->info;
    const float half = (float)info.full_scale / 2;
    void *row = tr_image_row(image, y);
    for (uint32_t x = 0; x < info.width; x++) {
        const uint32_t bits = random_at(x, y);
        const float nx = (float)(int32_t)(bits >> 16) * 0x1p-16F - 0.4F;
        const float ny = (float)(int32_t)(bits & 0xFFFF) * 0x1p-16F - 0.55F;
        store(row, info.sample, 3 * (size_t)x, half * (1 + nx));
        store(row, info.sample, 3 * (size_t)x + 1, half * (1 + ny));
        store(row, info.sample, 3 * (size_t)x + 2, half * (1 + sqrtf(1 - nx * nx - ny * ny)));
    }
}

static void make_colour_row(void *context, uint32_t y, uint32_t thread)
{
    (void)thread;
    const tr_image *image = ((const making *)context)->image;
    uint8_t *row = tr_image_row(image, y);
    for (uint32_t at = 0; at < image->row_bytes; at++)
        row[at] = (uint8_t)(random_at(at, y) >> 24);
}

static void make_frame_row(void *context, uint32_t y, uint32_t thread)
{
    (void)thread;
    const making *work = context;
    const tr_image_info info = work->image->info;
    const uint32_t seed = (uint32_t)(1e7F * work->level);
    for (uint32_t x = 0; x < info.width; x++) {
        const float share = 0.8F + 0.4F * 0x1p-24F * (float)(int32_t)(random_at(x + seed, y) >> 8);
        store(tr_image_row(work->image, y), info.sample, x,
              share * work->level * (float)info.full_scale);
    }
}

static void make_grey_row(void *context, uint32_t y, uint32_t thread)
{
    (void)thread;
    const making *work = context;
    for (uint32_t x = 0; x < work->image->info.width; x++)
        store(tr_image_row(work->image, y), work->image->info.sample, x,
              (float)tr_mix_pixel(&work->mix, work->source, x, y));
}

static tr_image *make(making work, tr_lab_size size, uint32_t channels, tr_sample sample,
                      tr_task make_row, tr_error *error)
{
    const tr_image_info info = {
        .width = size.width, .height = size.height, .channels = channels, .sample = sample};
    work.image = tr_image_new(&info, error);
    if (work.image)
        tr_parallel_for(size.height, make_row, &work);
    return work.image;
}

tr_image *tr_lab_noise(tr_lab_size size, tr_sample sample, tr_error *error)
{
    tr_image *image = make((making){0}, size, 1, sample, make_noise_row, error);
    if (image)
        store(tr_image_row(image, size.height - 1), sample, size.width * 2 / 3,
              (float)image->info.full_scale);
    return image;
}

tr_image *tr_lab_normal_map(tr_lab_size size, tr_sample sample, tr_error *error)
{
    return make((making){0}, size, 3, sample, make_map_row, error);
}

tr_image *tr_lab_colour_noise(tr_lab_size size, tr_error *error)
{
    return make((making){0}, size, 3, TR_SAMPLE_U8, make_colour_row, error);
}

tr_image *tr_lab_frame(tr_lab_size size, tr_sample sample, float level, tr_error *error)
{
    return make((making){.level = level}, size, 1, sample, make_frame_row, error);
}

tr_mask *tr_lab_circle(tr_lab_size size, tr_error *error)
{
    tr_mask *mask = tr_mask_new((tr_rect){0, 0, size.width, size.height}, error);
    for (uint32_t y = 0; mask && y < size.height; y++) {
        const double rise = y - (size.height - 1) / 2.0;
        const double reach = sqrt(pow(TR_MAX(size.width, size.height) / 2.0, 2) - rise * rise);
        const uint32_t left = (uint32_t)fmax(ceil((size.width - 1) / 2.0 - reach), 0);
        tr_mask_fill(mask, (tr_rect){(int32_t)left, (int32_t)y, size.width - 2 * left, 1}, true);
    }
    return mask;
}

bool tr_lab_is_grey(const tr_image *image)
{
    return image->info.channels == 1 && image->info.sample != TR_SAMPLE_F64;
}

bool tr_lab_is_map(const tr_image *image)
{
    return image->info.channels >= 3 && !tr_sample_is_float(image->info.sample);
}

tr_image *tr_lab_to_grey(tr_image *image, tr_error *error)
{
    if (tr_lab_is_grey(image))
        return tr_image_ref(image);
    making work = {.source = image};
    if (!tr_mix_for(&(tr_values){0}, &image->info, &work.mix, error))
        return NULL;
    return make(work, (tr_lab_size){image->info.width, image->info.height}, 1,
                TR_MIN(image->info.sample, TR_SAMPLE_F32), make_grey_row, error);
}
