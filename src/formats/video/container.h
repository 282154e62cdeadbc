/* Tells a whole video file from a cut-off one. libavformat cannot: it plays what there is, and ends
 * as if that were all. */
#pragma once

#include "formats/format.h"

/* The name of libavformat's demuxer for the file. NULL if the file does not hold all the bytes that
 * its outermost parts promise. */
const char *tr_video_check_container(const tr_input *input, tr_error *error);
