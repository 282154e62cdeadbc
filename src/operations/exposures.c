#include "operations/exposures.h"

#include "model/luminance.h"

const tr_parameter tr_parameter_exposures = {
    .name = "exposures",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "T,T,…",
    .help = "for hdr, each frame's exposure in seconds, in place of the files'",
    .expected = "a time in seconds above 0 for each frame",
    .least = 1,
    .most = 100000,
    .low = 1e-15,
    .high = 1e9,
};

/* For the shared parameters, which are declared in a later folder. */
static bool is_on(const tr_arguments *arguments, const char *name)
{
    const tr_arguments own = tr_arguments_of(arguments, name);
    return own.count > 0 && tr_given(arguments, own.items[0]->parameter);
}

static bool check_proportional(const tr_run *run, tr_error *error)
{
    const tr_image_info *info = &run->job.image->info;
    /* An instrument's colour frames declare no curve and no exposure, and may well be linear. */
    const bool says_encoded = info->transfer.curve != TR_CURVE_UNDECLARED || info->exposure.iso > 0;
    if (((says_encoded && !tr_image_info_is_linear(info)) || info->transfer.narrow_range) &&
        !run->job.mix.linear)
        return tr_fail(error, TR_ERROR_INPUT,
                       "hdr needs linear values, and this is an encoded picture; give --linear");
    return info->sensor.black[0] == 0 || is_on(run->arguments, "dark") ||
           is_on(run->arguments, "offset") ||
           tr_fail(
               error, TR_ERROR_INPUT,
               "hdr needs the raw photo's black taken off; give --dark, --offset or --luminance");
}

bool tr_merge_weight_of(const tr_run *run, uint32_t index, const tr_exposure *first,
                        tr_merge_weight *weight, tr_error *error)
{
    const tr_image_info *info = &run->job.image->info;
    const tr_exposure *own = &info->exposure;
    const tr_argument *given = tr_argument_for(run->arguments, &tr_parameter_exposures);
    const tr_luminance_basis basis =
        is_on(run->arguments, "luminance") ? tr_luminance_basis_of(info) : TR_LUMINANCE_UNKNOWN;
    if (!check_proportional(run, error))
        return false;
    if (given && index >= given->count)
        return tr_fail(error, TR_ERROR_INPUT,
                       "--exposures has %zu time%s, and there are more frames", given->count,
                       given->count == 1 ? "" : "s");
    if (given && basis == TR_LUMINANCE_ESTIMATED)
        return tr_fail(error, TR_ERROR_INPUT,
                       "its --luminance rests on the exposure that it records; leave out that, or "
                       "--exposures");
    if (!given && own->time_s <= 0)
        return tr_fail(error, TR_ERROR_INPUT,
                       "it records no exposure time; give --exposures T,T,…");
    if (!given && basis == TR_LUMINANCE_UNKNOWN &&
        (own->f_number != first->f_number || own->iso != first->iso))
        return tr_fail(
            error, TR_ERROR_INPUT,
            "its f-number or ISO speed is not that of the first frame; give --luminance, "
            "or equivalent times with --exposures");
    const double time_s = given ? given->numbers[index] : own->time_s;
    const double light = basis == TR_LUMINANCE_ESTIMATED ? 1 / tr_white_luminance(info) : time_s;
    *weight = basis == TR_LUMINANCE_UNKNOWN ? (tr_merge_weight){1, time_s, false}
                                            : (tr_merge_weight){light, light, true};
    return true;
}

bool tr_check_exposure_count(const tr_arguments *arguments, uint32_t frames, tr_error *error)
{
    const tr_argument *given = tr_argument_for(arguments, &tr_parameter_exposures);
    return !given || given->count == frames ||
           tr_fail(error, TR_ERROR_INPUT, "--exposures has %zu times, for %u frame%s", given->count,
                   frames, frames == 1 ? "" : "s");
}
