#include "model/image.h"

#include "base/memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NOT_LOOKED,
    NO_NEGATIVE,
    SOME_NEGATIVE,
};

const char *const tr_sample_names[] = {"u8", "u16", "f32", "f64", NULL};

void tr_image_info_add_note(tr_image_info *info, const char *format, ...)
{
    char note[sizeof info->notes];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    const size_t used = strlen(info->notes);
    snprintf(info->notes + used, sizeof info->notes - used, "%s%s", used ? "; " : "", note);
}

void tr_image_info_warn(tr_image_info *info, const char *warning)
{
    const size_t used = strlen(info->warnings);
    snprintf(info->warnings + used, sizeof info->warnings - used, "%s%s", used ? "\n" : "",
             warning);
    tr_image_info_add_note(info, "%s", warning);
}

bool tr_image_check_size(uint64_t width, uint64_t height, tr_error *error)
{
    if (width == 0 || height == 0)
        return tr_fail(error, TR_ERROR_INPUT, "the image has no pixels (%" PRIu64 "×%" PRIu64 ")",
                       width, height);
    if (width > TR_MAX_SIDE || height > TR_MAX_SIDE || width * height > TR_MAX_PIXELS)
        return tr_fail(error, TR_ERROR_INPUT,
                       "%" PRIu64 "×%" PRIu64 " is too large: the limits are %" PRIu32
                       " pixels a side and %" PRIu64 " in a frame",
                       width, height, TR_MAX_SIDE, TR_MAX_PIXELS);
    return true;
}

tr_image *tr_image_new(const tr_image_info *info, tr_error *error)
{
    static _Atomic uint64_t last_id;
    if (!tr_image_check_size(info->width, info->height, error))
        return NULL;
    tr_image *image = tr_alloc(1, sizeof *image, error);
    if (!image)
        return NULL;
    image->info = *info;
    const bool is_float = tr_sample_is_float(info->sample);
    if (info->bits == 0)
        image->info.bits = 8 * (uint32_t)tr_sample_size(info->sample);
    if (info->full_scale == 0)
        image->info.full_scale = is_float ? 1 : ldexp(1, (int)image->info.bits) - 1;
    image->info.whole_numbers = info->whole_numbers || !is_float;
    image->id = atomic_fetch_add(&last_id, 1) + 1;
    image->row_bytes = (size_t)info->width * info->channels * tr_sample_size(info->sample);
    atomic_init(&image->references, 1);
    image->pixels = tr_alloc_pages((uint64_t)image->row_bytes * info->height, error);
    if (!image->pixels) {
        free(image);
        return NULL;
    }
    return image;
}

tr_image *tr_image_ref(tr_image *image)
{
    if (image)
        atomic_fetch_add(&image->references, 1);
    return image;
}

void tr_image_unref(tr_image *image)
{
    while (image && atomic_fetch_sub(&image->references, 1) == 1) {
        tr_image *owned = image->decoded ? image->decoded : image->frames.flat;
        for (size_t i = 0; i < TR_COUNT(image->data); i++)
            tr_mask_unref(image->data[i]);
        tr_free_pages(image->pixels);
        free(image);
        image = owned;
    }
}

static bool find_negative(const tr_image *image)
{
    for (uint32_t y = 0; y < image->info.height; y++)
        for (uint32_t x = 0; x < image->info.width; x++)
            for (uint32_t channel = 0; channel < image->info.channels; channel++) {
                const double sample = tr_image_sample(image, x, y, channel);
                if (sample < 0 && isfinite(sample) && tr_mask_holds(image->data[0], x, y))
                    return true;
            }
    return false;
}

bool tr_image_has_negative(tr_image *image)
{
    if (!tr_sample_is_float(image->info.sample))
        return false;
    if (atomic_load(&image->has_negative) == NOT_LOOKED)
        atomic_store(&image->has_negative, find_negative(image) ? SOME_NEGATIVE : NO_NEGATIVE);
    return atomic_load(&image->has_negative) == SOME_NEGATIVE;
}
