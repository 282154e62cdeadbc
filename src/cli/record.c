/* transect-cli record */
#include "analysis/camera_parameters.h"
#include "cli/command.h"
#include "cli/live_run.h"
#include "sources/recorder.h"
#include "sources/suffixes.h"

#include <inttypes.h>

static const tr_parameter output = {
    .name = "output",
    .kind = TR_PARAMETER_TEXT,
    .value = "FILE",
    .help = "the OME-TIFF to make, which must not be there yet",
    .expected = "a file's name",
};

static void tell(void *camera, const char *news)
{
    tr_report(camera, "%s; waiting for it", news);
}

static void cancel(void *recorder)
{
    atomic_store(&((tr_recorder *)recorder)->progress.cancelled, true);
}

static tr_exit run(const tr_command *command, const tr_options *options)
{
    char *camera = options->operands[0];
    const tr_camera_settings settings = tr_camera_settings_of(&options->arguments);
    tr_recorder recorder = {.path = tr_string(&options->arguments, &output),
                            .most = settings.frame_count,
                            .tell = tell,
                            .context = camera};
    if (options->operand_count > 1 || !tr_is_camera(camera))
        return tr_report_usage(command->name, "record takes one camera, as camera:ID");
    if (!recorder.path || !tr_has_suffix(recorder.path, "tif tiff"))
        return tr_report_usage(command->name, "record needs -o FILE, named .tif");
    tr_error error;
    if (!(recorder.camera = tr_camera_open(camera, &settings, true, &error)))
        return tr_report_error(command->name, &error);
    tr_on_interrupt(cancel, &recorder);
    const bool done = tr_record(&recorder, &error);
    tr_on_interrupt(NULL, NULL);
    tr_camera_unref(recorder.camera);
    char *rest = NULL;
    for (const char *line = strtok_r(recorder.warnings, "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest))
        tr_report(camera, "warning: %s", line);
    if (!done)
        tr_report(recorder.camera_failed ? camera : recorder.path, "%s", error.message);
    if (done || recorder.recorded > 0)
        tr_report(recorder.path, "%" PRIu32 " frames recorded and %" PRIu64 " dropped",
                  recorder.recorded, recorder.dropped);
    return done ? TR_EXIT_OK : TR_EXIT_FAILED;
}

tr_command tr_command_record(void)
{
    static const tr_parameter *const own[] = {&output, &tr_parameter_count, NULL};
    return (tr_command){.name = "record",
                        .operands = "CAMERA",
                        .summary = "Record a camera's frames to a stack, until Ctrl+C",
                        .syntax = {{own, tr_camera_parameters}},
                        .run = run};
}
