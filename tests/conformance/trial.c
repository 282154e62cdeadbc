#include "trial.h"

#include "analysis/reading.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void trial_fail(trial *test, const char *format, ...)
{
    if (test->failed)
        return;
    test->failed = true;
    char cause[640];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    printf("FAILED %s: %s\n", test->name, cause);
}

void trial_give(trial *test, const char *name, const double *numbers, size_t count)
{
    const tr_syntax syntax = tr_measurement_syntax(test->measurement.operation);
    tr_error error;
    if (!tr_arguments_set(&test->measurement.arguments, tr_syntax_find(&syntax, name), numbers,
                          count, &error))
        trial_fail(test, "--%s %s", name, error.message);
}

double trial_given(const trial *test, const char *name, size_t index, double otherwise)
{
    const tr_arguments given = tr_arguments_of(&test->measurement.arguments, name);
    return given.count ? given.items[0]->numbers[index] : otherwise;
}

static void give_frame(trial *test, const tr_parameter *parameter, tr_image *image)
{
    tr_error error;
    tr_argument *named = tr_argument_parse(parameter, "frame", NULL, &error);
    if (!named ||
        !tr_arguments_add(&test->measurement.arguments,
                          tr_argument_with_content(named, tr_image_ref(image), &error), &error))
        trial_fail(test, "%s", error.message);
    tr_argument_unref(named);
}

void trial_begin(trial *test)
{
    const scene *made = test->scene;
    const tr_rect region = test->region = made->region;
    GIVE(test, "region", region.x, region.y, region.width, region.height);
    GIVE(test, "channel", made->reading.channel);
    GIVE(test, "weights", made->reading.weights);
    GIVE(test, "linear", made->reading.linear);
    if (made->dark) {
        give_frame(test, &tr_parameter_dark, made->dark);
        give_frame(test, &tr_parameter_flat, made->flat);
    }
}

tr_result *trial_run(trial *test)
{
    tr_error error;
    const tr_evaluation how = {.acquired = test->device, .for_display = test->for_display};
    tr_result *result =
        tr_evaluate(test->evaluator, test->scene->image, &test->measurement, &how, &error);
    if (!result)
        trial_fail(test, "%s", error.message);
    return result;
}

bool trial_open_job(trial *test, tr_timing *timing, tr_job *job, tr_error *error)
{
    tr_pixel_values values;
    const bool done = tr_evaluate_values(test->evaluator, test->scene->image,
                                         &test->measurement.arguments, &values, error);
    *job = (tr_job){.image = test->scene->image,
                    .region = test->region,
                    .mix = values.mix,
                    .correction = tr_image_ref(values.correction),
                    .timing = timing};
    tr_pixel_values_clear(&values);
    return done;
}

bool expect_rows(trial *test, const tr_result *result, size_t rows)
{
    if (result && tr_table_row_count(&result->table) == rows)
        return true;
    trial_fail(test, "%zu rows, not %zu", result ? tr_table_row_count(&result->table) : 0, rows);
    return false;
}

void expect_cell(trial *test, const tr_result *result, size_t row, const char *column,
                 long double wanted, long double tolerance)
{
    const int32_t index = tr_table_find(&result->table, column);
    if (index < 0) {
        trial_fail(test, "no column %s", column);
        return;
    }
    const tr_cell cell = tr_table_cell(&result->table, row, (uint32_t)index);
    const long double got = cell.kind == TR_CELL_UNSIGNED ? (long double)cell.unsigned_integer
                            : cell.kind == TR_CELL_INTEGER
                                ? (long double)cell.integer
                                : tr_table_number(&result->table, row, index);
    if (isnan(wanted) ? !isnan(got) : !(fabsl(got - wanted) <= tolerance))
        trial_fail(test, "%s in row %zu is %.20Lg, not %.20Lg", column, row, got, wanted);
}

void expect_sum(trial *test, const tr_result *result, size_t row, const summary *wanted)
{
    const long double tolerance = test->scene->whole ? 0 : 1e-9L * wanted->size;
    const long double mean = wanted->count ? wanted->sum / wanted->count : NAN;
    expect_cell(test, result, row, "count", wanted->count, 0);
    expect_cell(test, result, row, "sum", wanted->sum, tolerance);
    expect_cell(test, result, row, "mean", mean,
                tolerance / wanted->count + 1.2e-16L * fabsl(mean));
}

void expect_spread(trial *test, const tr_result *result, size_t row, const summary *wanted)
{
    const double slack = test->scene->slack;
    const double largest = fmax(fabs(wanted->min), fabs(wanted->max));
    expect_cell(test, result, row, "min", wanted->min, slack * fabs(wanted->min));
    expect_cell(test, result, row, "max", wanted->max, slack * fabs(wanted->max));
    expect_cell(test, result, row, "sd", wanted->sd,
                1e-7L * wanted->sd + (test->scene->whole ? 0 : slack + 1e-15) * largest);
}

double threshold_near(const scene *made, double value)
{
    return made->slack == 0 ? value : value - 1e-8 * fabs(value) - 1e-60;
}
