#include "app/launch_options.h"

#include "analysis/reading.h"
#include "analysis/regions.h"
#include "analysis/skipping.h"
#include "analysis/table_parameters.h"
#include "operations/operations.h"
#include "operations/profile.h"

static const tr_parameter watch = {
    .name = "watch",
    .help = "show each new image of the file or the folder",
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
    static const tr_parameter *const region[] = {&tr_parameter_region, NULL};
    static const tr_parameter *const others[] = {
        &tr_parameter_delimiter, &tr_parameter_decimal_comma, &watch, &tr_parameter_device, NULL};
    static const tr_parameter *measured[TR_COUNT(own) + 1];
    for (size_t i = 0; i < TR_COUNT(own); i++)
        measured[i] = tr_parameter_find(own[i].operation->parameters, own[i].name);
    return (tr_syntax){{region, measured, tr_skip_parameters, tr_file_parameters,
                        tr_value_parameters, tr_correction_parameters, others}};
}

void tr_launch_options_help(tr_text *out)
{
    const tr_syntax all = syntax();
    tr_options_help(&all, out);
}

/* Files must be read first, and how a frame is read belongs to that frame. */
static tr_revision revision_of(const tr_arguments *arguments)
{
    tr_revision made = tr_revision_of(&(tr_analysis){0});
    for (uint32_t i = 0; i < arguments->count; i++) {
        tr_argument *each = arguments->items[i];
        const char *name = each->parameter->name;
        for (size_t k = 0; k < TR_COUNT(own); k++)
            if (g_str_equal(name, own[k].name))
                tr_revision_set(&made, own[k].measurement, name, each->text);
        if (tr_syntax_find(&tr_shared_syntax, name) && !tr_argument_is_file(each) &&
            !tr_parameter_find(tr_file_parameters, name))
            tr_arguments_add(&made.analysis.shared, tr_argument_ref(each), &made.error);
    }
    return made;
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
    if (tr_has_named_regions(arguments))
        return tr_fail(error, TR_ERROR_USAGE, "the window takes one --region");
    tr_revision trial = revision_of(arguments);
    const bool valid = tr_revision_finish(&trial, error);
    tr_revision_clear(&trial);
    return valid;
}

void tr_launch_options_apply(const tr_options *options, TrSession *session)
{
    const tr_arguments *arguments = &options->arguments;
    const tr_load_options load = tr_load_options_of(arguments);
    tr_revision first = revision_of(arguments);
    tr_document_commit(session->document, &first, TR_EDIT_AMEND, NULL);
    tr_document_mark_saved(session->document);
    g_autofree const char **paths = g_new0(const char *, options->operand_count + 1);
    for (uint32_t i = 0; i < options->operand_count; i++)
        paths[i] = options->operands[i];
    if (paths[0] && tr_given(arguments, &watch))
        tr_watcher_start(session->watcher, paths[0], &load);
    else if (paths[0])
        tr_loader_open(session->loader, paths, &load, (uint32_t)tr_frames_of(arguments).start);
    if (tr_is_corrected(arguments) || tr_given(arguments, &tr_parameter_mask))
        tr_named_files_load(session->named_files, arguments, &load, TR_EDIT_AMEND);
}
