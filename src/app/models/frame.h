/* The frame on screen.
 *
 * Properties: name (NULL until there is one), index and count, of the frames in its file */
#pragma once

#include "app/base/model.h"
#include "app/models/decoded.h"

G_DECLARE_FINAL_TYPE(TrFrame, tr_frame, TR, FRAME, TrModel)

/* It is {0} until an image is open, and valid until the next change. */
const tr_decoded *tr_frame_get(TrFrame *self);

/* Takes over the contents. Frames come through the loader, which calls this in its own time. */
void tr_frame_set(TrFrame *self, tr_decoded *decoded);
