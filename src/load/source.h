/* An open image file: its header is read at once, its frames on demand. The content decides the
 * format, never the name. */
#pragma once

#include "base/progress.h"
#include "model/image.h"

/* A headerless dump. A width of 0 means that the file is not one. */
typedef struct {
    uint32_t width;
    uint32_t height;
    char type[8]; /* "u8", "u16le", "f32be", … */
    uint64_t offset;
} tr_raw_layout;

typedef struct {
    bool as_stored; /* neither turn nor invert */
    tr_raw_layout raw;
} tr_load_options;

typedef struct tr_source tr_source;

/* Parses "WxH:TYPE[:OFFSET]". */
bool tr_raw_layout_parse(const char *text, tr_raw_layout *layout, tr_error *error);

/* "-" is standard input. Close the source when done; its images outlive it. A source may pass
 * between threads, but only one uses it at a time. */
tr_source *tr_source_open(const char *path, const tr_load_options *options, tr_progress *progress,
                          tr_error *error);

/* The same for bytes in memory, which must outlive the source. */
tr_source *tr_source_open_memory(const void *bytes, size_t length, const tr_load_options *options,
                                 tr_error *error);
void tr_source_close(tr_source *source);

/* "png", "tiff", …: a static string. */
const char *tr_source_format(const tr_source *source);
uint32_t tr_source_frame_count(const tr_source *source);

/* What tr_source_read() would give, without decoding where the format allows. Frames may differ. */
bool tr_source_describe(tr_source *source, uint32_t frame, tr_image_info *info, tr_error *error);

/* Decodes one frame. The caller owns the reference. */
tr_image *tr_source_read(tr_source *source, uint32_t frame, tr_progress *progress, tr_error *error);
