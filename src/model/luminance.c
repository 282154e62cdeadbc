#include "model/luminance.h"

#include <string.h>
#include <strings.h>

/* White is at 120 N² / (t × ISO) cd/m². Makers leave more or less room above it, so this is only an
 * estimate. */
#define WHITE_CONSTANT 120

bool tr_is_luminance_unit(const char *unit)
{
    static const char *const spellings[] = {TR_LUMINANCE_UNIT, "cd/m²", "cd/m^2", "nit", "nits"};
    bool found = false;
    for (size_t i = 0; i < TR_COUNT(spellings); i++)
        found = found || strcasecmp(unit, spellings[i]) == 0;
    return found;
}

static bool has_exposure(const tr_image_info *info)
{
    return info->exposure.time_s > 0 && info->exposure.f_number > 0 && info->exposure.iso > 0;
}

/* Floats keep the EXIF of one of the photographs that they were merged from, but not its scale. */
static bool has_known_white(const tr_image_info *info)
{
    return info->is_developed || info->sensor.white > 0 || !tr_image_info_is_linear(info);
}

tr_luminance_basis tr_luminance_basis_of(const tr_image_info *info)
{
    if (info->white_luminance > 0)
        return TR_LUMINANCE_DECLARED;
    return has_exposure(info) && has_known_white(info) ? TR_LUMINANCE_ESTIMATED
                                                       : TR_LUMINANCE_UNKNOWN;
}

double tr_white_luminance(const tr_image_info *info)
{
    const tr_luminance_basis basis = tr_luminance_basis_of(info);
    if (basis == TR_LUMINANCE_DECLARED)
        return info->white_luminance;
    /* A camera's white fills only its green sites, so equal samples are brighter than that. */
    const double *weights = info->luminance_weights;
    const double luma = weights[1] != 0 ? weights[0] + weights[1] + weights[2] : 1;
    const tr_exposure *camera = &info->exposure;
    return basis == TR_LUMINANCE_UNKNOWN ? luma
                                         : luma * WHITE_CONSTANT * camera->f_number *
                                               camera->f_number / (camera->time_s * camera->iso);
}

bool tr_is_encoded_picture(const tr_image_info *info)
{
    return !tr_image_info_is_linear(info) &&
           (has_exposure(info) || info->transfer.curve != TR_CURVE_UNDECLARED ||
            info->channels >= 3);
}

const char *tr_why_no_luminance(const tr_image_info *info)
{
    const tr_exposure *camera = &info->exposure;
    if (has_exposure(info))
        return "it records an exposure, but not which of its values is white";
    if (camera->time_s == 0 && camera->f_number == 0 && camera->iso == 0)
        return "it declares none, and records no camera's exposure";
    return camera->time_s == 0     ? "it records no exposure time"
           : camera->f_number == 0 ? "it records no f-number"
                                   : "it records no ISO speed";
}

const char *tr_unit_for_reading(const char *unit)
{
    return strcmp(unit, TR_LUMINANCE_UNIT) == 0 ? "cd/m²" : unit;
}
