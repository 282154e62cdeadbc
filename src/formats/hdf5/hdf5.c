/* The module for HDF5 and NeXus: one dataset as a stack of frames, with what the file declares. */
#include "base/module.h"
#include "formats/hdf5/detector.h"
#include "formats/hdf5/dimensions.h"
#include "formats/hdf5/metadata.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

typedef struct {
    hid_t file;
    tr_h5_stack stack;
    tr_h5_detector detector;
    tr_frame frame;   /* what holds for every frame */
    tr_mask *written; /* of the selected frame, less what the detector masks; NULL if it is whole */
} hdf5_state;

/* NeXus names these fields after the signal, and used to name them plainly. */
static bool read_nexus_field(const tr_h5_stack *stack, const char *name, double *number,
                             tr_error *error)
{
    *number = NAN;
    if (!tr_h5_is_class(stack->group, "NXdata"))
        return true;
    tr_h5_text own;
    snprintf(own.text, sizeof own.text, "%s_%s",
             stack->choice.is_series ? "data" : stack->choice.name, name);
    const bool is_signal =
        strcmp(tr_h5_attribute_text(stack->group, "signal").text, stack->choice.name) == 0 ||
        tr_h5_attribute_number(stack->dataset, "signal") == 1;
    const char *field = is_signal && !tr_h5_has(stack->group, own.text) ? name : own.text;
    /* A scan may have an axis that is called "offset". */
    if (!tr_h5_has(stack->group, field) ||
        strstr(tr_h5_attribute_text(stack->group, "axes").text, field) ||
        strstr(tr_h5_attribute_text(stack->dataset, "axes").text, field))
        return true;
    *number = tr_h5_field_number(stack->group, field);
    return !isnan(*number) ||
           tr_fail(error, TR_ERROR_INPUT,
                   "its %.100s is not a single number, and one for each pixel or frame cannot be "
                   "applied; --as-stored gives the bare samples",
                   field);
}

/* NeXus adds its offset before it multiplies, and netCDF after. */
static bool describe_values(const tr_h5_stack *stack, tr_frame *frame, tr_error *error)
{
    tr_mapping *mapping = &frame->mapping;
    double shift, nexus_factor;
    if (!read_nexus_field(stack, "offset", &shift, error) ||
        !read_nexus_field(stack, "scaling_factor", &nexus_factor, error))
        return false;
    const double offset = tr_h5_attribute_number(stack->dataset, "add_offset");
    const double factor =
        isnan(nexus_factor) ? tr_h5_attribute_number(stack->dataset, "scale_factor") : nexus_factor;
    if (factor == 0 || isinf(factor) || isinf(shift) || isinf(offset))
        return tr_fail(error, TR_ERROR_INPUT,
                       "its values have a scale of 0, or an infinite scale or offset; --as-stored "
                       "ignores them");
    if (!isnan(factor) || !isnan(shift) || !isnan(offset))
        *mapping =
            (tr_mapping){.function = tr_polynomial,
                         .coefficients = {isnan(offset) ? 0 : offset, isnan(factor) ? 1 : factor},
                         .shift = isnan(shift) ? 0 : shift,
                         .note = "the dataset's scale and offset applied"};
    const tr_h5_text unit = tr_h5_attribute_text(stack->dataset, "units");
    if (strlen(unit.text) < sizeof mapping->unit)
        memcpy(mapping->unit, unit.text, strlen(unit.text) + 1);
    static const char *const marks[TR_MAX_NO_DATA_VALUES] = {"_FillValue", "missing_value"};
    for (size_t i = 0; i < TR_COUNT(marks); i++) {
        const double mark = tr_h5_attribute_number(stack->dataset, marks[i]);
        if (!isnan(mark) && !tr_no_data_has(&frame->no_data, mark))
            frame->no_data.values[frame->no_data.count++] = mark;
    }
    return true;
}

static bool open_locked(tr_reader *reader, tr_progress *progress, tr_error *error)
{
    hdf5_state *hdf5 = reader->state;
    tr_h5_stack *stack = &hdf5->stack;
    tr_frame *frame = &hdf5->frame;
    *frame = reader->frame;
    if ((hdf5->file = tr_h5_open_input(reader, error)) < 0 ||
        !tr_h5_stack_open(stack, hdf5->file, reader->options.dataset, progress, error))
        return false;
    tr_encoding_describe(stack->encoding, &frame->info);
    tr_image_info_add_note(&frame->info, "dataset %s", tr_h5_choice_path(&stack->choice).text);
    tr_h5_detector_find(&hdf5->detector, hdf5->file, stack);
    return tr_h5_describe_dimensions(stack, reader, frame, error) &&
           (reader->options.as_stored ||
            (describe_values(stack, frame, error) &&
             tr_h5_detector_describe(&hdf5->detector, stack, reader, frame, error)));
}

/* `written` has a byte for each sample of the frame. */
static bool keep_written(tr_reader *reader, uint32_t index, const uint8_t *written, tr_error *error)
{
    hdf5_state *hdf5 = reader->state;
    const tr_image_info *info = &reader->frame.info;
    if (!memchr(written, 1, (size_t)info->width * info->height * info->channels))
        return tr_fail(error, TR_ERROR_INPUT, "frame %" PRIu32 " of %s has not been written", index,
                       tr_h5_choice_path(&hdf5->stack.choice).text);
    if (reader->options.as_stored || reader->options.no_data == TR_NO_DATA_NONE)
        return true;
    if (!(hdf5->written = tr_mask_new((tr_rect){0, 0, info->width, info->height}, error)))
        return false;
    for (uint32_t y = 0; y < info->height; y++)
        for (uint32_t x = 0; x < info->width; x++, written += info->channels)
            *tr_mask_word(hdf5->written, x, y) |= (uint64_t)!memchr(written, 0, info->channels)
                                                  << x % 64;
    tr_mask_intersect(hdf5->written, hdf5->detector.good);
    return true;
}

static bool select_locked(tr_reader *reader, uint32_t index, tr_error *error)
{
    hdf5_state *hdf5 = reader->state;
    tr_h5_stack *stack = &hdf5->stack;
    tr_frame *frame = &reader->frame;
    *frame = hdf5->frame;
    tr_mask_unref(hdf5->written);
    hdf5->written = NULL;
    uint8_t *written = NULL;
    bool is_unfinished = false;
    const bool ok =
        tr_h5_stack_select(stack, index, error) &&
        tr_h5_detector_select(&hdf5->detector, index, error) &&
        tr_h5_array_find_written(&stack->array, &stack->box, &written, &is_unfinished, error) &&
        (!written || keep_written(reader, index, written, error));
    tr_module_free(written);
    if (hdf5->written && is_unfinished)
        tr_image_info_warn(&frame->info, "pixels that were never written are skipped as no data");
    else if (hdf5->written)
        tr_image_info_add_note(&frame->info, "gaps between its sources skipped as no data");
    if (hdf5->detector.good)
        tr_image_info_add_note(&frame->info, "the detector's pixel mask applied");
    frame->no_data.kept = hdf5->written ? hdf5->written : hdf5->detector.good;
    const H5D_layout_t layout = stack->array.layout;
    const hsize_t rows = layout == H5D_CHUNKED ? stack->array.chunk[stack->row_axis] : 1;
    frame->band_rows = layout == H5D_VIRTUAL || rows >= frame->info.height ? 0 : (uint32_t)rows;
    return ok;
}

static bool open_hdf5(tr_reader *reader, tr_progress *progress, tr_error *error)
{
    tr_h5_lock();
    const bool ok = open_locked(reader, progress, error);
    tr_h5_unlock();
    return ok;
}

static bool select_hdf5(tr_reader *reader, uint32_t index, tr_error *error)
{
    tr_h5_lock();
    const bool ok = select_locked(reader, index, error);
    tr_h5_unlock();
    return ok;
}

static bool read_hdf5(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    tr_h5_lock();
    const bool ok = tr_h5_stack_read(&((hdf5_state *)reader->state)->stack, rows, error);
    tr_h5_unlock();
    return ok;
}

/* Lists the dataset, each group on the way to it, and its detector. */
static bool header_hdf5(tr_reader *reader, tr_table *header, tr_error *error)
{
    (void)error;
    const hdf5_state *hdf5 = reader->state;
    const tr_h5_choice *choice = &hdf5->stack.choice;
    tr_h5_lock();
    tr_h5_path path;
    for (size_t end = 1; end <= strlen(choice->group); end++) {
        if (end > 1 && choice->group[end] && choice->group[end] != '/')
            continue;
        snprintf(path.text, sizeof path.text, "%.*s", (int)end, choice->group);
        TR_H5_LOCAL group = tr_h5_open_optional(hdf5->file, path.text);
        tr_h5_add_attributes(header, group, path.text);
        tr_h5_add_fields(header, group, path.text);
    }
    snprintf(path.text, sizeof path.text, "%s/%s", choice->group[1] ? choice->group : "",
             choice->name);
    tr_h5_add_attributes(header, hdf5->stack.dataset, path.text);
    if (hdf5->detector.group > 0 && strcmp(hdf5->detector.path.text, choice->group) != 0)
        tr_h5_add_fields(header, hdf5->detector.group, hdf5->detector.path.text);
    tr_h5_unlock();
    return true;
}

static void close_hdf5(tr_reader *reader)
{
    hdf5_state *hdf5 = reader->state;
    tr_mask_unref(hdf5->written);
    tr_h5_lock();
    tr_h5_detector_close(&hdf5->detector);
    tr_h5_stack_close(&hdf5->stack);
    tr_h5_close(&hdf5->file);
    tr_h5_unlock();
}

static const tr_format format = {
    .name = "hdf5",
    .state_size = sizeof(hdf5_state),
    .open = open_hdf5,
    .select = select_hdf5,
    .read = read_hdf5,
    .header = header_hdf5,
    .close = close_hdf5,
};

TR_MODULE(&format);
