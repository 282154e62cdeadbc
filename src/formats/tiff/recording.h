/* Writes frames as they come into an OME-TIFF. The file is a whole stack after every frame, so a
 * recording that is cut short loses only its times, which are written at the end. */
#pragma once

#include "model/image.h"

typedef struct tr_tiff_recording tr_tiff_recording;

/* A recording cannot be made again, so this refuses to replace any file. */
tr_tiff_recording *tr_tiff_recording_open(const char *path, tr_error *error);

/* The frame has 8- or 16-bit samples. It is refused if its size, format or exposure is not the
 * first one's. After a failure, the frames so far are still in the file. */
bool tr_tiff_recording_add(tr_tiff_recording *recording, const tr_image *frame, int64_t time_ns,
                           tr_error *error);

/* Writes the times, and frees the recording. A file that has no frames is removed. */
bool tr_tiff_recording_close(tr_tiff_recording *recording, tr_error *error);
