#include "operations/saturation_level.h"

#include <float.h>
#include <math.h>

const tr_parameter tr_parameter_bits = {
    .name = "bits",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "N",
    .help = "the sensor's bits: a pixel is saturated from 2^N − 1",
    .expected = "a whole number from 1 to 32",
    .low = 1,
    .high = 32,
    .whole = true,
};

const tr_parameter tr_parameter_saturation = {
    .name = "saturation",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "V",
    .help = "the value from which a pixel is saturated",
    .expected = "a number above 0",
    .low = DBL_MIN,
    .high = DBL_MAX,
};

bool tr_has_saturation_level(const tr_arguments *arguments)
{
    return tr_given(arguments, &tr_parameter_bits) || tr_given(arguments, &tr_parameter_saturation);
}

bool tr_check_saturation_level(const tr_arguments *arguments, const tr_image_info *info,
                               tr_error *error)
{
    if (!tr_given(arguments, &tr_parameter_bits))
        return true;
    if (tr_given(arguments, &tr_parameter_saturation))
        return tr_fail(error, TR_ERROR_USAGE, "give --bits or --saturation, not both");
    return !info || !info->calibrated ||
           tr_fail(error, TR_ERROR_INPUT,
                   "the file calibrates its values, so --bits does not say where they clip; give "
                   "--saturation");
}

double tr_saturation_level(const tr_arguments *arguments, const tr_image_info *info)
{
    if (tr_given(arguments, &tr_parameter_bits))
        return exp2(tr_number(arguments, &tr_parameter_bits, 0)) - 1;
    if (!tr_given(arguments, &tr_parameter_saturation))
        return info->declares_saturation ? info->saturation : 0;
    /* A float that was clipped at 0.7 holds a little less. */
    const double level = tr_number(arguments, &tr_parameter_saturation, 0);
    const bool single = info->sample == TR_SAMPLE_F32 && level >= FLT_MIN && level <= FLT_MAX;
    return single ? fmin(level, (float)level) : level;
}
