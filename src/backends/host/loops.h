/* The loops of backends/cpu, as built for one width of vector. Those files say what each does. */
#pragma once

#include "backends/shared_glare.h"

#include <stddef.h>

/* What a kernel's pixel_reader is, with the kind of pixel that a kernel has as constants. */
typedef struct {
    const uint8_t *pixels;
    const uint8_t *correction, *mask; /* or NULL */
    const double *decoded;            /* or NULL */
    tr_strip strip;
    uint32_t sample_bytes, channels;
} tr_host_pixels;

typedef void tr_host_add_row(void *accumulator, const tr_host_pixels *image, const void *settings,
                             uint32_t x, uint32_t right, uint32_t y);

typedef struct {
    uint32_t (*read_rows)(const tr_host_pixels *image, uint32_t top, uint32_t bottom);
    void (*read_values)(const tr_host_pixels *image, uint32_t x, uint32_t y, uint32_t count,
                        double *values);
    double (*add_to_columns)(const tr_host_pixels *image, uint32_t x, uint32_t y, uint32_t count,
                             double masked, double *columns, uint32_t *skipped,
                             uint32_t *row_skipped);
    void (*add_linear_tile)(const tr_host_pixels *image, uint32_t x, uint32_t y, uint32_t width,
                            uint32_t height, double *columns, double *rows);
    void (*add_whole_tile)(const tr_host_pixels *image, uint32_t x, uint32_t y, uint32_t width,
                           uint32_t height, uint64_t *columns, uint64_t *rows);
    void (*spread_tile)(const tr_host_pixels *image, uint32_t x, uint32_t y, uint32_t width,
                        uint32_t height, tr_spread_part *columns, tr_spread_part *rows);
    tr_region_accumulator (*measure_slice)(const tr_host_pixels *image, const tr_slice *slice,
                                           const tr_slice_run *runs, bool with_centroids);
    tr_glare_accumulator (*weigh_slice)(const tr_host_pixels *image, const tr_glare_settings *lens,
                                        const tr_slice *slice, const tr_slice_run *runs);
    void (*count_row)(const tr_host_pixels *image, const tr_bins *bins, const tr_bin_rule *rule,
                      const double *thresholds, uint32_t x, uint32_t right, uint32_t y,
                      uint32_t *counts, size_t apart);
    void (*select_row)(const tr_host_pixels *image, double least, double beyond, uint32_t x,
                       uint32_t right, uint32_t y, uint64_t *words);
    bool (*any_in_row)(const tr_host_pixels *image, double least, uint32_t x, uint32_t right,
                       uint32_t y);
    void (*normal_add_each)(tr_normal_accumulator *accumulators, const tr_host_pixels *image,
                            const tr_normal_settings *settings, uint32_t x, uint32_t y,
                            uint32_t count);
    void (*rings_finish)(tr_ring_sum *sums, const tr_host_pixels *image, const tr_rings *rings);
    tr_host_add_row *stats_add_row, *normal_add_row, *moments_add_row, *rings_add_row,
        *ring_stats_add_row;
} tr_host_loops;

/* The last two are only on x86-64. */
extern const tr_host_loops tr_host_loops_baseline, tr_host_loops_avx2, tr_host_loops_avx512;

/* The widest that this processor has. */
const tr_host_loops *tr_host_best_loops(void);
