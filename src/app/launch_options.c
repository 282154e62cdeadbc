#include "app/launch_options.h"

#include "analysis/camera_parameters.h"
#include "analysis/combining.h"
#include "analysis/reading.h"
#include "analysis/regions.h"
#include "analysis/skipping.h"
#include "analysis/table_parameters.h"
#include "analysis/units.h"
#include "app/models/opening.h"
#include "operations/operations.h"
#include "operations/profile.h"

static const tr_parameter watch = {
    .name = "watch",
    .help = "show each new image of the file or the folder",
};

const tr_parameter tr_parameter_keys = {
    .name = "keys",
    .help = "list the window's actions and their keys",
};

/* Options that are arguments of the window's own measurements. */
static const struct {
    const char *name, *measurement;
    const tr_operation *operation;
} own[] = {
    {"line", TR_CURVES, &tr_operation_profile},
    {"width", TR_CURVES, &tr_operation_profile},
    {"radial", TR_CURVES, &tr_operation_profile},
    {"spread", TR_PROFILE, &tr_operation_profile},
    {"as", TR_NORMAL, &tr_operation_normal},
    {"green", TR_NORMAL, &tr_operation_normal},
    {"rebuild-z", TR_NORMAL, &tr_operation_normal},
    {"height-scale", TR_NORMAL, &tr_operation_normal},
};

static tr_syntax syntax(void)
{
    static const tr_parameter *const others[] = {
        &tr_parameter_delimiter, &tr_parameter_decimal_comma, &watch,
        &tr_parameter_device,    &tr_parameter_keys,          NULL};
    static const tr_parameter *measured[TR_COUNT(own) + 1];
    for (size_t i = 0; i < TR_COUNT(own); i++)
        measured[i] = tr_parameter_find(own[i].operation->parameters, own[i].name);
    return (tr_syntax){{tr_region_parameters, measured, tr_skip_parameters, tr_file_parameters,
                        tr_value_parameters, tr_correction_parameters, tr_unit_parameters,
                        tr_combining_parameters, tr_camera_parameters, others}};
}

void tr_launch_options_help(tr_text *out)
{
    const tr_syntax all = syntax();
    tr_options_help(&all, out);
}

/* The options take the place of what the revision has. Their files are not read. */
static void apply(const tr_arguments *arguments, tr_revision *revision)
{
    tr_error error;
    if (!tr_analysis_override(&revision->analysis, arguments, &error))
        revision->error = error;
    if (tr_shape_of(arguments).kind != TR_SHAPE_REGION)
        tr_revision_select(revision,
                           &(tr_selection){.region = tr_revision_selection(revision).region});
    for (size_t i = 0; i < TR_COUNT(own); i++) {
        const tr_arguments given = tr_arguments_of(arguments, own[i].name);
        if (given.count > 0)
            tr_revision_set(revision, own[i].measurement, own[i].name, given.items[0]->text);
    }
}

bool tr_launch_options_parse(int argc, char **argv, tr_options *options, tr_error *error)
{
    const tr_syntax all = syntax();
    const tr_arguments *arguments = &options->arguments;
    if (!tr_options_parse(argc - 1, argv + 1, &all, options, error) ||
        !tr_check_profile_place(arguments, error))
        return false;
    if (tr_frames_of(arguments).is_slice)
        return tr_fail(error, TR_ERROR_USAGE,
                       "the window shows one frame: --frame takes its number");
    tr_revision trial = tr_revision_of(&(tr_analysis){0});
    apply(arguments, &trial);
    const bool valid = tr_revision_finish(&trial, error);
    tr_revision_clear(&trial);
    return valid;
}

/* An image is still shown if its dark frame cannot be read, so the files are added apart. */
static void open_plainly(TrSession *session, tr_opening *opening)
{
    tr_arguments *shared = &opening->revision.analysis.shared, files = {0};
    const tr_load_options load = tr_load_options_of(shared);
    opening->place.frame = (uint32_t)tr_frames_of(shared).start;
    tr_arguments_remove(shared, tr_parameter_frame.name);
    for (uint32_t i = 0; i < shared->count;)
        if (tr_argument_is_file(shared->items[i])) {
            tr_arguments_add(&files, tr_argument_ref(shared->items[i]), &opening->revision.error);
            tr_arguments_remove_at(shared, i, 1);
        } else {
            i++;
        }
    tr_document_replace(session->document, &opening->revision, NULL);
    opening->revision = (tr_revision){0};
    tr_opening_show_images(opening, &load);
    if (files.count > 0)
        tr_named_files_load(session->named_files, &files, TR_EDIT_AMEND);
    tr_arguments_clear(&files);
    tr_opening_free(opening);
}

void tr_launch_options_apply(const tr_options *options, TrSession *session)
{
    g_autofree const char **paths = g_new0(const char *, options->operand_count + 1);
    for (uint32_t i = 0; i < options->operand_count; i++)
        paths[i] = options->operands[i];
    tr_opening *opening = tr_opening_new(session, paths);
    opening->watch = tr_given(&options->arguments, &watch);
    apply(&options->arguments, &opening->revision);
    if (opening->path)
        tr_opening_start(opening);
    else
        open_plainly(session, opening);
}
