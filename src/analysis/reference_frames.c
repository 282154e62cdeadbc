#include "analysis/reference_frames.h"

#include "model/mean_image.h"
#include "model/saturation.h"
#include "sources/folder.h"
#include "sources/source.h"

#include <string.h>

/* One pixel in so many may be saturated in any frame, just because it is hot. */
#define PIXELS_PER_HOT 1000

static tr_source *open_one_channel(const char *path, const tr_load_options *options,
                                   tr_error *error)
{
    tr_load_options own = *options;
    own.plane = (tr_plane){0};
    tr_source *source = tr_source_open(path, &own, NULL, error);
    if (!source)
        return NULL;
    /* Bare samples come without axes, so then only the count can hint at channels. */
    const uint32_t channels = tr_source_axes(source)->sizes[TR_STACK_C];
    const bool may_have_channels = (own.as_stored ? tr_source_frame_count(source) : channels) > 1;
    if (may_have_channels && options->plane.is_fixed[TR_STACK_C]) {
        own.plane.is_fixed[TR_STACK_C] = true;
        own.plane.index[TR_STACK_C] = options->plane.index[TR_STACK_C];
        tr_source_close(source);
        return tr_source_open(path, &own, NULL, error);
    }
    if (channels <= 1)
        return source;
    tr_error_set(error, TR_ERROR_INPUT, "it has %u channels; choose one with --plane c=N",
                 channels);
    tr_source_close(source);
    return NULL;
}

tr_image *tr_read_lone_frame(const char *path, const tr_load_options *options, tr_error *error)
{
    tr_source *source = open_one_channel(path, options, error);
    const uint32_t frames = source ? tr_source_frame_count(source) : 0;
    if (frames > 1)
        tr_error_set(error, TR_ERROR_INPUT,
                     "it has %u frames; make them into one first, with `transect-cli combine`",
                     frames);
    tr_image *image = frames == 1 ? tr_source_read(source, 0, NULL, error) : NULL;
    tr_source_close(source);
    return image;
}

static bool read_file(const char *path, const tr_load_options *options, tr_take_frame *take,
                      void *context, tr_error *error)
{
    tr_source *source = open_one_channel(path, options, error);
    bool done = source != NULL;
    for (uint32_t i = 0; done && i < tr_source_frame_count(source); i++) {
        tr_image *image = tr_source_read(source, i, NULL, error);
        done = image &&
               (!image->info.is_colour_plane ||
                tr_fail(error, TR_ERROR_INPUT,
                        "its planes are red, green and blue; choose one with --channel")) &&
               take(context, image, error);
        if (!done && i > 0)
            tr_error_set(error, error->kind, "frame %u: %s", i, error->message);
        tr_image_unref(image);
    }
    tr_source_close(source);
    return done;
}

bool tr_read_each_frame(const char *path, const tr_load_options *options, tr_take_frame *take,
                        void *context, tr_error *error)
{
    if (!tr_is_folder(path))
        return read_file(path, options, take, context, error);
    tr_paths files = {0};
    bool done = tr_list_folder(path, options, &files, error);
    for (uint32_t i = 0; done && i < files.count; i++)
        done =
            read_file(files.paths[i], options, take, context, error) ||
            tr_fail(error, error->kind, "%s: %s", strrchr(files.paths[i], '/') + 1, error->message);
    tr_paths_clear(&files);
    return done;
}

static bool add_to_mean(void *mean, tr_image *frame, tr_error *error)
{
    return tr_mean_image_add(mean, frame, error);
}

/* Where a flat field clips, it hides the very differences that it is there to correct. */
static bool add_to_flat(void *mean, tr_image *frame, tr_error *error)
{
    const tr_rect whole = tr_image_bounds(frame);
    const uint32_t colours = frame->info.channels >= 3 ? 7 : 1;
    tr_mask *saturated;
    if (!tr_find_saturated(frame, colours, 0, frame->data[0], &saturated, error))
        return false;
    if (saturated && tr_mask_count(saturated, whole) > tr_rect_area(whole) / PIXELS_PER_HOT)
        tr_image_info_warn(&frame->info, "part of it is saturated, so the correction is wrong; "
                                         "take it with less light");
    tr_mask_unref(saturated);
    return add_to_mean(mean, frame, error);
}

static tr_image *read_mean(const char *path, const tr_load_options *options, tr_take_frame *add,
                           tr_error *error)
{
    tr_mean_image mean = {0};
    tr_image *image =
        tr_read_each_frame(path, options, add, &mean, error) ? tr_mean_image_finish(&mean) : NULL;
    tr_mean_image_clear(&mean);
    return image;
}

tr_image *tr_read_dark(const char *path, const tr_load_options *options, tr_error *error)
{
    return read_mean(path, options, add_to_mean, error);
}

tr_image *tr_read_flat(const char *path, const tr_load_options *options, tr_error *error)
{
    return read_mean(path, options, add_to_flat, error);
}
