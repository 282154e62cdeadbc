#include "formats/common/icc.h"

#include <lcms2.h>
#include <math.h>

/* Small profiles give sRGB's curve as a few points. Gamma 2.2 is four times as far from it. */
#define SAME_LIGHT 0.002
#define SAME_PRIMARY 0.005
#define COMPARED_STEPS 64
/* Little CMS rounds a level to 16 bits to look it up in a table, and this one loses nothing. */
#define GAMMA_LEVEL 0.6
/* A profile holds a gamma as a multiple of the inverse of this. */
#define GAMMA_STEPS 65536

static bool follows(const cmsToneCurve *curve, const tr_transfer *transfer)
{
    for (int step = 0; step <= COMPARED_STEPS; step++) {
        const double light = cmsEvalToneCurveFloat(curve, (float)step / COMPARED_STEPS);
        if (!(fabs(light - tr_transfer_decode(transfer, COMPARED_STEPS, step)) <= SAME_LIGHT))
            return false;
    }
    return true;
}

static tr_transfer transfer_of(const cmsToneCurve *const curves[3])
{
    const double light = cmsEvalToneCurveFloat(curves[1], (float)GAMMA_LEVEL);
    const double gamma = round(log(light) / log(GAMMA_LEVEL) * GAMMA_STEPS) / GAMMA_STEPS;
    const tr_transfer known[] = {{.curve = TR_CURVE_SRGB},
                                 {.curve = TR_CURVE_BT709},
                                 {.curve = TR_CURVE_POWER, .gamma = gamma}};
    for (size_t i = 0; isfinite(gamma) && gamma > 0 && i < TR_COUNT(known); i++)
        if (follows(curves[0], &known[i]) && follows(curves[1], &known[i]) &&
            follows(curves[2], &known[i]))
            return known[i];
    return (tr_transfer){.curve = TR_CURVE_UNKNOWN};
}

static bool has_srgb_primaries(cmsHPROFILE profile)
{
    /* A profile gives its primaries adapted to D50. */
    static const struct {
        cmsTagSignature tag;
        cmsCIEXYZ srgb;
    } primaries[] = {{cmsSigRedColorantTag, {0.4361, 0.2225, 0.0139}},
                     {cmsSigGreenColorantTag, {0.3851, 0.7169, 0.0971}},
                     {cmsSigBlueColorantTag, {0.1431, 0.0606, 0.7141}}};
    for (size_t i = 0; i < TR_COUNT(primaries); i++) {
        const cmsCIEXYZ *own = cmsReadTag(profile, primaries[i].tag), *srgb = &primaries[i].srgb;
        if (!own ||
            hypot(hypot(own->X - srgb->X, own->Y - srgb->Y), own->Z - srgb->Z) > SAME_PRIMARY)
            return false;
    }
    return true;
}

void tr_icc_declare(const void *bytes, size_t length, tr_image_info *info)
{
    const tr_transfer damaged = {.curve = TR_CURVE_UNKNOWN};
    cmsHPROFILE profile = cmsOpenProfileFromMem(bytes, (cmsUInt32Number)TR_MIN(length, UINT32_MAX));
    if (!profile) {
        info->transfer = damaged;
        return;
    }
    const bool is_grey = cmsGetColorSpace(profile) == cmsSigGrayData;
    const cmsTagSignature tags[] = {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};
    const cmsToneCurve *curves[3];
    for (size_t i = 0; i < TR_COUNT(curves); i++)
        curves[i] = cmsReadTag(profile, is_grey ? cmsSigGrayTRCTag : tags[i]);
    if (cmsIsTag(profile, is_grey ? cmsSigGrayTRCTag : tags[0])) {
        info->transfer = curves[0] && curves[1] && curves[2] ? transfer_of(curves) : damaged;
        info->has_other_primaries = !is_grey && !has_srgb_primaries(profile);
    }
    cmsCloseProfile(profile);
}
