/* Our side of resident.py: times one operation on an image that is already on its device, and
 * prints the result as JSON with the median times in it.
 *
 * resident profile|normal [--device D] [--region R] FILE */
#include "analysis/engine.h"
#include "backends/device.h"
#include "base/clock.h"
#include "cli/options.h"
#include "numerics/order.h"

#include <stdio.h>
#include <string.h>

enum {
    RUNS = 41,
};

/* As far as the sums in host memory, which is where the peers stop too. */
static bool sum_once(tr_engine *engine, tr_image *image, const tr_request *request,
                     tr_timing *timing, tr_error *error)
{
    static tr_total totals[2 * TR_MAX_SIDE];
    static uint32_t counts[2 * TR_MAX_SIDE];
    const double began = tr_clock_ms();
    const size_t lines = (size_t)request->region.width + request->region.height;
    const tr_sums sums = {memset(totals, 0, lines * sizeof *totals),
                          memset(counts, 0, lines * sizeof *counts)};
    tr_job job = {.image = image, .region = request->region, .timing = timing};
    tr_device *device = tr_engine_start(engine, request->device, timing, error);
    const bool done = device && tr_mix_for(&request->values, &image->info, &job.mix, error) &&
                      device->backend->sums(device, &job, &sums, error);
    timing->wall_ms = tr_clock_ms() - began;
    return done;
}

static bool analyse_once(tr_engine *engine, tr_image *image, const tr_request *request,
                         tr_timing *timing, tr_error *error)
{
    tr_result *result = tr_analyse(engine, image, request, NULL, error);
    if (!result)
        return false;
    *timing = result->timing;
    tr_result_unref(result);
    return true;
}

static bool time_and_print(tr_engine *engine, tr_image *image, tr_result *result, tr_error *error)
{
    double kernel_ms[RUNS], wall_ms[RUNS];
    for (size_t run = 0; run < RUNS; run++) {
        tr_timing timing = {0};
        if (!(result->companion ? sum_once : analyse_once)(engine, image, &result->request, &timing,
                                                           error))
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

int main(int argc, char **argv)
{
    tr_engine_prepare_process();
    tr_options options;
    tr_error error = {.message = "usage: resident profile|normal [OPTIONS] FILE"};
    const bool parsed =
        argc > 2 &&
        tr_options_parse(argc - 2, argv + 2, tr_options_of(TR_OP_NORMAL), &options, &error) &&
        options.operand_count == 1;
    tr_source *source =
        parsed ? tr_source_open(options.operands[0], &options.load, NULL, &error) : NULL;
    tr_image *image = source ? tr_source_read(source, 0, NULL, &error) : NULL;
    tr_engine *engine = image ? tr_engine_new(&error) : NULL;
    options.request.op = engine && strcmp(argv[1], "normal") == 0 ? TR_OP_NORMAL : TR_OP_PROFILE;
    tr_result *result = engine ? tr_analyse(engine, image, &options.request, NULL, &error) : NULL;
    const bool done = result && time_and_print(engine, image, result, &error);
    if (!done)
        fprintf(stderr, "resident: %s\n", error.message);
    tr_result_unref(result);
    tr_engine_free(engine);
    tr_image_unref(image);
    tr_source_close(source);
    return !done;
}
