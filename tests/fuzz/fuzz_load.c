/* Every loader. Beyond not crashing, a frame must be what its description said, and the same
 * whether read whole or in bands. */
#include "fuzz.h"

#include "formats/sniff.h"
#include "operations/lens_choice.h"

#include <stdlib.h>
#include <zlib.h>

#define LARGEST_FRAME_BYTES (1 << 20)

static void compare_bands(const tr_source *source, const tr_image *image)
{
    const uint32_t height = image->info.height;
    const uint32_t split = height / 3;
    uint8_t *pixels = malloc(image->row_bytes * height);
    require(pixels != NULL, "there is memory for the bands");
    tr_error error;
    const bool decoded = tr_source_read_rows(source, split, height - split,
                                             pixels + split * image->row_bytes, &error) &&
                         tr_source_read_rows(source, 0, split, pixels, &error);
    if (!decoded)
        fprintf(stderr, "%s: %s\n", tr_source_format(source), error.message);
    require(decoded, "a frame that decodes whole decodes in bands");
    require(memcmp(pixels, image->pixels, image->row_bytes * height) == 0, "bands equal the frame");
    free(pixels);
}

static void read_frame(tr_source *source, uint32_t frame)
{
    tr_error error = {0};
    tr_image_info info;
    uint32_t band_rows;
    if (!tr_source_prepare_rows(source, frame, &info, &band_rows, &error)) {
        require_message(&error);
        return;
    }
    /* Radiance's VIEW line is parsed only when a lens is wanted. */
    if (info.view[0] && !tr_choose_lens(&(tr_arguments){0}, &info, &(tr_lens){0}, &error))
        require_message(&error);
    if ((uint64_t)tr_row_bytes(&info) * info.height > LARGEST_FRAME_BYTES)
        return;
    tr_progress progress = {.cancelled = true};
    require(!tr_source_read(source, frame, &progress, &error) && error.kind == TR_ERROR_CANCELLED,
            "a cancelled read stops");
    progress.cancelled = false;
    tr_image *image = tr_source_read(source, frame, &progress, &error);
    if (!image) {
        require_message(&error);
        return;
    }
    require(image->info.width == info.width && image->info.height == info.height &&
                image->info.channels == info.channels && image->info.sample == info.sample &&
                image->info.full_scale == info.full_scale,
            "a frame is as described");
    require(progress.permille == 1000, "progress reaches its end");
    if (band_rows > 0)
        compare_bands(source, image);
    tr_image_unref(image);
}

void read_image_file(const uint8_t *data, size_t size, const tr_load_options *options)
{
    tr_error error = {0};
    tr_source *source = tr_source_open_memory(data, size, options, &error);
    if (!source) {
        require_message(&error);
        return;
    }
    const uint32_t count = tr_source_frame_count(source);
    require(count > 0, "an open file has a frame");
    if (count > 1)
        read_frame(source, count - 1);
    tr_table header = {0};
    if (!tr_source_header(source, 0, &header, &error))
        require_message(&error);
    tr_table_clear(&header);
    read_frame(source, 0);
    tr_source_close(source);
}

/* Otherwise hardly any change to a PNG would get past the first check. */
static void mend_png_checksums(uint8_t *data, size_t size)
{
    for (size_t at = 8; at + 12 <= size && tr_get_be(data + at, 4) <= size - at - 12; at += 12) {
        const uint32_t length = tr_get_be(data + at, 4);
        const uLong sum = crc32(0, data + at + 4, length + 4);
        at += length;
        for (size_t i = 0; i < 4; i++)
            data[at + 8 + i] = (uint8_t)(sum >> (24 - 8 * i));
    }
}

const char *image_format_of(const uint8_t *data, size_t size)
{
    if (size >= 2 && memcmp(data, "\x1f\x8b", 2) == 0)
        return "gzip";
    const tr_input input = tr_input_from_memory(data, size);
    tr_error ignored;
    const tr_format *format = tr_sniff(&input, &ignored);
    return format ? format->name : "raw";
}

void fuzz_image(uint8_t *data, size_t size)
{
    const char *format = image_format_of(data, size);
    tr_load_options options = {.as_stored = size % 8 == 0};
    tr_error error;
    if (strcmp(format, "png") == 0)
        mend_png_checksums(data, size);
    /* A dump starts with its own layout, ended by a zero. */
    if (strcmp(format, "raw") == 0 &&
        !tr_raw_layout_parse((const char *)data, &options.raw, &error))
        require_message(&error);
    uint8_t *exact = exact_copy(data, size);
    read_image_file(exact, size, &options);
    free(exact);
}
