/* transect-cli bench */
#include "analysis/reading.h"
#include "analysis/table_parameters.h"
#include "base/number.h"
#include "cli/command.h"
#include "cli/output.h"
#include "lab/rows.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define MOST_SIDE 65536

/* One number is the side of a square. */
static bool parse_size(const char *text, tr_lab_size *size)
{
    int64_t side;
    if (!tr_parse_integer(text, 1, MOST_SIDE, &side))
        return tr_parse_size(text, MOST_SIDE, &size->width, &size->height);
    *size = (tr_lab_size){(uint32_t)side, (uint32_t)side};
    return true;
}

static bool check_size(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)tidy;
    (void)error;
    tr_lab_size unused;
    return parse_size(argument->text, &unused);
}

/* False if the plan has no room for a name. With "auto" it names none, and so runs on all. */
static bool parse_devices(const char *names, tr_lab_plan *plan)
{
    if (tr_device_is_auto(names))
        return true;
    while (*names) {
        const size_t length = strcspn(names, ",");
        if (length >= TR_DEVICE_ID_SIZE || plan->device_count == TR_MAX_DEVICES)
            return false;
        snprintf(plan->devices[plan->device_count++], TR_DEVICE_ID_SIZE, "%.*s", (int)length,
                 names);
        names += length + (names[length] == ',');
    }
    return true;
}

static bool check_devices(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)tidy;
    (void)error;
    return parse_devices(argument->text, &(tr_lab_plan){0});
}

static const tr_parameter devices = {
    .name = "device",
    .kind = TR_PARAMETER_TEXT,
    .value = "ID[,ID]",
    .help = "only these devices: gpu, cpu, host, or ids that `transect-cli devices` lists",
    .expected = "devices with commas between them, such as host,gpu0",
    .check = check_devices,
};

static const tr_parameter variants = {
    .name = "variant",
    .kind = TR_PARAMETER_TEXT,
    .value = "NAME[,NAME]",
    .help = "only these variants of the experiment",
    .expected = "the names of variants",
};

static const tr_parameter size = {
    .name = "size",
    .kind = TR_PARAMETER_TEXT,
    .value = "N|WxH",
    .help = "one N×N or W×H size in place of a sweep",
    .expected = "N or WxH, in whole numbers from 1 to 65536",
    .check = check_size,
};

static const tr_parameter sample = {
    .name = "sample",
    .kind = TR_PARAMETER_CHOICE,
    .value = "u8|u16|f32",
    .help = "the type of the test images",
};

static const tr_parameter iterations = {
    .name = "iterations",
    .kind = TR_PARAMETER_NUMBERS,
    .value = "N",
    .help = "how many timed runs each median is taken from",
    .expected = "a whole number from 1 to 1000000",
    .low = 1,
    .high = 1000000,
    .whole = true,
};

static const tr_column columns[] = {
    {"experiment", .help = "The experiment's name."},
    {"variant", .help = "The way in which it was done."},
    {"device", .help = "The id of the device that ran it."},
    {"sample", .help = "The type of the image's samples."},
    {"width", .help = "The image's width."},
    {"height", .help = "The image's height."},
    {"median_ms", .help = "The median time of the timed runs."},
    {"gb_per_s", .help = "The bytes read, over that time."},
    {"verified", .help = "Whether the answer was right. Each experiment adds more columns."},
    {0},
};

/* Static, for the signal handler. */
static tr_progress progress;

typedef struct {
    tr_output *output;
    tr_lab_report report;
    bool show_progress;
} benching;

static void more_help(tr_text *out)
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

static bool make_plan(const tr_options *options, tr_lab_plan *plan, tr_error *error)
{
    const tr_lab_experiment *experiment = tr_lab_experiment_find(options->operands[0]);
    if (!experiment)
        return tr_fail(error, TR_ERROR_USAGE, "there is no experiment '%s'", options->operands[0]);
    const tr_arguments *given = &options->arguments;
    if (options->operand_count > 2 || tr_frames_of(given).is_slice)
        return tr_fail(error, TR_ERROR_USAGE, "bench takes one frame of one file at most");
    if (options->operand_count == 2 && (tr_given(given, &size) || tr_given(given, &sample)))
        return tr_fail(error, TR_ERROR_USAGE, "--size and --sample do not go with a file");
    *plan = (tr_lab_plan){.experiment = experiment,
                          .variants = tr_string(given, &variants),
                          .sample = (tr_sample)tr_number(given, &sample, experiment->sample),
                          .iterations = (uint32_t)tr_number(given, &iterations, 0)};
    if (tr_given(given, &size))
        parse_size(tr_string(given, &size), &plan->size);
    parse_devices(tr_string(given, &devices), plan);
    return tr_lab_plan_check(plan, error);
}

static bool load_image(const tr_options *options, tr_lab_plan *plan)
{
    const char *path = options->operands[1];
    tr_error error;
    const tr_load_options load = tr_load_options_of(&options->arguments);
    const uint32_t frame = (uint32_t)tr_frames_of(&options->arguments).start;
    tr_source *source = tr_source_open(path, &load, NULL, &error);
    plan->image = source ? tr_source_read(source, frame, NULL, &error) : NULL;
    tr_source_close(source);
    const char *message = plan->image ? tr_lab_plan_note(plan) : error.message;
    if (message)
        tr_report(path, "%s", message);
    return plan->image != NULL;
}

static bool run_plan(const tr_lab_plan *plan, benching *bench, tr_error *error)
{
    tr_evaluator *evaluator = tr_evaluator_new(error);
    if (!evaluator)
        return false;
    /* Drivers put in handlers of their own as they load. A second Ctrl+C ends the program. */
    tr_devices_list(tr_evaluator_devices(evaluator));
    const struct sigaction action = {.sa_handler = cancel, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    const bool done = tr_lab_run(evaluator, plan, &progress, take_point, bench, error);
    tr_evaluator_free(evaluator);
    return done;
}

static bool run_and_report(const tr_lab_plan *plan, tr_output *output)
{
    tr_error error;
    benching bench = {output, {.experiment = plan->experiment}, isatty(STDERR_FILENO)};
    const bool done = run_plan(plan, &bench, &error);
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
    return done && right;
}

static tr_exit run(const tr_command *command, const tr_options *options)
{
    tr_error error;
    tr_lab_plan plan;
    if (!make_plan(options, &plan, &error))
        return tr_report_usage(command->name, "%s", error.message);
    const tr_inputs inputs = {.files = {options->operand_count - 1, options->operands + 1}};
    tr_output output;
    if (!tr_output_open(&output, &options->arguments, tr_output_path(&options->arguments), &inputs))
        return TR_EXIT_FAILED;
    const bool done = (options->operand_count < 2 || load_image(options, &plan)) &&
                      run_and_report(&plan, &output);
    tr_image_unref(plan.image);
    return tr_output_close(&output) && done ? TR_EXIT_OK : TR_EXIT_FAILED;
}

tr_command tr_command_bench(void)
{
    static const tr_parameter *const own[] = {
        &tr_parameter_scale, &devices, &variants, &size, &sample, &iterations, NULL};
    return (tr_command){
        .name = "bench",
        .operands = "EXPERIMENT [FILE]",
        .summary = "Time competing kernels on each device",
        .columns = columns,
        .syntax = {{tr_file_parameters, own, tr_style_parameters, tr_output_parameters}},
        .run = run,
        .more_help = more_help};
}
