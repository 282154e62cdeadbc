/* An open image file: its header is read at once, its frames on demand. The content decides the
 * format, never the name. */
#pragma once

#include "base/progress.h"
#include "formats/load_options.h"
#include "formats/rows.h"
#include "model/axes.h"
#include "model/image.h"
#include "model/table.h"
#include "sources/cameras/camera.h"

typedef struct tr_source tr_source;

/* "-" is standard input, and "camera:ID" a camera. Close the source when done; its images outlive
 * it. A source may pass between threads, but only one uses it at a time. */
tr_source *tr_source_open(const char *path, const tr_load_options *options, tr_progress *progress,
                          tr_error *error);

/* The same for bytes in memory, which must outlive the source. */
tr_source *tr_source_open_memory(const void *bytes, size_t length, const tr_load_options *options,
                                 tr_error *error);
void tr_source_close(tr_source *source);

/* "png", "tiff", …: a static string. */
const char *tr_source_format(const tr_source *source);
uint32_t tr_source_frame_count(const tr_source *source);

/* What the frames are. The source owns them. With a plane, the sizes are still the file's, and the
 * positions are those of the frames that are left. */
const tr_axes *tr_source_axes(const tr_source *source);

/* What tr_source_read() would give, without decoding where the format allows. Frames may differ. */
bool tr_source_describe(tr_source *source, uint32_t frame, tr_image_info *info, tr_error *error);

/* The file's own metadata for a frame, as the columns key and value of a table that starts as {0}.
 * It has no rows if there is none. The caller clears it, after a failure too. */
bool tr_source_header(tr_source *source, uint32_t frame, tr_table *header, tr_error *error);

/* Decodes one frame. The caller owns the reference. */
tr_image *tr_source_read(tr_source *source, uint32_t frame, tr_progress *progress, tr_error *error);

/* Streaming. Like tr_source_describe(), and makes `frame` the one that tr_source_read_rows() reads.
 * `band_rows` becomes 0 if the frame can only be decoded whole, or may have pixels without data.
 * Otherwise it is the natural height of a band: reading such bands, each starting at a multiple of
 * it, wastes no work. */
bool tr_source_prepare_rows(tr_source *source, uint32_t frame, tr_image_info *info,
                            uint32_t *band_rows, tr_error *error);

/* Writes `count` displayed rows from `first`, laid out as in a tr_image. Any number of threads may
 * call this at once, while nothing else is done with the source. */
bool tr_source_read_rows(const tr_source *source, uint32_t first, uint32_t count, void *pixels,
                         tr_error *error);

/* Whether that frame, although its `band_rows` is 0, need not be held whole. If so, a scan hands
 * all its displayed rows to a sink. Some may have been handed over before a failure. */
bool tr_source_can_scan(const tr_source *source);
bool tr_source_scan(const tr_source *source, const tr_band_sink *sink, tr_error *error);

/* A frame that has come from a running camera, as an image for the caller to release. */
tr_image *tr_read_camera_frame(const tr_camera_frame *frame, const tr_load_options *options,
                               tr_error *error);
