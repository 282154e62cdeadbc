#include "backends/line_counts.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    TILE_WORDS = 128,
    TILE_ROWS = 255, /* so that a byte holds a column's count */
};

/* Counts eight columns in each addition: byte b of `bytes[bit]` is for column 8 b + bit. */
static void count_tile(const tr_mask *mask, tr_rect tile, uint32_t *columns)
{
    const uint32_t lead = (uint32_t)tile.x % 64;
    const size_t across = tr_divide_up(lead + tile.width, 64);
    uint64_t bytes[8][TILE_WORDS + 1] = {{0}};
    for (uint32_t row = 0; row < tile.height; row++) {
        const uint64_t *words = tr_mask_word(mask, (uint32_t)tile.x, (uint32_t)tile.y + row);
        for (size_t bit = 0; bit < 8; bit++)
            for (size_t i = 0; i < across; i++)
                bytes[bit][i] += words[i] >> bit & 0x0101010101010101;
    }
    for (uint32_t x = 0, at = lead; x < tile.width; x++, at++)
        columns[x] += (uint8_t)(bytes[at % 8][at / 64] >> (at & 56));
}

static void count_lines(const tr_mask *mask, tr_rect region, uint32_t *counts)
{
    for (uint32_t y = 0; y < region.height; y += TILE_ROWS)
        for (uint32_t x = 0; x < region.width; x += 64 * TILE_WORDS)
            count_tile(mask,
                       (tr_rect){region.x + (int32_t)x, region.y + (int32_t)y,
                                 TR_MIN(region.width - x, 64 * TILE_WORDS),
                                 TR_MIN(region.height - y, TILE_ROWS)},
                       counts + x);
    for (uint32_t y = 0; y < region.height; y++)
        counts[region.width + y] = (uint32_t)tr_mask_count(
            mask, (tr_rect){region.x, region.y + (int32_t)y, region.width, 1});
}

bool tr_count_lines(tr_device *device, const tr_job *job, uint32_t *counts, tr_error *error)
{
    const tr_rect region = job->region;
    const size_t lines = region.width + region.height;
    if (!job->mask) {
        for (size_t x = 0; x < region.width; x++)
            counts[x] = region.height;
        for (size_t line = region.width; line < lines; line++)
            counts[line] = region.width;
        return true;
    }
    if (device->counted.mask != job->mask->id || !tr_rect_equal(device->counted.region, region)) {
        uint32_t *fresh = tr_alloc(lines, sizeof *fresh, error);
        if (!fresh)
            return false;
        count_lines(job->mask, region, fresh);
        free(device->counted.counts);
        device->counted.mask = job->mask->id;
        device->counted.region = region;
        device->counted.counts = fresh;
    }
    memcpy(counts, device->counted.counts, lines * sizeof *counts);
    return true;
}
