/* From the words of a command line to arguments, for both programs, and the help for them. Names
 * are never abbreviated: a new option would break scripts that relied on that. */
#pragma once

#include "analysis/analysis.h"

/* Both programs take these. --help and --version are part of every syntax. */
extern const tr_parameter tr_parameter_device, tr_parameter_help, tr_parameter_version;

/* The operands point into the words. */
typedef struct {
    tr_arguments arguments;
    char **operands;
    uint32_t operand_count;
} tr_options;

/* Parses `words`, which leave out the program's name, and moves the operands to their front. Wrong
 * usage is TR_ERROR_USAGE. Clear the arguments after a failure too. */
bool tr_options_parse(int count, char **words, const tr_syntax *syntax, tr_options *options,
                      tr_error *error);

/* Appends a line or two for each option. */
void tr_options_help(const tr_syntax *syntax, tr_text *out);

/* Appends a line of help: `term`, and `text` in a column beside or below it. */
void tr_help_line(tr_text *out, const char *term, const char *text);
