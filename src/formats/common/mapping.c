#include "formats/common/mapping.h"

#include "formats/common/samples.h"

#include <math.h>
#include <string.h>

#define BLOCK_SAMPLES 512
#define RANGE_STEPS 255

double tr_polynomial(const double *coefficients, double x)
{
    const double *c = coefficients;
    return c[0] + x * (c[1] + x * (c[2] + x * (c[3] + x * c[4])));
}

static double divisor_of(const tr_mapping *mapping)
{
    return mapping->divisor != 0 ? mapping->divisor : 1;
}

static inline double value_of(const tr_mapping *mapping, double sample)
{
    const double x = sample + mapping->shift;
    /* Naming the common function lets the compiler inline it. */
    const double value = mapping->function == tr_polynomial
                             ? tr_polynomial(mapping->coefficients, x)
                             : mapping->function(mapping->coefficients, x);
    const double divided = value / divisor_of(mapping);
    return mapping->clip_at_zero && divided < 0 ? 0 : divided;
}

static bool changes_nothing(const tr_mapping *mapping)
{
    const double *c = mapping->coefficients;
    return mapping->function == tr_polynomial && c[0] == -mapping->shift && c[1] == 1 &&
           c[2] == 0 && c[3] == 0 && c[4] == 0 && divisor_of(mapping) == 1 &&
           !mapping->clip_at_zero;
}

/* A bound on the size of the values if they are sure to be integers, and otherwise infinity. */
static double integer_bound(const tr_mapping *mapping, const tr_image_info *stored)
{
    if (!stored->whole_numbers || mapping->function != tr_polynomial || divisor_of(mapping) != 1 ||
        mapping->shift != floor(mapping->shift))
        return INFINITY;
    double sizes[TR_MAPPING_COEFFICIENTS];
    for (size_t i = 0; i < TR_MAPPING_COEFFICIENTS; i++) {
        sizes[i] = fabs(mapping->coefficients[i]);
        if (sizes[i] != floor(sizes[i]))
            return INFINITY;
    }
    return tr_polynomial(sizes, stored->full_scale + 1 + fabs(mapping->shift));
}

/* Over evenly spaced samples from 0 to just below full scale, which is enough for a smooth curve.
 */
static double highest_below_full_scale(const tr_mapping *mapping, double full_scale)
{
    double highest = -INFINITY;
    for (int step = 0; step <= RANGE_STEPS; step++)
        highest = fmax(highest, value_of(mapping, floor((full_scale - 1) * step / RANGE_STEPS)));
    return highest;
}

void tr_mapping_describe(const tr_mapping *mapping, tr_image_info *info)
{
    memcpy(info->value_unit, mapping->unit, sizeof info->value_unit);
    if (!mapping->function)
        return;
    info->transfer = (tr_transfer){.curve = TR_CURVE_NONE};
    tr_image_info_add_note(info, "%s", mapping->note);
    if (mapping->unit[0])
        tr_image_info_add_note(info, "values in %s", mapping->unit);
    if (changes_nothing(mapping))
        return;
    const double limit = info->saturation != 0 ? info->saturation : info->full_scale;
    const double top = value_of(mapping, info->full_scale), clipped = value_of(mapping, limit);
    const double below = highest_below_full_scale(mapping, info->full_scale);
    const double bound = integer_bound(mapping, info);
    /* Where the curve falls, as optical density does, no high value marks a clipped pixel. */
    info->saturation = info->whole_numbers && isfinite(top) && top > below ? clipped : 0;
    info->calibrated = true;
    /* The back ends sum integers of up to 32 bits exactly. */
    info->whole_numbers = bound <= 0x1p32;
    info->full_scale = info->whole_numbers ? fmax(fmax(top, below), 1) : 1;
    info->sample = bound <= 0x1p24 && info->sample != TR_SAMPLE_F64 ? TR_SAMPLE_F32 : TR_SAMPLE_F64;
}

void tr_mapping_apply(const tr_mapping *mapping, tr_sample stored, tr_sample mapped, void *samples,
                      size_t count)
{
    if (!mapping->function || changes_nothing(mapping))
        return;
    union {
        uint8_t u8[BLOCK_SAMPLES];
        uint16_t u16[BLOCK_SAMPLES];
        float f32[BLOCK_SAMPLES];
        double f64[BLOCK_SAMPLES];
    } block;
    const tr_mapping local = *mapping; /* which no write to `samples` can be thought to change */
    const size_t size = tr_sample_size(stored);
    /* From the end, so that the wider values overwrite only samples that have been read. */
    for (size_t end = count; end > 0;) {
        const size_t length = TR_MIN(end, BLOCK_SAMPLES);
        end -= length;
        memcpy(&block, (const uint8_t *)samples + end * size, length * size);
        for (size_t i = 0; i < length; i++)
            tr_sample_set(mapped, samples, end + i,
                          value_of(&local, tr_sample_get(stored, &block, i)));
    }
}
