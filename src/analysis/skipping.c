#include "analysis/skipping.h"

#include "analysis/reading.h"
#include "analysis/reference_frames.h"
#include "analysis/regions.h"
#include "base/parallel.h"

#include <math.h>

typedef struct {
    const tr_image *image;
    uint32_t first, end; /* the channels, of which any may be non-zero */
    tr_mask *mask;
} marking;

static void mark_row(void *context, uint32_t y, uint32_t thread)
{
    (void)thread;
    const marking *work = context;
    uint64_t *words = tr_mask_word(work->mask, 0, y);
    for (uint32_t channel = work->first; channel < work->end; channel++)
        for (uint32_t x = 0; x < work->image->info.width; x++)
            words[x / 64] |= (uint64_t)(fabs(tr_image_sample(work->image, x, y, channel)) > 0)
                             << x % 64;
}

static tr_mask *mask_of_channels(const tr_image *image, uint32_t first, uint32_t end,
                                 tr_error *error)
{
    marking work = {image, first, end, tr_mask_new(tr_image_bounds(image), error)};
    if (work.mask)
        tr_parallel_for(image->info.height, mark_row, &work);
    return work.mask;
}

/* A mask is a file of its own kind, so the images' --raw is not for it. */
static void *load_mask(const char *path, const tr_arguments *others, tr_error *error)
{
    const tr_load_options options = {.as_stored = tr_given(others, &tr_parameter_as_stored)};
    tr_image *image = tr_read_lone_frame(path, &options, error);
    tr_mask *mask =
        image ? mask_of_channels(image, 0, image->info.channels < 3 ? 1 : 3, error) : NULL;
    if (mask)
        tr_mask_intersect(mask, image->data[0]);
    tr_image_unref(image);
    if (!mask)
        tr_error_set(error, error->kind, "as the mask: %s", error->message);
    return mask;
}

static void release_mask(void *mask)
{
    tr_mask_unref(mask);
}

static bool check_valid(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)tidy;
    (void)error;
    return argument->numbers[0] <= argument->numbers[1];
}

const tr_parameter tr_parameter_exclude = {
    .name = "exclude",
    .kind = TR_PARAMETER_TEXT,
    .value = "SHAPE",
    .help = "skip the pixels of this shape",
    .expected = "a shape, such as circle:320,240,50",
    .check = tr_check_outline,
    .repeats = TR_MAX_REGIONS,
};

const tr_parameter tr_parameter_mask = {
    .name = "mask",
    .kind = TR_PARAMETER_PATH,
    .value = "FILE|alpha",
    .help = "skip the pixels where this image, or the alpha channel, is 0",
    .expected = "a file's name, or 'alpha'",
    .keyword = "alpha",
    .load = load_mask,
    .release = release_mask,
};

const tr_parameter tr_parameter_valid = {
    .name = "valid",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "LO,HI",
    .help = "skip the pixels whose values are outside this range",
    .expected = "LO,HI with LO not above HI",
    .least = 2,
    .check = check_valid,
};

const tr_parameter *const tr_skip_parameters[] = {&tr_parameter_exclude, &tr_parameter_mask,
                                                  &tr_parameter_valid, NULL};

bool tr_skips_pixels(const tr_arguments *arguments)
{
    for (const tr_parameter *const *parameter = tr_skip_parameters; *parameter; parameter++)
        if (tr_given(arguments, *parameter))
            return true;
    return false;
}

bool tr_skips_by_value(const tr_arguments *arguments)
{
    const tr_argument *mask = tr_argument_for(arguments, &tr_parameter_mask);
    return tr_given(arguments, &tr_parameter_valid) || (mask && !tr_argument_is_file(mask));
}

static bool select_valid(const tr_argument *valid, tr_device *device, const tr_job *job,
                         tr_mask *usable, tr_error *error)
{
    if (!valid) {
        tr_mask_fill(usable, usable->box, true);
        return true;
    }
    tr_job whole = *job;
    whole.region = usable->box;
    whole.mask = NULL;
    return device->backend->select(device, &whole, tr_job_threshold(job, valid->numbers[0]),
                                   tr_job_threshold(job, nextafter(valid->numbers[1], INFINITY)),
                                   usable, error);
}

static bool apply_alpha(const tr_image *image, tr_mask *usable, tr_error *error)
{
    const uint32_t channels = image->info.channels;
    if (channels % 2 != 0)
        return tr_fail(error, TR_ERROR_INPUT, "the image has no alpha channel to take a mask from");
    tr_mask *opaque = mask_of_channels(image, channels - 1, channels, error);
    if (opaque)
        tr_mask_intersect(usable, opaque);
    tr_mask_unref(opaque);
    return opaque != NULL;
}

static bool apply_mask(const tr_argument *given, const tr_image *image, tr_mask *usable,
                       tr_error *error)
{
    if (!given)
        return true;
    if (!tr_argument_is_file(given))
        return apply_alpha(image, usable, error);
    const tr_mask *mask = given->content;
    if (!tr_rect_equal(mask->box, usable->box))
        return tr_fail(error, TR_ERROR_INPUT, "the image is %u×%u, but the mask %s is %u×%u",
                       usable->box.width, usable->box.height, given->text, mask->box.width,
                       mask->box.height);
    tr_mask_intersect(usable, mask);
    return true;
}

static bool apply_exclusion(const tr_argument *outline, const tr_argument *corners, tr_mask *usable,
                            tr_error *error)
{
    tr_regions *regions = tr_regions_new(error);
    const bool done =
        regions && tr_add_outline(outline, corners, "excluded", usable->box, regions, error);
    for (uint32_t i = 0; done && i < regions->count; i++)
        tr_region_fill(&regions->items[i], usable, false);
    tr_regions_unref(regions);
    return done;
}

tr_mask *tr_find_usable(const tr_arguments *arguments, tr_device *device, const tr_job *job,
                        tr_error *error)
{
    const tr_arguments exclusions = tr_arguments_of(arguments, tr_parameter_exclude.name);
    tr_mask *usable = tr_mask_new(tr_image_bounds(job->image), error);
    bool done =
        usable &&
        select_valid(tr_argument_for(arguments, &tr_parameter_valid), device, job, usable, error) &&
        apply_mask(tr_argument_for(arguments, &tr_parameter_mask), job->image, usable, error);
    for (uint32_t i = 0; done && i < exclusions.count; i++)
        done = apply_exclusion(exclusions.items[i],
                               tr_argument_for(arguments, &tr_parameter_corners), usable, error);
    if (done) {
        tr_mask_intersect(usable, tr_mix_data(&job->mix, job->image));
        return usable;
    }
    tr_mask_unref(usable);
    return NULL;
}
