#include "analysis/job_values.h"

#include "analysis/combining.h"
#include "analysis/reading.h"
#include "analysis/units.h"
#include "model/luminance.h"

#include <math.h>
#include <string.h>

static bool prepare_alone(tr_pixel_caches *caches, const tr_arguments *arguments, tr_values values,
                          tr_job *job, tr_error *error)
{
    const tr_image_info *info = &job->image->info;
    job->correction = NULL;
    values = tr_values_for(values, info);
    return tr_scaling_for(arguments, info, &job->scaling, error) &&
           tr_prepare_correction(caches, arguments, values, job, error) &&
           tr_job_remove_vignetting(&caches->planes, arguments, job, error);
}

/* Whether the image's mean is above 1. A lattice of its pixels is enough to tell. */
static bool exceeds_white(const tr_job *job)
{
    const tr_image_info *info = &job->image->info;
    const tr_job bare = {
        .image = job->image, .mask = tr_mix_data(&job->mix, job->image), .mix = job->mix};
    double excess = 0;
    for (uint32_t y = 0; y < info->height; y += info->height / 32 + 1)
        for (uint32_t x = 0; x < info->width; x += info->width / 32 + 1) {
            const double value = tr_job_value(&bare, x, y);
            excess += isfinite(value) ? value - 1 : 0;
        }
    return excess > 0;
}

/* Floats are never decoded. If they hold counts, as a mean of frames does, they cannot be compared
 * with a picture that is decoded to 0…1, unless each has its own way to a luminance. */
static bool check_decoding(const tr_job *job, const tr_job *second, tr_values values,
                           tr_error *error)
{
    return job->mix.linear == second->mix.linear ||
           (values.luminance && tr_luminance_basis_of(&job->image->info) != TR_LUMINANCE_UNKNOWN) ||
           !exceeds_white(job->mix.linear ? second : job) ||
           tr_fail(error, TR_ERROR_INPUT,
                   "one of the two is decoded to 0…1, but the other holds linear values above 1; "
                   "save them alike, or do not make the values linear");
}

static bool check_second(const tr_job *job, const tr_job *second, tr_values values, tr_error *error)
{
    const tr_image_info *own = &job->image->info, *other = &second->image->info;
    if (job->mix.sites != second->mix.sites)
        return tr_fail(error, TR_ERROR_INPUT,
                       "its mosaic differs; if they are alike, give --bayer");
    if (own->value_unit[0] && other->value_unit[0] &&
        strcmp(own->value_unit, other->value_unit) != 0)
        return tr_fail(error, TR_ERROR_INPUT, "its values are in %s, and not in %s",
                       other->value_unit, own->value_unit);
    return !values.luminance ||
           (tr_luminance_basis_of(own) == TR_LUMINANCE_UNKNOWN) ==
               (tr_luminance_basis_of(other) == TR_LUMINANCE_UNKNOWN) ||
           tr_fail(error, TR_ERROR_INPUT,
                   "only one of the two gives a luminance, so no one factor holds for both");
}

static bool combine(tr_pixel_caches *caches, const tr_arguments *arguments, tr_values values,
                    tr_job *job, tr_error *error)
{
    const tr_argument *given = tr_second_image_of(arguments);
    if (!given)
        return true;
    tr_job second = {.image = given->content, .timing = job->timing};
    const tr_image_info *own = &job->image->info, *other = &second.image->info;
    if (own->width != other->width || own->height != other->height)
        return tr_fail(error, TR_ERROR_INPUT,
                       "the image is %u×%u, but the second image %s is %u×%u", own->width,
                       own->height, given->text, other->width, other->height);
    const bool done = prepare_alone(caches, arguments, values, &second, error) &&
                      check_second(job, &second, values, error) &&
                      check_decoding(job, &second, values, error) &&
                      (given->parameter == &tr_parameter_minus ? tr_job_subtract : tr_job_divide)(
                          &caches->planes, &second, job, error);
    tr_image_unref(second.correction);
    return done ||
           tr_fail(error, error->kind, "the second image %s: %s", given->text, error->message);
}

static bool prepare_signed(tr_pixel_caches *caches, const tr_arguments *arguments, tr_values values,
                           tr_job *job, tr_error *error)
{
    return tr_check_combining(arguments, error) &&
           prepare_alone(caches, arguments, values, job, error) &&
           combine(caches, arguments, values, job, error);
}

bool tr_prepare_values(tr_pixel_caches *caches, const tr_arguments *arguments, tr_values values,
                       tr_job *job, tr_error *error)
{
    if (!prepare_signed(caches, arguments, values, job, error))
        return false;
    if (job->scaling.factor >= 0)
        return true;
    /* A negative factor turns the order of the values round, and with it every extreme, threshold
     * and percentile. So the devices change the sign as they read, which is exact. */
    job->scaling = tr_scaling_of(-job->scaling.factor, job->scaling.offset);
    return tr_job_fuse_scaling(&caches->planes, (tr_scaling){.factor = -1}, job, error);
}

bool tr_prepare_colours(tr_pixel_caches *caches, const tr_arguments *arguments, const tr_job *model,
                        tr_job colours[3], tr_error *error)
{
    const tr_image_info *info = &model->image->info;
    if (tr_given(arguments, &tr_parameter_over))
        return tr_fail(error, TR_ERROR_USAGE, "a ratio by --over has no --colour");
    if (info->sensor.white > 0)
        return tr_fail(error, TR_ERROR_INPUT, "a raw photo's --colour needs --luminance too");
    if (info->channels < 3)
        return tr_fail(error, TR_ERROR_INPUT,
                       "--colour needs red, green and blue, and this image is read as one channel");
    if (info->is_developed && info->primaries.white.y == 0)
        return tr_fail(error, TR_ERROR_INPUT,
                       "this camera's colours are unknown; convert the photo to DNG");
    tr_values values = tr_values_of(arguments);
    values.linear = true;
    for (uint32_t i = 0; i < 3; i++) {
        colours[i] = *model;
        colours[i].correction = NULL;
        colours[i].mask = NULL;
        values.channel = TR_CHANNEL_RED + i;
        if (!prepare_signed(caches, arguments, values, &colours[i], error) ||
            !tr_prepare_measured(caches, &colours[i], model->mask, model->image->data[0],
                                 &colours[i].mask, error))
            return false;
        colours[i].scaling = (tr_scaling){0};
    }
    return true;
}

bool tr_add_saturated_in_second(tr_pixel_caches *caches, const tr_arguments *arguments,
                                const tr_job *job, const tr_mask *usable, tr_mask **saturated,
                                tr_error *error)
{
    const tr_argument *given = tr_second_image_of(arguments);
    if (!given)
        return true;
    const tr_values values = tr_values_of(arguments);
    tr_job second = {.image = given->content, .timing = job->timing};
    tr_mask *more = NULL;
    if (!tr_mix_for(&values, &second.image->info, &second.mix, error) ||
        !tr_prepare_saturated(caches, arguments, &second, usable, &more, error))
        return false;
    if (!more || !*saturated) {
        *saturated = more ? more : *saturated;
        return true;
    }
    tr_mask *both = tr_mask_new(more->box, error);
    for (size_t i = 0; both && i < both->row_words * both->box.height; i++)
        both->words[i] = more->words[i] | (*saturated)->words[i];
    tr_mask_unref(more);
    tr_mask_unref(*saturated);
    *saturated = both;
    return both != NULL;
}
