#include "model/correction.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <math.h>
#include <stdlib.h>

static bool keep_frame(tr_reference_frame *kept, tr_reference_frame given, tr_error *error)
{
    kept->image = tr_image_ref(given.image);
    return !given.image || (kept->name = tr_copy_string(given.name, error));
}

tr_correction *tr_correction_new(tr_reference_frame dark, tr_reference_frame flat, tr_error *error)
{
    tr_correction *correction = tr_alloc(1, sizeof *correction, error);
    if (!correction)
        return NULL;
    atomic_init(&correction->references, 1);
    pthread_mutex_init(&correction->lock, NULL);
    if (keep_frame(&correction->dark, dark, error) && keep_frame(&correction->flat, flat, error))
        return correction;
    tr_correction_unref(correction);
    return NULL;
}

tr_correction *tr_correction_ref(tr_correction *correction)
{
    if (correction)
        atomic_fetch_add(&correction->references, 1);
    return correction;
}

void tr_correction_unref(tr_correction *correction)
{
    if (!correction || atomic_fetch_sub(&correction->references, 1) > 1)
        return;
    tr_image_unref(correction->dark.image);
    tr_image_unref(correction->flat.image);
    tr_image_unref(correction->plane);
    free(correction->dark.name);
    free(correction->flat.name);
    pthread_mutex_destroy(&correction->lock);
    free(correction);
}

static bool frame_fits(const tr_reference_frame *frame, const char *role, const tr_image_info *info,
                       const tr_values *values, tr_mix *mix, tr_error *error)
{
    if (!frame->image)
        return true;
    const tr_image_info *own = &frame->image->info;
    if (own->width != info->width || own->height != info->height)
        return tr_fail(error, TR_ERROR_INPUT, "the image is %u×%u, but the %s %s is %u×%u",
                       info->width, info->height, role, frame->name, own->width, own->height);
    if (own->is_developed != info->is_developed)
        return tr_fail(
            error, TR_ERROR_INPUT,
            "for a luminance, the image and the %s %s must both be raw photos, or neither", role,
            frame->name);
    const bool by_sites = info->mosaic && tr_channel_is_colour(values->channel);
    if (by_sites && own->mosaic && own->mosaic != info->mosaic)
        return tr_fail(error, TR_ERROR_INPUT,
                       "the image's mosaic is %s, but that of the %s %s is %s; if they are alike, "
                       "give --bayer",
                       tr_mosaic_name(info->mosaic), role, frame->name,
                       tr_mosaic_name(own->mosaic));
    /* A frame for a linear image comes from the same sensor, so sRGB is no fair guess for it. */
    tr_values taken = *values;
    /* The image's sites are the frame's too, though an average of frames may not say so. */
    if (by_sites && own->channels == 1)
        taken.channel = TR_CHANNEL_LUMA;
    if (tr_image_info_is_linear(info) && own->transfer.curve == TR_CURVE_UNDECLARED)
        taken.linear = false;
    /* A mean of encoded frames is mixed as they would be. */
    tr_image_info encoded = *own;
    encoded.sample = frame->image->decoded ? TR_SAMPLE_U16 : own->sample;
    return tr_mix_for(&taken, &encoded, mix, error) ||
           tr_fail(error, TR_ERROR_INPUT, "the %s %s: %s", role, frame->name, error->message);
}

typedef struct {
    const tr_correction *correction;
    tr_mix dark_mix, flat_mix;
    tr_sites sites;
    tr_image *plane;
} filling;

static double value_at(const tr_mix *mix, const tr_image *frame, uint32_t x, uint32_t y)
{
    if (mix->linear && frame->decoded) {
        tr_mix plain = *mix;
        plain.linear = false;
        return tr_mix_pixel(&plain, frame->decoded, x, y);
    }
    return tr_mask_holds(tr_mix_data(mix, frame), x, y) ? tr_mix_pixel(mix, frame, x, y) : NAN;
}

/* Leaves flat − dark where the gain will be. */
static void fill_row(void *context, uint32_t y, uint32_t thread)
{
    (void)thread;
    const filling *work = context;
    const tr_image *dark = work->correction->dark.image, *flat = work->correction->flat.image;
    double *pair = tr_image_row(work->plane, y);
    for (uint32_t x = 0; x < work->plane->info.width; x++, pair += 2) {
        pair[0] = dark ? value_at(&work->dark_mix, dark, x, y) : 0;
        pair[1] = flat ? value_at(&work->flat_mix, flat, x, y) - pair[0] : 1;
        /* The other colours have no part in the flat's mean. */
        if (flat && !tr_sites_hold(work->sites, x, y))
            pair[1] = NAN;
    }
}

static bool turn_into_gains(tr_image *plane, const char *name, tr_error *error)
{
    double *pairs = plane->pixels;
    const uint64_t area = tr_rect_area(tr_image_bounds(plane));
    long double sum = 0;
    uint64_t count = 0;
    for (uint64_t i = 0; i < area; i++)
        if (isfinite(pairs[2 * i + 1])) {
            sum += pairs[2 * i + 1];
            count++;
        }
    if (!(sum > 0))
        return tr_fail(error, TR_ERROR_INPUT, "the flat field %s is no brighter than the dark",
                       name);
    const double mean = plane->frames.mean = (double)(sum / (long double)count);
    for (uint64_t i = 0; i < area; i++) {
        const double divisor = pairs[2 * i + 1];
        pairs[2 * i + 1] = divisor > 0 && isfinite(divisor) ? mean / divisor : NAN;
    }
    return true;
}

/* A dark frame of floats is never decoded. If it holds counts, as an average of dark frames does,
 * it cannot be taken from an image that is decoded to 0…1. */
static bool check_dark_is_light(const tr_image *plane, const char *name, tr_error *error)
{
    const double *pairs = plane->pixels;
    const uint64_t area = tr_rect_area(tr_image_bounds(plane));
    double excess = 0;
    for (uint64_t i = 0; i < area; i++)
        excess += isfinite(pairs[2 * i]) ? pairs[2 * i] - 1 : 0;
    return excess <= 0 ||
           tr_fail(error, TR_ERROR_INPUT,
                   "the image is decoded to 0…1, but the dark frame %s holds linear values "
                   "above 1; save it like the image, or do not make the values linear",
                   name);
}

/* The narrowest type, from u16 on, that is sure to hold a frame's values. */
static tr_sample sample_for(const tr_image *frame, const tr_mix *mix)
{
    if (!frame)
        return TR_SAMPLE_U16;
    return frame->info.channels > 1 || mix->linear ? TR_SAMPLE_F64
                                                   : TR_MAX(frame->info.sample, TR_SAMPLE_U16);
}

static void note_frames(const filling *work)
{
    tr_image *dark = work->correction->dark.image, *flat = work->correction->flat.image;
    const tr_sample sample =
        TR_MAX(sample_for(dark, &work->dark_mix), sample_for(flat, &work->flat_mix));
    if (sample == TR_SAMPLE_F64)
        return;
    work->plane->frames.flat = tr_image_ref(flat);
    work->plane->frames.sample_bytes = tr_sample_size(sample);
}

static tr_image *make_plane(filling *work, const tr_image_info *info, bool decoded, tr_error *error)
{
    const tr_correction *correction = work->correction;
    const tr_image_info layout = {
        .width = info->width,
        .height = info->height,
        .channels = 2,
        .sample = TR_SAMPLE_F64,
        /* Whole numbers less whole numbers are whole. */
        .whole_numbers = !correction->flat.image && correction->dark.image->info.whole_numbers &&
                         work->dark_mix.divisor == 1 && !work->dark_mix.linear,
    };
    work->plane = tr_image_new(&layout, error);
    if (!work->plane)
        return NULL;
    tr_parallel_for(info->height, fill_row, work);
    note_frames(work);
    const bool dark_fits = !decoded || work->dark_mix.linear ||
                           check_dark_is_light(work->plane, correction->dark.name, error);
    if (dark_fits &&
        (!correction->flat.image || turn_into_gains(work->plane, correction->flat.name, error)))
        return work->plane;
    tr_image_unref(work->plane);
    return NULL;
}

tr_image *tr_correction_plane(tr_correction *correction, const tr_image_info *info,
                              const tr_values *values, tr_error *error)
{
    filling work = {.correction = correction};
    tr_mix mix;
    if (!tr_mix_for(values, info, &mix, error) ||
        !frame_fits(&correction->dark, "dark frame", info, values, &work.dark_mix, error) ||
        !frame_fits(&correction->flat, "flat field", info, values, &work.flat_mix, error))
        return NULL;
    work.sites = mix.sites;
    pthread_mutex_lock(&correction->lock);
    if (!correction->plane || !tr_values_equal(&correction->plane_values, values) ||
        correction->plane_for_decoded != mix.linear || correction->plane_sites != mix.sites) {
        tr_image_unref(correction->plane);
        correction->plane = make_plane(&work, info, mix.linear, error);
        correction->plane_for_decoded = mix.linear;
        correction->plane_sites = mix.sites;
        correction->plane_values = *values;
    }
    tr_image *plane = tr_image_ref(correction->plane);
    pthread_mutex_unlock(&correction->lock);
    return plane;
}
