#include "operations/slant.h"

#include "base/memory.h"
#include "numerics/gaussian.h"

#include <math.h>
#include <stdlib.h>

#define RISE_PER_SIGMA 2.5631
#define LEAST_WIDENING 0.02
#define SHIFT_SDS 4.0

/* An edge or a peak. Every number is NaN if the curve has none. */
typedef struct {
    double place, width, height;
    double error; /* roughly, the sd of its place */
} feature;

static feature edge_feature(const tr_main_edge *edge)
{
    return (feature){edge->at_50, fabs(edge->at_90 - edge->at_10), edge->high - edge->low, 0};
}

static feature peak_feature(const tr_main_peak *peak)
{
    return (feature){peak->left / 2 + peak->right / 2, peak->right - peak->left,
                     peak->height - peak->baseline, 0};
}

/* How many pixels lie across a straight profile; 0 for rings and for a bent path. */
static uint32_t breadth_of(const tr_run *run)
{
    const tr_path path = tr_path_of(run->arguments);
    if (path.count > 0 || tr_given(run->arguments, &tr_parameter_radial))
        return path.count == 2 ? path.width : 0;
    return tr_is_by_rows(run->arguments) ? run->job.region.width : run->job.region.height;
}

/* The profile of `count` of the pixels across its breadth, from the `first` on. */
static tr_result *profile_of_strip(const tr_run *whole, uint32_t first, uint32_t count,
                                   tr_error *error)
{
    tr_run run = *whole;
    const tr_path line = tr_path_of(run.arguments);
    if (line.count == 0) {
        const bool rows = tr_is_by_rows(run.arguments);
        *(rows ? &run.job.region.x : &run.job.region.y) += (int32_t)first;
        *(rows ? &run.job.region.width : &run.job.region.height) = count;
        return tr_operation_apply(&tr_operation_profile, &run, error);
    }
    const double *ends = line.points, dx = ends[2] - ends[0], dy = ends[3] - ends[1];
    const double aside = (first + count / 2.0 - line.width / 2.0) / hypot(dx, dy);
    const double moved[] = {ends[0] - aside * dy, ends[1] + aside * dx, ends[2] - aside * dy,
                            ends[3] + aside * dx};
    tr_result *profile = tr_operation_begin(&tr_operation_profile, &run, error);
    if (profile && tr_profile_path(&run, &(tr_path){moved, 2, count}, false, profile, error) &&
        tr_table_ok(&profile->table, error))
        return profile;
    tr_result_unref(profile);
    return NULL;
}

static bool find_in_strip(const tr_profile_curve *source, uint32_t first, uint32_t count,
                          bool is_edge, feature *found, tr_error *error)
{
    tr_result *profile = profile_of_strip(source->run, first, count, error);
    tr_trace curve = {0};
    double *scratch = profile && tr_trace_like(source, profile, &curve, error)
                          ? tr_alloc(curve.count, sizeof *scratch, error)
                          : NULL;
    const bool done = scratch != NULL;
    if (done) {
        const double noise = tr_trace_noise(&curve, 0, curve.count, scratch);
        if (is_edge) {
            const tr_main_edge edge = tr_find_main_edge(&curve, noise, scratch);
            *found = edge_feature(&edge);
        } else {
            const tr_main_peak peak = tr_find_main_peak(&curve, noise, scratch);
            *found = peak_feature(&peak);
        }
        found->error = found->width * noise / found->height;
    }
    free(scratch);
    tr_trace_clear(&curve);
    tr_result_unref(profile);
    return done;
}

bool tr_warn_of_slant(const tr_profile_curve *source, const tr_main_peak *peak,
                      const tr_main_edge *edge, tr_result *answer, tr_error *error)
{
    const bool is_edge = !edge->why_not;
    const feature whole = is_edge ? edge_feature(edge) : peak_feature(peak);
    const uint32_t breadth = breadth_of(source->run), strip = TR_MAX(breadth / 4, 1);
    if (breadth < 2 || isnan(whole.width))
        return true;
    feature near, far;
    if (!find_in_strip(source, 0, strip, is_edge, &near, error) ||
        !find_in_strip(source, breadth - strip, strip, is_edge, &far, error))
        return false;
    /* A spot fades before it reaches both strips, and its profile is meant to be a projection. */
    const double shift = fabs(far.place - near.place);
    if (!(near.height > 0.75 * whole.height && far.height > 0.75 * whole.height) ||
        !(shift > SHIFT_SDS * hypot(near.error, far.error)))
        return true;
    /* The smear is a box, whose variance adds to the feature's own. Sharp steps are no Gaussians,
     * so the strips must also show that the feature is narrower in them. */
    const double slope = shift / (breadth - strip);
    const double added =
        (is_edge ? RISE_PER_SIGMA : TR_FWHM_PER_SIGMA) * slope * breadth / sqrt(12);
    if (hypot(whole.width, added) > (1 + LEAST_WIDENING) * whole.width &&
        near.width + far.width < 2 * whole.width)
        tr_result_warn(answer,
                       "the %s is slanted by %.2g°, which widens it; measure along a line at right "
                       "angles to it",
                       is_edge ? "edge" : "stripe", atan(slope) * 180 / M_PI);
    return true;
}
