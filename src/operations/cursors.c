/* cursors: the differences and the area between two places on a profile. */
#include "operations/curve.h"

#include "operations/single_row.h"

#include <math.h>

static const tr_parameter between = {
    .name = "between",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "A,B",
    .help = "where the cursors are (the profile's ends)",
    .expected = "two positions in pixels, A,B",
    .least = 2,
};

static const tr_column columns[] = {
    {"dx", "Distance", "px", .help = "B less A."},
    {"dy", "Difference", "value", .help = "The value at B less the value at A."},
    {"area", "Area", "value·px", .help = "The area between the curve and zero, from A to B."},
    {"a", "A", "px", .help = "Where the first cursor is."},
    {"b", "B", "px", .help = "Where the second is."},
    {"value_a", "Value at A", "value", .help = "The curve's value there."},
    {"value_b", "Value at B", "value", .help = "The curve's value there."},
    TR_COLUMN_NOTES,
    TR_COLUMN_IN_UNIT("dx"),
    TR_COLUMN_IN_UNIT("area"),
    TR_COLUMN_IN_UNIT("a"),
    TR_COLUMN_IN_UNIT("b"),
    {0},
};

static bool measure(const tr_profile_curve *curve, tr_result *result, tr_error *error)
{
    const tr_trace *trace = &curve->trace;
    const tr_argument *given = tr_argument_for(curve->run->arguments, &between);
    const double a = given ? given->numbers[0] : trace->count ? trace->x[0] : NAN;
    const double b = given ? given->numbers[1] : trace->count ? trace->x[trace->count - 1] : NAN;
    const double at_a = tr_trace_value(trace, a), at_b = tr_trace_value(trace, b);
    const double area = tr_trace_area(trace, fmin(a, b), fmax(a, b), 0);
    const char *why = trace->count ? "a cursor is outside the profile" : tr_trace_why_blank(trace);
    if (isnan(at_a) || isnan(at_b))
        tr_result_warn(result, "%s", why);
    const double unit = trace->unit;
    const tr_entry entries[] = {
        {"dx", b - a, why,
         (b - a) * copysign(unit, tr_curve_position(curve, 1) - tr_curve_position(curve, 0))},
        {"dy", at_b - at_a, why, NAN},
        {"area", area, why, area * unit},
        {"a", a, why, tr_curve_position(curve, a)},
        {"b", b, why, tr_curve_position(curve, b)},
        {"value_a", at_a, why, NAN},
        {"value_b", at_b, why, NAN},
    };
    return tr_add_single_row(result, entries, TR_COUNT(entries), error);
}

static bool run_cursors(const tr_run *run, tr_result *result, tr_error *error)
{
    return tr_run_on_curve(run, measure, result, error);
}

const tr_operation tr_operation_cursors = {
    .name = "cursors",
    .title = "Cursors",
    .summary = "Differences and area between two places on a profile",
    .parameters = (const tr_parameter *const[]){TR_PROFILE_PARAMETERS, &between, NULL},
    .columns = columns,
    .run = run_cursors,
    .check = tr_check_curve,
    .count_saturated = tr_count_saturated_in_profile,
    .scales_values = true,
    .host_ns_per_pixel = 0.2,
};
