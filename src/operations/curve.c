#include "operations/curve.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

const tr_parameter tr_parameter_dips = {
    .name = "dips",
    .help = "dark bands in place of peaks",
};

bool tr_check_curve(const tr_arguments *arguments, tr_error *error)
{
    return tr_check_profile_place(arguments, error) && tr_check_image_axis(arguments, error);
}

/* The physical size of one pixel along a profile; NaN if it has none, or it varies. */
static double unit_along(const tr_run *run, const tr_scale *scale)
{
    const tr_path path = tr_path_of(run->arguments);
    if (!tr_scale_is_set(scale))
        return NAN;
    if (path.count == 0 && !tr_given(run->arguments, &tr_parameter_radial))
        return tr_is_by_rows(run->arguments) ? scale->y : scale->x;
    if (scale->x == scale->y || path.count != 2)
        return fabs(scale->x - scale->y) <= 1e-6 * scale->x ? scale->x : NAN;
    const double dx = path.points[2] - path.points[0], dy = path.points[3] - path.points[1];
    return hypot(dx * scale->x, dy * scale->y) / hypot(dx, dy);
}

double tr_curve_position(const tr_profile_curve *curve, double position)
{
    const tr_scale *scale = &curve->profile->scale;
    const bool rows = tr_is_by_rows(curve->run->arguments);
    return scale->axes[rows].step != 0 ? tr_scale_position(scale, rows, position)
                                       : position * curve->trace.unit;
}

bool tr_trace_like(const tr_profile_curve *curve, const tr_result *profile, tr_trace *trace,
                   tr_error *error)
{
    const tr_job *job = &curve->run->job;
    if (!tr_trace_from_profile(
            &profile->table,
            tr_scaled_difference(job->scaling, tr_job_quantum(job) / tr_job_divisor(job)),
            curve->flipped, trace, error))
        return false;
    trace->unit = unit_along(curve->run, &profile->scale);
    return true;
}

/* How many of the region's own pixels each column or row has. A column's is first kept as its
 * difference from the one two before, which has the same sites, so that a run costs the same
 * however long it is. `counts` has room for two more. */
static void count_own(const tr_region *region, tr_sites sites, bool by_rows, uint32_t *counts)
{
    for (size_t i = 0; i < tr_region_run_count(region); i++) {
        const tr_pixel_run run = tr_region_run(region, i);
        if (by_rows) {
            counts[run.y - (uint32_t)region->box.y] += (uint32_t)tr_sites_count(
                sites, (tr_rect){(int32_t)run.x, (int32_t)run.y, run.length, 1});
            continue;
        }
        for (uint32_t first = 0; first < 2; first++) {
            uint32_t *from = counts + (run.x - (uint32_t)region->box.x) + first;
            const uint32_t held = tr_sites_hold(sites, run.x + first, run.y);
            from[0] += held;
            from[(run.length + 1 - first) & ~1U] -= held;
        }
    }
    for (uint32_t x = 2; !by_rows && x < region->box.width; x++)
        counts[x] += counts[x - 2];
}

/* Rings count as whole: their pixels are alike, so the mean of the others stands in well for those
 * that are missing. */
static uint32_t *count_lost(const tr_run *run, const tr_table *profile, tr_error *error)
{
    const size_t rows = tr_table_row_count(profile);
    const tr_rect box = run->job.region;
    uint32_t *lost = tr_alloc(TR_MAX(rows, TR_MAX(box.width, box.height)) + 2, sizeof *lost, error);
    if (!lost || tr_given(run->arguments, &tr_parameter_radial))
        return lost;
    const tr_path path = tr_path_of(run->arguments);
    const bool by_rows = tr_is_by_rows(run->arguments);
    if (path.count == 0)
        count_own(run->region, run->job.mix.sites, by_rows, lost);
    const int32_t counts = tr_table_find(profile, "count");
    for (size_t row = 0; row < rows; row++) {
        /* A mosaic's profile may have only every other line. */
        const uint32_t own = path.count > 0 ? path.width
                                            : lost[(size_t)tr_table_number(profile, row, 0) -
                                                   (size_t)(by_rows ? box.y : box.x)];
        lost[row] = own - (uint32_t)tr_table_number(profile, row, counts);
    }
    return lost;
}

static bool ring_has_site(const tr_job *job, const double centre[2], double radius)
{
    const tr_rect box = job->region;
    for (uint32_t y = (uint32_t)box.y; y < (uint32_t)box.y + box.height; y++) {
        const double dy = y - centre[1], outer = pow(radius + 0.5, 2) - dy * dy;
        const double inner = sqrt(fmax(pow(fmax(radius - 0.5, 0), 2) - dy * dy, 0));
        for (int side = -1; outer > 0 && side <= 1; side += 2) {
            const double near = centre[0] + side * inner, far = centre[0] + side * sqrt(outer);
            const double first = fmax(ceil(fmin(near, far)), box.x);
            const double last = fmin(floor(fmax(near, far)), box.x + (box.width - 1.0));
            if (first <= last &&
                tr_sites_count(job->mix.sites, (tr_rect){(int32_t)first, (int32_t)y,
                                                         (uint32_t)(last - first) + 1, 1}) > 0)
                return true;
        }
    }
    return false;
}

/* Some rings pass between the sites of one colour, and nothing is missing there. */
static size_t count_gaps(const tr_profile_curve *curve)
{
    const tr_trace *trace = &curve->trace;
    const tr_argument *centre = tr_argument_for(curve->run->arguments, &tr_parameter_radial);
    size_t gaps = trace->gaps;
    for (size_t i = 1; centre && curve->run->job.mix.sites && i < trace->count; i++)
        for (uint32_t ring = (uint32_t)trace->x[i - 1] + 1; ring < trace->x[i]; ring++)
            gaps -= !ring_has_site(&curve->run->job, centre->numbers, ring);
    return gaps;
}

static bool pass_on(const tr_profile_curve *curve, tr_result *result, tr_error *error)
{
    const tr_result *profile = curve->profile;
    tr_result_copy_warnings(result, profile);
    const size_t gaps = count_gaps(curve);
    if (gaps > 0)
        tr_result_warn(result, "the profile has no value at %zu of its samples, which are bridged",
                       gaps);
    if (tr_scale_is_set(&result->scale) && isnan(curve->trace.unit) &&
        tr_path_of(curve->run->arguments).count > 2)
        tr_result_warn(result,
                       "the pixels are not square, so lengths along a bent path have no one scale");
    return tr_arguments_inherit(&result->arguments, &profile->arguments, error);
}

bool tr_run_on_curve(const tr_run *run, tr_curve_measure *measure, tr_result *result,
                     tr_error *error)
{
    tr_profile_curve curve = {.run = run,
                              .profile = tr_operation_apply(&tr_operation_profile, run, error),
                              .flipped = tr_given(run->arguments, &tr_parameter_dips)};
    const bool done = curve.profile &&
                      (curve.lost = count_lost(run, &curve.profile->table, error)) &&
                      tr_trace_like(&curve, curve.profile, &curve.trace, error) &&
                      pass_on(&curve, result, error) && measure(&curve, result, error);
    tr_trace_clear(&curve.trace);
    free(curve.lost);
    tr_result_unref(curve.profile);
    return done;
}

bool tr_warn_if_blank(const tr_profile_curve *curve, tr_result *result)
{
    const char *why = tr_trace_why_blank(&curve->trace);
    if (why)
        tr_result_warn(result, "%s", why);
    return why != NULL;
}

bool tr_lost_pixels_under(const tr_profile_curve *curve, double from, double to)
{
    const tr_table *profile = &curve->profile->table;
    const size_t rows = tr_table_row_count(profile);
    if (rows < 2 || isnan(to - from))
        return false;
    const double start = tr_table_number(profile, 0, 0);
    const double step = tr_table_number(profile, 1, 0) - start, margin = fabs(to - from) / 2;
    const double last = ceil((fmax(from, to) + margin - start) / step);
    for (size_t row = (size_t)fmax(floor((fmin(from, to) - margin - start) / step), 0);
         row < rows && (double)row <= last; row++)
        if (curve->lost[row] > 0)
            return true;
    return false;
}
