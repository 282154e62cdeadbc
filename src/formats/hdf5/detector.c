#include "formats/hdf5/detector.h"

#include "base/memory.h"
#include "base/module.h"
#include "formats/common/named_axes.h"
#include "formats/hdf5/dimensions.h"
#include "formats/hdf5/metadata.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* NeXus keeps the upper bits of a mask for tags that are no reason to reject a pixel. */
#define REJECTING_BITS 0xffff

typedef struct {
    const tr_h5_stack *stack;
    const char *entry;
    uint32_t count;
    bool holds_the_data;
    tr_h5_path path;
} search;

static herr_t consider(hid_t entry, const char *name, const H5L_info_t *link, void *context)
{
    search *job = context;
    TR_H5_LOCAL group =
        link->type == H5L_TYPE_HARD ? tr_h5_open_optional(entry, name) : H5I_INVALID_HID;
    if (!tr_h5_is_class(group, "NXdetector"))
        return 0;
    TR_H5_LOCAL data = tr_h5_open_optional(group, "data");
    job->count++;
    job->holds_the_data = tr_h5_is_same(data, job->stack->dataset);
    snprintf(job->path.text, sizeof job->path.text, "%.500s/%.500s", job->entry, name);
    return job->holds_the_data;
}

/* An entry may also hold processed images, to which the detector's mask and limits do not apply. */
static bool is_raw_data(hid_t entry, const tr_h5_stack *stack)
{
    return strncmp(stack->choice.name, "data", strlen("data")) == 0 &&
           tr_h5_is_class(stack->group, "NXdata") &&
           (tr_h5_has(stack->group, "data_000001") ||
            strcmp(tr_h5_field_text(entry, "definition").text, "NXmx") == 0);
}

void tr_h5_detector_find(tr_h5_detector *detector, hid_t file, const tr_h5_stack *stack)
{
    const char *group = stack->choice.group;
    char path[TR_H5_NAME_SIZE];
    snprintf(path, sizeof path, "%.*s", (int)(1 + strcspn(group + 1, "/")), group);
    TR_H5_LOCAL entry = tr_h5_open_optional(file, path);
    search job = {.stack = stack, .entry = path[1] ? path : ""};
    if (tr_h5_is_class(entry, "NXentry"))
        H5Lvisit(entry, H5_INDEX_NAME, H5_ITER_INC, consider, &job);
    if (!job.holds_the_data && !(job.count == 1 && is_raw_data(entry, stack)))
        return;
    detector->path = job.path;
    detector->group = tr_h5_open_optional(file, job.path.text);
}

void tr_h5_detector_close(tr_h5_detector *detector)
{
    for (size_t i = 0; i < detector->mask_count; i++)
        tr_h5_array_close(&detector->pixel_masks[i]);
    tr_module_free(detector->pixel_masks);
    tr_h5_close(&detector->group);
    tr_mask_unref(detector->good);
}

/* An Eiger's data file has no detector, but numbers its images. */
static bool is_from_dectris(hid_t detector, const tr_h5_stack *stack)
{
    tr_h5_text description = tr_h5_field_text(detector, "description");
    for (char *at = description.text; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return strstr(description.text, "eiger") || strstr(description.text, "pilatus") ||
           strstr(description.text, "dectris") || H5Aexists(stack->dataset, "image_nr_low") > 0;
}

static void describe_gaps(hid_t detector, const tr_h5_stack *stack, tr_frame *frame)
{
    tr_no_data *no_data = &frame->no_data;
    const double all_ones = frame->info.full_scale;
    /* A virtual dataset's type may be wider than the detector's. */
    const double narrower = exp2(tr_h5_field_number(detector, "bit_depth_image")) - 1;
    if (stack->encoding.kind == TR_STORED_SIGNED)
        *no_data = (tr_no_data){.count = 2, .values = {-1, -2}};
    else if (narrower >= UINT8_MAX && narrower < all_ones)
        *no_data = (tr_no_data){.count = 2, .values = {all_ones, narrower}};
    else if (stack->encoding.kind == TR_STORED_UNSIGNED)
        *no_data = (tr_no_data){.count = 1, .values = {all_ones}};
}

static void describe_saturation(hid_t detector, tr_frame *frame)
{
    double level = tr_h5_field_number(detector, "saturation_value");
    if (isnan(level))
        level = tr_h5_field_number(detector, "detectorSpecific/countrate_correction_count_cutoff");
    const double most =
        frame->info.full_scale - tr_no_data_has(&frame->no_data, frame->info.full_scale);
    if (level > 0 && isfinite(level))
        frame->info.saturation = frame->info.whole_numbers ? fmin(level, most) : level;
}

/* The wait between triggers is not recorded, so only the frames of one trigger have known times. */
static void describe_interval(hid_t detector, const tr_h5_stack *stack, tr_reader *reader)
{
    const double interval = tr_seconds(tr_h5_field_number(detector, "frame_time"),
                                       tr_h5_field_unit(detector, "frame_time").text);
    if (interval > 0 && isfinite(interval) && stack->shape.rank == 3 && reader->frame_count > 1 &&
        !reader->axes.positions && !(tr_h5_field_number(detector, "detectorSpecific/ntrigger") > 1))
        reader->axes.interval_s = interval;
}

typedef struct {
    tr_h5_detector *detector;
    const tr_reader *reader;
    const tr_image_info *info;
    tr_error *error;
} mask_search;

static bool open_pixel_mask(const mask_search *job, const char *name)
{
    tr_h5_detector *detector = job->detector;
    const tr_reader *reader = job->reader;
    const tr_image_info *info = job->info;
    tr_error *error = job->error;
    if (!tr_grow(&detector->pixel_masks, detector->mask_count, sizeof(tr_h5_array), error))
        return false;
    tr_h5_array *array = &detector->pixel_masks[detector->mask_count++];
    if (!tr_h5_array_open(array, tr_h5_open(detector->group, name, error), error))
        return tr_h5_explain(error, "its pixel mask, which --no-data none ignores");
    const tr_h5_shape *shape = &array->shape;
    detector->masks_each_frame |= shape->rank == 3 && shape->sizes[0] > 1;
    const hsize_t *plane = shape->sizes + (shape->rank == 3);
    return ((shape->rank == 2 || (shape->rank == 3 && (shape->sizes[0] == 1 ||
                                                       shape->sizes[0] == reader->frame_count))) &&
            plane[0] == info->height && plane[1] == info->width) ||
           tr_fail(error, TR_ERROR_INPUT,
                   "its pixel mask does not have the shape of its frames (%" PRIu32 "×%" PRIu32
                   "); --no-data none ignores the mask",
                   info->width, info->height);
}

static herr_t open_if_numbered_mask(hid_t group, const char *name, const H5L_info_t *link,
                                    void *context)
{
    (void)group, (void)link;
    const size_t prefix = strlen("pixel_mask_");
    return strncmp(name, "pixel_mask_", prefix) == 0 && name[prefix] &&
           !name[prefix + strspn(name + prefix, "0123456789")] && !open_pixel_mask(context, name);
}

/* NeXus rejects a pixel that is marked in pixel_mask or in any pixel_mask_N. */
static bool open_pixel_masks(mask_search *job)
{
    const hid_t group = job->detector->group;
    if (group <= 0)
        return true;
    const char *name =
        tr_h5_has(group, "pixel_mask") ? "pixel_mask" : "detectorSpecific/pixel_mask";
    if (tr_h5_has(group, name) && !open_pixel_mask(job, name))
        return false;
    const herr_t status =
        H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, NULL, open_if_numbered_mask, job);
    return status < 0 ? tr_h5_fail(job->error) : status == 0;
}

bool tr_h5_detector_describe(tr_h5_detector *detector, const tr_h5_stack *stack, tr_reader *reader,
                             tr_frame *frame, tr_error *error)
{
    const hid_t group = detector->group;
    const double width = tr_h5_field_number(group, "x_pixel_size");
    const double height = tr_h5_field_number(group, "y_pixel_size");
    if (!tr_scale_is_set(&frame->info.scale) && !isnan(width) && !isnan(height))
        tr_h5_set_scale(&frame->info, width, tr_h5_field_unit(group, "x_pixel_size").text, height,
                        tr_h5_field_unit(group, "y_pixel_size").text);
    if (is_from_dectris(group, stack))
        describe_gaps(group, stack, frame);
    describe_saturation(group, frame);
    describe_interval(group, stack, reader);
    return reader->options.no_data == TR_NO_DATA_NONE ||
           open_pixel_masks(&(mask_search){detector, reader, &frame->info, error});
}

/* NULL on failure. */
static tr_mask *read_pixel_mask(tr_h5_array *array, uint32_t frame, tr_error *error)
{
    const int rows = array->shape.rank - 2;
    tr_h5_box box = {.start = {rows == 1 && array->shape.sizes[0] > 1 ? frame : 0}, .count = {1}};
    const uint32_t height = (uint32_t)(box.count[rows] = array->shape.sizes[rows]);
    const uint32_t width = (uint32_t)(box.count[rows + 1] = array->shape.sizes[rows + 1]);
    /* The library clamps what it converts, so the bits need a type that holds any 32, signed or
     * not. */
    int64_t *flags = tr_alloc((uint64_t)width * height, sizeof *flags, error);
    const bool ok = flags && (tr_h5_array_read(array, &box, H5T_NATIVE_INT64, flags, error) ||
                              tr_h5_explain(error, "its pixel mask, which --no-data none ignores"));
    tr_mask *good = ok ? tr_mask_new((tr_rect){0, 0, width, height}, error) : NULL;
    for (uint32_t y = 0; good && y < height; y++)
        for (uint32_t x = 0; x < width; x++)
            *tr_mask_word(good, x, y) |= (uint64_t) !(flags[(size_t)y * width + x] & REJECTING_BITS)
                                         << x % 64;
    tr_module_free(flags);
    return good;
}

bool tr_h5_detector_select(tr_h5_detector *detector, uint32_t frame, tr_error *error)
{
    if (detector->good && !detector->masks_each_frame)
        return true;
    for (size_t i = 0; i < detector->mask_count; i++) {
        tr_mask *good = read_pixel_mask(&detector->pixel_masks[i], frame, error);
        if (good && i > 0)
            tr_mask_intersect(good, detector->good);
        tr_mask_unref(detector->good);
        detector->good = good;
        if (!good)
            return false;
    }
    return true;
}
