#include "formats/format.h"

#include <inttypes.h>
#include <stdio.h>

#define SMALL_FRAME_BYTES (UINT64_C(64) << 20)

bool tr_frame_set_size(tr_frame *frame, uint64_t width, uint64_t height, uint32_t channels,
                       tr_error *error)
{
    if (!tr_image_check_size(width, height, error))
        return false;
    frame->info.width = (uint32_t)width;
    frame->info.height = (uint32_t)height;
    frame->info.channels = channels;
    return true;
}

bool tr_frame_check_expansion(const tr_frame *frame, uint64_t decoded, uint64_t stored,
                              uint32_t expansion, tr_error *error)
{
    if (decoded / expansion <= stored ||
        (expansion == TR_EXPANSION_UNBOUNDED && decoded <= SMALL_FRAME_BYTES))
        return true;
    return tr_fail(error, TR_ERROR_INPUT,
                   "the file is cut off or damaged: its header promises %" PRIu32 "×%" PRIu32
                   " pixels, which %" PRIu64 " bytes cannot hold",
                   frame->info.width, frame->info.height, stored);
}
