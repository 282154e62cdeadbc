#include "cli/commands.h"

void tr_program_help(tr_text *out)
{
    tr_text_append(out, "Usage: transect-cli COMMAND [OPTIONS] FILE…\n"
                        "Measures the light in images, and prints a table.\n\nCommands:\n");
    tr_command command;
    for (uint32_t index = 0; tr_command_at(index, &command); index++)
        tr_text_printf(out, "  %-10s %s\n", command.name, command.summary);
    tr_text_append(out, "\n`transect-cli COMMAND --help` shows a command's options and columns.\n"
                        "A FILE of - is standard input.\n"
                        "Exit status: 0; 1 if a file, device or write failed; 2 for wrong usage.\n"
                        "\nExample:\n"
                        "  transect-cli profile --region 100,0,256,64 beam.png -o beam.csv\n");
}

void tr_command_help(const tr_command *command, tr_text *out)
{
    tr_text_printf(out, "Usage: transect-cli %s [OPTIONS]%s%s\n%s.\n\nColumns: %s\n", command->name,
                   command->operands[0] ? " " : "", command->operands, command->summary,
                   command->columns);
    if (command->more_help)
        command->more_help(out);
    tr_text_append(out, "\nOptions:\n");
    tr_options_help(command->option_groups, out);
}
