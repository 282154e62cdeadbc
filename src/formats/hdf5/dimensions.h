/* What each axis of a dataset is, by NeXus's `axes` or HDF5's own labels and dimension scales. */
#pragma once

#include "formats/hdf5/stack.h"

/* Sets the stack's row, column and colour axes, the reader's frame count and named axes, and the
 * size and scale of `frame`. */
bool tr_h5_describe_dimensions(tr_h5_stack *stack, tr_reader *reader, tr_frame *frame,
                               tr_error *error);

/* Sets a scale, or adds a note that says why it cannot be used. */
void tr_h5_set_scale(tr_image_info *info, double x, const char *x_unit, double y,
                     const char *y_unit);
