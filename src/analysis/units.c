#include "analysis/units.h"

#include "analysis/combining.h"
#include "analysis/reading.h"
#include "model/luminance.h"
#include "operations/saturation_level.h"

#include <math.h>
#include <string.h>

static bool check_factor(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)tidy;
    (void)error;
    return argument->numbers[0] != 0;
}

static bool check_unit(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)tidy;
    (void)error;
    for (const char *letter = argument->text; *letter; letter++)
        if ((unsigned char)*letter < ' ')
            return false;
    return argument->text[0] && strlen(argument->text) < TR_VALUE_UNIT_SIZE;
}

const tr_parameter tr_parameter_factor = {
    .name = "factor",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "F",
    .help = "multiply each value by this",
    .expected = "a number other than 0",
    .usual = "1",
    .check = check_factor,
};

const tr_parameter tr_parameter_offset = {
    .name = "offset",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "B",
    .help = "then add this",
    .expected = "a number",
    .usual = "0",
};

const tr_parameter tr_parameter_unit = {
    .name = "unit",
    .kind = TR_PARAMETER_TEXT,
    .value = "TEXT",
    .help = "the unit of the values, for the column unit",
    .expected = "a unit of under 32 bytes, such as cd/m2",
    .check = check_unit,
};

const tr_parameter *const tr_unit_parameters[] = {&tr_parameter_luminance, &tr_parameter_factor,
                                                  &tr_parameter_offset, &tr_parameter_unit, NULL};

static bool check_luminance(const tr_arguments *arguments, const tr_image_info *info,
                            tr_error *error)
{
    if (tr_values_of(arguments).channel == TR_CHANNEL_ALPHA)
        return tr_fail(error, TR_ERROR_USAGE, "alpha has no --luminance");
    if (info->has_other_mosaic)
        return tr_fail(error, TR_ERROR_INPUT,
                       "its mosaic is not Bayer's, so it gives no luminance; convert it to a "
                       "linear DNG");
    if (info->sensor.white > 0)
        return tr_fail(error, TR_ERROR_INPUT,
                       "this raw photo was not read for its luminance, or its levels of black and "
                       "white leave no range; give --dark and --factor in place of --luminance");
    if (info->is_developed && tr_saturation_level(arguments, info) > 1)
        return tr_fail(error, TR_ERROR_INPUT,
                       "for a raw photo's luminance, give --saturation as a fraction of white");
    return tr_luminance_basis_of(info) != TR_LUMINANCE_UNKNOWN ||
           tr_given(arguments, &tr_parameter_factor) ||
           tr_fail(error, TR_ERROR_INPUT,
                   "it gives no luminance: %s; give a meter's reading with --calibrate ROI=VALUE, "
                   "or the cd/m² of a value of 1 with --factor",
                   tr_given(arguments, &tr_parameter_as_stored) ? "--as-stored ignores what it says"
                                                                : tr_why_no_luminance(info));
}

bool tr_scaling_for(const tr_arguments *arguments, const tr_image_info *info, tr_scaling *scaling,
                    tr_error *error)
{
    const bool luminance = tr_given(arguments, &tr_parameter_luminance);
    if (luminance && !check_luminance(arguments, info, error))
        return false;
    const double factor =
        tr_number(arguments, &tr_parameter_factor, 1) * (luminance ? tr_white_luminance(info) : 1);
    *scaling = tr_scaling_of(factor, tr_number(arguments, &tr_parameter_offset, 0));
    return isnormal(factor) ||
           tr_fail(error, TR_ERROR_INPUT, "the factor is beyond a double's range");
}

const char *tr_unit_for(const tr_arguments *arguments, const tr_image_info *info)
{
    if (tr_given(arguments, &tr_parameter_over))
        return "";
    if (tr_given(arguments, &tr_parameter_unit))
        return tr_string(arguments, &tr_parameter_unit);
    if (tr_given(arguments, &tr_parameter_luminance))
        return TR_LUMINANCE_UNIT;
    const tr_values values = tr_values_of(arguments);
    const bool changed = tr_number(arguments, &tr_parameter_factor, 1) != 1 ||
                         tr_number(arguments, &tr_parameter_offset, 0) != 0 ||
                         values.channel == TR_CHANNEL_ALPHA ||
                         (values.linear && !tr_image_info_is_linear(info));
    return changed ? "" : info->value_unit;
}

bool tr_is_estimate(const tr_arguments *arguments, const tr_image_info *info)
{
    return tr_given(arguments, &tr_parameter_luminance) &&
           !tr_given(arguments, &tr_parameter_factor) &&
           tr_luminance_basis_of(info) == TR_LUMINANCE_ESTIMATED;
}

void tr_warn_of_units(const tr_arguments *arguments, const tr_image_info *info, tr_result *result)
{
    const tr_values values = tr_values_of(arguments);
    if (!values.luminance)
        return;
    if (tr_is_estimate(arguments, info))
        tr_result_warn(result, "the luminance is an estimate from the camera's exposure; calibrate "
                               "it with a meter's reading");
    if (!values.linear && !tr_image_info_is_linear(info) && !tr_is_encoded_picture(info))
        tr_result_warn(result, "the file does not say how its values encode light, so they are "
                               "taken as proportional to it; if they are sRGB, give --linear");
    if (info->channels >= 3 &&
        (values.channel != TR_CHANNEL_LUMA || values.weights != TR_WEIGHTS_FILE))
        tr_result_warn(result, "with this channel or these weights, the values are no true "
                               "luminance");
}

bool tr_suggests_luminance(const tr_arguments *arguments, const tr_image_info *info)
{
    static const tr_parameter *const choices[] = {&tr_parameter_luminance, &tr_parameter_factor,
                                                  &tr_parameter_offset,    &tr_parameter_unit,
                                                  &tr_parameter_channel,   &tr_parameter_weights};
    for (size_t i = 0; i < TR_COUNT(choices); i++)
        if (tr_argument_for(arguments, choices[i]))
            return false;
    return tr_luminance_basis_of(info) == TR_LUMINANCE_DECLARED;
}
