#include "operations/curve_doubts.h"

#include "base/memory.h"
#include "numerics/gaussian.h"
#include "operations/operations.h"

#include <math.h>
#include <stdlib.h>

#define RISE_PER_SIGMA 2.5631
#define LEAST_WIDENING 0.02
#define SHIFT_SDS 4.0

bool tr_curve_of(const tr_curve_source *source, const tr_result *profile, tr_trace *curve,
                 tr_error *error)
{
    const double quantum = tr_job_quantum(source->job) / tr_job_divisor(source->job);
    return tr_trace_from_profile(profile, quantum, source->flipped, curve, error);
}

bool tr_lost_pixels_under(const tr_table *profile, const uint32_t *lost, double from, double to)
{
    const size_t rows = tr_table_row_count(profile);
    if (rows < 2 || isnan(to - from))
        return false;
    const double start = tr_table_number(profile, 0, 0);
    const double step = tr_table_number(profile, 1, 0) - start, margin = fabs(to - from) / 2;
    const double last = ceil((fmax(from, to) + margin - start) / step);
    for (size_t row = (size_t)fmax(floor((fmin(from, to) - margin - start) / step), 0);
         row < rows && (double)row <= last; row++)
        if (lost[row] > 0)
            return true;
    return false;
}

/* An edge or a peak. Every number is NaN if the curve has none. */
typedef struct {
    double place, width, height;
    double error; /* roughly, the sd of its place */
} feature;

static feature edge_feature(const tr_edge *edge)
{
    return (feature){edge->at_50, fabs(edge->at_90 - edge->at_10), edge->high - edge->low, 0};
}

static feature peak_feature(const tr_main_peak *peak)
{
    return (feature){peak->left / 2 + peak->right / 2, peak->right - peak->left,
                     peak->height - peak->baseline, 0};
}

uint32_t tr_profile_breadth(const tr_job *job, const tr_result *profile)
{
    const tr_request *request = &profile->request;
    const tr_rect region = job->region;
    return request->shape.kind == TR_SHAPE_LINE     ? request->shape.width
           : request->shape.kind != TR_SHAPE_REGION ? 0
           : request->axis == TR_AXIS_ROWS          ? region.width
                                                    : region.height;
}

/* The profile of `count` of the pixels across its breadth, from the `first` on. */
static tr_result *profile_of_strip(const tr_curve_source *source, uint32_t first, uint32_t count,
                                   tr_error *error)
{
    tr_request request = source->profile->request;
    tr_job job = *source->job;
    tr_shape *line = &request.shape;
    if (line->kind == TR_SHAPE_LINE) {
        const double dx = line->to.x - line->from.x, dy = line->to.y - line->from.y;
        const double aside = (first + count / 2.0 - line->width / 2.0) / hypot(dx, dy);
        line->from = (tr_point){line->from.x - aside * dy, line->from.y + aside * dx};
        line->to = (tr_point){line->to.x - aside * dy, line->to.y + aside * dx};
        line->width = count;
    } else if (request.axis == TR_AXIS_ROWS) {
        job.region.x += (int32_t)first;
        job.region.width = count;
    } else {
        job.region.y += (int32_t)first;
        job.region.height = count;
    }
    tr_result *profile = tr_result_new(&request, error);
    if (profile && tr_run_profile(source->device, &job, profile, error))
        return profile;
    tr_result_unref(profile);
    return NULL;
}

static bool find_in_strip(const tr_curve_source *source, uint32_t first, uint32_t count,
                          bool is_edge, feature *found, tr_error *error)
{
    tr_result *profile = profile_of_strip(source, first, count, error);
    tr_trace curve = {0};
    double *scratch = profile && tr_curve_of(source, profile, &curve, error)
                          ? tr_alloc(curve.count, sizeof *scratch, error)
                          : NULL;
    const bool done = scratch != NULL;
    if (done) {
        const double noise = tr_trace_noise(&curve, 0, curve.count, scratch);
        if (is_edge) {
            const tr_edge edge = tr_find_edge(&curve, noise, scratch);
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

bool tr_warn_of_slant(const tr_curve_source *source, const tr_main_peak *peak, const tr_edge *edge,
                      tr_result *answer, tr_error *error)
{
    const bool is_edge = !edge->why_not;
    const feature whole = is_edge ? edge_feature(edge) : peak_feature(peak);
    const uint32_t breadth = tr_profile_breadth(source->job, source->profile),
                   strip = TR_MAX(breadth / 4, 1);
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
