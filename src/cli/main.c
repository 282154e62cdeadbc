/* transect-cli: finds the command, parses its options and runs it. */
#include "analysis/camera_parameters.h"
#include "backends/devices.h"
#include "base/atomic_file.h"
#include "base/guess.h"
#include "cli/commands.h"
#include "cli/help.h"
#include "sources/cameras/camera.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

/* `command` is NULL for the whole program's. */
static tr_exit print_about(const tr_command *command, bool version)
{
    tr_text text = {0};
    if (version)
        tr_text_append(&text, "transect-cli " TR_VERSION "\n");
    else if (command)
        tr_command_help(command, &text);
    else
        tr_program_help(&text);
    tr_error error;
    const bool written =
        tr_text_ok(&text, &error) && tr_write_all(STDOUT_FILENO, text.data, text.length, &error);
    if (!written)
        tr_report("standard output", "%s", error.message);
    tr_text_clear(&text);
    return written ? TR_EXIT_OK : TR_EXIT_FAILED;
}

/* A setting for a camera that is not among the files, or NULL. */
static const tr_parameter *idle_camera_setting(const tr_options *options)
{
    for (uint32_t i = 0; i < options->operand_count; i++)
        if (tr_is_camera(options->operands[i]))
            return NULL;
    const tr_parameter *const *setting = tr_camera_parameters;
    while (*setting && !tr_given(&options->arguments, *setting))
        setting++;
    return *setting;
}

static tr_exit dispatch(const tr_command *command, const tr_options *options)
{
    const bool help = tr_given(&options->arguments, &tr_parameter_help);
    if (help || tr_given(&options->arguments, &tr_parameter_version))
        return print_about(command, !help);
    const tr_parameter *instead =
        command->operation ? tr_operation_instead_of_frames(command->operation, &options->arguments)
                           : NULL;
    if (instead && options->operand_count > 0)
        return tr_report_usage(command->name, "--%s takes the place of %s", instead->name,
                               command->operands);
    if (command->operands[0] && options->operand_count == 0 && !instead)
        return tr_report_usage(command->name, "%s needs %s", command->name, command->operands);
    if (!command->operands[0] && options->operand_count > 0)
        return tr_report_usage(command->name, "%s takes no file", command->name);
    const tr_parameter *idle = idle_camera_setting(options);
    if (idle)
        return tr_report_usage(command->name, "--%s is for a camera, and no FILE is camera:ID",
                               idle->name);
    return command->run(command, options);
}

static tr_exit run(const tr_command *command, int count, char **words)
{
    tr_options options;
    tr_error error;
    const tr_exit status = tr_options_parse(count, words, &command->syntax, &options, &error)
                               ? dispatch(command, &options)
                               : tr_report_error(command->name, &error);
    tr_arguments_clear(&options.arguments);
    return status;
}

static tr_exit refuse_command(const char *name)
{
    if (name[0] == '-')
        return tr_report_usage(NULL, "'%s' is not a command; options go after the command", name);
    tr_guess guess = {.typed = name, .length = strlen(name)};
    tr_command command;
    for (uint32_t index = 0; tr_command_at(index, &command); index++)
        tr_guess_offer(&guess, command.name);
    if (access(name, F_OK) == 0)
        return tr_report_usage(NULL, "'%s' is not a command; put one, such as profile, before it",
                               name);
    if (guess.best)
        return tr_report_usage(NULL, "'%s' is not a command; did you mean %s?", name, guess.best);
    return tr_report_usage(NULL, "'%s' is not a command", name);
}

int main(int argc, char **argv)
{
    /* A write beyond a size limit then fails like any other, and the half-written file goes. */
    signal(SIGXFSZ, SIG_IGN);
    tr_prepare_process();
    if (argc < 2)
        return tr_report_usage(NULL, "a command is needed, such as `transect-cli profile FILE`");
    const char *name = argv[1];
    tr_command command;
    if (tr_command_find(name, &command))
        return run(&command, argc - 2, argv + 2);
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0)
        return print_about(argc > 2 && tr_command_find(argv[2], &command) ? &command : NULL, false);
    if (strcmp(name, "--version") == 0)
        return print_about(NULL, true);
    return refuse_command(name);
}
