/* transect-cli bench */
#include "cli/commands.h"

#include "cli/report.h"
#include "lab/rows.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Static, for the signal handler. */
static tr_progress progress;

typedef struct {
    tr_output *output;
    tr_lab_report report;
    bool show_progress;
} benching;

void tr_bench_help(tr_text *out)
{
    tr_text_append(out, "\nExperiments, and their variants:\n");
    for (const tr_lab_experiment *const *each = tr_lab_experiments; *each; each++) {
        tr_text_printf(out, "  %-11s %s\n", (*each)->name, (*each)->summary);
        for (const tr_lab_variant *const *variant = (*each)->variants; *variant; variant++)
            tr_text_printf(out, "    %-16s %s\n", tr_lab_variant_name(*variant),
                           tr_lab_variant_summary(*variant));
    }
    tr_text_append(
        out, "\nEvery device runs, unless --device names one, or several with commas.\n"
             "Each answer is checked before it is timed; a wrong one has no time, and makes\n"
             "the exit status 1. The verdict goes to standard error. Ctrl+C stops the run.\n");
}

static void clear_progress(const benching *bench)
{
    if (bench->show_progress)
        fputs("\r\033[K", stderr);
}

static bool take_point(void *context, const tr_lab_point *point, tr_error *error)
{
    benching *bench = context;
    clear_progress(bench);
    if (point->status >= TR_LAB_WRONG)
        tr_report(NULL, "%s on %s at %u×%u %s: %s", point->variant, point->device,
                  point->size.width, point->size.height,
                  point->status == TR_LAB_WRONG ? "is wrong" : "failed", point->reason);
    if (!tr_lab_report_add(&bench->report, point, error) ||
        !tr_lab_export_point(&bench->output->exporter, bench->report.experiment, point, error))
        return false;
    if (!tr_output_flush(bench->output))
        return tr_fail(error, TR_ERROR_CANCELLED, "stopped");
    if (bench->show_progress)
        fprintf(stderr, "%3u %%  %u×%u on %s", atomic_load(&progress.permille) / 10,
                point->size.width, point->size.height, point->device);
    return true;
}

static void cancel(int signal_number)
{
    (void)signal_number;
    atomic_store(&progress.cancelled, true);
}

static void choose_devices(const char *names, tr_lab_plan *plan)
{
    if (strcmp(names, "auto") == 0)
        return;
    while (*names) {
        const size_t length = strcspn(names, ",");
        snprintf(plan->devices[plan->device_count++], TR_DEVICE_ID_SIZE, "%.*s", (int)length,
                 names);
        names += length + (names[length] == ',');
    }
}

static bool make_plan(const tr_options *options, tr_lab_plan *plan, tr_error *error)
{
    const tr_lab_experiment *experiment = tr_lab_experiment_find(options->operands[0]);
    if (!experiment)
        return tr_fail(error, TR_ERROR_USAGE, "there is no experiment '%s'", options->operands[0]);
    if (options->operand_count > 2 || options->all_frames)
        return tr_fail(error, TR_ERROR_USAGE, "bench takes one frame of one file at most");
    if (options->operand_count == 2 && (options->width > 0 || options->sample_given))
        return tr_fail(error, TR_ERROR_USAGE, "--size and --sample do not go with a file");
    *plan = (tr_lab_plan){.experiment = experiment,
                          .variants = options->variants,
                          .size = {options->width, options->height},
                          .sample = options->sample_given ? options->sample : experiment->sample,
                          .iterations = options->iterations};
    choose_devices(options->request.device, plan);
    return tr_lab_plan_check(plan, error);
}

static bool load_image(const tr_options *options, tr_lab_plan *plan)
{
    const char *path = options->operands[1];
    tr_error error;
    tr_source *source = tr_source_open(path, &options->load, NULL, &error);
    plan->image = source ? tr_source_read(source, options->frame, NULL, &error) : NULL;
    tr_source_close(source);
    const char *message = plan->image ? tr_lab_plan_note(plan) : error.message;
    if (message)
        tr_report(path, "%s", message);
    return plan->image != NULL;
}

static bool run_plan(const tr_lab_plan *plan, benching *bench, tr_error *error)
{
    tr_engine *engine = tr_engine_new(error);
    if (!engine)
        return false;
    /* Drivers put in handlers of their own as they load. A second Ctrl+C ends the program. */
    tr_engine_devices(engine);
    const struct sigaction action = {.sa_handler = cancel, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    const bool done = tr_lab_run(engine, plan, &progress, take_point, bench, error);
    tr_engine_free(engine);
    return done;
}

tr_exit tr_run_bench(const tr_options *options, tr_output *output)
{
    tr_error error;
    tr_lab_plan plan;
    if (!make_plan(options, &plan, &error))
        return tr_report_usage("bench", "%s", error.message);
    if (options->operand_count == 2 && !load_image(options, &plan))
        return TR_EXIT_FAILED;

    benching bench = {output, {.experiment = plan.experiment}, isatty(STDERR_FILENO)};
    const bool done = run_plan(&plan, &bench, &error);
    clear_progress(&bench);
    if (!done && !output->failed)
        tr_report(NULL, "%s", error.message);
    /* A file is written whole or not at all. */
    output->failed = output->failed || (!done && output->path);
    if (done) {
        char verdict[TR_LAB_VERDICT_SIZE];
        tr_lab_verdict(&bench.report, verdict);
        tr_lab_export_verdict(&output->exporter, verdict);
        /* Aligned text is held until the end, and the verdict belongs below it. */
        if (output->exporter.style.format == TR_FORMAT_TEXT) {
            tr_exporter_finish(&output->exporter);
            tr_output_flush(output);
        }
        tr_report(NULL, "%s", verdict);
    }
    const bool right = tr_lab_report_faults(&bench.report) == 0;
    tr_lab_report_clear(&bench.report);
    tr_image_unref(plan.image);
    return done && right ? TR_EXIT_OK : TR_EXIT_FAILED;
}
