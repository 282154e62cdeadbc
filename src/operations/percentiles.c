/* A percentile lies between the values of two ranks. Each rank is known to be in a range of values,
 * and one histogram after another narrows all the ranges together, until each is a single value
 * or they hold so few that those can be read. */
#include "operations/percentiles.h"

#include "base/memory.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The bins of one pass, which are enough for a bin to each value of 16 bits. */
#define BINS 65536

/* Up to this many pixels, reading them all costs less than setting up the bins. */
#define SMALL_AREA 65536

/* The most values that are read from a larger job. */
#define MOST_CANDIDATES (1 << 20)

/* A key is an integer that counts through all the values that a job can have, in order. */
typedef enum {
    KEYS_WHOLE,
    KEYS_FLOAT,
    KEYS_DOUBLE
} key_kind;

typedef struct {
    uint64_t rank;                 /* from 0 */
    int64_t low, high;             /* the keys of the closed range that holds it */
    uint64_t below;                /* how many values are under the range */
    uint64_t inside;               /* and how many are in it */
    uint32_t first_bin, bin_count; /* the range's, in this pass */
    uint64_t place;                /* its rank among the values that were read */
    double value;                  /* once it is found */
} target;

typedef struct {
    key_kind keys;
    target *targets; /* by rising rank, so their ranges rise too, and are equal or apart */
    size_t count;
    int64_t *edges; /* of the bins, as keys */
    double *thresholds;
    uint64_t *counts;
} narrowing;

/* The bits of a float's size count through the sizes in order. */
typedef union {
    float narrow;
    int32_t narrow_bits;
    double wide;
    int64_t wide_bits;
} float_bits;

static int64_t key_of(key_kind keys, double value)
{
    if (keys == KEYS_WHOLE)
        return (int64_t)value;
    const int64_t size = keys == KEYS_FLOAT ? (float_bits){.narrow = (float)fabs(value)}.narrow_bits
                                            : (float_bits){.wide = fabs(value)}.wide_bits;
    return value < 0 ? -size : size;
}

static double value_of(key_kind keys, int64_t key)
{
    if (keys == KEYS_WHOLE)
        return (double)key;
    const double size = keys == KEYS_FLOAT ? (float_bits){.narrow_bits = (int32_t)llabs(key)}.narrow
                                           : (float_bits){.wide_bits = llabs(key)}.wide;
    return key < 0 ? -size : size;
}

static key_kind keys_for(const tr_job *job, const tr_stats_accumulator *stats)
{
    if (tr_job_is_exact(job) || (tr_job_is_whole(job) && fmax(-stats->min, stats->max) < 0x1p53))
        return KEYS_WHOLE;
    const bool as_stored = job->mix.divisor == 1 && !job->mix.linear && !job->correction;
    return as_stored && job->image->info.sample == TR_SAMPLE_F32 ? KEYS_FLOAT : KEYS_DOUBLE;
}

static bool is_open(const target *each)
{
    return each->low < each->high;
}

static bool shares_range(const narrowing *work, size_t index)
{
    return index > 0 && work->targets[index - 1].low == work->targets[index].low;
}

/* Bins of equal width are the quickest to count into, so the first pass over floats has those.
 * Later ones have equally many keys in each, which bounds the passes however values are spread. */
static void split(const narrowing *work, target *range, uint32_t share, bool by_width)
{
    const uint64_t keys = (uint64_t)range->high - (uint64_t)range->low + 1;
    const uint32_t bins = range->bin_count = (uint32_t)TR_MIN(keys, share);
    const double low = value_of(work->keys, range->low);
    const double width = value_of(work->keys, range->high) - low;
    by_width = by_width && work->keys != KEYS_WHOLE && isfinite(width);
    int64_t *edges = work->edges + range->first_bin;
    for (uint32_t i = 0; i < bins; i++)
        edges[i] = by_width ? key_of(work->keys, low + width * ((double)i / bins))
                            : (int64_t)((uint64_t)range->low + keys / bins * i +
                                        tr_divide_up(keys % bins * i, bins));
    edges[bins] = range->high + 1;
}

/* Shares the bins among the open ranges, with one more for each gap between them. Returns how many
 * edges there are, which is 0 when all the ranks are found. */
static uint32_t place_edges(const narrowing *work, bool first_pass)
{
    size_t open = 0;
    for (size_t i = 0; i < work->count; i++)
        open += is_open(&work->targets[i]) && !shares_range(work, i);
    uint32_t edge_count = 0;
    for (size_t i = 0; open > 0 && i < work->count; i++) {
        target *each = &work->targets[i];
        if (shares_range(work, i)) {
            each->first_bin = each[-1].first_bin;
            each->bin_count = each[-1].bin_count;
        } else if (is_open(each)) {
            each->first_bin = edge_count;
            split(work, each, (uint32_t)TR_MAX(BINS / open, 2), first_pass);
            edge_count += each->bin_count + 1;
        }
    }
    return edge_count;
}

/* Moves each open target into the bin that holds its rank. False if the counts do not add up. */
static bool narrow_targets(const narrowing *work)
{
    for (target *each = work->targets; each < work->targets + work->count; each++) {
        if (!is_open(each))
            continue;
        const uint64_t end = each->below + each->inside;
        uint64_t below = each->below;
        for (uint32_t bin = each->first_bin; bin < each->first_bin + each->bin_count; bin++) {
            if (each->rank - below < work->counts[bin]) {
                each->low = work->edges[bin];
                each->high = work->edges[bin + 1] - 1;
                each->below = below;
                each->inside = work->counts[bin];
            }
            below += work->counts[bin];
        }
        if (below != end)
            return false;
    }
    return true;
}

/* Moves the values under `limit` to the front of a span, without a branch, and returns their end.
 */
static size_t partition(double *values, size_t from, size_t to, double limit)
{
    for (size_t i = from; i < to; i++) {
        const double value = values[i];
        values[i] = values[from];
        values[from] = value;
        from += value < limit;
    }
    return from;
}

/* Quickselect, for several ranks at once. The pivot's place is scrambled, so that no pattern in an
 * image makes it slow. */
/* NOLINTNEXTLINE(misc-no-recursion): its depth follows the logarithm of the count. */
static void select_ranks(double *values, size_t from, size_t to, target *first, const target *end)
{
    while (first < end) {
        const uint64_t scrambled = (from + 31 * to) * UINT64_C(0x9E3779B97F4A7C15) >> 32;
        const double pivot = values[from + (scrambled * (to - from) >> 32)];
        const size_t equal = partition(values, from, to, pivot);
        const size_t above = partition(values, equal, to, nextafter(pivot, INFINITY));
        target *next = first;
        while (next < end && next->place < equal)
            next++;
        select_ranks(values, from, equal, first, next);
        for (first = next; first < end && first->place < above; first++)
            first->value = pivot;
        from = above;
    }
}

/* The index of the last of `count` rising limits that is at most `value`, or 0. */
static size_t find_limit(const double *limits, size_t count, double value)
{
    size_t index = 0;
    for (; count > 1; count -= count / 2)
        index += limits[index + count / 2] <= value ? count / 2 : 0;
    return index;
}

/* Keeps up to `room` of the values that are in the targets' ranges, and counts them all. */
static uint64_t gather(const tr_job *job, const narrowing *work, double *values, uint64_t room)
{
    double *lows = work->thresholds, *highs = lows + work->count;
    for (size_t i = 0; i < work->count; i++) {
        lows[i] = value_of(work->keys, work->targets[i].low) / tr_job_divisor(job);
        highs[i] = value_of(work->keys, work->targets[i].high) / tr_job_divisor(job);
    }
    const tr_rect box = job->region;
    uint64_t found = 0;
    for (uint32_t y = 0; y < box.height; y++)
        for (uint32_t x = 0; x < box.width; x++) {
            const double value = tr_job_value(job, (uint32_t)box.x + x, (uint32_t)box.y + y);
            const size_t range = find_limit(lows, work->count, value);
            values[TR_MIN(found, room)] = value;
            found += (value >= lows[range]) & (value <= highs[range]);
        }
    return found;
}

static uint64_t count_candidates(const narrowing *work)
{
    uint64_t count = 0;
    for (size_t i = 0; i < work->count; i++)
        count += shares_range(work, i) ? 0 : work->targets[i].inside;
    return count;
}

static bool fail_miscount(const tr_device *device, tr_error *error)
{
    return tr_fail(error, TR_ERROR_DEVICE,
                   "%s miscounted the values for a percentile; try another device",
                   device->info.name);
}

/* Reads the values that are left in the ranges, and picks the ranks from among them. `found` is
 * false if there are not as many as the device counted. */
static bool finish_by_reading(const tr_job *job, const narrowing *work, bool *found,
                              tr_error *error)
{
    const uint64_t count = count_candidates(work);
    double *values = tr_alloc(count + 1, sizeof *values, error);
    if (!values)
        return false;
    *found = gather(job, work, values, count) == count;
    uint64_t end = 0;
    for (size_t i = 0; i < work->count; i++) {
        target *each = &work->targets[i];
        end += shares_range(work, i) ? 0 : each->inside;
        each->place = end - each->inside + (each->rank - each->below);
    }
    if (*found)
        select_ranks(values, 0, count, work->targets, work->targets + work->count);
    free(values);
    return true;
}

static bool count_into_bins(tr_device *device, const tr_job *job, const narrowing *work,
                            uint32_t edges, tr_error *error)
{
    for (uint32_t i = 0; i < edges; i++)
        work->thresholds[i] = value_of(work->keys, work->edges[i]);
    const double origin = work->thresholds[0], span = work->thresholds[edges - 1] - origin;
    const tr_bins bins = {
        .origin = origin, .bins_per_unit = (edges - 1) / span, .count = edges - 1};
    memset(work->counts, 0, edges * sizeof *work->counts);
    return device->backend->histogram(device, job, &bins, work->thresholds, work->counts, error) &&
           (narrow_targets(work) || fail_miscount(device, error));
}

/* After the first pass each value must be searched for among the bins. A GPU hardly minds, but a
 * CPU is several times quicker to read the few values that are left, unless it must decode them. */
static bool run_passes(tr_device *device, const tr_job *job, const narrowing *work, tr_error *error)
{
    bool may_read = device->info.kind != TR_DEVICE_GPU && !job->mix.linear, found = false;
    for (uint32_t edges = place_edges(work, true); edges > 0;) {
        if (!count_into_bins(device, job, work, edges, error))
            return false;
        edges = place_edges(work, false);
        if (edges == 0 || !may_read || count_candidates(work) > MOST_CANDIDATES)
            continue;
        if (!finish_by_reading(job, work, &found, error))
            return false;
        if (found)
            return true;
        /* A device that rounds a value across the end of a range must finish by itself. */
        may_read = false;
    }
    for (target *each = work->targets; each < work->targets + work->count; each++)
        each->value = value_of(work->keys, each->low) / tr_job_divisor(job);
    return true;
}

static bool find_values(tr_device *device, const tr_job *job, const tr_stats_accumulator *stats,
                        target *targets, size_t count, tr_error *error)
{
    const bool is_small = tr_rect_area(job->region) <= SMALL_AREA;
    const size_t most_edges = (is_small ? 0 : BINS) + 3 * count;
    const narrowing work = {.keys = is_small ? KEYS_DOUBLE : keys_for(job, stats),
                            .targets = targets,
                            .count = count,
                            .edges = tr_alloc(most_edges, sizeof *work.edges, error),
                            .thresholds = tr_alloc(most_edges, sizeof *work.thresholds, error),
                            .counts = tr_alloc(most_edges, sizeof *work.counts, error)};
    for (target *each = targets; each < targets + count; each++) {
        each->low = key_of(work.keys, is_small ? -DBL_MAX : stats->min);
        each->high = key_of(work.keys, is_small ? DBL_MAX : stats->max);
        each->inside = stats->count;
    }
    bool found = true;
    const bool done = work.edges && work.thresholds && work.counts &&
                      (is_small ? finish_by_reading(job, &work, &found, error)
                                : run_passes(device, job, &work, error));
    free(work.edges);
    free(work.thresholds);
    free(work.counts);
    return done && (found || fail_miscount(device, error));
}

static int compare_ranks(const void *a, const void *b)
{
    const target *one = a, *other = b;
    return (one->rank > other->rank) - (one->rank < other->rank);
}

static double place_of(double percent, uint64_t count)
{
    return (double)(count - 1) * (percent / 100);
}

static double value_at(const target *targets, size_t count, double rank)
{
    const target *found =
        bsearch(&(target){.rank = (uint64_t)rank}, targets, count, sizeof *targets, compare_ranks);
    return found->value;
}

/* From the nearer end, as NumPy does, unless the gap is too wide for a double. */
static double interpolate(double low, double high, double part)
{
    const double gap = high - low;
    if (!isfinite(gap))
        return low * (1 - part) + high * part;
    return part < 0.5 ? low + gap * part : high - gap * (1 - part);
}

bool tr_percentiles(tr_device *device, const tr_job *job, const tr_stats_accumulator *stats,
                    const double *percents, size_t count, double *values, tr_error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (!(percents[i] >= 0 && percents[i] <= 100))
            return tr_fail(error, TR_ERROR_USAGE, "a percentile must be from 0 to 100");
        values[i] = NAN;
    }
    if (count == 0 || stats->count == 0)
        return true;
    target *targets = tr_alloc(2 * count, sizeof *targets, error);
    if (!targets)
        return false;
    for (size_t i = 0; i < count; i++) {
        targets[2 * i].rank = (uint64_t)floor(place_of(percents[i], stats->count));
        targets[2 * i + 1].rank = (uint64_t)ceil(place_of(percents[i], stats->count));
    }
    qsort(targets, 2 * count, sizeof *targets, compare_ranks);
    const tr_job unscaled = tr_job_unscaled(job);
    const bool done = find_values(device, &unscaled, stats, targets, 2 * count, error);
    for (size_t i = 0; i < 2 * count; i++)
        targets[i].value = tr_scaled(job->scaling, targets[i].value);
    for (size_t i = 0; done && i < count; i++) {
        const double place = place_of(percents[i], stats->count);
        values[i] = interpolate(value_at(targets, 2 * count, floor(place)),
                                value_at(targets, 2 * count, ceil(place)), place - floor(place));
    }
    free(targets);
    return done;
}
