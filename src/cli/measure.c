/* The command of each operation. */
#include "cli/command.h"
#include "cli/live_run.h"
#include "cli/measuring.h"
#include "cli/report_file.h"

static const tr_parameter save_analysis = {
    .name = "save-analysis",
    .kind = TR_PARAMETER_TEXT,
    .value = "FILE",
    .help = "also store what is measured, for `transect-cli run`",
    .expected = "a file's name, such as panel.transect",
};

static tr_exit run(const tr_command *command, const tr_options *options)
{
    tr_analysis analysis = {0};
    tr_error error;
    const tr_measuring job = {.command = command->name,
                              .analysis = &analysis,
                              .save_path = tr_string(&options->arguments, &save_analysis),
                              .given = &options->arguments,
                              .operands = options->operands,
                              .operand_count = options->operand_count};
    const tr_exit status =
        tr_analysis_from_arguments(command->operation, &options->arguments, &analysis, &error)
            ? tr_measure_files(&job)
            : tr_report_error(command->name, &error);
    tr_analysis_clear(&analysis);
    return status;
}

tr_command tr_command_measure(const tr_operation *operation)
{
    static const tr_parameter *const own[] = {&save_analysis, &tr_parameter_report, NULL};
    tr_command command = {.name = operation->name,
                          .operands =
                              tr_operation_makes_image(operation) ? "-o IMAGE FILE…" : "FILE…",
                          .summary = operation->summary,
                          .columns = operation->columns,
                          .syntax = tr_command_syntax(operation),
                          .operation = operation,
                          .run = run};
    tr_syntax_add(&command.syntax, tr_running_parameters);
    tr_syntax_add(&command.syntax, tr_live_parameters);
    tr_syntax_add(&command.syntax, own);
    return command;
}
