#include "formats/hdf5/stack.h"

#include "base/module.h"

#include <stdio.h>
#include <stdlib.h>

static tr_encoding encoding_of(hid_t dataset)
{
    TR_H5_LOCAL declared = H5Dget_type(dataset);
    const bool is_enum = H5Tget_class(declared) == H5T_ENUM;
    TR_H5_LOCAL type = is_enum ? H5Tget_super(declared) : H5Tcopy(declared);
    const uint32_t bits = (uint32_t)H5Tget_precision(type);
    /* This is how h5py stores booleans. */
    if (is_enum && H5Tget_nmembers(declared) == 2 && H5Tget_member_index(declared, "TRUE") >= 0)
        return (tr_encoding){TR_STORED_UNSIGNED, 1, false};
    if (H5Tget_class(type) == H5T_FLOAT)
        return (tr_encoding){TR_STORED_FLOAT, bits <= 16 ? 16 : bits <= 32 ? 32 : 64, false};
    return (tr_encoding){H5Tget_sign(type) == H5T_SGN_2 ? TR_STORED_SIGNED : TR_STORED_UNSIGNED,
                         bits, false};
}

static hid_t open_part(const tr_h5_stack *stack, uint32_t part, tr_error *error)
{
    char name[TR_H5_NAME_SIZE];
    if (stack->choice.is_series)
        snprintf(name, sizeof name, TR_H5_PART_NAME, part + 1);
    else
        memcpy(name, stack->choice.name, sizeof name);
    const hid_t dataset = tr_h5_open(stack->group, name, error);
    if (dataset < 0)
        tr_h5_explain(error, "%s in %s", name, stack->choice.group);
    return dataset;
}

/* Takes the highest number of any part, so that a gap among them is noticed. */
static herr_t count_part(hid_t group, const char *name, const H5L_info_t *link, void *context)
{
    (void)group, (void)link;
    uint32_t *count = context;
    const size_t prefix = strlen("data_");
    if (strlen(name) == prefix + 6 && strncmp(name, "data_", prefix) == 0 &&
        strspn(name + prefix, "0123456789") == 6)
        *count = TR_MAX(*count, (uint32_t)strtoul(name + prefix, NULL, 10));
    return 0;
}

static bool join_part(tr_h5_stack *stack, uint32_t part, tr_error *error)
{
    TR_H5_LOCAL dataset = open_part(stack, part, error);
    if (dataset < 0)
        return false;
    const tr_h5_shape shape = tr_h5_shape_of(dataset);
    const tr_encoding encoding = encoding_of(dataset);
    if (shape.rank != stack->shape.rank || encoding.kind != stack->encoding.kind ||
        encoding.bits != stack->encoding.bits ||
        memcmp(shape.sizes + 1, stack->shape.sizes + 1, sizeof shape.sizes - sizeof(hsize_t)) != 0)
        return tr_fail(error, TR_ERROR_INPUT,
                       "the frames of " TR_H5_PART_NAME " differ from the first in size or type; "
                       "choose one part with --dataset",
                       part + 1);
    stack->part_ends[part] = stack->shape.sizes[0] += TR_MIN(shape.sizes[0], UINT32_MAX);
    return true;
}

bool tr_h5_stack_open(tr_h5_stack *stack, hid_t file, const char *wanted, tr_progress *progress,
                      tr_error *error)
{
    if (!tr_h5_choose(file, wanted, &stack->choice, error) ||
        (stack->group = tr_h5_open(file, stack->choice.group, error)) < 0 ||
        (stack->dataset = open_part(stack, 0, error)) < 0)
        return false;
    stack->shape = tr_h5_shape_of(stack->dataset);
    stack->encoding = encoding_of(stack->dataset);
    if (stack->shape.rank < 2 || !tr_encoding_is_valid(stack->encoding))
        return tr_fail(error, TR_ERROR_INPUT,
                       "%s is no image of integers of up to 64 bits or floats",
                       tr_h5_choice_path(&stack->choice).text);
    stack->part_count = 1;
    if (stack->choice.is_series && H5Literate(stack->group, H5_INDEX_NAME, H5_ITER_INC, NULL,
                                              count_part, &stack->part_count) < 0)
        return tr_h5_fail(error);
    if (stack->part_count > 1 && stack->shape.rank == 2)
        return tr_fail(error, TR_ERROR_INPUT,
                       "%s holds numbered images that are not stacks; choose one, as with "
                       "--dataset %s/%s",
                       stack->choice.group, stack->choice.group[1] ? stack->choice.group : "",
                       stack->choice.name);
    if (!(stack->part_ends = tr_alloc(stack->part_count, sizeof *stack->part_ends, error)))
        return false;
    stack->part_ends[0] = stack->shape.sizes[0];
    for (uint32_t part = 1; part < stack->part_count; part++)
        if (!tr_progress_step(progress, part, stack->part_count, error) ||
            !join_part(stack, part, error))
            return false;
    return true;
}

void tr_h5_stack_close(tr_h5_stack *stack)
{
    tr_h5_array_close(&stack->array);
    tr_h5_close(&stack->dataset);
    tr_h5_close(&stack->group);
    tr_module_free(stack->part_ends);
}

uint64_t tr_h5_stack_place(const tr_h5_stack *stack, uint32_t frame, int axis)
{
    uint64_t rest = frame;
    for (int faster = stack->shape.rank - 1; faster > axis; faster--)
        if (tr_h5_counts_frames(stack, faster))
            rest /= stack->shape.sizes[faster];
    return rest % stack->shape.sizes[axis];
}

bool tr_h5_stack_select(tr_h5_stack *stack, uint32_t frame, tr_error *error)
{
    tr_h5_box *box = &stack->box;
    for (int axis = 0; axis < stack->shape.rank; axis++) {
        const bool counts = tr_h5_counts_frames(stack, axis);
        box->start[axis] = counts ? tr_h5_stack_place(stack, frame, axis) : 0;
        box->count[axis] = counts ? 1 : stack->shape.sizes[axis];
    }
    uint32_t part = 0;
    while (box->start[0] >= stack->part_ends[part])
        part++;
    box->start[0] -= part > 0 ? stack->part_ends[part - 1] : 0;
    if (stack->array.dataset > 0 && part == stack->part)
        return true;
    tr_h5_array_close(&stack->array);
    stack->part = part;
    if (tr_h5_array_open(&stack->array, open_part(stack, part, error), error))
        return true;
    tr_h5_array_close(&stack->array);
    return false;
}

bool tr_h5_stack_read(tr_h5_stack *stack, const tr_rows *rows, tr_error *error)
{
    const hid_t samples[] = {H5T_NATIVE_UINT8, H5T_NATIVE_UINT16, H5T_NATIVE_FLOAT,
                             H5T_NATIVE_DOUBLE};
    const hid_t integers[][2] = {{H5T_NATIVE_UINT16, H5T_NATIVE_INT16},
                                 {H5T_NATIVE_UINT32, H5T_NATIVE_INT32},
                                 {H5T_NATIVE_UINT64, H5T_NATIVE_INT64}};
    const tr_encoding encoding = stack->encoding;
    const tr_sample sample = tr_encoding_sample(encoding);
    tr_h5_box box = stack->box;
    box.start[stack->row_axis] = rows->first;
    box.count[stack->row_axis] = rows->count;
    if (encoding.kind == TR_STORED_FLOAT || !tr_sample_is_float(sample))
        return tr_h5_array_read(&stack->array, &box, samples[sample], rows->pixels, error);
    /* The library turns integers into floats bit by bit, unless both are in this machine's order.
     */
    const hid_t native =
        integers[(encoding.bits > 16) + (encoding.bits > 32)][encoding.kind == TR_STORED_SIGNED];
    size_t count = 1;
    for (int axis = 0; axis < stack->shape.rank; axis++)
        count *= box.count[axis];
    return tr_h5_array_read(&stack->array, &box, native, rows->pixels, error) &&
           (H5Tconvert(native, samples[sample], count, rows->pixels, NULL, H5P_DEFAULT) >= 0 ||
            tr_h5_fail(error));
}
