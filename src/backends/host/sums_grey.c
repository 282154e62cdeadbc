/* Column and row sums of grey integers. Each 32-bit word holds two or four pixels, and masks and
 * shifts part them, which is cheaper than widening. A tile's column sums stay parted like that, in
 * the first-level cache, for as many rows as 16 bits are sure to hold of 8-bit values. */
#include "backends/host/internal.h"

#include <string.h>

enum {
    STEP = 8,
    LANES = 16,
    PARTED_ROWS = 256,
    VECTORS = TR_CPU_GREY_TILE_BYTES / sizeof(tr_host_words),
};

typedef struct {
    tr_host_words even[VECTORS], odd[VECTORS];
} parted_columns;

/* Zeroes the samples that the mask leaves out. `wide` is for 16-bit samples. */
TR_INLINE void keep_held(tr_host_words *words, uint64_t held, bool wide)
{
    if (held == UINT64_MAX)
        return;
    static const tr_host_words lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const tr_host_words upper = -(lanes / 8);
    *words &=
        wide ? TR_BITS_TO_SHORTS((uint32_t)held >> 2 * lanes)
             : TR_BITS_TO_BYTES((((uint32_t)held & ~upper) | ((uint32_t)(held >> 32) & upper)) >>
                                4 * lanes % 32);
}

/* Adds up to STEP rows of a tile. What is left of a row after the whole vectors goes to `columns`.
 */
TR_INLINE void add_rows(const tr_image *image, const tr_mask *mask, tr_rect area, bool wide,
                        parted_columns *restrict parted, uint32_t *restrict columns,
                        tr_total *row_totals)
{
    const uint32_t left = (uint32_t)area.x, top = (uint32_t)area.y, rows = area.height;
    const uint8_t *stored = (uint8_t *)tr_image_row(image, top) + (left << wide);
    const uint64_t *bits = mask ? tr_mask_word(mask, left, top) : NULL;
    const size_t pitch = image->row_bytes, mask_pitch = mask ? mask->row_words : 0,
                 width = area.width;
    const size_t vector = sizeof(tr_host_words), bytes = (width << wide) / vector * vector;
    tr_host_words sums[STEP] = {{0}};
    for (size_t at = 0; at < bytes; at += vector) {
        /* Near the tile's right edge, what comes next is the start of the next step's rows. */
        const size_t ahead =
            TR_READ_AHEAD + (at + TR_READ_AHEAD < bytes ? 0 : rows * pitch - bytes);
        tr_host_words even = parted->even[at / vector], odd = parted->odd[at / vector];
#pragma GCC unroll 8
        for (size_t row = 0; row < rows; row++) {
            __builtin_prefetch(stored + row * pitch + at + ahead, 0, 3);
            tr_host_words words;
            memcpy(&words, stored + row * pitch + at, sizeof words);
            if (mask)
                keep_held(&words,
                          tr_mask_bits(bits + row * mask_pitch, left % 64 + (uint32_t)(at >> wide),
                                       64 >> wide),
                          wide);
            const tr_host_words first = wide ? words & 0xFFFF : words & 0x00FF00FF;
            const tr_host_words second = wide ? words >> 16 : words >> 8 & 0x00FF00FF;
            even += first;
            odd += second;
            sums[row] += first + second;
        }
        parted->even[at / vector] = even;
        parted->odd[at / vector] = odd;
    }
    for (uint32_t row = 0; row < rows; row++) {
        const tr_host_words lanes = wide ? sums[row] : (sums[row] & 0xFFFF) + (sums[row] >> 16);
        uint32_t sum = 0;
        for (size_t lane = 0; lane < LANES; lane++)
            sum += lanes[lane];
        const void *line = stored + row * pitch;
        for (size_t x = bytes >> wide; x < width; x++) {
            if (!tr_mask_holds(mask, left + (uint32_t)x, top + row))
                continue;
            const uint32_t value = wide ? ((const uint16_t *)line)[x] : ((const uint8_t *)line)[x];
            columns[x] += value;
            sum += value;
        }
        row_totals[row].whole += sum;
    }
}

TR_INLINE void add_parted(const parted_columns *restrict parted, size_t vectors, bool wide,
                          uint32_t *restrict columns)
{
    const uint32_t *even = (const uint32_t *)parted->even, *odd = (const uint32_t *)parted->odd;
    for (size_t word = 0; wide && word < vectors * LANES; word++) {
        columns[2 * word] += even[word];
        columns[2 * word + 1] += odd[word];
    }
    for (size_t word = 0; !wide && word < vectors * LANES; word++) {
        columns[4 * word] += even[word] & 0xFFFF;
        columns[4 * word + 1] += odd[word] & 0xFFFF;
        columns[4 * word + 2] += even[word] >> 16;
        columns[4 * word + 3] += odd[word] >> 16;
    }
}

TR_VECTORISED static void add_tile(const tr_job *job, tr_rect tile, uint32_t *columns,
                                   tr_total *row_totals)
{
    const tr_image *image = job->image;
    const tr_mask *mask = job->mask;
    const bool wide = image->info.sample == TR_SAMPLE_U16;
    const size_t vectors = ((size_t)tile.width << wide) / sizeof(tr_host_words);
    parted_columns parted;
    memset(parted.even, 0, vectors * sizeof *parted.even);
    memset(parted.odd, 0, vectors * sizeof *parted.odd);
    /* Inlined with constants, each case becomes its own vector loop. */
    uint32_t row = 0;
    for (; row + STEP <= tile.height; row += STEP) {
        const tr_rect step = {tile.x, tile.y + (int32_t)row, tile.width, STEP};
        if (!mask && wide)
            add_rows(image, NULL, step, true, &parted, columns, row_totals + row);
        else if (!mask)
            add_rows(image, NULL, step, false, &parted, columns, row_totals + row);
        else if (wide)
            add_rows(image, mask, step, true, &parted, columns, row_totals + row);
        else
            add_rows(image, mask, step, false, &parted, columns, row_totals + row);
    }
    for (; row < tile.height; row++)
        add_rows(image, mask, (tr_rect){tile.x, tile.y + (int32_t)row, tile.width, 1}, wide,
                 &parted, columns, row_totals + row);
    add_parted(&parted, vectors, wide, columns);
}

void tr_host_add_grey(const tr_job *job, tr_rect area, uint32_t *columns, tr_total *row_totals)
{
    const uint32_t across =
        TR_CPU_GREY_TILE_BYTES / (uint32_t)tr_sample_size(job->image->info.sample);
    for (uint32_t y = 0; y < area.height; y += PARTED_ROWS)
        for (uint32_t x = 0; x < area.width; x += across) {
            const tr_rect tile = {area.x + (int32_t)x, area.y + (int32_t)y,
                                  TR_MIN(area.width - x, across),
                                  TR_MIN(area.height - y, PARTED_ROWS)};
            add_tile(job, tile, columns + x, row_totals + y);
        }
}
