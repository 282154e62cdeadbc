/* mtf: how sharp an image is, from the slanted edge in a region or from all of a chart's. */
#include "operations/operation.h"

#include "model/length.h"
#include "numerics/chart_edges.h"
#include "numerics/slanted_edge.h"

#include <stdio.h>
#include <stdlib.h>

#define NYQUIST 0.5
#define CURVE_STEPS 200

static const tr_parameter curve = {.name = "curve", .help = "the MTF at each frequency instead"};
static const tr_parameter find = {.name = "find", .help = "find a chart's edges, and measure each"};

static bool is_summary(const tr_arguments *arguments)
{
    return !tr_given(arguments, &curve);
}

static const tr_column columns[] = {
    {"x", "Edge x", "px", "The x of the middle of the edge.", .with = &find},
    {"y", "Edge y", "px", "Its y.", .with = &find},
    {"mtf50", "MTF50", "1/px", "The frequency at which contrast has fallen to half.",
     .when = is_summary},
    {"mtf10", "MTF10", "1/px", "The frequency at which it has fallen to a tenth.",
     .when = is_summary},
    {"mtf_nyquist", "MTF at Nyquist", "", "The contrast that is left at 0.5 cycles a pixel.",
     .when = is_summary},
    {"edge_angle_deg", "Edge angle", "°", "The edge's slant from the nearer of the image's axes.",
     .when = is_summary},
    {"edge_10_90", "Rise", "px", "The distance over which the edge goes from 10 % to 90 %.",
     .when = is_summary},
    {"mtf50_per_mm", "MTF50", "1/mm", "The same as mtf50, in cycles a millimetre.",
     .when = is_summary, .needs_scale = true},
    {"frequency", "Frequency", "1/px", "In cycles a pixel, across the edge.", .with = &curve},
    {"mtf", "MTF", "", "The share of its contrast that such a pattern keeps.", .with = &curve},
    {0},
};

static const char *const why_not[] = {
    [TR_EDGE_TOO_SMALL] = "the region is too small: it needs 12 pixels along the edge, and 6 on "
                          "each side of it",
    [TR_EDGE_TOO_FAINT] = "there is no edge, or it is too faint: one step from dark to light must "
                          "cross the region, at 5 times the noise or more",
    [TR_EDGE_NOT_STRAIGHT] = "the edge is not straight, or the region holds more than one",
    [TR_EDGE_NEAR_0] = "the edge is too near 0° for its length: turn the chart by about 5°",
    [TR_EDGE_NEAR_45] = "the edge is too near 45° for its length: turn the chart by about 5°",
};

typedef struct {
    const tr_run *run;
    tr_chart_edge area;
} edge_pixels;

static double read_pixel(const void *job, uint32_t x, uint32_t y)
{
    return tr_job_value(job, x, y);
}

static uint32_t line_count(const tr_chart_edge *area)
{
    return area->is_upright ? area->box.height : area->box.width;
}

static uint32_t line_length(const tr_chart_edge *area)
{
    return area->is_upright ? area->box.width : area->box.height;
}

static tr_point in_image(const tr_chart_edge *area, double line, double place)
{
    return (tr_point){area->box.x + (area->is_upright ? place : line),
                      area->box.y + (area->is_upright ? line : place)};
}

static double read_line(const void *context, uint32_t line, uint32_t place)
{
    const edge_pixels *pixels = context;
    const tr_chart_edge *area = &pixels->area;
    const double crossing = area->place + area->slope * (line - (line_count(area) - 1) / 2.0);
    const tr_point at = in_image(area, line, place);
    return fabs(place - crossing) <= area->reach
               ? tr_job_value(&pixels->run->job, (uint32_t)at.x, (uint32_t)at.y)
               : NAN;
}

/* The sum, over all lines, of the step from the first value to the last. */
static double total_step(const edge_pixels *pixels)
{
    const uint32_t length = line_length(&pixels->area);
    double total = 0;
    for (uint32_t line = 0; line < line_count(&pixels->area); line++) {
        uint32_t first = 0, last = length - 1;
        while (first < last && !isfinite(read_line(pixels, line, first)))
            first++;
        while (first < last && !isfinite(read_line(pixels, line, last)))
            last--;
        if (first < last)
            total += read_line(pixels, line, last) - read_line(pixels, line, first);
    }
    return fabs(total);
}

/* The samples about an edge, as they are stored. */
typedef struct {
    uint64_t seen, clipped;
    uint64_t at_top; /* how many have the highest value */
    uint64_t turns;  /* how often the values along a line change between rising and falling */
    double top;
} sample_counts;

static void count_line(const edge_pixels *pixels, uint32_t line, sample_counts *counts)
{
    const tr_job *job = &pixels->run->job;
    const tr_mask *saturated = pixels->run->saturated;
    const bool has_floor = !tr_sample_is_float(job->image->info.sample);
    double last = NAN, last_step = 0;
    for (uint32_t place = 0; place < line_length(&pixels->area); place++) {
        if (!isfinite(read_line(pixels, line, place)))
            continue;
        const tr_point at = in_image(&pixels->area, line, place);
        const uint32_t x = (uint32_t)at.x, y = (uint32_t)at.y;
        const double sample = tr_mix_pixel(&job->mix, job->image, x, y), step = sample - last;
        counts->seen++;
        counts->clipped +=
            (saturated && tr_mask_holds(saturated, x, y)) || (has_floor && sample == 0);
        counts->at_top = sample > counts->top ? 1 : counts->at_top + (sample == counts->top);
        counts->top = fmax(counts->top, sample);
        counts->turns += step * last_step < 0;
        last_step = step != 0 ? step : last_step;
        last = sample;
    }
}

/* Whether over a hundredth of the pixels are saturated, or are at the 0 of an unsigned type. A file
 * need not say where it clips, so a light side that is level while the rest is noisy counts too. */
static bool is_clipped(const edge_pixels *pixels)
{
    sample_counts counts = {.top = -INFINITY};
    for (uint32_t line = 0; line < line_count(&pixels->area); line++)
        count_line(pixels, line, &counts);
    return counts.clipped * 100 > counts.seen ||
           (counts.at_top * 10 > counts.seen && counts.turns * 4 > counts.seen - counts.at_top);
}

/* Each threshold is where MTF50 may be off by about 3 %. `which` names the edge. */
static void warn_of_doubts(const edge_pixels *pixels, const tr_edge *edge, double mtf50,
                           const char *which, tr_result *result)
{
    if (is_clipped(pixels))
        tr_result_warn(result, "%s is clipped at white or black, so its MTF is too high", which);
    if (edge->noise * fmin(mtf50, NYQUIST) > 0.025 || edge->levels < 20)
        tr_result_warn(result, "%s is too faint for a steady MTF: use more light or a longer edge",
                       which);
    if (edge->missing > 0.15)
        tr_result_warn(
            result, "%s has pixels with no value on it, so its MTF may be wrong: use another part",
            which);
    else if (edge->is_undersampled)
        tr_result_warn(result,
                       "%s meets too few pixels for its sharpness, so its MTF may be wrong: use a "
                       "longer edge, turned by about 5°",
                       which);
    else if (edge->wander > 0.1 * edge->rise_10_90)
        tr_result_warn(result, "%s is curved, so its MTF is too low: use a shorter part", which);
    if (edge->flaws.outlier * fmin(mtf50, NYQUIST) > 0.02)
        tr_result_warn(result, "%s has a hot or dead pixel by it, so its MTF is wrong: mask that",
                       which);
    if (edge->flaws.second_step > 0.03)
        tr_result_warn(result, "%s has another step beside it, so its MTF is wrong: leave that out",
                       which);
    else if (edge->flaws.tilt > 0.03)
        tr_result_warn(result,
                       "%s is unevenly lit, so its MTF is wrong: use less of its sides, or --flat",
                       which);
    if (edge->room < 1.5 * edge->rise_10_90)
        tr_result_warn(result, "%s has too little room beside it, so its MTF is too high", which);
}

/* The pixels need not be square, so the direction across the edge matters. */
static double per_mm(const tr_scale *scale, const tr_chart_edge *area, double slope, double per_px)
{
    const double x = area->is_upright ? 1 : slope, y = area->is_upright ? slope : 1;
    return per_px * hypot(x / scale->x, y / scale->y) / hypot(x, y) /
           tr_length_ratio(scale->unit, "mm");
}

static tr_point curve_point(const tr_edge *edge, uint32_t step)
{
    const double frequency = TR_EDGE_HIGHEST_FREQUENCY * step / CURVE_STEPS;
    return (tr_point){frequency, tr_edge_mtf(edge, frequency)};
}

static void add_rows(const edge_pixels *pixels, const tr_edge *edge, tr_result *result)
{
    const tr_arguments *arguments = pixels->run->arguments;
    const tr_point middle =
        in_image(&pixels->area, (line_count(&pixels->area) - 1) / 2.0, edge->place);
    const double mtf50 = tr_edge_frequency_at(edge, 0.5);
    char which[64] = "the edge";
    if (tr_given(arguments, &find))
        snprintf(which, sizeof which, "the edge at %.0f, %.0f", middle.x, middle.y);
    warn_of_doubts(pixels, edge, mtf50, which, result);

    tr_point *points = pixels->run->for_display
                           ? tr_result_add_curve(result, NULL, TR_CURVE_LINE, CURVE_STEPS + 1)
                           : NULL;
    for (uint32_t i = 0; (points || !is_summary(arguments)) && i <= CURVE_STEPS; i++) {
        const tr_point point = curve_point(edge, i);
        if (points)
            points[i] = point;
        if (is_summary(arguments))
            continue;
        if (tr_given(arguments, &find))
            TR_ADD_NUMBERS(&result->table, middle.x, middle.y);
        TR_ADD_NUMBERS(&result->table, point.x, point.y);
    }
    if (!is_summary(arguments))
        return;
    if (tr_given(arguments, &find))
        TR_ADD_NUMBERS(&result->table, middle.x, middle.y);
    const double degrees = atan(fabs(edge->slope)) * 180 / M_PI;
    TR_ADD_NUMBERS(&result->table, mtf50, tr_edge_frequency_at(edge, 0.1),
                   tr_edge_mtf(edge, NYQUIST), fmin(degrees, 90 - degrees), edge->rise_10_90);
    if (tr_scale_is_set(&result->scale))
        TR_ADD_NUMBERS(&result->table, per_mm(&result->scale, &pixels->area, edge->slope, mtf50));
}

/* Adds rows only if the outcome is that it was found. */
static bool measure(const edge_pixels *pixels, tr_edge_outcome *outcome, tr_result *result,
                    tr_error *error)
{
    const tr_job *job = &pixels->run->job;
    const tr_edge_lines lines = {.count = line_count(&pixels->area),
                                 .length = line_length(&pixels->area),
                                 .pitch = job->mix.sites ? 2 : 1,
                                 /* The two greens fill each other's gaps. */
                                 .period = __builtin_popcount(job->mix.sites) == 1 ? 2 : 1,
                                 .read = read_line,
                                 .context = pixels,
                                 .quantum = tr_job_quantum(job) / tr_job_divisor(job),
                                 .progress = job->progress};
    tr_edge edge;
    const bool done = tr_measure_edge(&lines, &edge, error);
    *outcome = edge.outcome;
    if (done && edge.outcome == TR_EDGE_FOUND)
        add_rows(pixels, &edge, result);
    free(edge.steps);
    return done;
}

/* Where a list of no rows would pass its limits, a row of empty cells fails them. */
static void add_empty_row(const tr_run *run, bool is_list, const char *why, tr_result *result)
{
    if (is_list && tr_arguments_of(run->arguments, "limit").count == 0)
        return;
    tr_table *table = &result->table;
    for (uint32_t i = 0; i < table->column_count; i++) {
        tr_table_add(table, tr_cell_empty());
        result->why_empty[i] = why;
    }
}

static bool measure_chart(const tr_run *run, tr_result *result, tr_error *error)
{
    tr_chart_edge *edges;
    size_t count, outcomes[TR_COUNT(why_not)] = {0};
    bool done = tr_find_chart_edges(read_pixel, &run->job, run->job.region, run->job.progress,
                                    &edges, &count, error);
    tr_edge_outcome outcome;
    for (size_t i = 0; done && i < count; i++) {
        done = measure(&(edge_pixels){run, edges[i]}, &outcome, result, error);
        outcomes[outcome]++;
    }
    free(edges);
    if (outcomes[TR_EDGE_FOUND] == 0) {
        const char *why = "no slanted edge of 32 pixels or more was found";
        tr_result_warn(result, "%s", why);
        add_empty_row(run, true, why, result);
    }
    for (size_t i = TR_EDGE_FOUND + 1; i < TR_COUNT(outcomes); i++)
        if (outcomes[i] > 0)
            tr_result_warn(result, "%zu %s left out, because %s", outcomes[i],
                           outcomes[i] == 1 ? "edge is" : "edges are", why_not[i]);
    return done;
}

static bool run_mtf(const tr_run *run, tr_result *result, tr_error *error)
{
    if (run->job.image->info.mosaic && !run->job.mix.sites)
        return tr_fail(error, TR_ERROR_INPUT,
                       "the colours of a mosaic would pass for fine detail: choose one with "
                       "--channel, such as green");
    tr_warn_unless_linear(run, result);
    if (tr_given(run->arguments, &find))
        return measure_chart(run, result, error);

    const edge_pixels rows = {run, {run->job.region, .is_upright = true, .reach = INFINITY}};
    const edge_pixels by_columns = {run, {run->job.region, .reach = INFINITY}};
    tr_edge_outcome outcome;
    if (!measure(total_step(&rows) >= total_step(&by_columns) ? &rows : &by_columns, &outcome,
                 result, error))
        return false;
    if (outcome == TR_EDGE_FOUND)
        return true;
    tr_result_warn(result, "%s", why_not[outcome]);
    add_empty_row(run, !is_summary(run->arguments), why_not[outcome], result);
    return true;
}

const tr_operation tr_operation_mtf = {
    .name = "mtf",
    .title = "Sharpness",
    .summary = "The MTF of a slanted edge, or of each edge of a chart",
    .parameters = (const tr_parameter *const[]){&curve, &find, NULL},
    .columns = columns,
    .chart = "MTF by frequency (cycles a pixel)",
    .run = run_mtf,
    .scales_values = true,
    .on_host = true,
    .host_ns_per_pixel = 30,
};
