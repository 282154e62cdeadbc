/* JPEG: the markers before the first scan, then libjpeg-turbo. */
#include "base/memory.h"
#include "formats/common/colour.h"
#include "formats/common/icc.h"
#include "formats/jpeg_turbo.h"
#include "formats/sniff.h"
#include "formats/tiff/header.h"
#include "formats/tiff/light.h"

#include <stdlib.h>

/* Huffman coding spends at least a bit on each block of 64 samples. */
#define HUFFMAN_EXPANSION 512

enum {
    MARKER_FRAME = 0xc0, /* to 0xcf: the low bits say how it is coded */
    FRAME_PROCESS = 0x03,
    FRAME_LOSSLESS = 0x03,
    FRAME_HIERARCHICAL = 0x04,
    FRAME_ARITHMETIC = 0x08,
    MARKER_HUFFMAN_TABLE = 0xc4,
    MARKER_EXTENSION = 0xc8,
    MARKER_ARITHMETIC_TABLE = 0xcc,
    MARKER_FIRST_RESTART = 0xd0,
    MARKER_END = 0xd9,
    MARKER_SCAN = 0xda,
    MARKER_JFIF = 0xe0,
    MARKER_EXIF = 0xe1,
    MARKER_PROFILE = 0xe2,
    MARKER_JPEG_LS = 0xf7,
    MARKER_COMMENT = 0xfe,
};

static bool sniff_jpeg(const tr_head *head)
{
    return tr_head_has(head, 0, "\xff\xd8\xff");
}

static bool is_frame(uint8_t marker)
{
    return (marker & 0xf0) == MARKER_FRAME && marker != MARKER_HUFFMAN_TABLE &&
           marker != MARKER_EXTENSION && marker != MARKER_ARITHMETIC_TABLE;
}

static const char *unsupported_kind(uint8_t marker, uint8_t precision)
{
    if (marker == MARKER_JPEG_LS)
        return "a JPEG-LS image";
    if ((marker & FRAME_PROCESS) == FRAME_LOSSLESS)
        return "a lossless JPEG";
    if (marker & FRAME_HIERARCHICAL)
        return "a hierarchical JPEG";
    return precision == 8 ? NULL : "a JPEG of more than 8 bits";
}

static bool read_frame(tr_reader *reader, uint8_t marker, const uint8_t *data, size_t length,
                       tr_error *error)
{
    if (length < 6)
        return tr_fail_damaged(error, "JPEG", "its frame header is too short");
    const char *kind = unsupported_kind(marker, data[0]);
    if (kind)
        return tr_fail(error, TR_ERROR_INPUT, "this is %s; save it as PNG or TIFF", kind);
    const uint32_t components = data[5];
    if (components != 1 && components != 3 && components != 4)
        return tr_fail_damaged(error, "JPEG", "it has %u colour components", components);
    tr_frame *frame = &reader->frame;
    tr_encoding_describe((tr_encoding){.bits = 8}, &frame->info);
    if (components == 4)
        tr_image_info_add_note(&frame->info, TR_CMYK_NOTE);
    return tr_frame_set_size(frame, tr_get_be(data + 3, 2), tr_get_be(data + 1, 2),
                             TR_MIN(components, 3), error) &&
           tr_frame_check_expansion(
               frame, (uint64_t)frame->info.width * frame->info.height, reader->input.length,
               marker & FRAME_ARITHMETIC ? TR_EXPANSION_UNBOUNDED : HUFFMAN_EXPANSION, error);
}

/* Finds the next marker that has a segment, passing over stray bytes as decoders do. */
static bool next_marker(tr_cursor *cursor, uint8_t *marker, tr_error *error)
{
    for (uint8_t previous = 0; tr_cursor_byte(cursor, marker, error); previous = *marker)
        if (previous == 0xff && *marker >= MARKER_FRAME && *marker != 0xff &&
            (*marker < MARKER_FIRST_RESTART || *marker > MARKER_END))
            return true;
    return false;
}

static bool next_segment(tr_cursor *cursor, uint8_t *marker, uint8_t data[UINT16_MAX],
                         size_t *length, tr_error *error)
{
    if (!next_marker(cursor, marker, error) || !tr_cursor_read(cursor, data, 2, error))
        return false;
    *length = TR_MAX(tr_get_be(data, 2), 2) - 2;
    return tr_cursor_read(cursor, data, *length, error);
}

typedef struct {
    uint8_t *bytes;
    size_t length;
    uint32_t pieces;
} icc_profile;

/* A profile comes in pieces, each after a name, its number from 1, and the number of them all. */
static bool add_piece(icc_profile *profile, const uint8_t *data, size_t length, tr_error *error)
{
    static const char name[] = "ICC_PROFILE";
    const size_t heading = sizeof name + 2;
    if (length <= heading || memcmp(data, name, sizeof name) != 0 ||
        data[sizeof name] != profile->pieces + 1)
        return true;
    uint8_t *longer = tr_resize(profile->bytes, profile->length + length - heading, 1, error);
    if (!longer)
        return false;
    memcpy(longer + profile->length, data + heading, length - heading);
    *profile = (icc_profile){longer, profile->length + length - heading, profile->pieces + 1};
    return true;
}

static bool read_segments(tr_reader *reader, icc_profile *profile, tr_error *error)
{
    tr_cursor cursor = {.input = &reader->input};
    tr_frame *frame = &reader->frame;
    bool has_exif = false;
    for (uint8_t marker = 0; marker != MARKER_SCAN;) {
        uint8_t data[UINT16_MAX];
        size_t length;
        if (!next_segment(&cursor, &marker, data, &length, error))
            return false;
        if ((is_frame(marker) || marker == MARKER_JPEG_LS) && frame->info.width == 0 &&
            !read_frame(reader, marker, data, length, error))
            return false;
        if (marker == MARKER_EXIF && !has_exif && length >= 6 && memcmp(data, "Exif", 5) == 0) {
            if (!tr_exif_declare(data + 6, length - 6, frame, error))
                return false;
            has_exif = true;
        }
        if (marker == MARKER_PROFILE && !add_piece(profile, data, length, error))
            return false;
    }
    return frame->info.width > 0 || tr_fail_damaged(error, "JPEG", "it has no frame header");
}

static bool open_jpeg(tr_reader *reader, tr_progress *progress, tr_error *error)
{
    (void)progress;
    icc_profile profile = {0};
    const bool ok = read_segments(reader, &profile, error);
    if (ok && profile.bytes)
        tr_icc_declare(profile.bytes, profile.length, &reader->frame.info);
    free(profile.bytes);
    return ok;
}

static bool header_jpeg(tr_reader *reader, tr_table *header, tr_error *error)
{
    static const char xmp[] = "http://ns.adobe.com/xap/1.0/";
    tr_cursor cursor = {.input = &reader->input};
    for (uint8_t marker = 0; marker != MARKER_SCAN;) {
        uint8_t data[UINT16_MAX];
        const char *text = (const char *)data;
        size_t length;
        if (!next_segment(&cursor, &marker, data, &length, error) ||
            (marker == MARKER_EXIF && length >= 6 && memcmp(data, "Exif", 5) == 0 &&
             !tr_exif_add_header(data, length, header, error)))
            return false;
        if (marker == MARKER_COMMENT)
            tr_header_add_bytes(header, "Comment", 7, text, length);
        if (marker == MARKER_EXIF && length >= sizeof xmp && memcmp(data, xmp, sizeof xmp) == 0)
            tr_header_add_bytes(header, "XMP", 3, text + sizeof xmp, length - sizeof xmp);
        if (marker == MARKER_JFIF && length >= 12 && memcmp(data, "JFIF", 5) == 0) {
            tr_header_add_numbers(header, "JFIF.Units", &(double){data[7]}, 1);
            tr_header_add_numbers(header, "JFIF.Density",
                                  (const double[]){tr_get_be(data + 8, 2), tr_get_be(data + 10, 2)},
                                  2);
        }
    }
    return true;
}

const tr_format tr_format_jpeg = {
    .name = "jpeg",
    .sniff = sniff_jpeg,
    .open = open_jpeg,
    .header = header_jpeg,
    .read = tr_jpeg_turbo_read,
    .scan = tr_jpeg_turbo_scan,
};
