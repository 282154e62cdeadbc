#include "render/standouts.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

/* In mean absolute deviations: about 6 sd of Gaussian noise, and within reach of a 2×2 cluster. */
#define STANDS_OUT 7.0

/* Rows of values, from row `top` of the image. */
typedef struct {
    double *values;
    uint32_t width;
    uint32_t height;
    uint32_t top;
} strip;

static int strongest_first(const void *a, const void *b)
{
    const double first = ((const tr_standout *)a)->strength;
    const double second = ((const tr_standout *)b)->strength;
    return (first < second) - (first > second);
}

static void keep_strongest(tr_standouts *standouts)
{
    qsort(standouts->pixels, standouts->count, sizeof *standouts->pixels, strongest_first);
    standouts->count = TR_MIN(standouts->count, TR_MAX_STANDOUTS);
}

/* Gives the pixels that are not finite the mean of the others, which it returns. */
static double mend(double *block, uint32_t count)
{
    double sum = 0;
    uint32_t finite = 0;
    for (uint32_t i = 0; i < count; i++)
        if (isfinite(block[i])) {
            sum += block[i];
            finite++;
        }
    const double mean = finite ? sum / finite : 0;
    for (uint32_t i = 0; finite < count && i < count; i++)
        block[i] = isfinite(block[i]) ? block[i] : mean;
    return mean;
}

static void search_block(tr_standouts *standouts, const strip *rows, uint32_t left, uint32_t width)
{
    double block[TR_STANDOUT_BLOCK * TR_STANDOUT_BLOCK];
    uint32_t count = 0;
    for (uint32_t y = 0; y < rows->height; y++)
        for (uint32_t x = 0; x < width; x++)
            block[count++] = rows->values[(size_t)y * rows->width + left + x];
    const double mean = mend(block, count);
    double deviations = 0, largest = 0;
    for (uint32_t i = 0; i < count; i++) {
        block[i] = fabs(block[i] - mean);
        deviations += block[i];
        largest = block[i] > largest ? block[i] : largest;
    }
    /* A lone pixel reaches only count / 2, which matters in a very thin image. */
    const double least = fmin(STANDS_OUT, 0.45 * count) * deviations / count;
    for (uint32_t i = 0; largest > least && i < count; i++) {
        if (block[i] <= least)
            continue;
        if (standouts->count == TR_COUNT(standouts->pixels))
            keep_strongest(standouts);
        standouts->pixels[standouts->count++] =
            (tr_standout){left + i % width, rows->top + i / width, block[i]};
    }
}

/* The last block of a side overlaps its neighbour, so that it is as large as the others. */
static bool find_standouts(tr_standouts *standouts, const tr_picture *picture,
                           tr_progress *progress, tr_error *error)
{
    const tr_image_info *info = &picture->image->info;
    const uint32_t side = TR_MIN(info->width, TR_STANDOUT_BLOCK);
    strip rows = {.width = info->width, .height = TR_MIN(info->height, TR_STANDOUT_BLOCK)};
    rows.values = tr_alloc((uint64_t)rows.width * rows.height, sizeof *rows.values, error);
    bool going = rows.values != NULL;
    for (uint32_t top = 0; going && top < info->height; top += rows.height) {
        rows.top = TR_MIN(top, info->height - rows.height);
        for (uint32_t y = 0; y < rows.height; y++)
            tr_picture_row(picture, rows.top + y, rows.values + (size_t)y * rows.width);
        for (uint32_t left = 0; left < rows.width; left += side)
            search_block(standouts, &rows, TR_MIN(left, rows.width - side), side);
        going = tr_progress_check(progress, error);
    }
    free(rows.values);
    keep_strongest(standouts);
    return going;
}

static bool mark_clipped(tr_standouts *standouts, const tr_picture *picture, tr_progress *progress,
                         tr_error *error)
{
    const tr_image *image = picture->image;
    const uint32_t side = TR_STANDOUT_BLOCK;
    standouts->blocks_across = (image->info.width + side - 1) / side;
    standouts->clipped =
        tr_alloc((image->info.height + side - 1) / side, standouts->blocks_across, error);
    for (uint32_t y = 0; standouts->clipped && y < image->info.height; y++) {
        if (!tr_progress_check(progress, error))
            return false;
        uint8_t *blocks = standouts->clipped + (size_t)(y / side) * standouts->blocks_across;
        for (uint32_t x = 0; x < image->info.width; x++)
            if (tr_pixel_is_clipped(picture, x, y))
                blocks[x / side] = (uint8_t)(1 + y % side * side + x % side);
    }
    return standouts->clipped != NULL;
}

tr_standouts *tr_standouts_new(const tr_picture *picture, tr_progress *progress, tr_error *error)
{
    tr_standouts *standouts = tr_alloc(1, sizeof *standouts, error);
    if (standouts && find_standouts(standouts, picture, progress, error) &&
        (!picture->saturated || mark_clipped(standouts, picture, progress, error)))
        return standouts;
    tr_standouts_free(standouts);
    return NULL;
}

void tr_standouts_free(tr_standouts *standouts)
{
    if (standouts)
        free(standouts->clipped);
    free(standouts);
}
