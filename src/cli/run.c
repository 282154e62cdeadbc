/* transect-cli run */
#include "analysis/saved.h"
#include "cli/command.h"
#include "cli/live_run.h"
#include "cli/measuring.h"
#include "cli/report_file.h"

#include <string.h>

static const tr_parameter only = {
    .name = "only",
    .kind = TR_PARAMETER_TEXT,
    .value = "NAME",
    .help = "make this measurement, and not the others",
    .expected = "a measurement's name",
};

static void more_help(tr_text *out)
{
    tr_text_append(out,
                   "\nWith one measurement, it prints what that command would. With several, give\n"
                   "--only NAME for one, -o FOLDER for a table of each, or --format json for all.\n"
                   "--report FILE puts them all in one document, with a picture and a verdict.\n"
                   "An option given here takes the place of the saved one.\n");
}

static bool keep_only(tr_analysis *analysis, const char *name, tr_error *error)
{
    if (name && !tr_analysis_find(analysis, name)) {
        tr_error_set(error, TR_ERROR_USAGE, "the analysis has no measurement '%s', only", name);
        for (uint32_t i = 0; i < analysis->count; i++)
            tr_error_set(error, TR_ERROR_USAGE, "%s%s %s", error->message, i ? "," : "",
                         analysis->measurements[i].name);
        return false;
    }
    for (uint32_t i = analysis->count; name && i-- > 0;)
        if (strcmp(analysis->measurements[i].name, name) != 0)
            tr_analysis_remove(analysis, i);
    return true;
}

static bool needs_frames(const tr_analysis *analysis)
{
    bool needed = false;
    for (const tr_measurement *each = analysis->measurements;
         each < analysis->measurements + analysis->count; each++)
        needed |= !tr_operation_instead_of_frames(each->operation, &each->arguments);
    return needed;
}

static tr_exit run_analysis(const tr_command *command, const tr_options *options,
                            tr_analysis *analysis)
{
    const char *path = options->operands[0];
    tr_error error;
    if (!tr_analysis_read(path, analysis, &error) ||
        (analysis->count == 0 && !tr_fail(&error, TR_ERROR_INPUT, "it has no measurements"))) {
        if (options->operand_count < 2)
            return tr_report_usage(command->name, "run needs %s", command->operands);
        tr_report(path, "%s", error.message);
        return TR_EXIT_FAILED;
    }
    if (!keep_only(analysis, tr_string(&options->arguments, &only), &error) ||
        !tr_analysis_override(analysis, &options->arguments, &error))
        return tr_report_error(command->name, &error);
    if (options->operand_count < 2 && needs_frames(analysis))
        return tr_report_usage(command->name, "run needs %s", command->operands);
    return tr_measure_files(&(tr_measuring){.command = command->name,
                                            .analysis = analysis,
                                            .analysis_path = path,
                                            .given = &options->arguments,
                                            .operands = options->operands + 1,
                                            .operand_count = options->operand_count - 1});
}

static tr_exit run(const tr_command *command, const tr_options *options)
{
    tr_analysis analysis = {0};
    const tr_exit status = run_analysis(command, options, &analysis);
    tr_analysis_clear(&analysis);
    return status;
}

tr_command tr_command_run(void)
{
    static const tr_parameter *const own[] = {&only, &tr_parameter_report, NULL};
    tr_command command = {.name = "run",
                          .operands = "ANALYSIS FILE…",
                          .summary = "Measure files as a saved analysis says",
                          .syntax = tr_shared_syntax,
                          .run = run,
                          .more_help = more_help};
    tr_syntax_add(&command.syntax, own);
    tr_syntax_add(&command.syntax, tr_false_colour_parameters);
    tr_syntax_add(&command.syntax, tr_running_parameters);
    tr_syntax_add(&command.syntax, tr_live_parameters);
    return command;
}
