#include "model/saturation.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/vectorised.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Some cameras write their settings into the first row or two, in values that no light can give. */
#define MOST_ROWS_ABOVE 2

/* A multiple of every number of channels, so that each lane sees one channel. */
#define LANES 192
#define ROWS_PER_TASK 32

/* Floats have no largest value to stop at, and in a bilevel image white is no fault. */
static double file_limit(const tr_image_info *info)
{
    if (info->saturation != 0)
        return info->saturation;
    return info->whole_numbers && info->full_scale > 1 ? info->full_scale : INFINITY;
}

bool tr_is_file_limit(const tr_image_info *info, double sample)
{
    return sample >= file_limit(info);
}

/* A sensor's bits are stored at the low end of a wider sample, or at the high end of 16 bits. */
bool tr_is_sensor_limit(const tr_image_info *info, double sample)
{
    if (info->declares_saturation || info->bits < 16 || tr_is_file_limit(info, sample) ||
        !(sample >= 255))
        return false;
    for (uint32_t bits = 8; bits <= 24; bits += 2)
        if (sample == (1U << bits) - 1 || (bits < 16 && sample == 65536 - (65536U >> bits)))
            return true;
    return false;
}

uint32_t tr_saturating_channels(const tr_image_info *info, const tr_mix *mix)
{
    if (mix->divisor > 1)
        return 7;
    const bool alpha = info->channels % 2 == 0 && mix->picked == info->channels - 1;
    return alpha ? 0 : 1U << mix->picked;
}

#define FIND_HIGHEST(type, lowest, is_finite)                                                      \
    do {                                                                                           \
        const type *samples = (const type *)tr_image_row(image, y) + first;                        \
        type lanes[LANES];                                                                         \
        for (size_t lane = 0; lane < LANES; lane++)                                                \
            lanes[lane] = (lowest);                                                                \
        for (size_t start = 0; start < count; start += LANES)                                      \
            for (size_t lane = 0, end = TR_MIN(count - start, LANES); lane < end; lane++) {        \
                const type sample = samples[start + lane];                                         \
                lanes[lane] = ((sample > lanes[lane]) & (is_finite)) ? sample : lanes[lane];       \
            }                                                                                      \
        type top = (lowest);                                                                       \
        for (uint32_t channel = 0; channel < stride; channel++)                                    \
            for (size_t lane = channel; channels >> channel & 1 && lane < LANES; lane += stride)   \
                top = lanes[lane] > top ? lanes[lane] : top;                                       \
        return top;                                                                                \
    } while (0)

TR_VECTORISED static double find_highest(const tr_image *image, uint32_t channels, uint32_t x,
                                         uint32_t y, uint32_t width)
{
    const uint32_t stride = image->info.channels;
    const size_t first = (size_t)x * stride, count = (size_t)width * stride;
    switch (image->info.sample) {
    case TR_SAMPLE_U8:
        FIND_HIGHEST(uint8_t, 0, true);
    case TR_SAMPLE_U16:
        FIND_HIGHEST(uint16_t, 0, true);
    case TR_SAMPLE_F32:
        FIND_HIGHEST(float, -INFINITY, sample <= FLT_MAX);
    default:
        FIND_HIGHEST(double, -INFINITY, sample <= DBL_MAX);
    }
}

/* Inlined with constants for the type and the stride, each case becomes its own loop. */
TR_INLINE uint64_t bits_of(const void *row, tr_sample type, size_t stride, size_t first,
                           uint32_t count, double level)
{
    const uint16_t whole = type <= TR_SAMPLE_U16 ? (uint16_t)ceil(fmax(level, 0)) : 0;
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t at = first + i * stride;
        const double real = type == TR_SAMPLE_F32   ? ((const float *)row)[at]
                            : type == TR_SAMPLE_F64 ? ((const double *)row)[at]
                                                    : 0;
        const bool reached = type == TR_SAMPLE_U8    ? ((const uint8_t *)row)[at] >= whole
                             : type == TR_SAMPLE_U16 ? ((const uint16_t *)row)[at] >= whole
                                                     : (real >= level) & (real <= DBL_MAX);
        bits |= (uint64_t)reached << i;
    }
    return bits;
}

/* One bit for each of up to 64 pixels from x, y, set if a measured channel reaches `level`. */
TR_VECTORISED static uint64_t bits_reaching(const tr_image *image, uint32_t channels, uint32_t x,
                                            uint32_t y, uint32_t count, double level)
{
    const void *row = tr_image_row(image, y);
    const size_t stride = image->info.channels;
    const tr_sample type = image->info.sample;
    uint64_t bits = 0;
    for (uint32_t channel = 0; channel < stride; channel++) {
        const size_t first = x * stride + channel;
        if (!(channels >> channel & 1))
            continue;
        if (type == TR_SAMPLE_U8)
            bits |= stride == 1 ? bits_of(row, TR_SAMPLE_U8, 1, first, count, level)
                                : bits_of(row, TR_SAMPLE_U8, stride, first, count, level);
        else if (type == TR_SAMPLE_U16)
            bits |= stride == 1 ? bits_of(row, TR_SAMPLE_U16, 1, first, count, level)
                                : bits_of(row, TR_SAMPLE_U16, stride, first, count, level);
        else
            bits |= bits_of(row, type, stride, first, count, level);
    }
    return bits;
}

tr_row_top tr_find_row_top(const tr_image *image, uint32_t channels, uint32_t x, uint32_t y,
                           uint32_t width)
{
    const tr_image_info *info = &image->info;
    tr_row_top top = {channels ? find_highest(image, channels, x, y, width) : -INFINITY, 0};
    if (!tr_is_file_limit(info, top.value) && !tr_is_sensor_limit(info, top.value))
        return top;
    const double level = fmin(top.value, file_limit(info));
    for (uint32_t done = 0; done < width; done += 64)
        top.count += (uint32_t)__builtin_popcountll(
            bits_reaching(image, channels, x + done, y, TR_MIN(width - done, 64), level));
    return top;
}

/* The sensor's limit at which the rows stop, or NaN. */
static double sensor_limit(const tr_image_info *info, const tr_row_top *tops, uint32_t rows)
{
    double level = NAN;
    for (uint32_t y = 0; y < rows; y++)
        if (tops[y].count > 0 && !tr_is_file_limit(info, tops[y].value))
            level = fmax(level, tops[y].value);
    uint64_t at = 0, above = 0;
    for (uint32_t y = 0; !isnan(level) && y < rows; y++) {
        at += tops[y].value == level ? tops[y].count : 0;
        above += tops[y].value > level;
    }
    /* Among few rows, the ones above may be the light itself. */
    const bool stops = above <= TR_MIN(MOST_ROWS_ABOVE, rows / 64);
    return stops && at >= TR_LEAST_AT_SENSOR_LIMIT ? level : NAN;
}

static bool is_saturated(const tr_image_info *info, tr_row_top top, double sensor)
{
    return tr_is_file_limit(info, top.value) || top.value == sensor;
}

uint64_t tr_count_saturated(const tr_image_info *info, const tr_row_top *tops, uint32_t rows)
{
    const double sensor = sensor_limit(info, tops, rows);
    uint64_t count = 0;
    for (uint32_t y = 0; y < rows; y++)
        count += is_saturated(info, tops[y], sensor) ? tops[y].count : 0;
    return count;
}

typedef struct {
    const tr_image *image;
    tr_image_info info; /* the image's, with the level that was given */
    uint32_t channels;
    const tr_mask *data;
    uint8_t *spare_rows; /* one for each thread, unless `data` is NULL */
    tr_row_top *tops;
    double sensor;
    tr_mask *mask; /* NULL while the tops are being found */
} search;

/* A row's samples, with 0 in the pixels that hold no data. */
static void *row_of_data(const search *work, uint32_t y, uint32_t thread)
{
    const tr_image *image = work->image;
    const uint32_t width = image->info.width;
    if (tr_mask_count(work->data, (tr_rect){0, (int32_t)y, width, 1}) == width)
        return tr_image_row(image, y);
    const size_t size = image->row_bytes / width;
    uint8_t *row = work->spare_rows + thread * image->row_bytes;
    memcpy(row, tr_image_row(image, y), image->row_bytes);
    for (uint32_t start = 0; start < width; start += 64)
        for (uint64_t rest = ~*tr_mask_word(work->data, start, y); rest != 0; rest &= rest - 1) {
            const uint32_t x = start + (uint32_t)__builtin_ctzll(rest);
            if (x < width)
                memset(row + x * size, 0, size);
        }
    return row;
}

static void search_rows(void *context, uint32_t task, uint32_t thread)
{
    const search *work = context;
    const tr_image_info *info = &work->info;
    tr_image row = {.info = *info};
    for (uint32_t y = task * ROWS_PER_TASK; y < TR_MIN((task + 1) * ROWS_PER_TASK, info->height);
         y++) {
        if (work->mask && !is_saturated(info, work->tops[y], work->sensor))
            continue;
        row.pixels = row_of_data(work, y, thread);
        if (!work->mask) {
            work->tops[y] = tr_find_row_top(&row, work->channels, 0, 0, info->width);
            continue;
        }
        const double level = fmin(work->tops[y].value, file_limit(info));
        for (uint32_t x = 0; x < info->width; x += 64)
            *tr_mask_word(work->mask, x, y) =
                bits_reaching(&row, work->channels, x, 0, TR_MIN(info->width - x, 64), level);
    }
}

static bool search_image(search *work, tr_error *error)
{
    const tr_image_info *info = &work->info;
    const uint32_t tasks = (uint32_t)tr_divide_up(info->height, ROWS_PER_TASK);
    tr_parallel_for(tasks, search_rows, work);
    if (tr_count_saturated(info, work->tops, info->height) == 0)
        return true;
    if (!(work->mask = tr_mask_new(tr_image_bounds(work->image), error)))
        return false;
    work->sensor = sensor_limit(info, work->tops, info->height);
    tr_parallel_for(tasks, search_rows, work);
    return true;
}

bool tr_find_saturated(const tr_image *image, uint32_t channels, double level, const tr_mask *data,
                       tr_mask **mask, tr_error *error)
{
    search work = {.image = image, .info = image->info, .channels = channels, .data = data};
    if (level != 0) {
        work.info.saturation = level;
        work.info.declares_saturation = true;
    }
    const bool done =
        (work.tops = tr_alloc(image->info.height, sizeof(tr_row_top), error)) &&
        (!data || (work.spare_rows = tr_alloc(tr_thread_count(), image->row_bytes, error))) &&
        search_image(&work, error);
    *mask = work.mask;
    free(work.tops);
    free(work.spare_rows);
    return done;
}
