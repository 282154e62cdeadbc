/* A camera's packed pixels. An input is a byte each for the width, the height and the padding of a
 * row, the pixel format's name and a zero, and then bytes that are repeated to fill the frame. */
#include "fuzz.h"

#include "sources/source.h"

#define PREFIX_BYTES 3

/* The frame has exactly the bytes that a running camera insists on. */
static tr_image *unpack(tr_camera_buffer buffer, const uint8_t *filling, size_t filling_bytes)
{
    buffer.length =
        buffer.row_bytes
            ? buffer.row_bytes * (buffer.height - 1) + tr_packed_bytes(buffer.format, buffer.width)
            : tr_packed_bytes(buffer.format, (uint64_t)buffer.width * buffer.height);
    uint8_t *bytes = malloc(buffer.length);
    require(bytes != NULL, "there is memory for the frame");
    for (size_t i = 0; i < buffer.length; i++)
        bytes[i] = filling[i % filling_bytes];
    buffer.bytes = bytes;
    tr_error error = {0};
    tr_image *image =
        tr_read_camera_frame(&(tr_camera_frame){.buffer = buffer}, &(tr_load_options){0}, &error);
    require(image != NULL, error.message);
    free(bytes);
    return image;
}

void fuzz_camera_frame(uint8_t *data, size_t size)
{
    const char *name = size > PREFIX_BYTES ? (const char *)data + PREFIX_BYTES : "";
    const size_t header = PREFIX_BYTES + strlen(name) + 1;
    const tr_pixel_format *format = tr_pixel_format_named(name);
    if (!format || size <= header)
        return;
    tr_camera_buffer buffer = {
        .format = format, .width = 1 + data[0] % 32, .height = 1 + data[1] % 8};
    buffer.row_bytes = data[2] ? tr_packed_bytes(format, buffer.width) + data[2] - 1 : 0;
    tr_image *image = unpack(buffer, data + header, size - header);
    require(image->info.width == buffer.width && image->info.height == buffer.height,
            "a frame has the size that was sent");
    const bool is_packed = format->bits > 8 && format->packing != TR_PACKING_NONE;
    for (size_t i = 0; is_packed && i < (size_t)buffer.width * buffer.height; i++)
        require(((const uint16_t *)image->pixels)[i] <= image->info.full_scale,
                "a packed sample is within its bits");
    tr_image_unref(image);
}
