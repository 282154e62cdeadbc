#include "analysis/table_parameters.h"

#include <string.h>

static bool check_delimiter(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)error;
    const char *text = argument->text;
    if (strcmp(text, "tab") != 0 && strcmp(text, "\\t") != 0 && strcmp(text, "\t") != 0)
        return strlen(text) == 1 && tr_utf8_length(text) == 1 && !strchr("\"\r\n", text[0]);
    tr_text_append(tidy, "tab");
    return true;
}

const tr_parameter tr_parameter_format = {
    .name = "format",
    .kind = TR_PARAMETER_CHOICE,
    .value = "csv|json|text",
    .help = "text on a terminal and CSV elsewhere, unless given",
};

const tr_parameter tr_parameter_delimiter = {
    .name = "delimiter",
    .kind = TR_PARAMETER_TEXT,
    .value = "C",
    .help = "between CSV cells: one character, or 'tab'",
    .expected = "one character, or 'tab'",
    .check = check_delimiter,
};

const tr_parameter tr_parameter_decimal_comma = {
    .name = "decimal-comma",
    .help = "write 1,5 for 1.5, with ; between cells",
};

const tr_parameter tr_parameter_file_column = {
    .name = "file-column",
    .help = "add the column file for one file, as for several",
};

const tr_parameter tr_parameter_warnings = {
    .name = "warnings",
    .help = "add a last column with each row's warnings",
};

const tr_parameter tr_parameter_strict = {
    .name = "strict",
    .help = "exit with 1 if there is a warning",
};

const tr_parameter *const tr_style_parameters[] = {&tr_parameter_format, &tr_parameter_delimiter,
                                                   &tr_parameter_decimal_comma, NULL};
const tr_parameter *const tr_batch_parameters[] = {
    &tr_parameter_file_column, &tr_parameter_warnings, &tr_parameter_strict, NULL};
