#include "cli/help.h"

#include "cli/commands.h"

void tr_program_help(tr_text *out)
{
    tr_text_append(out, "Usage: transect-cli COMMAND [OPTIONS] FILE…\n"
                        "Measures the light in images, and prints a table.\n\nCommands:\n");
    tr_command command;
    for (uint32_t index = 0; tr_command_at(index, &command); index++)
        tr_text_printf(out, "  %-10s %s\n", command.name, command.summary);
    tr_text_append(out, "\n`transect-cli COMMAND --help` shows a command's options and columns.\n"
                        "A FILE of - is standard input, and a folder stands for its images.\n"
                        "Exit status: 0; 1 if a file, device or write failed; 2 for wrong usage;\n"
                        "3 if a row is outside its limits.\n"
                        "\nExample:\n"
                        "  transect-cli profile --region 100,0,256,64 beam.png -o beam.csv\n");
}

static void add_column(const tr_column *column, tr_text *out)
{
    const tr_parameter *needed = column->with ? column->with : column->each;
    tr_text text = {0};
    tr_text_append(&text, column->help);
    if (needed)
        tr_text_printf(&text, " With --%s.", needed->name);
    tr_help_line(out, column->name, text.data ? text.data : "");
    out->out_of_memory |= text.out_of_memory;
    tr_text_clear(&text);
}

void tr_command_help(const tr_command *command, tr_text *out)
{
    tr_text_printf(out, "Usage: transect-cli %s [OPTIONS]%s%s\n%s.\n", command->name,
                   command->operands[0] ? " " : "", command->operands, command->summary);
    tr_text_append(out, command->columns ? "\nColumns:\n" : "");
    for (const tr_column *column = command->columns; column && column->name; column++)
        add_column(column, out);
    const tr_accumulation *all = command->operation ? command->operation->accumulation : NULL;
    for (const tr_column *column = all ? all->columns : NULL; column && column->name; column++)
        add_column(column, out);
    if (command->more_help)
        command->more_help(out);
    tr_text_append(out, "\nOptions:\n");
    tr_options_help(&command->syntax, out);
}
