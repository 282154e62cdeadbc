/* Narrows a stack to the frames that --plane leaves. */
#pragma once

#include "model/axes.h"
#include "model/image.h"

/* Makes the axes' positions and the count those of the frames that are left, and gives each one's
 * number in the file, for the caller to free. The axes keep their sizes. */
uint32_t *tr_keep_plane(const tr_plane *plane, tr_axes *axes, uint32_t *frame_count,
                        tr_error *error);

/* Says in the notes what the axes are, and where this frame is. */
void tr_note_axes(const tr_axes *axes, uint32_t frame, tr_image_info *info);
