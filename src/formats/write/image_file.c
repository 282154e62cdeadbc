#include "formats/write/image_file.h"

#include "base/path.h"
#include "formats/write/writer.h"

#include <stdlib.h>

#define BUFFER_BYTES ((size_t)1 << 20)

static const tr_image_writer *writer_for(const char *path)
{
    static const tr_image_writer *const writers[] = {&tr_tiff_writer, &tr_fits_writer,
                                                     &tr_npy_writer};
    for (size_t i = 0; i < TR_COUNT(writers); i++)
        if (tr_has_suffix(path, writers[i]->suffixes))
            return writers[i];
    return NULL;
}

bool tr_names_image_file(const char *path)
{
    return writer_for(path) != NULL;
}

static void lay_out_row(const tr_image *image, const tr_sample_layout *layout, uint32_t y,
                        uint8_t *row)
{
    const size_t size = tr_sample_size(image->info.sample);
    const uint8_t *own = tr_image_row(image, layout->bottom_up ? image->info.height - 1 - y : y);
    const size_t flip = layout->big_endian == TR_HOST_IS_BIG_ENDIAN ? 0 : size - 1;
    for (size_t i = 0; i < image->row_bytes; i++)
        row[i] = own[i ^ flip];
    for (size_t i = !layout->big_endian; layout->signed_16 && i < image->row_bytes; i += 2)
        row[i] ^= 0x80;
}

static bool write_samples(const tr_image *image, const tr_sample_layout *layout,
                          tr_atomic_file *file, tr_error *error)
{
    const uint32_t height = image->info.height;
    const uint32_t band = (uint32_t)TR_MIN(tr_divide_up(BUFFER_BYTES, image->row_bytes), height);
    const uint64_t bytes = (uint64_t)image->row_bytes * height;
    const size_t padding = tr_round_up(bytes, TR_MAX(layout->block, 1)) - bytes;
    uint8_t *buffer = tr_alloc(band * image->row_bytes + padding, 1, error);
    bool done = buffer != NULL;
    for (uint32_t first = 0; done && first < height; first += band) {
        const uint32_t rows = TR_MIN(band, height - first);
        for (uint32_t i = 0; i < rows; i++)
            lay_out_row(image, layout, first + i, buffer + i * image->row_bytes);
        done = tr_atomic_file_write(file, buffer, rows * image->row_bytes, error);
    }
    done = done && tr_atomic_file_write(file, buffer + band * image->row_bytes, padding, error);
    free(buffer);
    return done;
}

bool tr_image_write(const tr_image *image, const char *path, tr_atomic_file *file, tr_error *error)
{
    tr_text header = {0};
    tr_sample_layout layout = {0};
    writer_for(path)->header(&image->info, &header, &layout);
    const bool done = tr_text_ok(&header, error) &&
                      tr_atomic_file_write(file, header.data, header.length, error) &&
                      write_samples(image, &layout, file, error);
    tr_text_clear(&header);
    return done;
}

bool tr_image_save(const tr_image *image, const char *path, tr_error *error)
{
    tr_atomic_file *file = tr_atomic_file_open(path, error);
    if (file && tr_image_write(image, path, file, error))
        return tr_atomic_file_commit(file, error);
    tr_atomic_file_abandon(file);
    return false;
}

const char *tr_image_file_loses(const char *path, const tr_image_info *info)
{
    const tr_scale *scale = &info->scale;
    const bool has_any = info->value_unit[0] || info->mosaic || tr_scale_is_set(scale) ||
                         scale->axes[0].step != 0 || scale->axes[1].step != 0;
    return writer_for(path) == &tr_npy_writer && has_any
               ? "npy has no place for a pixel size, a unit or a mosaic; TIFF and FITS keep them"
               : NULL;
}

bool tr_image_may_replace(const char *path)
{
    if (!tr_holds_data(path))
        return true;
    tr_error unused;
    tr_input input;
    tr_head head = {0};
    bool is_own = tr_input_open(&input, path, NULL, &unused);
    head.length = TR_MIN(input.length, sizeof head.bytes);
    is_own = is_own && tr_input_read(&input, 0, head.bytes, head.length, &unused) &&
             writer_for(path)->is_own(&head);
    tr_input_close(&input);
    return is_own;
}
