#include "render/picture.h"

#include "numerics/order.h"

#include <math.h>

#define BACKGROUND_SAMPLES 2047

static bool is_plain(const tr_picture *picture)
{
    return picture->mix.divisor == 1 && !picture->mix.linear;
}

double tr_picture_value(const tr_picture *picture, uint32_t x, uint32_t y)
{
    if (!tr_picture_holds(picture, x, y))
        return NAN;
    const double mixed = is_plain(picture)
                             ? tr_image_sample(picture->image, x, y, picture->mix.picked)
                             : tr_mix_pixel(&picture->mix, picture->image, x, y);
    if (!picture->plane)
        return tr_scaled(picture->scaling, mixed);
    return tr_scaled(picture->scaling, (mixed - tr_image_sample(picture->plane, x, y, 0)) *
                                           tr_image_sample(picture->plane, x, y, 1));
}

void tr_picture_row(const tr_picture *picture, uint32_t y, double *values)
{
    const tr_image_info *info = &picture->image->info;
    const void *row = tr_image_row(picture->image, y);
    const bool direct = is_plain(picture) && !picture->plane && !picture->usable &&
                        !tr_scaling_is_set(picture->scaling) && info->channels == 1 &&
                        !picture->image->data[0];
    if (direct && info->sample == TR_SAMPLE_U8)
        for (uint32_t x = 0; x < info->width; x++)
            values[x] = ((const uint8_t *)row)[x];
    else if (direct && info->sample == TR_SAMPLE_U16)
        for (uint32_t x = 0; x < info->width; x++)
            values[x] = ((const uint16_t *)row)[x];
    else
        for (uint32_t x = 0; x < info->width; x++)
            values[x] = tr_picture_value(picture, x, y);
}

tr_rect tr_sampled_pixel(const tr_image *image, uint64_t index, uint64_t count)
{
    const uint64_t pixels = tr_rect_area(tr_image_bounds(image));
    const uint64_t start = index * pixels / count;
    const uint64_t length = (index + 1) * pixels / count - start;
    const uint64_t pixel = start + (index * UINT64_C(0x9e3779b97f4a7c15) >> 32) % length;
    const uint32_t width = image->info.width;
    return (tr_rect){(int32_t)(pixel % width), (int32_t)(pixel / width), 1, 1};
}

double tr_picture_background(const tr_picture *picture)
{
    const uint64_t pixels = tr_rect_area(tr_image_bounds(picture->image));
    const uint64_t count = TR_MIN(pixels, BACKGROUND_SAMPLES);
    double values[BACKGROUND_SAMPLES];
    size_t finite = 0;
    for (uint64_t i = 0; i < count; i++) {
        const tr_rect at = tr_sampled_pixel(picture->image, i, count);
        values[finite] = tr_picture_value(picture, (uint32_t)at.x, (uint32_t)at.y);
        finite += isfinite(values[finite]) != 0;
    }
    tr_sort_rising(values, finite);
    return finite ? values[(finite - 1) / 2] : NAN;
}

tr_rect tr_picture_brightest(const tr_picture *picture, tr_rect box, tr_rect pixel)
{
    double best = tr_picture_value(picture, (uint32_t)pixel.x, (uint32_t)pixel.y);
    for (uint32_t y = (uint32_t)box.y; y < box.y + box.height; y++)
        for (uint32_t x = (uint32_t)box.x; x < box.x + box.width; x++) {
            const double value = tr_picture_value(picture, x, y);
            if (isfinite(value) && (value > best || !isfinite(best))) {
                best = value;
                pixel = (tr_rect){(int32_t)x, (int32_t)y, 1, 1};
            }
        }
    return pixel;
}
