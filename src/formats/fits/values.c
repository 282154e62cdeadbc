#include "formats/fits/values.h"

#include "base/number.h"
#include "formats/common/input.h"

#include <math.h>
#include <stdlib.h>

#define UNSIGNED_16_ZERO 32768

static tr_encoding encoding_of(const tr_fits_values *values)
{
    const tr_stored_kind integer = values->bitpix == 8 ? TR_STORED_UNSIGNED : TR_STORED_SIGNED;
    return (tr_encoding){values->bitpix < 0 ? TR_STORED_FLOAT : integer,
                         (uint32_t)abs(values->bitpix), true};
}

static bool is_scaled(const tr_fits_values *values)
{
    return values->zero != 0 || values->scale != 1;
}

static void describe_scaled(const tr_fits_values *values, tr_image_info *info)
{
    const double high = values->zero + info->full_scale;
    const double low = values->zero - (values->bitpix == 8 ? 0 : info->full_scale + 1);
    info->whole_numbers = info->whole_numbers && values->scale == 1 &&
                          values->zero == floor(values->zero) &&
                          fabs(values->zero) <= (values->bitpix == 64 ? 0x1p63 : 0x1p52);
    info->full_scale = info->whole_numbers ? fmax(high, 1) : 1;
    if (info->whole_numbers && low >= 0 && high <= UINT16_MAX)
        info->sample = TR_SAMPLE_U16;
    else
        info->sample =
            info->whole_numbers && low >= -0x1p24 && high <= 0x1p24 ? TR_SAMPLE_F32 : TR_SAMPLE_F64;
    char number[TR_NUMBER_SIZE];
    if (values->scale != 1)
        tr_image_info_add_note(info, "BSCALE %s applied", tr_format_double(values->scale, number));
    if (values->zero != 0)
        tr_image_info_add_note(info, "BZERO %s applied", tr_format_double(values->zero, number));
}

void tr_fits_describe(const tr_fits_values *values, tr_image_info *info)
{
    tr_encoding_describe(encoding_of(values), info);
    info->transfer.curve = TR_CURVE_NONE;
    if (is_scaled(values))
        describe_scaled(values, info);
    if (values->has_blank) {
        info->sample = TR_MAX(info->sample, TR_SAMPLE_F32);
        tr_image_info_add_note(info, "BLANK pixels made NaN");
    }
}

static double physical_value(const tr_fits_values *values, tr_encoding encoding,
                             const uint8_t *stored)
{
    const uint64_t word = tr_get_uint(stored, encoding.bits / 8, encoding.big_endian);
    if (encoding.kind == TR_STORED_FLOAT) {
        union {
            float single;
            double twice;
        } number;
        tr_unpack(encoding, stored, 1, &number);
        return values->zero + values->scale * (encoding.bits == 32 ? number.single : number.twice);
    }
    const uint32_t spare = encoding.kind == TR_STORED_SIGNED ? 64 - encoding.bits : 0;
    const int64_t integer = (int64_t)(word << spare) >> spare;
    if (values->has_blank && integer == values->blank)
        return NAN;
    /* In two halves, so that the BZERO of unsigned 64-bit data cancels before anything is rounded.
     */
    const int64_t low = encoding.bits == 64 ? integer & UINT32_MAX : 0;
    return (values->zero + values->scale * (double)(integer - low)) + values->scale * (double)low;
}

void tr_fits_convert(const tr_fits_values *values, tr_sample sample, bool big_endian,
                     const uint8_t *stored, size_t count, void *samples)
{
    tr_encoding encoding = encoding_of(values);
    encoding.big_endian = big_endian;
    if (!is_scaled(values) && !values->has_blank) {
        tr_unpack(encoding, stored, count, samples);
    } else if (sample == TR_SAMPLE_U16 && values->bitpix == 16) {
        tr_unpack((tr_encoding){TR_STORED_UNSIGNED, 16, big_endian}, stored, count, samples);
        for (size_t i = 0; i < count; i++)
            ((uint16_t *)samples)[i] ^= UNSIGNED_16_ZERO;
    } else {
        for (size_t i = 0; i < count; i++)
            tr_sample_set(sample, samples, i,
                          physical_value(values, encoding, stored + i * (encoding.bits / 8)));
    }
}
