/* What the NXdetector that took a stack says about it. */
#pragma once

#include "formats/hdf5/stack.h"
#include "model/mask.h"

/* {0} is none. */
typedef struct {
    hid_t group;
    tr_h5_path path;
    tr_h5_array *pixel_masks;
    size_t mask_count;
    bool masks_each_frame;
    tr_mask *good; /* the pixels that the masks last read leave; NULL if none was read */
} tr_h5_detector;

void tr_h5_detector_find(tr_h5_detector *detector, hid_t file, const tr_h5_stack *stack);
void tr_h5_detector_close(tr_h5_detector *detector);

/* Adds the pixel size, the saturation level, the values that mark gaps and the time between frames
 * to what the dataset itself declared. */
bool tr_h5_detector_describe(tr_h5_detector *detector, const tr_h5_stack *stack, tr_reader *reader,
                             tr_frame *frame, tr_error *error);

/* Brings `good` up to date for a frame. */
bool tr_h5_detector_select(tr_h5_detector *detector, uint32_t frame, tr_error *error);
