/* A started device: the reductions that every back end has. They return raw sums, which the
 * operations turn into tables, so the arithmetic after the last pixel is written once.
 *
 * In all of them a pixel that the job's mask leaves out acts as a NaN does. The one exception is a
 * height, which its neighbours' normals read whatever the mask says. */
#pragma once

#include "backends/job.h"
#include "backends/shared.h"
#include "backends/shared_glare.h"
#include "model/device_info.h"
#include "model/region.h"

typedef struct tr_device tr_device;

typedef enum {
    TR_AXIS_DEFAULT, /* the whole region; for a profile, its columns */
    TR_AXIS_COLUMNS,
    TR_AXIS_ROWS,
    TR_AXIS_FRAMES, /* one row for this frame, which a caller gathers over a stack */
} tr_axis;

/* The region's columns, then its rows. Zeroed by the caller. */
typedef struct {
    tr_total *totals;
    uint32_t *counts; /* of the values summed; may be left alone unless tr_job_may_skip */
} tr_sums;

/* A reduction that keeps an accumulator gives one for the whole region (TR_AXIS_DEFAULT), or one
 * for each of its columns or rows. It fills the caller's array. */
static inline uint32_t tr_accumulator_count(const tr_job *job, tr_axis axis)
{
    return axis == TR_AXIS_COLUMNS ? job->region.width
           : axis == TR_AXIS_ROWS  ? job->region.height
                                   : 1;
}

typedef bool tr_reduce_sums(tr_device *device, const tr_job *job, const tr_sums *sums,
                            tr_error *error);

/* Only for grey integers without a mask. Fills `lines` for the region's columns, then its rows. */
typedef bool tr_reduce_spread(tr_device *device, const tr_job *job, tr_spread *lines,
                              tr_error *error);

typedef bool tr_reduce_normal(tr_device *device, const tr_job *job,
                              const tr_normal_settings *settings, tr_axis axis,
                              tr_normal_accumulator *accumulators, tr_error *error);
typedef bool tr_reduce_stats(tr_device *device, const tr_job *job, tr_axis axis,
                             tr_stats_accumulator *accumulators, tr_error *error);

/* These add to an accumulator for each step or ring. `centres` holds four numbers for each step:
 * its x and y, and a unit vector across the line there. A point needs every pixel that it
 * interpolates, and those outside cost nothing. A line's accumulators are of measured values, and
 * never need dividing. Without their spread, rings have only sums and counts, and the first may
 * count the skipped pixels of all. */
typedef bool tr_reduce_line(tr_device *device, const tr_job *job, const tr_line_settings *line,
                            const double *centres, tr_stats_accumulator *accumulators,
                            tr_error *error);
typedef bool tr_reduce_radial(tr_device *device, const tr_job *job, const tr_rings *rings,
                              tr_stats_accumulator *accumulators, tr_error *error);

/* Adds to `counts`. There is one more threshold than there are bins. */
typedef bool tr_reduce_histogram(tr_device *device, const tr_job *job, const tr_bins *bins,
                                 const double *thresholds, uint64_t *counts, tr_error *error);

/* Whether a finite value is at least `least`. */
typedef bool tr_reduce_any(tr_device *device, const tr_job *job, double least, bool *found,
                           tr_error *error);

/* `mask`, unless NULL, gets a byte for each pixel of the region: 1 in the spot, else 0. */
typedef bool tr_reduce_spot(tr_device *device, const tr_job *job, const tr_spot_settings *settings,
                            tr_spot_accumulator *accumulator, uint8_t *mask, tr_error *error);

typedef bool tr_reduce_moments(tr_device *device, const tr_job *job,
                               const tr_moments_settings *settings,
                               tr_moments_accumulator *accumulator, tr_error *error);

/* Sets the pixels that count and whose value v is finite, with least ≤ v < beyond. The thresholds
 * are as from tr_job_threshold, and may be infinite. `selected` is fresh, and its box is the
 * region. */
typedef bool tr_reduce_select(tr_device *device, const tr_job *job, double least, double beyond,
                              tr_mask *selected, tr_error *error);

/* Fills an accumulator for each region. The job's region holds all their boxes. Regions may overlap
 * or be empty, and count + skipped is a region's area. sum_x and sum_y are 0 unless asked for. A
 * device may keep a reference to the list. */
typedef bool tr_reduce_regions(tr_device *device, const tr_job *job, const tr_regions *regions,
                               bool with_centroids, tr_region_accumulator *accumulators,
                               tr_error *error);

/* Fills an accumulator for each region, of which there is at least one. The job's region holds all
 * their boxes, and all their pixels are in view. A device may keep a reference to the list. */
typedef bool tr_reduce_glare(tr_device *device, const tr_job *job, const tr_regions *regions,
                             const tr_glare_settings *settings, tr_glare_accumulator *accumulators,
                             tr_error *error);

/* Reads the region's whole rows, and adds up each one's bytes as little-endian 32-bit words. */
typedef bool tr_read_all(tr_device *device, const tr_job *job, uint32_t *checksum, tr_error *error);

typedef struct {
    tr_reduce_sums *sums;
    tr_reduce_spread *spread;
    tr_reduce_normal *normal;
    tr_reduce_stats *stats;
    tr_reduce_line *line;
    tr_reduce_radial *radial;
    tr_reduce_histogram *histogram;
    tr_reduce_any *any;
    tr_reduce_spot *spot;
    tr_reduce_moments *moments;
    tr_reduce_select *select;
    tr_reduce_regions *regions;
    tr_reduce_glare *glare;
    tr_read_all *read_all;
    void (*close)(tr_device *device);
} tr_backend;

struct tr_device {
    const tr_backend *backend;
    tr_device_info info;
    uint64_t checked_image;  /* the last one whose sums were compared with the host's */
    uint64_t image_to_count; /* the last whose sums needed the finite values counted */
    size_t frame_bytes;      /* a pixel of the last correction, if held as its frames; else 0 */
    struct {
        uint64_t mask; /* its id */
        tr_rect region;
        uint32_t *counts;
    } counted; /* the last answer of tr_count_lines; closing the device frees it */
};
