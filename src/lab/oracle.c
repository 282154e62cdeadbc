#include "lab/oracle.h"

#include "base/memory.h"
#include "base/parallel.h"

#include <math.h>
#include <stdlib.h>

enum {
    BANDS = 64, /* of rows; each has its own answer, and those are merged in order */
};

static uint32_t band_top(const tr_image *image, uint32_t band)
{
    return (uint32_t)((uint64_t)image->info.height * band / BANDS);
}

static double light_at(const tr_lab_oracle *oracle, uint32_t x, uint32_t y, uint32_t channel)
{
    const double sample = tr_image_sample(oracle->image, x, y, channel);
    return oracle->light ? oracle->light[(uint32_t)sample] : sample;
}

static double flat_at(const tr_lab_oracle *oracle, uint32_t x, uint32_t y)
{
    return tr_image_sample(oracle->flat, x, y, 0) - tr_image_sample(oracle->dark, x, y, 0);
}

double tr_lab_oracle_value(const tr_lab_oracle *oracle, uint32_t x, uint32_t y)
{
    if (!tr_mask_holds(oracle->mask, x, y))
        return NAN;
    const double first = light_at(oracle, x, y, 0);
    if (oracle->image->info.channels >= 3)
        return 0.2126 * first + 0.7152 * light_at(oracle, x, y, 1) +
               0.0722 * light_at(oracle, x, y, 2);
    return oracle->flat ? (first - tr_image_sample(oracle->dark, x, y, 0)) * oracle->flat_level /
                              flat_at(oracle, x, y)
                        : first;
}

void tr_lab_oracle_clear(tr_lab_oracle *oracle)
{
    tr_image_unref(oracle->image);
    tr_mask_unref(oracle->mask);
    tr_image_unref(oracle->dark);
    tr_image_unref(oracle->flat);
    free(oracle->light);
    free(oracle->lines);
    *oracle = (tr_lab_oracle){0};
}

const tr_lab_line *tr_lab_oracle_lines(tr_lab_oracle *oracle, tr_error *error)
{
    const tr_image *image = oracle->image;
    const uint32_t width = image->info.width, height = image->info.height;
    if (oracle->lines)
        return oracle->lines;
    tr_lab_line *lines = oracle->lines = tr_alloc(width + height, sizeof *lines, error);
    for (uint32_t y = 0; oracle->flat && y < height; y++) {
        double row = 0;
        for (uint32_t x = 0; x < width; x++)
            row += flat_at(oracle, x, y);
        oracle->flat_level += row / width / height;
    }
    for (uint32_t y = 0; lines && y < height; y++) {
        tr_lab_line row = {0};
        for (uint32_t x = 0; x < width; x++) {
            const double value = tr_lab_oracle_value(oracle, x, y);
            tr_lab_line_add(&lines[x], value);
            tr_lab_line_add(&row, value);
        }
        lines[width + y] = row;
    }
    return lines;
}

uint32_t tr_lab_oracle_checksum(tr_lab_oracle *oracle)
{
    const tr_image *image = oracle->image;
    for (uint32_t y = 0; !oracle->has_checksum && y < image->info.height; y++) {
        const uint8_t *bytes = tr_image_row(image, y);
        uint32_t sum = 0;
        for (uint32_t at = 0; at < image->row_bytes; at++)
            sum += (uint32_t)bytes[at] << 8 * (at % 4);
        oracle->checksum += sum;
    }
    oracle->has_checksum = true;
    return oracle->checksum;
}

static void meet(tr_lab_summary *summary, double value, uint64_t at)
{
    if (value < summary->min) {
        summary->min = value;
        summary->min_at = at;
    }
    if (value > summary->max) {
        summary->runner_up = summary->max;
        summary->max = value;
        summary->max_at = at;
    } else if (value > summary->runner_up && value < summary->max) {
        summary->runner_up = value;
    }
}

static double squared_deviations(const tr_lab_oracle *oracle, double mean)
{
    const tr_image *image = oracle->image;
    double all = 0;
    for (uint32_t y = 0; y < image->info.height; y++) {
        double row = 0;
        for (uint32_t x = 0; x < image->info.width; x++) {
            const double deviation = tr_lab_oracle_value(oracle, x, y) - mean;
            if (isfinite(deviation))
                row += deviation * deviation;
        }
        all += row;
    }
    return all;
}

const tr_lab_summary *tr_lab_oracle_summary(tr_lab_oracle *oracle)
{
    if (oracle->has_summary)
        return &oracle->summary;
    const tr_image *image = oracle->image;
    tr_lab_summary summary = {.min = INFINITY, .max = -INFINITY, .runner_up = -INFINITY};
    double sum = 0;
    for (uint32_t y = 0; y < image->info.height; y++) {
        double row = 0;
        for (uint32_t x = 0; x < image->info.width; x++) {
            const double value = tr_lab_oracle_value(oracle, x, y);
            if (!isfinite(value))
                continue;
            meet(&summary, value, (uint64_t)y * image->info.width + x);
            summary.count++;
            row += value;
        }
        sum += row;
    }
    summary.mean = sum / (double)summary.count;
    summary.sd = sqrt(squared_deviations(oracle, summary.mean) / ((double)summary.count - 1));
    oracle->summary = summary;
    oracle->has_summary = true;
    return &oracle->summary;
}

/* False for a pixel that is skipped. */
static bool normal_at(const tr_image *image, uint32_t x, uint32_t y, double normal[3])
{
    const tr_image_info *info = &image->info;
    if (info->channels >= 3) {
        for (uint32_t axis = 0; axis < 3; axis++)
            normal[axis] = 2 * tr_image_sample(image, x, y, axis) / info->full_scale - 1;
        return true;
    }
    const uint32_t left = x > 0 ? x - 1 : x, right = x + 1 < info->width ? x + 1 : x;
    const uint32_t above = y > 0 ? y - 1 : y, below = y + 1 < info->height ? y + 1 : y;
    const double across = tr_image_sample(image, right, y, 0) - tr_image_sample(image, left, y, 0);
    const double up = tr_image_sample(image, x, above, 0) - tr_image_sample(image, x, below, 0);
    normal[0] = -across * tr_lab_height_scale(image) / TR_MAX(right - left, 1);
    normal[1] = -up * tr_lab_height_scale(image) / TR_MAX(below - above, 1);
    normal[2] = 1;
    return isfinite(tr_image_sample(image, x, y, 0));
}

typedef struct {
    const tr_image *image;
    const tr_mask *mask;
    uint32_t step;
    tr_lab_normal bands[BANDS];
} averaging;

static void average_band(void *context, uint32_t band, uint32_t thread)
{
    (void)thread;
    averaging *work = context;
    const tr_image *image = work->image;
    tr_lab_normal sum = {0};
    for (uint32_t y = (uint32_t)tr_round_up(band_top(image, band), work->step);
         y < band_top(image, band + 1); y += work->step)
        for (uint32_t x = 0; x < image->info.width; x += work->step) {
            double n[3];
            const bool usable = normal_at(image, x, y, n) && tr_mask_holds(work->mask, x, y);
            const double length = sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
            if (usable && isfinite(length) && length >= 0.1)
                sum = (tr_lab_normal){sum.x + n[0] / length, sum.y + n[1] / length,
                                      sum.z + n[2] / length, sum.count + 1};
        }
    work->bands[band] = sum;
}

const tr_lab_normal *tr_lab_oracle_normal(tr_lab_oracle *oracle, uint32_t step)
{
    tr_lab_normal *sum = &oracle->normals[step];
    if (oracle->has_normal[step])
        return sum;
    averaging work = {.image = oracle->image, .mask = oracle->mask, .step = step};
    tr_parallel_for(BANDS, average_band, &work);
    for (const tr_lab_normal *band = work.bands; band < work.bands + BANDS; band++)
        *sum = (tr_lab_normal){sum->x + band->x, sum->y + band->y, sum->z + band->z,
                               sum->count + band->count};
    oracle->has_normal[step] = true;
    return sum;
}

typedef struct {
    const tr_lab_oracle *oracle;
    const double *edges;
    uint32_t bins;
    uint64_t *counts; /* `bins` for each band */
} counting;

static void count_band(void *context, uint32_t band, uint32_t thread)
{
    (void)thread;
    const counting *work = context;
    const tr_image *image = work->oracle->image;
    const double *edges = work->edges, low = edges[0], high = edges[work->bins];
    const double bins_per_unit = high > low ? work->bins / (high - low) : 0;
    for (uint32_t y = band_top(image, band); y < band_top(image, band + 1); y++)
        for (uint32_t x = 0; x < image->info.width; x++) {
            const double value = tr_lab_oracle_value(work->oracle, x, y);
            if (!(value >= low && value <= high))
                continue;
            /* Only a guess: the edges decide. */
            uint32_t bin = TR_MIN((uint32_t)((value - low) * bins_per_unit), work->bins - 1);
            while (value < edges[bin])
                bin--;
            while (bin + 1 < work->bins && value >= edges[bin + 1])
                bin++;
            work->counts[(size_t)band * work->bins + bin]++;
        }
}

uint64_t *tr_lab_oracle_histogram(const tr_lab_oracle *oracle, const double *edges, uint32_t bins,
                                  tr_error *error)
{
    counting work = {oracle, edges, bins,
                     tr_alloc((uint64_t)BANDS * bins, sizeof(uint64_t), error)};
    if (!work.counts)
        return NULL;
    tr_parallel_for(BANDS, count_band, &work);
    for (size_t at = bins; at < (size_t)BANDS * bins; at++)
        work.counts[at % bins] += work.counts[at];
    return work.counts;
}
