/* transect-cli picture */
#include "analysis/calibrate.h"
#include "analysis/combining.h"
#include "analysis/files.h"
#include "analysis/reading.h"
#include "analysis/skipping.h"
#include "analysis/table_parameters.h"
#include "analysis/units.h"
#include "cli/calibrating.h"
#include "cli/command.h"
#include "cli/drawn_file.h"
#include "cli/output.h"
#include "sources/suffixes.h"

#include <string.h>

static const tr_parameter output = {
    .name = "output",
    .kind = TR_PARAMETER_TEXT,
    .value = "FILE",
    .help = "write the picture here, as PNG, SVG or PDF by the name's ending",
    .expected = "a file's name, such as room.png",
};

typedef struct {
    const char *path;
    const tr_arguments *given;
    tr_analysis analysis;
    tr_evaluator *evaluator;
    tr_image *image;
    tr_text title;
    tr_false_colour *picture;
} job;

static void more_help(tr_text *out)
{
    tr_text_append(out, "\nIt draws one frame's values in false colour, with a legend, and each\n"
                        "region with its name and mean. A file that declares its luminance is\n"
                        "drawn in cd/m², unless an option chooses other values.\n");
}

static bool read_frame(job *self, tr_error *error)
{
    const tr_load_options options = tr_load_options_of(&self->analysis.shared);
    const tr_frames frames = tr_frames_of(self->given);
    tr_source *source = tr_source_open(self->path, &options, NULL, error);
    if (!source)
        return false;
    const uint32_t count = tr_source_frame_count(source);
    const char *slash = strrchr(self->path, '/');
    uint32_t frame;
    tr_frames_count(&frames, count, &frame);
    self->image = tr_source_read(source, frame, NULL, error);
    tr_source_close(source);
    tr_text_append(&self->title, slash ? slash + 1 : strcmp(self->path, "-") ? self->path : "");
    if (count > 1)
        tr_text_printf(&self->title, ", frame %u", frame);
    if (self->image && count > 1 && !tr_given(self->given, &tr_parameter_frame))
        tr_report(self->path, "note: this is frame 0 of %u frames; see --frame", count);
    return self->image && tr_text_ok(&self->title, error);
}

static bool choose_values(job *self, tr_error *error)
{
    tr_arguments *shared = &self->analysis.shared;
    return (!tr_suggests_luminance(shared, &self->image->info) ||
            tr_arguments_parse(shared, &tr_parameter_luminance, "true", error)) &&
           tr_calibrate_as_given(self->evaluator, self->image, self->given, &self->analysis, error);
}

static bool make_picture(job *self, tr_error *error)
{
    const tr_false_colour_style style = tr_false_colour_style_of(self->given);
    return (self->evaluator = tr_evaluator_new(error)) && read_frame(self, error) &&
           choose_values(self, error) &&
           (self->picture =
                tr_false_colour_new(self->evaluator, tr_string(self->given, &tr_parameter_device),
                                    self->image, &self->analysis, &style, error));
}

static void report_warnings(const job *self)
{
    const tr_result *stats = self->picture->stats;
    for (size_t i = 0; i < stats->warning_count; i++)
        tr_report_warning(self->path, "", stats, i);
    if (self->picture->regions)
        tr_report_device(stats);
}

static tr_exit draw(job *self, tr_drawn_file *file)
{
    tr_error error;
    tr_text bytes = {0};
    const bool made = make_picture(self, &error);
    if (made)
        report_warnings(self);
    const bool drawn = made && file->drawing->write_picture(
                                   self->picture, self->title.data ? self->title.data : "",
                                   file->path, &bytes, &error);
    const bool written = tr_drawn_file_close(file, drawn ? &bytes : NULL);
    tr_text_clear(&bytes);
    if (!drawn && error.kind == TR_ERROR_USAGE)
        return tr_report_usage("picture", "%s", error.message);
    if (!drawn)
        tr_report(made ? file->path : self->path, "%s", error.message);
    return drawn && written &&
                   !(tr_given(self->given, &tr_parameter_strict) &&
                     self->picture->stats->warning_count > 0)
               ? TR_EXIT_OK
               : TR_EXIT_FAILED;
}

static bool check_usage(const tr_options *options, tr_error *error)
{
    const tr_arguments *given = &options->arguments;
    const char *path = tr_string(given, &output);
    if (!path || !tr_has_suffix(path, TR_PICTURE_SUFFIXES))
        return tr_fail(error, TR_ERROR_USAGE,
                       "picture needs -o FILE, ending in .png, .svg or .pdf");
    if (options->operand_count > 1 || tr_is_folder(options->operands[0]) ||
        tr_frames_of(given).is_slice)
        return tr_fail(error, TR_ERROR_USAGE, "picture draws one frame of one file");
    return tr_check_calibrate(given, error) && tr_check_false_colour(given, error);
}

static tr_exit run(const tr_command *command, const tr_options *options)
{
    job self = {.path = options->operands[0], .given = &options->arguments};
    tr_inputs inputs = {.analysis = &self.analysis};
    tr_drawn_file file = {0};
    tr_error error;
    tr_exit status = TR_EXIT_FAILED;
    if (!check_usage(options, &error) ||
        !tr_analysis_override(&self.analysis, self.given, &error) ||
        !tr_analysis_load(&self.analysis, &error))
        status = tr_report_error(command->name, &error);
    else if (tr_inputs_add(&inputs, options->operands, 1, self.given) &&
             tr_drawn_file_open(&file, tr_string(self.given, &output), "drawing a picture",
                                tr_given(self.given, &tr_parameter_force), &inputs))
        status = draw(&self, &file);
    tr_false_colour_free(self.picture);
    tr_text_clear(&self.title);
    tr_image_unref(self.image);
    tr_evaluator_free(self.evaluator);
    tr_inputs_clear(&inputs);
    tr_analysis_clear(&self.analysis);
    return status;
}

tr_command tr_command_picture(void)
{
    static const tr_parameter *const first[] = {&output, NULL};
    static const tr_parameter *const last[] = {&tr_parameter_calibrate, &tr_parameter_strict,
                                               &tr_parameter_device, &tr_parameter_force, NULL};
    return (tr_command){.name = "picture",
                        .operands = "FILE",
                        .summary = "Draw an image in false colour, with a legend",
                        .syntax = {{first, tr_false_colour_parameters, tr_legend_scale_parameters,
                                    tr_region_parameters, tr_skip_parameters, tr_value_parameters,
                                    tr_correction_parameters, tr_unit_parameters,
                                    tr_combining_parameters, tr_file_parameters, last}},
                        .run = run,
                        .more_help = more_help};
}
