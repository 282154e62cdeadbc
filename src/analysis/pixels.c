#include "analysis/pixels.h"

#include "analysis/reading.h"
#include "analysis/skipping.h"
#include "base/clock.h"
#include "model/correction.h"
#include "model/saturation.h"
#include "model/transparency.h"
#include "operations/colour.h"
#include "operations/plot_parameters.h"
#include "operations/saturation_level.h"

static void ref_correction(void *correction)
{
    tr_correction_ref(correction);
}

static void unref_correction(void *correction)
{
    tr_correction_unref(correction);
}

static void ref_image(void *image)
{
    tr_image_ref(image);
}

static void unref_image(void *image)
{
    tr_image_unref(image);
}

static void ref_set(void *set)
{
    tr_region_set_ref(set);
}

static void unref_set(void *set)
{
    tr_region_set_unref(set);
}

void tr_pixel_caches_init(tr_pixel_caches *caches)
{
    const tr_cache of_masks = {PTHREAD_MUTEX_INITIALIZER, tr_cached_mask_ref,
                               .unref = tr_cached_mask_unref};
    *caches = (tr_pixel_caches){
        .corrections = {PTHREAD_MUTEX_INITIALIZER, ref_correction, .unref = unref_correction},
        .planes = {PTHREAD_MUTEX_INITIALIZER, ref_image, .unref = unref_image},
        .region_sets = {PTHREAD_MUTEX_INITIALIZER, ref_set, .unref = unref_set},
        .usable = of_masks,
        .measured = of_masks,
        .saturated = of_masks,
        .transparent = of_masks,
        .region_masks = of_masks,
    };
}

void tr_pixel_caches_clear(tr_pixel_caches *caches)
{
    tr_cache_clear(&caches->corrections);
    tr_cache_clear(&caches->planes);
    tr_cache_clear(&caches->region_sets);
    tr_cache_clear(&caches->usable);
    tr_cache_clear(&caches->measured);
    tr_cache_clear(&caches->saturated);
    tr_cache_clear(&caches->transparent);
    tr_cache_clear(&caches->region_masks);
}

/* What the makers below may need. */
typedef struct {
    const tr_arguments *arguments;
    tr_rect bounds;
    tr_device *device;
    const tr_job *job;
    const tr_mask *usable, *data;
} inputs;

static bool make_regions(void *context, void **made, tr_error *error)
{
    const inputs *given = context;
    return (*made = tr_region_set_new(given->arguments, given->bounds, error)) != NULL;
}

tr_region_set *tr_prepare_regions(tr_pixel_caches *caches, const tr_arguments *arguments,
                                  tr_rect bounds, tr_error *error)
{
    tr_text key = {0};
    tr_key_add(&key, bounds.width);
    tr_key_add(&key, bounds.height);
    tr_arguments_identify(arguments, TR_REGIONS, &key);
    tr_arguments_identify(arguments, tr_parameter_corners.name, &key);
    void *set;
    tr_cache_get(&caches->region_sets, &key, make_regions,
                 &(inputs){.arguments = arguments, .bounds = bounds}, &set, error);
    return set;
}

static tr_reference_frame frame_of(const tr_arguments *arguments, const tr_parameter *parameter)
{
    const tr_argument *given = tr_argument_for(arguments, parameter);
    return given ? (tr_reference_frame){given->content, given->text} : (tr_reference_frame){0};
}

static bool make_correction(void *context, void **made, tr_error *error)
{
    const tr_arguments *arguments = ((const inputs *)context)->arguments;
    *made = tr_correction_new(frame_of(arguments, &tr_parameter_dark),
                              frame_of(arguments, &tr_parameter_flat), error);
    return *made != NULL;
}

bool tr_prepare_correction(tr_pixel_caches *caches, const tr_arguments *arguments, tr_values values,
                           tr_job *job, tr_error *error)
{
    job->correction = NULL;
    if (!tr_mix_for(&values, &job->image->info, &job->mix, error))
        return false;
    if (!tr_given(arguments, &tr_parameter_dark) && !tr_given(arguments, &tr_parameter_flat))
        return true;
    const double began = tr_clock_ms();
    /* A correction keeps one plane, so each channel that is measured gets its own. */
    tr_text key = {0};
    tr_key_add(&key, values.channel);
    tr_arguments_identify(arguments, tr_parameter_dark.name, &key);
    tr_arguments_identify(arguments, tr_parameter_flat.name, &key);
    void *correction;
    if (tr_cache_get(&caches->corrections, &key, make_correction, &(inputs){.arguments = arguments},
                     &correction, error))
        job->correction = tr_correction_plane(correction, &job->image->info, &values, error);
    tr_correction_unref(correction);
    job->timing->start_ms += tr_clock_ms() - began;
    return job->correction != NULL;
}

static bool make_usable(void *context, void **made, tr_error *error)
{
    const inputs *given = context;
    return (*made = tr_find_usable(given->arguments, given->device, given->job, error)) != NULL;
}

bool tr_prepare_usable(tr_pixel_caches *caches, const tr_arguments *arguments, tr_device *device,
                       const tr_job *job, tr_mask **usable, tr_error *error)
{
    tr_mask *data = tr_mix_data(&job->mix, job->image);
    if (!tr_skips_pixels(arguments)) {
        *usable = tr_mask_ref(data);
        return true;
    }
    tr_text key = {0};
    tr_key_add(&key, data ? data->id : 0);
    tr_key_add(&key, job->image->info.width);
    tr_key_add(&key, job->image->info.height);
    for (const tr_parameter *const *each = tr_skip_parameters; *each; each++)
        tr_arguments_identify(arguments, (*each)->name, &key);
    tr_arguments_identify(arguments, tr_parameter_corners.name, &key);
    if (tr_skips_by_value(arguments)) {
        tr_key_add_real(&key, job->scaling.factor);
        tr_key_add_real(&key, job->scaling.offset);
        tr_key_add(&key, tr_given(arguments, &tr_parameter_luminance));
        tr_key_add(&key, job->image->id);
        tr_key_add(&key, job->correction ? job->correction->id : 0);
        for (const tr_parameter *const *each = tr_value_parameters; *each; each++)
            tr_arguments_identify(arguments, (*each)->name, &key);
    }
    void *mask;
    const bool done =
        tr_cache_get(&caches->usable, &key, make_usable,
                     &(inputs){.arguments = arguments, .device = device, .job = job}, &mask, error);
    *usable = mask;
    return done;
}

static bool make_measured(void *context, void **made, tr_error *error)
{
    const inputs *given = context;
    tr_mask *mask = *made = tr_mask_new(tr_image_bounds(given->job->image), error);
    if (!mask)
        return false;
    tr_mask_fill(mask, mask->box, true);
    if (given->job->mix.sites)
        tr_mask_keep_sites(mask, given->job->mix.sites);
    tr_mask_intersect(mask, given->usable);
    tr_mask_intersect(mask, given->data);
    return true;
}

bool tr_prepare_measured(tr_pixel_caches *caches, const tr_job *job, tr_mask *usable,
                         const tr_mask *data, tr_mask **measured, tr_error *error)
{
    if (!job->mix.sites && !data) {
        *measured = tr_mask_ref(usable);
        return true;
    }
    tr_text key = {0};
    tr_key_add(&key, job->image->info.width);
    tr_key_add(&key, job->image->info.height);
    tr_key_add(&key, job->mix.sites);
    tr_key_add(&key, data ? data->id : 0);
    tr_key_add(&key, usable ? usable->id : 0);
    void *mask;
    const bool done =
        tr_cache_get(&caches->measured, &key, make_measured,
                     &(inputs){.job = job, .usable = usable, .data = data}, &mask, error);
    *measured = mask;
    return done;
}

/* Finishes a mask, or NULL, that is to be counted in the regions of every measurement. */
static bool keep_for_counting(tr_mask *mask, const tr_mask *usable, void **made, tr_error *error)
{
    if (mask)
        tr_mask_intersect(mask, usable);
    const bool done = !mask || tr_mask_index(mask, error);
    if (!done)
        tr_mask_unref(mask);
    *made = done ? mask : NULL;
    return done;
}

/* --colour and --plot rgb read all three colours, whichever channel is chosen. */
static uint32_t channels_read(const tr_arguments *arguments, const tr_job *job)
{
    const tr_image_info *info = &job->image->info;
    const bool all = tr_given(arguments, &tr_parameter_colour) ||
                     tr_number(arguments, &tr_parameter_plot, 0) == TR_QUANTITY_RGB;
    return all && info->channels >= 3 ? 7 : tr_saturating_channels(info, &job->mix);
}

static bool make_saturated(void *context, void **made, tr_error *error)
{
    const inputs *given = context;
    const tr_job *job = given->job;
    const double began = tr_clock_ms();
    tr_mask *mask;
    const bool done = tr_find_saturated(job->image, channels_read(given->arguments, job),
                                        tr_saturation_level(given->arguments, &job->image->info),
                                        tr_mix_data(&job->mix, job->image), &mask, error) &&
                      keep_for_counting(mask, given->usable, made, error);
    job->timing->start_ms += tr_clock_ms() - began;
    return done;
}

bool tr_prepare_saturated(tr_pixel_caches *caches, const tr_arguments *arguments, const tr_job *job,
                          const tr_mask *usable, tr_mask **saturated, tr_error *error)
{
    if (!tr_check_saturation_level(arguments, &job->image->info, error))
        return false;
    tr_text key = {0};
    tr_arguments_identify(arguments, tr_parameter_bits.name, &key);
    tr_arguments_identify(arguments, tr_parameter_saturation.name, &key);
    tr_key_add(&key, job->image->id);
    tr_key_add(&key, channels_read(arguments, job));
    tr_key_add(&key, usable ? usable->id : 0);
    void *mask;
    const bool done =
        tr_cache_get(&caches->saturated, &key, make_saturated,
                     &(inputs){.arguments = arguments, .job = job, .usable = usable}, &mask, error);
    *saturated = mask;
    return done;
}

static bool make_transparent(void *context, void **made, tr_error *error)
{
    const inputs *given = context;
    const double began = tr_clock_ms();
    tr_mask *mask;
    const bool done = tr_find_transparent(given->job->image, &mask, error) &&
                      keep_for_counting(mask, given->usable, made, error);
    given->job->timing->start_ms += tr_clock_ms() - began;
    return done;
}

bool tr_prepare_transparent(tr_pixel_caches *caches, const tr_job *job, const tr_mask *usable,
                            tr_mask **transparent, tr_error *error)
{
    const uint32_t channels = job->image->info.channels;
    *transparent = NULL;
    if (channels % 2 != 0 || job->mix.weights[channels - 1] > 0)
        return true;
    tr_text key = {0};
    tr_key_add(&key, job->image->id);
    tr_key_add(&key, usable ? usable->id : 0);
    void *mask;
    const bool done = tr_cache_get(&caches->transparent, &key, make_transparent,
                                   &(inputs){.job = job, .usable = usable}, &mask, error);
    *transparent = mask;
    return done;
}
