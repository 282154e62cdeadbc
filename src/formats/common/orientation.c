#include "formats/common/orientation.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "formats/common/samples.h"

#include <string.h>

#define TURN_BAND_ROWS 32

tr_orientation tr_orientation_from_number(uint32_t number)
{
    const bool valid =
        number >= TR_ORIENTATION_UPRIGHT && number <= TR_ORIENTATION_TURNED_ANTICLOCKWISE;
    return valid ? (tr_orientation)number : TR_ORIENTATION_UPRIGHT;
}

static tr_mosaic turn_mosaic(tr_orientation orientation, const tr_image_info *stored)
{
    const bool from_right = orientation == TR_ORIENTATION_MIRRORED ||
                            orientation == TR_ORIENTATION_TURNED_180 ||
                            orientation >= TR_ORIENTATION_TRANSVERSE;
    const bool from_bottom = tr_orientation_reverses_rows(orientation) ||
                             orientation == TR_ORIENTATION_TURNED_CLOCKWISE ||
                             orientation == TR_ORIENTATION_TRANSVERSE;
    const uint32_t x = tr_mosaic_red_x(stored->mosaic) + (from_right ? stored->width - 1 : 0);
    const uint32_t y = tr_mosaic_red_y(stored->mosaic) + (from_bottom ? stored->height - 1 : 0);
    const bool swaps = tr_orientation_swaps_axes(orientation);
    return tr_mosaic_with_red_at(swaps ? y : x, swaps ? x : y);
}

void tr_orientation_describe(tr_orientation orientation, tr_image_info *info)
{
    static const char *const notes[] = {
        [TR_ORIENTATION_MIRRORED] = "mirrored left to right",
        [TR_ORIENTATION_TURNED_180] = "turned 180°",
        [TR_ORIENTATION_FLIPPED] = "flipped top to bottom",
        [TR_ORIENTATION_TRANSPOSED] = "turned 90° clockwise and mirrored",
        [TR_ORIENTATION_TURNED_CLOCKWISE] = "turned 90° clockwise",
        [TR_ORIENTATION_TRANSVERSE] = "turned 90° anticlockwise and mirrored",
        [TR_ORIENTATION_TURNED_ANTICLOCKWISE] = "turned 90° anticlockwise",
    };
    if (notes[orientation])
        tr_image_info_add_note(info, "%s", notes[orientation]);
    if (info->mosaic)
        info->mosaic = turn_mosaic(orientation, info);
    if (tr_orientation_swaps_axes(orientation)) {
        const tr_image_info stored = *info;
        info->width = stored.height;
        info->height = stored.width;
        info->scale.x = stored.scale.y;
        info->scale.y = stored.scale.x;
    }
}

static void reverse_items(uint8_t *items, size_t count, size_t size)
{
    for (size_t i = 0; i < count / 2; i++) {
        uint8_t *restrict low = items + i * size;
        uint8_t *restrict high = items + (count - 1 - i) * size;
        for (size_t byte = 0; byte < size; byte++) {
            const uint8_t kept = low[byte];
            low[byte] = high[byte];
            high[byte] = kept;
        }
    }
}

void tr_orient_rows(tr_orientation orientation, const tr_image_info *info, void *pixels,
                    uint32_t count)
{
    const size_t row_bytes = tr_row_bytes(info);
    if (tr_orientation_reverses_rows(orientation))
        reverse_items(pixels, count, row_bytes);
    if (orientation == TR_ORIENTATION_MIRRORED || orientation == TR_ORIENTATION_TURNED_180)
        for (uint32_t y = 0; y < count; y++)
            reverse_items((uint8_t *)pixels + y * row_bytes, info->width, row_bytes / info->width);
}

typedef struct {
    const tr_image *stored;
    tr_image *displayed;
    bool first_row_at_right;
    bool first_column_at_bottom;
} turning;

/* A band at a time, so that each stored cache line is fetched once. */
static void turn_band(void *context, uint32_t band, uint32_t thread)
{
    (void)thread;
    const turning *job = context;
    const uint32_t width = job->displayed->info.width;
    const uint32_t height = job->displayed->info.height;
    const size_t size = job->displayed->row_bytes / width;
    const uint32_t end = TR_MIN((band + 1) * TURN_BAND_ROWS, height);
    for (uint32_t x = 0; x < width; x++) {
        const uint8_t *row = tr_image_row(job->stored, job->first_row_at_right ? width - 1 - x : x);
        for (uint32_t y = band * TURN_BAND_ROWS; y < end; y++)
            memcpy((uint8_t *)tr_image_row(job->displayed, y) + x * size,
                   row + (job->first_column_at_bottom ? height - 1 - y : y) * size, size);
    }
}

void tr_orient_image(tr_orientation orientation, const tr_image *stored, tr_image *displayed)
{
    turning job = {
        .stored = stored,
        .displayed = displayed,
        .first_row_at_right = orientation == TR_ORIENTATION_TURNED_CLOCKWISE ||
                              orientation == TR_ORIENTATION_TRANSVERSE,
        .first_column_at_bottom = orientation >= TR_ORIENTATION_TRANSVERSE,
    };
    tr_parallel_for((uint32_t)tr_divide_up(displayed->info.height, TURN_BAND_ROWS), turn_band,
                    &job);
}
