/* Our side of resident.py: times one operation on an image that is already on its device, and
 * prints the result as JSON with the median times in it.
 *
 * resident profile|normal [--device D] [--region R] FILE */
#include "analysis/evaluator.h"
#include "analysis/options.h"
#include "base/clock.h"
#include "export/export.h"
#include "numerics/order.h"
#include "operations/operations.h"

#include <stdio.h>
#include <string.h>

enum {
    RUNS = 41,
};

typedef struct {
    tr_evaluator *evaluator;
    tr_image *image;
    tr_measurement measurement;
    tr_evaluation how;
} bench;

/* As far as the sums in host memory, which is where the peers stop too. */
static bool sum_once(const bench *all, tr_rect region, tr_timing *timing, tr_error *error)
{
    static tr_total totals[2 * TR_MAX_SIDE];
    static uint32_t counts[2 * TR_MAX_SIDE];
    const double began = tr_clock_ms();
    const size_t lines = (size_t)region.width + region.height;
    const tr_sums sums = {memset(totals, 0, lines * sizeof *totals),
                          memset(counts, 0, lines * sizeof *counts)};
    tr_job job = {.image = all->image, .region = region, .timing = timing};
    tr_device *device = all->how.acquired;
    const bool done = tr_mix_for(&(tr_values){0}, &all->image->info, &job.mix, error) &&
                      device->backend->sums(device, &job, &sums, error);
    timing->wall_ms = tr_clock_ms() - began;
    return done;
}

static bool evaluate_once(const bench *all, tr_timing *timing, tr_error *error)
{
    tr_result *result =
        tr_evaluate(all->evaluator, all->image, &all->measurement, &all->how, error);
    if (!result)
        return false;
    *timing = result->timing;
    tr_result_unref(result);
    return true;
}

static bool time_and_print(const bench *all, tr_result *result, tr_error *error)
{
    double kernel_ms[RUNS], wall_ms[RUNS];
    for (size_t run = 0; run < RUNS; run++) {
        tr_timing timing = {0};
        if (!(result->companion ? sum_once(all, result->box, &timing, error)
                                : evaluate_once(all, &timing, error)))
            return false;
        kernel_ms[run] = timing.kernel_ms;
        wall_ms[run] = timing.wall_ms;
    }
    result->timing.kernel_ms = tr_median(kernel_ms, RUNS);
    result->timing.wall_ms = tr_median(wall_ms, RUNS);
    tr_text out = {0};
    const tr_export_style json = {.format = TR_FORMAT_JSON};
    const bool done = tr_export_result(result, (tr_origin){0}, json, &out, error);
    if (done)
        fputs(out.data, stdout);
    tr_text_clear(&out);
    return done;
}

static bool run(bench *all, const tr_options *options, tr_error *error)
{
    tr_devices *devices = tr_evaluator_devices(all->evaluator);
    tr_timing unused = {0};
    all->how.acquired = tr_devices_acquire(
        devices, tr_string(&options->arguments, &tr_parameter_device), &unused, error);
    if (!all->how.acquired)
        return false;
    all->measurement.arguments = options->arguments;
    tr_result *result =
        tr_evaluate(all->evaluator, all->image, &all->measurement, &all->how, error);
    const bool done = result && time_and_print(all, result, error);
    tr_result_unref(result);
    tr_devices_release(devices, all->how.acquired, false);
    return done;
}

int main(int argc, char **argv)
{
    tr_prepare_process();
    tr_options options = {0};
    tr_error error = {.message = "usage: resident COMMAND [OPTIONS] FILE"};
    bench all = {.measurement.operation = argc > 2 ? tr_operation_find(argv[1]) : NULL};
    tr_syntax syntax = all.measurement.operation ? tr_measurement_syntax(all.measurement.operation)
                                                 : (tr_syntax){0};
    tr_syntax_add(&syntax, (const tr_parameter *const[]){&tr_parameter_device, NULL});
    const bool parsed = all.measurement.operation &&
                        tr_options_parse(argc - 2, argv + 2, &syntax, &options, &error) &&
                        options.operand_count == 1;
    tr_source *source = parsed ? tr_source_open(options.operands[0], NULL, NULL, &error) : NULL;
    all.image = source ? tr_source_read(source, 0, NULL, &error) : NULL;
    all.evaluator = all.image ? tr_evaluator_new(&error) : NULL;
    const bool done = all.evaluator && run(&all, &options, &error);
    if (!done)
        fprintf(stderr, "resident: %s\n", error.message);
    tr_evaluator_free(all.evaluator);
    tr_image_unref(all.image);
    tr_source_close(source);
    tr_arguments_clear(&options.arguments);
    return !done;
}
