#include "formats/common/no_data.h"

#include "base/number.h"
#include "base/vectorised.h"
#include "formats/common/samples.h"

#include <float.h>
#include <math.h>

/* The largest float is a usual choice, and is often printed to six digits. */
static void round_to_floats(tr_no_data *no_data)
{
    const double first = no_data->values[0];
    if (no_data->count == 1 && fabs(fabs(first) / FLT_MAX - 1) < 1e-5)
        no_data->values[no_data->count++] = copysign(FLT_MAX, first);
    for (uint32_t i = 0; i < no_data->count; i++)
        if (fabs(no_data->values[i]) <= FLT_MAX)
            no_data->values[i] = (float)no_data->values[i];
}

tr_no_data tr_no_data_choose(tr_no_data declared, const tr_load_options *options,
                             const tr_image_info *stored)
{
    tr_no_data chosen =
        options->as_stored || options->no_data == TR_NO_DATA_NONE ? (tr_no_data){0} : declared;
    if (options->no_data == TR_NO_DATA_GIVEN && !chosen.where_transparent) {
        chosen.count = 1;
        chosen.values[0] = options->no_data_value;
    }
    if (stored->sample == TR_SAMPLE_F32 && !stored->whole_numbers)
        round_to_floats(&chosen);
    return chosen;
}

void tr_no_data_describe(const tr_no_data *no_data, tr_image_info *info)
{
    char first[TR_NUMBER_SIZE], second[TR_NUMBER_SIZE];
    if (no_data->count > 0)
        tr_image_info_add_note(
            info, "samples of %s%s%s skipped as no data",
            tr_format_double(no_data->values[0], first), no_data->count > 1 ? " and " : "",
            no_data->count > 1 ? tr_format_double(no_data->values[1], second) : "");
    if (!tr_rect_is_empty(no_data->area))
        tr_image_info_add_note(info, "%s (%u×%u) skipped", no_data->area_name, no_data->area.width,
                               no_data->area.height);
}

bool tr_no_data_begin(const tr_no_data *no_data, tr_image *image, tr_error *error)
{
    const size_t count = !tr_no_data_is_declared(no_data) ? 0
                         : image->info.channels < 3       ? 1
                                                          : TR_COUNT(image->data);
    for (size_t i = 0; i < count; i++)
        if (!(image->data[i] = tr_mask_new(tr_image_bounds(image), error)))
            return false;
    return true;
}

/* Inlined with a constant type, each case becomes its own loop. */
TR_INLINE uint64_t bits_of(tr_sample type, const void *samples, size_t first, size_t stride,
                           uint32_t count, const double values[2])
{
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        const double sample = tr_sample_get(type, samples, first + i * stride);
        bits |= (uint64_t)((sample != values[0]) & (sample != values[1])) << i;
    }
    return bits;
}

/* One bit for each of up to 64 samples, set if it is neither of the values. */
TR_VECTORISED static uint64_t bits_unlike(tr_sample type, const void *samples, size_t first,
                                          size_t stride, uint32_t count, const double values[2])
{
    if (stride == 1 && type == TR_SAMPLE_U16)
        return bits_of(TR_SAMPLE_U16, samples, first, 1, count, values);
    if (stride == 1 && type == TR_SAMPLE_F32)
        return bits_of(TR_SAMPLE_F32, samples, first, 1, count, values);
    return bits_of(type, samples, first, stride, count, values);
}

void tr_no_data_mark(const tr_no_data *no_data, tr_sample stored, tr_image *image, uint32_t first,
                     uint32_t count)
{
    const uint32_t width = image->info.width, stride = image->info.channels;
    const uint32_t colours = stride < 3 ? 1 : 3;
    const double values[2] = {no_data->count > 0 ? no_data->values[0] : NAN,
                              no_data->count > 1 ? no_data->values[1] : NAN};
    const void *samples = tr_image_row(image, first);
    for (uint32_t row = 0; image->data[0] && row < count; row++)
        for (uint32_t x = 0; x < width; x += 64) {
            const size_t pixel = ((size_t)row * width + x) * stride;
            const uint32_t run = TR_MIN(width - x, 64);
            uint64_t all = UINT64_MAX;
            for (uint32_t channel = 0; channel < colours; channel++) {
                const uint64_t own =
                    no_data->where_transparent
                        ? bits_unlike(stored, samples, pixel + stride - 1, stride, run,
                                      (const double[]){0, 0})
                        : bits_unlike(stored, samples, pixel + channel, stride, run, values);
                if (colours > 1)
                    *tr_mask_word(image->data[1 + channel], x, first + row) = own;
                all &= own;
            }
            *tr_mask_word(image->data[0], x, first + row) = all;
        }
}

void tr_no_data_finish(const tr_no_data *no_data, tr_orientation orientation, tr_image *image)
{
    const tr_rect bounds = tr_image_bounds(image);
    tr_rect area = no_data->area;
    if (tr_orientation_reverses_rows(orientation))
        area.y = (int32_t)(bounds.height - area.height) - area.y;
    if (orientation == TR_ORIENTATION_MIRRORED || orientation == TR_ORIENTATION_TURNED_180)
        area.x = (int32_t)(bounds.width - area.width) - area.x;
    for (tr_mask **mask = image->data; mask < image->data + TR_COUNT(image->data); mask++) {
        if (!*mask)
            continue;
        tr_mask_fill(*mask, area, false);
        tr_mask_intersect(*mask, no_data->kept);
        if (tr_mask_count(*mask, bounds) == tr_rect_area(bounds)) {
            tr_mask_unref(*mask);
            *mask = NULL;
        }
    }
}

bool tr_no_data_turn(tr_orientation orientation, const tr_image *stored, tr_image *displayed,
                     tr_error *error)
{
    const tr_rect bounds = tr_image_bounds(displayed);
    const bool first_row_at_right =
        orientation == TR_ORIENTATION_TURNED_CLOCKWISE || orientation == TR_ORIENTATION_TRANSVERSE;
    const bool first_column_at_bottom = orientation >= TR_ORIENTATION_TRANSVERSE;
    for (size_t i = 0; i < TR_COUNT(stored->data); i++) {
        if (!stored->data[i])
            continue;
        if (!(displayed->data[i] = tr_mask_new(bounds, error)))
            return false;
        for (uint32_t y = 0; y < bounds.height; y++)
            for (uint32_t x = 0; x < bounds.width; x++)
                *tr_mask_word(displayed->data[i], x, y) |=
                    (uint64_t)tr_mask_holds(stored->data[i],
                                            first_column_at_bottom ? bounds.height - 1 - y : y,
                                            first_row_at_right ? bounds.width - 1 - x : x)
                    << x % 64;
    }
    return true;
}
