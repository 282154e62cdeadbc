#include "cli/measuring.h"

#include "analysis/calibrate.h"
#include "analysis/camera_parameters.h"
#include "analysis/files.h"
#include "analysis/saved.h"
#include "base/memory.h"
#include "base/path.h"
#include "cli/accumulating.h"
#include "cli/batch_writer.h"
#include "cli/calibrating.h"
#include "cli/live_run.h"
#include "cli/outputs.h"
#include "cli/report_file.h"
#include "cli/save_rois.h"

#include <stdlib.h>
#include <string.h>

const tr_parameter *const tr_running_parameters[] = {&tr_parameter_device,
                                                     &tr_parameter_output,
                                                     &tr_parameter_force,
                                                     &tr_parameter_timing,
                                                     &tr_parameter_save_rois,
                                                     &tr_parameter_calibrate,
                                                     NULL};

/* A missing device is said once, and before any file is decoded. */
static bool find_device(tr_evaluator *evaluator, const char *name, tr_error *error)
{
    return tr_device_is_auto(name) || strcmp(name, "host") == 0 ||
           tr_device_list_find(tr_devices_list(tr_evaluator_devices(evaluator)), name, error);
}

static tr_exit run_batch(const tr_measuring *job, const tr_arguments *arguments,
                         const tr_inputs *inputs, tr_output *outputs)
{
    const tr_analysis *analysis = job->analysis;
    tr_error error;
    tr_measurement *flat = tr_alloc(analysis->count, sizeof *flat, &error);
    const tr_batch batch = {.evaluator = tr_evaluator_new(&error),
                            .measurements = flat,
                            .measurement_count = analysis->count,
                            .device = tr_string(arguments, &tr_parameter_device),
                            .for_display = tr_given(job->given, &tr_parameter_report)};
    bool ready = flat && batch.evaluator && find_device(batch.evaluator, batch.device, &error);
    for (uint32_t i = 0; ready && i < analysis->count; i++)
        ready = tr_analysis_flatten(analysis, &analysis->measurements[i], &flat[i], &error);
    const tr_exit status = ready ? tr_write_results(job->command, batch, arguments, inputs, outputs)
                                 : tr_report_error(job->command, &error);
    tr_evaluator_free(batch.evaluator);
    for (uint32_t i = 0; flat && i < analysis->count; i++)
        tr_measurement_clear(&flat[i]);
    free(flat);
    return status;
}

/* Neither file need exist yet. */
static bool is_same_place(const char *first, const char *second)
{
    tr_error unused;
    char *own = tr_path_relative(first, first, &unused),
         *other = tr_path_relative(first, second, &unused);
    const bool same = tr_same_file(first, second) || (own && other && strcmp(own, other) == 0);
    free(own);
    free(other);
    return same;
}

/* The analysis is checked, and its file begun, before the measuring that may take hours. */
static tr_atomic_file *begin_saving(const tr_measuring *job, const tr_inputs *inputs)
{
    const char *path = job->save_path, *table = tr_output_path(job->given);
    if (!tr_inputs_spare(inputs, path))
        return NULL;
    tr_error error;
    tr_text text = {0};
    tr_atomic_file *file = NULL;
    if (table && is_same_place(path, table))
        tr_error_set(&error, TR_ERROR_IO, "the table and the analysis cannot both be written here");
    else if (!tr_given(job->given, &tr_parameter_force) && !tr_analysis_may_replace(path))
        tr_error_set(
            &error, TR_ERROR_IO,
            "this is not a saved analysis, so it is left as it is; give --force to replace it");
    else if (tr_analysis_print(job->analysis, path, &text, &error))
        file = tr_atomic_file_open(path, &error);
    if (!file || !tr_atomic_file_write(file, text.data, text.length, &error)) {
        tr_report(path, "%s", error.message);
        tr_atomic_file_abandon(file);
        file = NULL;
    }
    tr_text_clear(&text);
    return file;
}

/* An analysis is kept only once it has been seen to work. */
static bool finish_saving(const tr_measuring *job, tr_atomic_file *file, bool measured)
{
    tr_error error;
    if (!measured)
        tr_atomic_file_abandon(file);
    if (!measured || !file || tr_atomic_file_commit(file, &error))
        return true;
    tr_report(job->save_path, "%s", error.message);
    return false;
}

static tr_exit check_other_files(const tr_measuring *job, const tr_inputs *inputs)
{
    const tr_parameter *const extras[] = {&tr_parameter_save_rois, &tr_parameter_report};
    const char *others[] = {tr_output_path(job->given), job->save_path};
    for (size_t extra = 0; extra < TR_COUNT(extras); extra++) {
        const char *path = tr_string(job->given, extras[extra]);
        for (size_t i = 0; path && i < TR_COUNT(others); i++)
            if (others[i] && is_same_place(path, others[i]))
                return tr_report_usage(job->command, "--%s needs a file of its own",
                                       extras[extra]->name);
    }
    return tr_check_save_rois(job->command, job->given, inputs);
}

static tr_exit write_all(const tr_measuring *job, const tr_arguments *arguments,
                         const tr_inputs *inputs)
{
    tr_outputs outputs = {0};
    tr_atomic_file *saved = NULL;
    tr_report_file report = {0};
    tr_exit status = check_other_files(job, inputs);
    if (status == TR_EXIT_OK)
        status = tr_calibrate_on_first(job->command, job->given, inputs, job->analysis);
    if (status == TR_EXIT_OK)
        status = tr_report_file_open(&report, job->command, job->given, inputs);
    outputs.are_optional = report.reporter != NULL;
    if (status == TR_EXIT_OK)
        status = tr_outputs_open(&outputs, job->command, arguments, inputs);
    if (status == TR_EXIT_OK && job->save_path && !(saved = begin_saving(job, inputs)))
        status = TR_EXIT_FAILED;
    bool measured = false;
    if (status == TR_EXIT_OK) {
        outputs.each[0].report = &report;
        status = run_batch(job, arguments, inputs, outputs.each);
        measured = outputs.each[0].exporter.header.column_count > 0;
        const tr_result *first = outputs.each[0].first_result;
        if (first && !tr_save_rois_of(job->given, first))
            status = TR_EXIT_FAILED;
    }
    /* A write that failed has stopped the batch, and a verdict on part of it would mislead. */
    const bool tabled = tr_outputs_close(&outputs);
    const bool written = tr_report_file_close(&report, tabled && status != TR_EXIT_USAGE) && tabled;
    return (finish_saving(job, saved, measured && written) && written) || status == TR_EXIT_USAGE
               ? status
               : TR_EXIT_FAILED;
}

/* A live run takes every frame, whatever a saved analysis says, and --count looks past the first.
 */
static bool choose_frames(const tr_inputs *inputs, tr_arguments *arguments, tr_error *error)
{
    const bool counted =
        tr_given(arguments, &tr_parameter_count) && !tr_given(arguments, &tr_parameter_frame);
    return !(inputs->live || counted) ||
           tr_arguments_parse(arguments, &tr_parameter_frame, "all", error);
}

tr_exit tr_measure_files(const tr_measuring *job)
{
    tr_error error;
    tr_arguments arguments = {0};
    tr_inputs inputs = {.analysis = job->analysis, .analysis_path = job->analysis_path};
    tr_exit status = tr_check_live(job->command, job->given, job->operands, job->operand_count);
    if (status != TR_EXIT_OK)
        return status;
    if (tr_is_live(job->given, job->operands, job->operand_count))
        inputs.live = job->operands[0];
    if (tr_analysis_load(job->analysis, &error) &&
        tr_arguments_inherit(&arguments, &job->analysis->shared, &error) &&
        tr_arguments_inherit(&arguments, job->given, &error) &&
        choose_frames(&inputs, &arguments, &error)) {
        const bool listed = tr_inputs_add(&inputs, job->operands, job->operand_count, &arguments);
        status = write_all(job, &arguments, &inputs);
        status = listed || status == TR_EXIT_USAGE ? status : TR_EXIT_FAILED;
    } else {
        status = tr_report_error(job->command, &error);
    }
    tr_inputs_clear(&inputs);
    tr_arguments_clear(&arguments);
    return status;
}
