#include "cli/calibrating.h"

#include "analysis/calibrate.h"
#include "analysis/reading.h"
#include "analysis/regions.h"
#include "analysis/units.h"
#include "base/number.h"

#include <string.h>
#include <sys/stat.h>

static tr_image *read_first_frame(const char *path, const tr_arguments *shared, tr_error *error)
{
    struct stat status;
    if (strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode))) {
        tr_error_set(error, TR_ERROR_INPUT, "a pipe cannot be read twice; save it as a file");
        return NULL;
    }
    const tr_load_options options = tr_load_options_of(shared);
    const tr_frames frames = tr_frames_of(shared);
    tr_source *source = tr_source_open(path, &options, NULL, error);
    uint32_t first;
    tr_image *image = NULL;
    if (source && (tr_frames_count(&frames, tr_source_frame_count(source), &first) > 0 ||
                   tr_fail(error, TR_ERROR_INPUT, "the slice holds none of its frames")))
        image = tr_source_read(source, first, NULL, error);
    tr_source_close(source);
    return image;
}

/* An operation on a whole view, such as glare, would otherwise measure only the patch. */
static void drop_patch(tr_analysis *analysis, const char *patch)
{
    const tr_measurement *only = analysis->count == 1 ? analysis->measurements : NULL;
    if (!only || tr_given(&only->arguments, &tr_parameter_only_roi) ||
        !(only->operation->reference || tr_operation_makes_image(only->operation)))
        return;
    const tr_parameter *naming = only->operation->reference;
    const char *reference = naming ? tr_string(&only->arguments, naming) : NULL;
    const tr_arguments regions = tr_arguments_of(&analysis->shared, TR_REGIONS);
    for (uint32_t i = 0; i < regions.count && !(reference && strcmp(reference, patch) == 0); i++) {
        const tr_argument *region = regions.items[i];
        if (region->name ? strcmp(region->name, patch) == 0 : regions.count == 1) {
            tr_arguments_remove_at(&analysis->shared,
                                   (uint32_t)(regions.items - analysis->shared.items) + i, 1);
            return;
        }
    }
}

bool tr_check_calibrate(const tr_arguments *given, tr_error *error)
{
    return !tr_given(given, &tr_parameter_calibrate) || !tr_given(given, &tr_parameter_factor) ||
           tr_fail(error, TR_ERROR_USAGE, "--calibrate finds the factor, so leave out --factor");
}

bool tr_calibrate_as_given(tr_evaluator *evaluator, tr_image *image, const tr_arguments *given,
                           tr_analysis *analysis, tr_error *error)
{
    const tr_argument *patch = tr_argument_for(given, &tr_parameter_calibrate);
    return !patch ||
           tr_calibrate(evaluator, image, patch->name, tr_strtod(patch->text, NULL), analysis,
                        error) ||
           tr_fail(error, error->kind, "--calibrate: %s", error->message);
}

tr_exit tr_calibrate_on_first(const char *command, const tr_arguments *given,
                              const tr_inputs *inputs, tr_analysis *analysis)
{
    const tr_argument *patch = tr_argument_for(given, &tr_parameter_calibrate);
    tr_error error;
    if (!patch)
        return TR_EXIT_OK;
    if (!tr_check_calibrate(given, &error))
        return tr_report_error(command, &error);
    if (inputs->files.count == 0) {
        tr_report("--calibrate", "there is no frame to calibrate with");
        return TR_EXIT_FAILED;
    }
    const char *path = inputs->files.paths[0];
    tr_image *image = read_first_frame(path, &analysis->shared, &error);
    if (!image)
        tr_error_set(&error, error.kind, "--calibrate: %s", error.message);
    tr_evaluator *evaluator = image ? tr_evaluator_new(&error) : NULL;
    const bool done = evaluator && tr_calibrate_as_given(evaluator, image, given, analysis, &error);
    tr_evaluator_free(evaluator);
    tr_image_unref(image);
    if (done) {
        drop_patch(analysis, patch->name);
        return TR_EXIT_OK;
    }
    if (error.kind == TR_ERROR_USAGE)
        return tr_report_error(command, &error);
    tr_report(path, "%s", error.message);
    return TR_EXIT_FAILED;
}
