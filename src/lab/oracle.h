/* The right answers, by the plainest loops over the pixels, sharing no code with what they check.
 * Each is worked out when first asked for, and kept. */
#pragma once

#include "backends/shared.h"
#include "model/image.h"
#include "model/mask.h"

#include <math.h>

#define TR_LAB_LARGEST_STEP 8

typedef struct {
    double sum;       /* of the finite values; exact for integers */
    double magnitude; /* of their absolute values */
    double min, max;
    double first, deviations,
        squares; /* the last two are of the differences from the first value */
    uint32_t count;
} tr_lab_line;

static inline void tr_lab_line_add(tr_lab_line *line, double value)
{
    if (!isfinite(value))
        return;
    if (line->count++ == 0)
        line->first = line->min = line->max = value;
    line->sum += value;
    line->magnitude += fabs(value);
    line->min = TR_MIN(line->min, value);
    line->max = TR_MAX(line->max, value);
    line->deviations += value - line->first;
    line->squares += (value - line->first) * (value - line->first);
}

/* Of the finite values. Positions count pixels in reading order, and the first of equals wins. */
typedef struct {
    uint64_t count;
    double mean, sd;
    double min, max;
    double runner_up; /* the largest value below `max`, or −∞ */
    uint64_t min_at, max_at;
} tr_lab_summary;

typedef struct {
    double x, y, z; /* the sum of the unit normals */
    uint64_t count;
} tr_lab_normal;

/* Starts with an image and perhaps how to read it, all of which it owns, and nothing else. A pixel
 * that the mask leaves out is taken as a NaN, except by the checksum and as the neighbour of a
 * height. Colours are taken as their Rec. 709 luma, except by the normals. */
typedef struct {
    tr_image *image;
    tr_mask *mask;
    tr_image *dark, *flat; /* both, or neither */
    double *light;         /* what each sample stands for, if they are to be decoded */
    double flat_level;
    tr_lab_line *lines;
    bool has_checksum, has_summary, has_normal[TR_LAB_LARGEST_STEP + 1];
    uint32_t checksum;
    tr_lab_summary summary;
    tr_lab_normal normals[TR_LAB_LARGEST_STEP + 1];
} tr_lab_oracle;

/* Leaves {0}. */
void tr_lab_oracle_clear(tr_lab_oracle *oracle);

/* One pixel. With a flat field, only once the lines have been asked for. */
double tr_lab_oracle_value(const tr_lab_oracle *oracle, uint32_t x, uint32_t y);

/* The columns, then the rows. */
const tr_lab_line *tr_lab_oracle_lines(tr_lab_oracle *oracle, tr_error *error);

/* Each row's bytes, added up as little-endian 32-bit words. */
uint32_t tr_lab_oracle_checksum(tr_lab_oracle *oracle);

const tr_lab_summary *tr_lab_oracle_summary(tr_lab_oracle *oracle);

/* Over every `step`th pixel of every `step`th row: of a normal map, or of grey read as heights. */
const tr_lab_normal *tr_lab_oracle_normal(tr_lab_oracle *oracle, uint32_t step);

/* The default scale of grey read as heights. */
static inline double tr_lab_height_scale(const tr_image *image)
{
    return image->info.sample == TR_SAMPLE_U16 ? 1.0 / 257 : 1;
}

/* Counts the values in each of `bins` bins, between `bins` + 1 rising edges. A bin is half-open,
 * but for the last. The caller frees the counts. */
uint64_t *tr_lab_oracle_histogram(const tr_lab_oracle *oracle, const double *edges, uint32_t bins,
                                  tr_error *error);

/* oracle_places.c */

/* The rings about a point, from ring 0 to the last with a pixel. The caller frees them. */
tr_lab_line *tr_lab_oracle_rings(const tr_lab_oracle *oracle, double x, double y, uint32_t *count,
                                 tr_error *error);

/* Weighted moments, as the settings describe them. `sizes` gets the sums of the terms' magnitudes.
 */
tr_moments_accumulator tr_lab_oracle_moments(const tr_lab_oracle *oracle,
                                             const tr_moments_settings *area,
                                             tr_moments_accumulator *sizes);

/* The sum of value × sin θ / θ × cos θ, where θ grows by `step` for each pixel from x, y. Only its
 * sum, magnitude and count are filled in. */
tr_lab_line tr_lab_oracle_illuminance(const tr_lab_oracle *oracle, double x, double y, double step);
