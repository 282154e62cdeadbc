#include "analysis/calibrate.h"

#include "analysis/combining.h"
#include "analysis/reading.h"
#include "analysis/regions.h"
#include "analysis/skipping.h"
#include "analysis/units.h"
#include "base/number.h"
#include "operations/operations.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A mean that is within this many standard errors of 0 is only noise, if there are enough pixels to
 * tell. */
#define LEAST_STANDARD_ERRORS 3
#define LEAST_PIXELS_FOR_NOISE 10

static bool check_reading(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)tidy;
    (void)error;
    double reading;
    return argument->name && argument->name[0] && tr_parse_double(argument->text, &reading);
}

const tr_parameter tr_parameter_calibrate = {
    .name = "calibrate",
    .kind = TR_PARAMETER_TEXT,
    .value = "ROI=VALUE",
    .help = "find the factor that makes this region's mean VALUE in the first frame",
    .expected = "a region's name and a meter's reading, such as white=250",
    .check = check_reading,
    .takes_name = true,
};

/* The patch is measured by the shared options, so its factor would be wrong for a measurement that
 * takes the values in another way. */
static bool check_values_are_shared(const tr_analysis *analysis, tr_error *error)
{
    static const tr_parameter *const deciding[] = {&tr_parameter_channel, &tr_parameter_weights,
                                                   &tr_parameter_linear,  &tr_parameter_dark,
                                                   &tr_parameter_flat,    &tr_parameter_vignetting,
                                                   &tr_parameter_circle,  &tr_parameter_luminance,
                                                   &tr_parameter_offset,  &tr_parameter_minus};
    for (const tr_measurement *each = analysis->measurements;
         each < analysis->measurements + analysis->count; each++) {
        if (each->operation->needs_luminance &&
            !tr_given(&analysis->shared, &tr_parameter_luminance))
            return tr_fail(error, TR_ERROR_USAGE,
                           "%s measures luminance, so the patch must too; give --luminance",
                           each->name);
        for (size_t i = 0; i < TR_COUNT(deciding); i++) {
            const char *own = tr_string(&each->arguments, deciding[i]);
            const char *shared = tr_string(&analysis->shared, deciding[i]);
            if (own && !(shared && strcmp(own, shared) == 0))
                return tr_fail(error, TR_ERROR_USAGE,
                               "one factor serves all measurements, and %s has its own --%s; give "
                               "that for all, or give --factor",
                               each->name, deciding[i]->name);
        }
    }
    return true;
}

/* The statistics of the patch with a factor of 1 and no offset. A ratio would cancel the factor,
 * and a range of values cannot be judged without it. */
static tr_result *measure_patch(tr_evaluator *evaluator, tr_image *image, const char *region,
                                const tr_arguments *shared, tr_error *error)
{
    tr_measurement patch = {.operation = &tr_operation_stats};
    const bool ready =
        tr_arguments_parse(&patch.arguments, &tr_parameter_only_roi, region, error) &&
        tr_arguments_parse(&patch.arguments, &tr_parameter_factor, "1", error) &&
        tr_arguments_inherit(&patch.arguments, shared, error);
    tr_arguments_remove(&patch.arguments, tr_parameter_offset.name);
    tr_arguments_remove(&patch.arguments, tr_parameter_over.name);
    tr_arguments_remove(&patch.arguments, tr_parameter_valid.name);
    tr_result *result =
        ready ? tr_evaluate(evaluator, image, &patch, &(tr_evaluation){.device = "host"}, error)
              : NULL;
    tr_measurement_clear(&patch);
    return result;
}

static bool check_patch(const tr_result *patch, const char *region, tr_error *error)
{
    const tr_table *table = &patch->table;
    if (tr_table_row_count(table) != 1)
        return tr_fail(error, TR_ERROR_USAGE, "'%s' is several regions; name one, such as '%s'",
                       region, tr_table_cell(table, 0, 0).text);
    const double count = tr_table_get(table, 0, "count"), mean = tr_table_get(table, 0, "mean");
    if (isnan(mean))
        return tr_fail(error, TR_ERROR_INPUT,
                       "'%s' holds no pixel with a value; place it on the patch that was metered",
                       region);
    if (patch->saturated > 0)
        return tr_fail(error, TR_ERROR_INPUT,
                       "'%s' is clipped, with %" PRIu64 " of its %.0f pixels saturated; supply a "
                       "shorter exposure, or the reading of a darker patch",
                       region, patch->saturated, count);
    const double noise = count < LEAST_PIXELS_FOR_NOISE
                             ? 0
                             : LEAST_STANDARD_ERRORS * tr_table_get(table, 0, "sd") / sqrt(count);
    return mean > fmax(noise, 0) ||
           tr_fail(error, TR_ERROR_INPUT,
                   "'%s' is black; supply a longer exposure, or the reading of a brighter patch",
                   region);
}

static bool set_factor(tr_analysis *analysis, double mean, double reading, tr_error *error)
{
    tr_arguments *shared = &analysis->shared;
    /* The offset cancels from a difference. */
    const double offset =
        tr_given(shared, &tr_parameter_minus) ? 0 : tr_number(shared, &tr_parameter_offset, 0);
    const double factor = (reading - offset) / mean;
    if (!isnormal(factor) || (factor < 0 && tr_given(shared, &tr_parameter_luminance)))
        return tr_fail(error, TR_ERROR_USAGE, "no factor gives that reading; supply one above %g",
                       offset);
    return tr_arguments_set(shared, &tr_parameter_factor, &factor, 1, error);
}

bool tr_calibrate(tr_evaluator *evaluator, tr_image *image, const char *region, double reading,
                  tr_analysis *analysis, tr_error *error)
{
    if (!check_values_are_shared(analysis, error))
        return false;
    if (image->info.sensor.black[1] > 0 && !tr_given(&analysis->shared, &tr_parameter_dark) &&
        !tr_given(&analysis->shared, &tr_parameter_minus))
        return tr_fail(error, TR_ERROR_INPUT,
                       "this raw photo's black is not at 0, so no factor is right for all its "
                       "values; give --luminance or --dark");
    tr_result *patch = measure_patch(evaluator, image, region, &analysis->shared, error);
    const bool done = patch && check_patch(patch, region, error) &&
                      set_factor(analysis, tr_table_get(&patch->table, 0, "mean"), reading, error);
    tr_result_unref(patch);
    for (uint32_t i = 0; done && i < analysis->count; i++)
        tr_arguments_remove(&analysis->measurements[i].arguments, tr_parameter_factor.name);
    return done;
}
