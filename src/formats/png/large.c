#include "formats/png/large.h"

#include <png.h>

typedef struct {
    png_structp codec;
    png_infop header;
    tr_cursor cursor;
    tr_error *error;
} decoder;

static void on_error(png_structp codec, png_const_charp message)
{
    decoder *self = png_get_error_ptr(codec);
    (void)tr_fail_damaged(self->error, "PNG", "%s", message);
    png_longjmp(codec, 1);
}

static void on_warning(png_structp codec, png_const_charp message)
{
    (void)codec;
    (void)message;
}

static void read_bytes(png_structp codec, png_bytep bytes, size_t length)
{
    decoder *self = png_get_io_ptr(codec);
    if (!tr_cursor_read(&self->cursor, bytes, length, self->error))
        png_longjmp(codec, 1);
}

static bool decode(decoder *self, const tr_image_info *info, const tr_rows *rows)
{
    png_structp codec = self->codec;
    png_set_read_fn(codec, self, read_bytes);
    png_set_user_limits(codec, TR_MAX_SIDE, TR_MAX_SIDE);
    png_read_info(codec, self->header);
    png_set_packing(codec);
    if (!TR_HOST_IS_BIG_ENDIAN)
        png_set_swap(codec);
    if (png_get_color_type(codec, self->header) != PNG_COLOR_TYPE_PALETTE &&
        info->channels > png_get_channels(codec, self->header))
        png_set_tRNS_to_alpha(codec);
    const uint64_t total = (uint64_t)png_set_interlace_handling(codec) * info->height;
    png_read_update_info(codec, self->header);
    if (png_get_rowbytes(codec, self->header) > tr_row_bytes(info) ||
        png_get_image_height(codec, self->header) != info->height)
        return tr_fail(self->error, TR_ERROR_INPUT, "the file changed while it was open");
    for (uint64_t done = 0; done < total; done++) {
        if (!tr_progress_step(rows->progress, done, total, self->error))
            return false;
        png_read_row(codec, rows->pixels + done % info->height * tr_row_bytes(info), NULL);
    }
    png_read_end(codec, NULL);
    return true;
}

static bool decode_or_escape(decoder *self, const tr_image_info *info, const tr_rows *rows)
{
    if (setjmp(png_jmpbuf(self->codec)))
        return false;
    return decode(self, info, rows);
}

bool tr_png_read_large(const tr_reader *reader, const tr_rows *rows, tr_error *error)
{
    decoder self = {.cursor = {.input = &reader->input}, .error = error};
    self.codec = png_create_read_struct(PNG_LIBPNG_VER_STRING, &self, on_error, on_warning);
    self.header = png_create_info_struct(self.codec);
    const bool ok = self.header ? decode_or_escape(&self, &reader->frame.info, rows)
                                : tr_fail(error, TR_ERROR_MEMORY, "out of memory");
    png_destroy_read_struct(&self.codec, &self.header, NULL);
    return ok;
}
