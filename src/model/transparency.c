#include "model/transparency.h"

#include "base/vectorised.h"

/* Inlined with a constant stride, the usual case is read in wide loads. */
TR_INLINE bool has_zero_alpha(const uint8_t *row, size_t width, size_t stride)
{
    uint8_t least = UINT8_MAX;
    for (size_t x = 0; x < width; x++)
        least = TR_MIN(least, row[x * stride + stride - 1]);
    return least == 0;
}

TR_VECTORISED static bool has_transparent(const tr_image *image, uint32_t y)
{
    const tr_image_info *info = &image->info;
    if (info->sample == TR_SAMPLE_U8 && info->channels == 4)
        return has_zero_alpha(tr_image_row(image, y), info->width, 4);
    bool found = false;
    for (uint32_t x = 0; x < info->width; x++)
        found |= tr_image_sample(image, x, y, info->channels - 1) == 0;
    return found;
}

bool tr_row_has_transparent(const tr_image *image, uint32_t y)
{
    return image->info.channels % 2 == 0 && has_transparent(image, y);
}

bool tr_find_transparent(const tr_image *image, tr_mask **mask, tr_error *error)
{
    const tr_image_info *info = &image->info;
    *mask = NULL;
    for (uint32_t y = 0; y < info->height; y++) {
        if (!tr_row_has_transparent(image, y))
            continue;
        if (!*mask && !(*mask = tr_mask_new(tr_image_bounds(image), error)))
            return false;
        uint64_t *words = tr_mask_word(*mask, 0, y);
        for (uint32_t x = 0; x < info->width; x++)
            words[x / 64] |= (uint64_t)(tr_image_sample(image, x, y, info->channels - 1) == 0)
                             << x % 64;
    }
    return true;
}
