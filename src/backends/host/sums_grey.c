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

/* A few rows of a tile, and their rows of the mask if there is one. `wide` is for 16-bit samples.
 */
typedef struct {
    const uint8_t *stored;
    const uint64_t *bits;
    size_t pitch, mask_pitch;
    uint32_t lead; /* the bit of the first pixel */
    uint32_t count;
    bool wide;
} tile_rows;

/* The bits for the vector at byte `at` of a row. */
TR_INLINE uint64_t held_at(const tile_rows *rows, const uint64_t *bits, size_t at)
{
    return TR_MASK_BITS(bits, rows->lead + (uint32_t)(at >> rows->wide), 64 >> rows->wide);
}

/* Zeroes the samples that the mask leaves out. */
TR_INLINE void keep_held(tr_host_words *words, uint64_t held, bool wide)
{
    uint32_t keep[LANES];
#pragma GCC unroll 1
    for (uint32_t lane = 0; lane < LANES; lane++)
        keep[lane] = wide ? TR_BITS_TO_SHORTS((uint32_t)held >> 2 * lane)
                          : TR_BITS_TO_BYTES((lane < 8 ? (uint32_t)held : (uint32_t)(held >> 32)) >>
                                             4 * lane % 32);
    tr_host_words kept;
    memcpy(&kept, keep, sizeof kept);
    *words &= kept;
}

/* Adds the vector at byte `at` of each row. */
TR_INLINE void add_vectors(const tile_rows *rows, size_t at, size_t ahead, bool masked,
                           parted_columns *restrict parted, tr_host_words sums[STEP])
{
    const size_t vector = at / sizeof(tr_host_words);
    tr_host_words even = parted->even[vector], odd = parted->odd[vector];
#pragma GCC unroll 8
    for (size_t row = 0; row < rows->count; row++) {
        __builtin_prefetch(rows->stored + row * rows->pitch + at + ahead, 0, 3);
        tr_host_words words;
        memcpy(&words, rows->stored + row * rows->pitch + at, sizeof words);
        if (masked)
            keep_held(&words, held_at(rows, rows->bits + row * rows->mask_pitch, at), rows->wide);
        const tr_host_words first = rows->wide ? words & 0xFFFF : words & 0x00FF00FF;
        const tr_host_words second = rows->wide ? words >> 16 : words >> 8 & 0x00FF00FF;
        even += first;
        odd += second;
        sums[row] += first + second;
    }
    parted->even[vector] = even;
    parted->odd[vector] = odd;
}

/* The columns that the mask holds in all the rows, and those that it holds in none. Only vectors
 * that are in neither, on its border, pay for the mask. */
TR_INLINE void compare_mask_rows(const tile_rows *rows, size_t width, uint64_t *restrict all,
                                 uint64_t *restrict none)
{
    for (size_t word = 0; word * 64 < rows->lead + width; word++) {
        uint64_t every = UINT64_MAX, some = 0;
        for (size_t row = 0; row < rows->count; row++) {
            every &= rows->bits[row * rows->mask_pitch + word];
            some |= rows->bits[row * rows->mask_pitch + word];
        }
        all[word] = every;
        none[word] = ~some;
    }
}

/* Adds up to STEP rows of a tile. What is left of a row after the whole vectors goes to `columns`.
 */
TR_INLINE void add_rows(const tr_image *image, const tr_mask *mask, tr_rect area, bool wide,
                        parted_columns *restrict parted, uint32_t *restrict columns,
                        tr_total *row_totals)
{
    const uint32_t left = (uint32_t)area.x, top = (uint32_t)area.y, rows = area.height;
    const uint8_t *stored = (uint8_t *)tr_image_row(image, top) + (left << wide);
    const size_t pitch = image->row_bytes, width = area.width;
    const tile_rows step = {stored,    mask ? tr_mask_word(mask, left, top) : NULL,
                            pitch,     mask ? mask->row_words : 0,
                            left % 64, rows,
                            wide};
    uint64_t all[VECTORS + 1], none[VECTORS + 1];
    if (mask)
        compare_mask_rows(&step, width, all, none);
    const size_t vector = sizeof(tr_host_words), bytes = (width << wide) / vector * vector;
    tr_host_words sums[STEP] = {{0}};
    for (size_t at = 0; at < bytes; at += vector) {
        /* Near the tile's right edge, what comes next is the start of the next step's rows. */
        const size_t ahead =
            TR_READ_AHEAD + (at + TR_READ_AHEAD < bytes ? 0 : rows * pitch - bytes);
        if (!mask || held_at(&step, all, at) == UINT64_MAX)
            add_vectors(&step, at, ahead, false, parted, sums);
        else if (held_at(&step, none, at) != UINT64_MAX)
            add_vectors(&step, at, ahead, true, parted, sums);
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
