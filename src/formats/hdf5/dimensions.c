#include "formats/hdf5/dimensions.h"

#include "base/module.h"
#include "formats/common/named_axes.h"
#include "formats/hdf5/metadata.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <strings.h>

#define UNNAMED '.'
#define NAME_SIZE 128
/* How far from an even spacing a pixel's coordinate may be, in pixels. */
#define EVEN_ENOUGH 0.01

typedef struct {
    char name[NAME_SIZE];
    char letter;       /* one of "cztyx", or UNNAMED */
    hid_t coordinates; /* a dataset with a value for each place or each edge, or none */
} dimension;

/* Returns how many names a list such as "t,y,x" or "t:y:x" has. */
static int take_names(const char *list, dimension *all)
{
    for (int count = 0;; list += strcspn(list, ",:") + 1) {
        list += strspn(list, " [");
        if (count < H5S_MAX_RANK)
            snprintf(all[count].name, NAME_SIZE, "%.*s", (int)strcspn(list, ",:]"), list);
        count++;
        if (!strpbrk(list, ",:"))
            return count;
    }
}

/* A group's `axes` describe only its signal. */
static tr_h5_text nexus_axes(const tr_h5_stack *stack)
{
    const tr_h5_text signal = tr_h5_attribute_text(stack->group, "signal");
    const tr_h5_text axes = tr_h5_attribute_text(stack->group, "axes");
    const bool is_signal = stack->choice.is_series || strcmp(signal.text, stack->choice.name) == 0;
    return is_signal && axes.text[0] ? axes : tr_h5_attribute_text(stack->dataset, "axes");
}

static bool find_nexus_axes(const tr_h5_stack *stack, dimension *all, tr_error *error)
{
    const int rank = stack->shape.rank;
    const tr_h5_text axes = nexus_axes(stack);
    if (strlen(axes.text) == (size_t)rank && strspn(axes.text, "cztyxCZTYX") == (size_t)rank) {
        for (int axis = 0; axis < rank; axis++)
            all[axis].name[0] = axes.text[axis];
        return true;
    }
    dimension listed[H5S_MAX_RANK];
    const int count = axes.text[0] ? take_names(axes.text, listed) : 0;
    if (count > rank)
        return tr_fail(
            error, TR_ERROR_INPUT,
            "it names %d axes (%.100s) for a dataset that has %d; --as-stored ignores them", count,
            axes.text, rank);
    for (int i = 0; i < count; i++) {
        /* Detectors often name only the axis that is scanned. */
        char key[NAME_SIZE + 16];
        snprintf(key, sizeof key, "%.127s_indices", listed[i].name);
        const double index = count < rank ? tr_h5_attribute_number(stack->group, key) : NAN;
        dimension *one = &all[index >= 0 && index < rank ? (int)index : i];
        memcpy(one->name, listed[i].name, NAME_SIZE);
        tr_h5_close(&one->coordinates);
        one->coordinates = tr_h5_open_optional(stack->group, one->name);
    }
    return true;
}

static void find_dimension_scales(const tr_h5_stack *stack, dimension *all)
{
    hvl_t lists[H5S_MAX_RANK] = {0};
    TR_H5_LOCAL attribute = H5Aopen(stack->dataset, "DIMENSION_LIST", H5P_DEFAULT);
    TR_H5_LOCAL space = H5Aget_space(attribute);
    TR_H5_LOCAL type = H5Tvlen_create(H5T_STD_REF_OBJ);
    if (H5Sget_simple_extent_npoints(space) != stack->shape.rank ||
        H5Aread(attribute, type, lists) < 0)
        return;
    for (int axis = 0; axis < stack->shape.rank; axis++) {
        dimension *one = &all[axis];
        if (lists[axis].len == 0 || one->coordinates > 0)
            continue;
        tr_h5_text path = {""};
        one->coordinates = H5Rdereference2(stack->dataset, H5P_DEFAULT, H5R_OBJECT, lists[axis].p);
        if (!one->name[0] && H5Iget_name(one->coordinates, path.text, sizeof path.text) > 0 &&
            strchr(path.text, '/'))
            snprintf(one->name, NAME_SIZE, "%.127s", strrchr(path.text, '/') + 1);
        /* netCDF fills the place of missing coordinates with a dataset that it never writes. */
        if (H5Dget_storage_size(one->coordinates) == 0)
            tr_h5_close(&one->coordinates);
    }
    H5Dvlen_reclaim(type, space, H5P_DEFAULT, lists);
}

static char letter_of(const dimension *one)
{
    static const char *const names[] = {"c",      "channel",   "channels",   "z",    "slice",
                                        "slices", "depth",     "t",          "time", "times",
                                        "time_s", "timestamp", "timestamps", "y",    "x"};
    static const char letters[] = "ccczzzzttttttyx";
    for (size_t i = 0; i < TR_COUNT(names); i++)
        if (strcasecmp(one->name, names[i]) == 0)
            return letters[i];
    return UNNAMED;
}

static int axis_named(const dimension *all, int rank, char letter)
{
    while (--rank >= 0 && all[rank].letter != letter)
        continue;
    return rank;
}

static bool find_dimensions(const tr_h5_stack *stack, dimension *all, tr_error *error)
{
    const int rank = stack->shape.rank;
    take_names(tr_h5_attribute_text(stack->dataset, "DIMENSION_LABELS").text, all);
    if (!find_nexus_axes(stack, all, error))
        return false;
    find_dimension_scales(stack, all);
    for (int axis = 0; axis < rank; axis++) {
        dimension *one = &all[axis];
        one->letter = letter_of(one);
        TR_H5_LOCAL type = H5Dget_type(one->coordinates);
        if (tr_h5_shape_of(one->coordinates).rank != 1 ||
            (H5Tget_class(type) != H5T_INTEGER && H5Tget_class(type) != H5T_FLOAT))
            tr_h5_close(&one->coordinates);
    }
    if (rank == 3 &&
        strcmp(tr_h5_attribute_text(stack->dataset, "INTERLACE_MODE").text, "INTERLACE_PLANE") == 0)
        all[0].letter = 'c';
    return true;
}

static bool ends_in_colour(const tr_h5_stack *stack, const dimension *all)
{
    const int last = stack->shape.rank - 1;
    const hsize_t size = stack->shape.sizes[last];
    if (last < 2 + stack->choice.is_series || (size != 1 && size != 3 && size != 4) ||
        strcmp(tr_h5_attribute_text(stack->dataset, "interpretation").text, "image") == 0)
        return false;
    const int channels = axis_named(all, last + 1, 'c');
    return channels == last ||
           (channels < 0 && all[last].letter == UNNAMED && all[last].coordinates <= 0);
}

/* The image lies along the last two axes that are not named as something else. A scan over x and y
 * with an image at each point has those names first, so they cannot decide. */
static void choose_plane(tr_h5_stack *stack, const dimension *all)
{
    const int end = stack->shape.rank - ends_in_colour(stack, all);
    const bool has_x_and_y = axis_named(all, end, 'x') >= 0 && axis_named(all, end, 'y') >= 0;
    int found[2] = {end - 1, end - 2}, others[2], count = 0;
    for (int axis = end - 1; axis >= stack->choice.is_series && count < 2; axis--)
        if (!strchr(has_x_and_y ? "ctz" : "ct", all[axis].letter))
            others[count++] = axis;
    if (count == 2)
        memcpy(found, others, sizeof found);
    stack->colour_axis = end < stack->shape.rank ? end : -1;
    stack->column_axis = found[0];
    stack->row_axis = found[1];
}

static double *read_coordinates(const dimension *one, uint64_t size, tr_error *error)
{
    const uint64_t count = tr_h5_shape_of(one->coordinates).sizes[0];
    if (count == size || count == size + 1)
        return tr_h5_read_numbers(one->coordinates, error);
    tr_error_set(error, TR_ERROR_INPUT,
                 "its axis %s has %" PRIu64 " values for %" PRIu64
                 " places; --as-stored ignores the axes",
                 one->name, count, size);
    return NULL;
}

/* The step is NaN if the coordinates are uneven. */
static bool find_step(const dimension *one, uint64_t size, double *step, tr_error *error)
{
    double *values = read_coordinates(one, size, error);
    if (!values)
        return false;
    const double mean = size > 1 ? (values[size - 1] - values[0]) / (double)(size - 1) : 0;
    *step = tr_time_of_step(fabs(mean), 1);
    for (uint64_t i = 0; i < size; i++)
        if (!(fabs(values[i] - values[0] - mean * (double)i) <= EVEN_ENOUGH * fabs(mean)))
            *step = NAN;
    tr_module_free(values);
    return true;
}

void tr_h5_set_scale(tr_image_info *info, double x, const char *x_unit, double y,
                     const char *y_unit)
{
    const char *problem = !x_unit[0] && !y_unit[0] ? "it has no unit"
                          : isnan(x) || isnan(y)
                              ? "it is not the same for every pixel"
                              : tr_scale_set_declared(&info->scale, x, x_unit, y, y_unit);
    if (problem)
        tr_image_info_add_note(info, "pixel size not used: %s", problem);
}

static bool describe_scale(const tr_h5_stack *stack, const dimension *all, tr_image_info *info,
                           tr_error *error)
{
    const dimension *column = &all[stack->column_axis], *row = &all[stack->row_axis];
    double sizes[3];
    /* Fiji and ilastik give the sizes along z, y and x. */
    if (tr_h5_attribute_numbers(stack->dataset, "element_size_um", sizes, 3))
        tr_h5_set_scale(info, sizes[2], "um", sizes[1], "um");
    if (column->coordinates <= 0 || row->coordinates <= 0)
        return true;
    if (!find_step(column, info->width, &sizes[0], error) ||
        !find_step(row, info->height, &sizes[1], error))
        return false;
    tr_h5_set_scale(info, sizes[0], tr_h5_attribute_text(column->coordinates, "units").text,
                    sizes[1], tr_h5_attribute_text(row->coordinates, "units").text);
    return true;
}

static double in_seconds(const dimension *one, double time)
{
    tr_h5_text unit = tr_h5_attribute_text(one->coordinates, "units");
    char *origin = strstr(unit.text, " since ");
    if (origin)
        *origin = '\0';
    return tr_seconds(time, unit.text);
}

static bool declare_times(const tr_h5_stack *stack, const dimension *all, tr_reader *reader,
                          tr_frame *frame, tr_error *error)
{
    const int axis = axis_named(all, stack->shape.rank, 't');
    if (axis < 0 || !tr_h5_counts_frames(stack, axis) || all[axis].coordinates <= 0)
        return true;
    const double unit = in_seconds(&all[axis], 1);
    if (isnan(unit)) {
        tr_image_info_add_note(&frame->info, TR_UNKNOWN_TIME_UNIT);
        return true;
    }
    /* A live writer extends the frames and their times one after the other. */
    const uint64_t count = tr_h5_live_length(stack->dataset)
                               ? tr_h5_shape_of(all[axis].coordinates).sizes[0]
                               : stack->shape.sizes[axis];
    double *times = count > 0 ? read_coordinates(&all[axis], count, error) : NULL;
    const bool ok = times && (reader->axes.positions ||
                              tr_axes_list_positions(&reader->axes, reader->frame_count, error));
    for (uint32_t i = 0; ok && i < reader->frame_count; i++) {
        const uint64_t place = tr_h5_stack_place(stack, i, axis);
        tr_position *position = &reader->axes.positions[i];
        position->has_time = place < count && isfinite(times[place]);
        position->time_s = position->has_time ? tr_time_of_step(times[place] * unit, 1) : 0;
    }
    tr_module_free(times);
    return ok || count == 0;
}

static bool declare_frames(const tr_h5_stack *stack, dimension *all, tr_reader *reader,
                           tr_error *error)
{
    char letters[H5S_MAX_RANK + 1] = "";
    uint64_t sizes[H5S_MAX_RANK], frames = 1;
    for (int axis = 0, count = 0; axis < stack->shape.rank; axis++) {
        if (!tr_h5_counts_frames(stack, axis))
            continue;
        if (axis_named(all, stack->shape.rank, 't') < 0 && !isnan(in_seconds(&all[axis], 1)))
            all[axis].letter = 't';
        letters[count] = all[axis].letter;
        sizes[count++] = stack->shape.sizes[axis];
        frames = tr_product(frames, stack->shape.sizes[axis]);
    }
    if (frames == 0 || frames > INT32_MAX)
        return tr_fail(error, TR_ERROR_INPUT, "%s has %" PRIu64 " frames",
                       tr_h5_choice_path(&stack->choice).text, frames);
    reader->frame_count = (uint32_t)frames;
    return tr_declare_axes(reader, letters, sizes, error);
}

static bool describe(tr_h5_stack *stack, dimension *all, tr_reader *reader, tr_frame *frame,
                     tr_error *error)
{
    if (!reader->options.as_stored && !find_dimensions(stack, all, error))
        return false;
    choose_plane(stack, all);
    const hsize_t *sizes = stack->shape.sizes;
    const uint32_t channels = stack->colour_axis < 0 ? 1 : (uint32_t)sizes[stack->colour_axis];
    if (channels > 1)
        tr_image_info_add_note(&frame->info, "last axis taken as %s",
                               channels == 3 ? "RGB" : "RGBA");
    if (H5Aexists(stack->dataset, "MATLAB_class") > 0)
        tr_image_info_add_note(&frame->info,
                               "shown as stored, with MATLAB's axes in reverse order");
    if (all[stack->row_axis].letter == 'x' || all[stack->column_axis].letter == 'y')
        tr_image_info_add_note(&frame->info, "shown as stored, with the file's x down or y across");
    return tr_frame_set_size(frame, sizes[stack->column_axis], sizes[stack->row_axis], channels,
                             error) &&
           declare_frames(stack, all, reader, error) &&
           declare_times(stack, all, reader, frame, error) &&
           (reader->options.as_stored || describe_scale(stack, all, &frame->info, error));
}

bool tr_h5_describe_dimensions(tr_h5_stack *stack, tr_reader *reader, tr_frame *frame,
                               tr_error *error)
{
    dimension all[H5S_MAX_RANK] = {0};
    for (size_t i = 0; i < TR_COUNT(all); i++)
        all[i].letter = UNNAMED;
    const bool ok = describe(stack, all, reader, frame, error);
    for (size_t i = 0; i < TR_COUNT(all); i++)
        tr_h5_close(&all[i].coordinates);
    return ok;
}
