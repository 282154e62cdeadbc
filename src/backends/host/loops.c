/* Builds backends/cpu as C, for the vectors that the compiler has been told of. */
#include "backends/host/loops.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef tr_host_pixels pixel_reader;

#define global
#define SAMPLE_BYTES ((size_t)image->sample_bytes)
#define CHANNELS (image->channels)
#define LINEAR (image->decoded != NULL)
#define CORRECTED (image->correction != NULL)
#define MASKED (image->mask != NULL)
#define EXACT (SAMPLE_BYTES <= 2 && !LINEAR && !CORRECTED)
#define AS_MAP (settings->as_map)
#define PROJECTION (lens->projection)

#define PRAGMA(text) _Pragma(#text)
#define VECTORISE(sums) PRAGMA(omp simd sums)
#define VECTORISE_SHORTS
#define UNROLL PRAGMA(GCC unroll 8)
#define OUTLINE static __attribute__((noinline))
#define READ_AHEAD(address, bytes)                                                                 \
    __builtin_prefetch((const void *)((uintptr_t)(address) + (bytes)), 0, 3)

INLINE int64_t real_bits(double number)
{
    int64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

INLINE double real_from_bits(uint64_t bits)
{
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

/* These three come first, in this order, since the others use them. */
#include "backends/cpu/vectors.h"

#include "backends/cpu/runs.h"

#include "backends/cpu/summary.h"

#include "backends/cpu/batches.h"
#include "backends/cpu/counts.h"
#include "backends/cpu/hot_pixels.h"
#include "backends/cpu/light.h"
#include "backends/cpu/line_sums.h"
#include "backends/cpu/normals.h"
#include "backends/cpu/ranges.h"
#include "backends/cpu/reading.h"
#include "backends/cpu/rings.h"
#include "backends/cpu/spread.h"
#include "backends/cpu/weights.h"
#include "backends/cpu/whole_sums.h"

static void add_stats(void *accumulator, const pixel_reader *image, const void *settings,
                      uint32_t x, uint32_t right, uint32_t y)
{
    (void)settings;
    stats_add_row(accumulator, image, x, right, y);
}

/* Defines a tr_host_add_row for a loop whose accumulator and settings have types. */
#define UNTYPED(name, loop)                                                                        \
    static void name(void *accumulator, const pixel_reader *image, const void *settings,           \
                     uint32_t x, uint32_t right, uint32_t y)                                       \
    {                                                                                              \
        loop(accumulator, image, settings, x, right, y);                                           \
    }

UNTYPED(add_normals, normal_add_row)
UNTYPED(add_moments, moments_add_row)
UNTYPED(add_rings, rings_add_row)
UNTYPED(add_ring_stats, ring_stats_add_row)

const tr_host_loops TR_HOST_LOOPS = {
    .read_rows = read_rows,
    .read_values = read_values,
    .add_to_columns = add_to_columns,
    .add_whole_tile = add_whole_tile,
    .add_linear_tile = add_linear_tile,
    .spread_tile = spread_tile,
    .measure_slice = measure_slice,
    .weigh_slice = weigh_slice,
    .count_row = count_row,
    .select_row = select_row,
    .any_in_row = any_in_row,
    .normal_add_each = normal_add_each,
    .stats_add_row = add_stats,
    .normal_add_row = add_normals,
    .moments_add_row = add_moments,
    .rings_add_row = add_rings,
    .rings_finish = rings_finish,
    .ring_stats_add_row = add_ring_stats,
};
