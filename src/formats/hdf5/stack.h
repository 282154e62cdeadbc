/* The chosen dataset, or an Eiger's series of them, as frames of pixels. */
#pragma once

#include "formats/hdf5/array.h"
#include "formats/hdf5/choice.h"

/* {0} is closed. */
typedef struct {
    tr_h5_choice choice;
    hid_t group;
    hid_t dataset;     /* the first part, whose attributes speak for all */
    tr_h5_shape shape; /* of all parts, joined along the first axis */
    tr_encoding encoding;
    int row_axis, column_axis; /* for the caller to set; every other axis counts frames, except: */
    int colour_axis;           /* the last one, or -1 */
    uint64_t *part_ends;       /* along the first axis */
    uint32_t part_count;
    uint32_t part; /* the one that `array` holds, if that is open */
    tr_h5_array array;
    tr_h5_box box; /* the selected frame, within `array` */
} tr_h5_stack;

/* Close the stack even if this fails. */
bool tr_h5_stack_open(tr_h5_stack *stack, hid_t file, const char *wanted, tr_progress *progress,
                      tr_error *error);
void tr_h5_stack_close(tr_h5_stack *stack);

static inline bool tr_h5_counts_frames(const tr_h5_stack *stack, int axis)
{
    return axis != stack->row_axis && axis != stack->column_axis && axis != stack->colour_axis;
}

/* Where a frame is along an axis that counts frames. */
uint64_t tr_h5_stack_place(const tr_h5_stack *stack, uint32_t frame, int axis);

bool tr_h5_stack_select(tr_h5_stack *stack, uint32_t frame, tr_error *error);

/* Reads rows of the selected frame, as samples of the type tr_encoding_sample(). */
bool tr_h5_stack_read(tr_h5_stack *stack, const tr_rows *rows, tr_error *error);
