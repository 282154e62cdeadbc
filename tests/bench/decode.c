/* The floor for a batch in files.py: decodes each file's first frame on all cores, the quickest way
 * that the loaders have, and measures nothing.
 *
 * decode FILE… */
#include "base/memory.h"
#include "base/parallel.h"
#include "sources/source.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    BAND_BYTES = 1 << 19, /* fits a core's cache */
};

static bool decode_in_bands(const tr_source *source, const tr_image_info *info, uint32_t band_rows,
                            tr_error *error)
{
    const size_t row_bytes = (size_t)info->width * info->channels * tr_sample_size(info->sample);
    const uint32_t rows = (uint32_t)tr_round_up(TR_MAX(BAND_BYTES / row_bytes, 1), band_rows);
    void *band = tr_alloc_pages(rows * row_bytes, error);
    bool done = band != NULL;
    for (uint32_t top = 0; done && top < info->height; top += rows)
        done = tr_source_read_rows(source, top, TR_MIN(rows, info->height - top), band, error);
    tr_free_pages(band);
    return done;
}

static bool decode(tr_source *source, tr_error *error)
{
    tr_image_info info;
    uint32_t band_rows;
    if (!tr_source_prepare_rows(source, 0, &info, &band_rows, error))
        return false;
    if (band_rows > 0)
        return decode_in_bands(source, &info, band_rows, error);
    tr_image *image = tr_source_read(source, 0, NULL, error);
    tr_image_unref(image);
    return image != NULL;
}

static void decode_file(void *paths, uint32_t index, uint32_t thread)
{
    (void)thread;
    const char *path = ((char **)paths)[index];
    tr_error error;
    tr_source *source = tr_source_open(path, &(tr_load_options){0}, NULL, &error);
    if (!source || !decode(source, &error)) {
        fprintf(stderr, "decode: %s: %s\n", path, error.message);
        _Exit(EXIT_FAILURE);
    }
    tr_source_close(source);
}

int main(int argc, char **argv)
{
    tr_keep_freed_memory();
    tr_parallel_for((uint32_t)argc - 1, decode_file, argv + 1);
    return EXIT_SUCCESS;
}
