/* From a TIFF's strips and tiles to rows of samples. */
#include "formats/tiff/layout.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const tr_tiff_layout *layout;
    const tr_image_info *info;
    const tr_input *input;
    tr_tiff_handle *handle; /* NULL if the page is uncompressed */
    size_t sample_size;
    uint8_t *chunk; /* as stored, less its compression */
    uint8_t *row;   /* of a chunk, unpacked */
} gatherer;

/* Rows of one chunk. */
typedef struct {
    uint32_t index;
    uint32_t plane;
    uint32_t left;
    uint32_t skipped; /* rows of the chunk above the first that is wanted */
    uint32_t count;
    uint8_t *target; /* the start of that row in the output */
} chunk_part;

/* Writes the chunk's rows down to the last one wanted; if uncompressed, only those wanted. */
static bool fetch(const gatherer *job, const chunk_part *part, uint8_t *bytes, tr_error *error)
{
    const tr_tiff_layout *layout = job->layout;
    if (layout->uncompressed)
        return tr_input_read(job->input,
                             layout->offsets[part->index] + layout->shift +
                                 part->skipped * layout->chunk_row_bytes,
                             bytes, part->count * layout->chunk_row_bytes, error);
    TIFF *tiff = job->handle->tiff;
    const uint32_t top = part->index % layout->down * layout->chunk_height;
    const uint32_t rows = layout->tiled ? layout->chunk_height
                                        : TR_MIN(layout->chunk_height, job->info->height - top);
    if (layout->deflated)
        return tr_tiff_inflate(layout, job->handle, part->index, rows, bytes, error);
    const tmsize_t size = (tmsize_t)(rows * layout->chunk_row_bytes);
    const tmsize_t got = layout->tiled ? TIFFReadEncodedTile(tiff, part->index, bytes, size)
                                       : TIFFReadEncodedStrip(tiff, part->index, bytes, size);
    return tr_tiff_check(job->handle, got == size, error);
}

/* Flipping every bit inverts an integer of any width, signed or not. */
static void invert(uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)~bytes[i];
}

/* Alpha keeps its sense in a WhiteIsZero page. */
static void restore_alpha(const tr_image_info *info, const tr_rows *rows)
{
    for (size_t i = 1; i < 2 * (size_t)info->width * rows->count; i += 2)
        tr_sample_set(info->sample, rows->pixels, i,
                      info->full_scale - tr_sample_get(info->sample, rows->pixels, i));
}

static bool lands_in_place(const gatherer *job, const chunk_part *part)
{
    const tr_tiff_layout *layout = job->layout;
    const uint32_t top = part->index % layout->down * layout->chunk_height;
    return !layout->tiled && !layout->planar && layout->used == layout->samples &&
           tr_encoding_is_direct(layout->encoding) &&
           (layout->uncompressed ||
            part->count == TR_MIN(layout->chunk_height, job->info->height - top));
}

static void scatter(const gatherer *job, const chunk_part *part, const uint8_t *stored)
{
    const tr_tiff_layout *layout = job->layout;
    const size_t size = job->sample_size;
    const size_t width = TR_MIN(layout->chunk_width, job->info->width - part->left);
    const size_t interleaved = layout->planar ? 1 : layout->samples;
    const size_t pixel_bytes = layout->used * size;
    for (size_t y = 0; y < part->count; y++, stored += layout->chunk_row_bytes) {
        uint8_t *target = part->target + (y * job->info->width + part->left) * pixel_bytes;
        if (interleaved == layout->used) {
            tr_unpack(layout->encoding, stored, width * interleaved, target);
            continue;
        }
        tr_unpack(layout->encoding, stored, width * interleaved, job->row);
        if (layout->planar)
            tr_copy_strided(target + part->plane * size, pixel_bytes, job->row, size, width, size);
        else
            tr_copy_strided(target, pixel_bytes, job->row + layout->first_used * size,
                            interleaved * size, width, pixel_bytes);
    }
}

static bool is_unwritten(const gatherer *job, uint32_t index)
{
    return job->layout->unwritten > 0 &&
           (job->handle ? TIFFGetStrileOffset(job->handle->tiff, index)
                        : job->layout->offsets[index]) == 0;
}

static void fill_unwritten(const gatherer *job, const chunk_part *part)
{
    const tr_tiff_layout *layout = job->layout;
    const tr_sample sample = tr_encoding_sample(layout->encoding);
    const size_t width = TR_MIN(layout->chunk_width, job->info->width - part->left);
    const size_t step = layout->planar ? layout->used : 1;
    for (size_t y = 0; y < part->count; y++)
        for (size_t i = part->plane; i < width * layout->used; i += step)
            tr_sample_set(sample, part->target,
                          (y * job->info->width + part->left) * layout->used + i,
                          layout->unwritten_sample);
}

static bool read_chunk_part(gatherer *job, const chunk_part *part, uint32_t most_rows,
                            tr_error *error)
{
    const tr_tiff_layout *layout = job->layout;
    if (is_unwritten(job, part->index)) {
        fill_unwritten(job, part);
        return true;
    }
    const bool in_place = lands_in_place(job, part);
    if (!in_place && !job->chunk) {
        job->chunk = tr_alloc(layout->uncompressed ? TR_MIN(most_rows, layout->chunk_height)
                                                   : layout->chunk_height,
                              layout->chunk_row_bytes, error);
        job->row = tr_alloc((uint64_t)job->info->width * layout->samples, job->sample_size, error);
        if (!job->chunk || !job->row)
            return false;
    }
    uint8_t *stored = in_place ? part->target : job->chunk;
    if (!fetch(job, part, stored, error))
        return false;
    if (!layout->uncompressed)
        stored += part->skipped * layout->chunk_row_bytes;
    if (layout->inverted)
        invert(stored, part->count * layout->chunk_row_bytes);
    scatter(job, part, stored);
    return true;
}

/* Writes the used samples of each pixel, interleaved. */
static bool gather(gatherer *job, const tr_rows *rows, tr_error *error)
{
    const tr_tiff_layout *layout = job->layout;
    const size_t row_bytes = (size_t)job->info->width * layout->used * job->sample_size;
    for (uint32_t done = 0; done < rows->count;) {
        const uint32_t y = rows->first + done;
        chunk_part part = {.skipped = y % layout->chunk_height,
                           .target = rows->pixels + done * row_bytes};
        part.count = TR_MIN(layout->chunk_height - part.skipped, rows->count - done);
        for (; part.plane < (layout->planar ? layout->used : 1); part.plane++)
            for (uint32_t column = 0; column < layout->across; column++) {
                const uint32_t plane = layout->planar ? layout->first_used + part.plane : 0;
                part.index =
                    (plane * layout->down + y / layout->chunk_height) * layout->across + column;
                part.left = column * layout->chunk_width;
                if (!tr_progress_check(rows->progress, error) ||
                    !read_chunk_part(job, &part, rows->count, error))
                    return false;
            }
        done += part.count;
    }
    return true;
}

static void look_up(const tr_tiff_layout *layout, const tr_image_info *info, const void *indices,
                    const tr_rows *rows)
{
    const tr_sample sample = tr_encoding_sample(layout->encoding);
    for (size_t i = 0; i < (size_t)info->width * rows->count; i++)
        tr_colour_store(layout->palette[(size_t)tr_sample_get(sample, indices, i)], info->channels,
                        rows->pixels + i * info->channels);
}

static void convert_inks(const tr_tiff_layout *layout, const tr_image_info *info, const void *inks,
                         const tr_rows *rows)
{
    for (size_t i = 0; i < (size_t)info->width * rows->count; i++) {
        const double black = tr_sample_get(info->sample, inks, i * layout->used + 3);
        for (size_t channel = 0; channel < 3; channel++) {
            const double ink = tr_sample_get(info->sample, inks, i * layout->used + channel);
            const double light = tr_light_from_inks(ink, black, info->full_scale);
            tr_sample_set(info->sample, rows->pixels, i * info->channels + channel,
                          info->whole_numbers ? round(light) : light);
        }
        if (info->channels == 4)
            tr_sample_set(info->sample, rows->pixels, 4 * i + 3,
                          tr_sample_get(info->sample, inks, i * layout->used + 4));
    }
}

static bool gather_and_convert(gatherer *job, const tr_rows *rows, tr_error *error)
{
    const tr_tiff_layout *layout = job->layout;
    tr_rows samples = *rows;
    samples.pixels =
        tr_alloc((uint64_t)job->info->width * rows->count * layout->used, job->sample_size, error);
    const bool ok = samples.pixels && gather(job, &samples, error);
    if (ok)
        (layout->colour == TR_TIFF_PALETTE ? look_up : convert_inks)(layout, job->info,
                                                                     samples.pixels, rows);
    free(samples.pixels);
    return ok;
}

static bool render(tr_tiff_handle *handle, const tr_image_info *info, uint8_t *pixels,
                   tr_error *error)
{
    const size_t count = (size_t)info->width * info->height;
    uint32_t *words = tr_alloc(count, sizeof *words, error);
    /* Asked for the orientation that it has, libtiff leaves the turning to us. */
    const int orientation = tr_tiff_short(handle->tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    const bool ok =
        words && tr_tiff_check(handle,
                               TIFFReadRGBAImageOriented(handle->tiff, info->width, info->height,
                                                         words, orientation, 1),
                               error);
    for (size_t i = 0; ok && i < count; i++)
        tr_colour_store((tr_colour){TIFFGetR(words[i]), TIFFGetG(words[i]), TIFFGetB(words[i]), 0},
                        3, pixels + 3 * i);
    free(words);
    return ok;
}

bool tr_tiff_read_rows(const tr_tiff_layout *layout, tr_tiff_pool *pool, const tr_image_info *info,
                       const tr_rows *rows, tr_error *error)
{
    gatherer job = {.layout = layout,
                    .info = info,
                    .input = pool->input,
                    .sample_size = tr_sample_size(tr_encoding_sample(layout->encoding))};
    if (!layout->uncompressed) {
        job.handle = tr_tiff_borrow(pool, error);
        if (!job.handle)
            return false;
    }
    bool ok;
    if (job.handle && layout->colour == TR_TIFF_RENDERED)
        ok = render(job.handle, info, rows->pixels, error);
    else
        ok = layout->colour == TR_TIFF_PLAIN ? gather(&job, rows, error)
                                             : gather_and_convert(&job, rows, error);
    if (ok && layout->inverted && info->channels == 2 &&
        layout->encoding.kind == TR_STORED_UNSIGNED)
        restore_alpha(info, rows);
    if (job.handle)
        tr_tiff_give_back(pool, job.handle);
    free(job.chunk);
    free(job.row);
    return ok;
}
