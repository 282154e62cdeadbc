/* What a file format gives the source layer. A format delivers its rows as they are stored;
 * turning, mapping values, threads and the image's memory are the source layer's job. */
#pragma once

#include "base/memory.h"
#include "formats/common/header.h"
#include "formats/common/input.h"
#include "formats/common/mapping.h"
#include "formats/common/no_data.h"
#include "formats/common/orientation.h"
#include "formats/common/samples.h"
#include "formats/load_options.h"
#include "formats/rows.h"
#include "model/axes.h"

#include <string.h>

/* The start of a file, for telling its format. */
typedef struct {
    uint8_t bytes[1024]; /* zero beyond `length` */
    size_t length;
} tr_head;

#define tr_head_has(head, offset, literal)                                                         \
    ((head)->length >= (offset) + sizeof(literal) - 1 &&                                           \
     memcmp((head)->bytes + (offset), literal, sizeof(literal) - 1) == 0)

typedef struct {
    tr_image_info info;
    tr_orientation orientation;
    tr_mapping mapping;
    tr_no_data no_data;
    uint32_t band_rows; /* rows come cheapest in runs of this many; 0 if only all at once */
} tr_frame;

typedef struct {
    tr_input input;
    const char *path; /* only during open(), for a file that refers to others; "-" if it has none */
    tr_load_options options;
    void *state;          /* the format's own: `state_size` bytes, zero at first */
    uint32_t frame_count; /* 1 unless open() says otherwise */
    tr_axes axes;         /* open() may declare them; the source layer checks and frees them */
    tr_frame frame;       /* the selected one */
} tr_reader;

typedef struct {
    const char *name;
    size_t state_size;
    bool (*sniff)(const tr_head *head);
    /* Reads the header. Without select(), it also fills `frame`, for every frame alike. */
    bool (*open)(tr_reader *reader, tr_progress *progress, tr_error *error);
    /* Optional. Makes a frame current and fills `frame`, which is blank when it is called. */
    bool (*select)(tr_reader *reader, uint32_t index, tr_error *error);
    /* Decodes rows of the current frame. Unless `band_rows` is 0, many threads call it at once. */
    bool (*read)(const tr_reader *reader, const tr_rows *rows, tr_error *error);
    /* Optional, if `band_rows` is 0. Decodes the whole frame, but a band at a time into the sink.
     */
    bool (*scan)(const tr_reader *reader, const tr_band_sink *sink, tr_error *error);
    /* Optional. Adds the file's own metadata for the current frame, with tr_header_add(). */
    bool (*header)(tr_reader *reader, tr_table *header, tr_error *error);
    /* Optional. Releases what the state points to, even after open() failed. */
    void (*close)(tr_reader *reader);
} tr_format;

/* Checks the size against the limits, then stores it. */
bool tr_frame_set_size(tr_frame *frame, uint64_t width, uint64_t height, uint32_t channels,
                       tr_error *error);

#define TR_ROUNDED_WARNING "integers beyond 2^53 rounded to the nearest double"

/* The most that one byte can expand to. Some codecs have no bound; theirs is one that only a header
 * that lies, or a huge blank image, would pass. */
#define TR_EXPANSION_DEFLATE 1032
#define TR_EXPANSION_LZW 4096
#define TR_EXPANSION_UNBOUNDED 65536

/* Refuses a frame of `decoded` bytes that `stored` bytes cannot hold, before memory is taken. */
bool tr_frame_check_expansion(const tr_frame *frame, uint64_t decoded, uint64_t stored,
                              uint32_t expansion, tr_error *error);

/* A product of sizes from a header, which stops at UINT64_MAX. */
static inline uint64_t tr_product(uint64_t a, uint64_t b)
{
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

#define tr_fail_damaged(error, format_name, ...)                                                   \
    tr_fail(error, TR_ERROR_INPUT, "the " format_name " file is damaged: " __VA_ARGS__)
