#include "cli/report_file.h"

#include "analysis/calibrate.h"
#include "analysis/options.h"
#include "base/memory.h"
#include "cli/output.h"
#include "sources/suffixes.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const tr_parameter tr_parameter_report = {
    .name = "report",
    .kind = TR_PARAMETER_TEXT,
    .value = "FILE",
    .help = "also write a report, as PDF or HTML by the name's ending",
    .expected = "a file's name, such as panel.pdf",
};

static bool check_usage(const char *path, const tr_arguments *style, const tr_inputs *inputs,
                        tr_error *error)
{
    for (const tr_parameter *const *each = tr_false_colour_parameters; !path && *each; each++)
        if (tr_given(style, *each))
            return tr_fail(error, TR_ERROR_USAGE, "--%s is for the picture of a --report",
                           (*each)->name);
    if (path && !tr_has_suffix(path, TR_REPORT_SUFFIXES))
        return tr_fail(error, TR_ERROR_USAGE, "--report needs a name that ends in .pdf or .html");
    for (uint32_t i = 0; path && i < inputs->analysis->count; i++) {
        const tr_measurement *each = &inputs->analysis->measurements[i];
        if (tr_operation_makes_image(each->operation))
            return tr_fail(error, TR_ERROR_USAGE, "--report is of numbers, and %s makes an image",
                           each->name);
        if (inputs->analysis->count > 1 &&
            tr_operation_accumulates(each->operation, &each->arguments))
            return tr_fail(error, TR_ERROR_USAGE,
                           "%s takes all the frames together, so it needs a report of its own; "
                           "give --only NAME",
                           each->name);
    }
    return !path || !inputs->live ||
           tr_fail(error, TR_ERROR_USAGE,
                   "--report is of files that are complete, not of a live run");
}

/* A missing file is left to the batch, which lists it in the report. */
static bool stamp_inputs(tr_report_file *self)
{
    const tr_paths *files = &self->inputs->files;
    tr_error error;
    if (!(self->stamps = tr_alloc(files->count, sizeof *self->stamps, &error)))
        return tr_report_error(NULL, &error) == TR_EXIT_OK;
    for (uint32_t i = 0; i < files->count; i++) {
        const char *path = files->paths[i];
        self->stamps[i] = tr_stamp_of(path);
        if (strcmp(path, "-") == 0 || (self->stamps[i].inode == 0 && access(path, F_OK) == 0)) {
            tr_report(path, "--report: a pipe cannot be read twice; save it as a file");
            return false;
        }
    }
    return true;
}

tr_exit tr_report_file_open(tr_report_file *self, const char *command, const tr_arguments *given,
                            const tr_inputs *inputs)
{
    const char *path = tr_string(given, &tr_parameter_report);
    tr_error error;
    /* Only `run` has the picture's options, since a histogram has a --range of its own. */
    static const tr_arguments plain = {0};
    self->style = inputs->analysis_path ? given : &plain;
    if (!check_usage(path, self->style, inputs, &error))
        return tr_report_error(command, &error);
    if (!path)
        return TR_EXIT_OK;
    self->given = given;
    self->inputs = inputs;
    if (!stamp_inputs(self) || !tr_drawn_file_open(&self->file, path, "writing a report",
                                                   tr_given(given, &tr_parameter_force), inputs))
        return TR_EXIT_FAILED;
    self->reporter = self->file.drawing->reporter_new(
        inputs->analysis, inputs->analysis_path, tr_argument_for(given, &tr_parameter_calibrate));
    return TR_EXIT_OK;
}

/* The first frame of each of the first files gets a picture. The last place is kept for the first
 * frame that is outside its limits. */
static void choose_picture(tr_report_file *self, const tr_reported_frame *frame)
{
    bool fails = false;
    for (uint32_t i = 0; frame->results && i < self->inputs->analysis->count; i++)
        fails |= frame->results[i]->fails_limits;
    const uint32_t count = self->pictured_count;
    const bool new_file = count == 0 || self->pictured[count - 1].path != frame->path;
    if ((fails && !self->has_failing_picture) || (new_file && count + 1 < TR_MAX_REPORT_PICTURES))
        self->pictured[self->pictured_count++] = *frame;
    self->has_failing_picture |= fails;
}

void tr_report_file_add(tr_report_file *self, const tr_batch_item *item)
{
    if (!self->reporter)
        return;
    const tr_reported_frame frame = {.path = self->inputs->files.paths[item->file],
                                     .stamp = self->stamps[item->file],
                                     .frame = item->frame,
                                     .frame_count = item->frame_count,
                                     .results = item->failed || item->image ? NULL : item->results,
                                     .failure = item->failed ? item->error.message : NULL};
    self->file.drawing->add_frame(self->reporter, &frame);
    self->has_result |= !item->failed;
    if (!item->failed)
        choose_picture(self, &frame);
}

void tr_report_file_add_accumulated(tr_report_file *self, tr_result *result)
{
    self->has_result = result != NULL;
    if (result && self->reporter)
        self->file.drawing->add_accumulated(self->reporter, 0, result);
}

/* The batch may never have held the image whole, so it is read again. */
static bool add_picture(tr_report_file *self, tr_evaluator *evaluator,
                        const tr_reported_frame *frame, tr_error *error)
{
    const tr_analysis *analysis = self->inputs->analysis;
    const tr_false_colour_style style = tr_false_colour_style_of(self->style);
    tr_load_options options = tr_load_options_of(&analysis->shared);
    options.as_colour |= tr_load_options_of(&analysis->measurements[0].arguments).as_colour;
    tr_source *source = tr_source_open(frame->path, &options, NULL, error);
    tr_image *image = source ? tr_source_read(source, frame->frame, NULL, error) : NULL;
    tr_source_close(source);
    tr_false_colour *picture =
        image ? tr_false_colour_new(evaluator, tr_string(self->given, &tr_parameter_device), image,
                                    analysis, &style, error)
              : NULL;
    tr_image_unref(image);
    if (!picture)
        return tr_fail(error, error->kind, "the picture of %s: %s", frame->path, error->message);
    self->file.drawing->add_picture(self->reporter, frame, picture);
    return true;
}

/* No verdict may pass over a folder that gave no images, any more than over a missing file. */
static void add_unlisted_folders(tr_report_file *self)
{
    const tr_paths *folders = &self->inputs->unlisted;
    for (uint32_t i = 0; i < folders->count; i++)
        self->file.drawing->add_frame(
            self->reporter, &(tr_reported_frame){.path = folders->paths[i],
                                                 .stamp = tr_stamp_of(folders->paths[i]),
                                                 .failure = "no image was found in this folder"});
}

static bool write_report(tr_report_file *self, tr_text *bytes)
{
    tr_error error;
    add_unlisted_folders(self);
    tr_evaluator *evaluator = tr_evaluator_new(&error);
    bool done = evaluator != NULL;
    for (uint32_t i = 0; done && i < self->pictured_count; i++)
        done = add_picture(self, evaluator, &self->pictured[i], &error);
    done = done && self->file.drawing->write_report(self->reporter, self->file.path, bytes, &error);
    tr_evaluator_free(evaluator);
    if (!done)
        tr_report(self->file.path, "%s", error.message);
    return done;
}

bool tr_report_file_close(tr_report_file *self, bool wanted)
{
    bool done = true;
    if (self->reporter) {
        tr_text bytes = {0};
        const bool drawn = wanted && self->has_result && write_report(self, &bytes);
        done = tr_drawn_file_close(&self->file, drawn ? &bytes : NULL);
        tr_text_clear(&bytes);
        self->file.drawing->reporter_free(self->reporter);
    }
    free(self->stamps);
    *self = (tr_report_file){0};
    return done;
}
