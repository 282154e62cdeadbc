#include "cli/output.h"

#include "cli/report.h"
#include "export/own_table.h"
#include "sources/suffixes.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define USUAL_TERMINAL_WIDTH 80

static bool fail(tr_output *output, const tr_error *error)
{
    tr_report(output->path ? output->path : "standard output", "%s", error->message);
    output->failed = true;
    return false;
}

static bool is_output(const tr_options *options, const char *input)
{
    return input && tr_same_file(options->output, strcmp(input, "-") == 0 ? "/dev/stdin" : input);
}

static bool is_an_input(const tr_options *options)
{
    for (uint32_t i = 0; i < options->operand_count; i++)
        if (is_output(options, options->operands[i]))
            return true;
    for (uint32_t i = 0; i < options->plotting.pin_count; i++)
        if (is_output(options, options->pin_files[i]))
            return true;
    return is_output(options, options->dark) || is_output(options, options->flat);
}

static void choose_format(tr_output *output)
{
    if (output->path && tr_has_suffix(output->path, "json"))
        tr_report(output->path, "note: this is CSV, whatever its name; see --format json");
    if (output->path || !isatty(STDOUT_FILENO))
        return;
    output->exporter.style.format = TR_FORMAT_TEXT;
    struct winsize size = {0};
    const bool known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    output->terminal_width = known ? size.ws_col : USUAL_TERMINAL_WIDTH;
}

bool tr_output_open(tr_output *output, const tr_options *options)
{
    *output = (tr_output){.exporter = {.out = &output->pending, .style = options->style},
                          .path = options->output};
    const bool for_spreadsheet = options->style.delimiter || options->style.decimal_comma;
    if (!options->format_given && !for_spreadsheet)
        choose_format(output);
    if (!output->path)
        return true;
    tr_error error;
    if (is_an_input(options))
        tr_error_set(&error, TR_ERROR_IO, "this is an input, and is not written over");
    else if (!options->force && !tr_same_file(output->path, "/dev/stdout") &&
             !tr_table_may_replace(output->path))
        tr_error_set(&error, TR_ERROR_IO,
                     "this is not one of Transect's tables, so it is left as it is; give --force "
                     "to replace it");
    else
        output->file = tr_atomic_file_open(output->path, &error);
    return output->file || fail(output, &error);
}

bool tr_output_write(tr_output *output, tr_text *text)
{
    tr_error error;
    const size_t length = text->length;
    text->length = 0;
    if (output->failed)
        return false;
    const bool written =
        tr_text_ok(text, &error) &&
        (output->file ? tr_atomic_file_write(output->file, text->data, length, &error)
                      : tr_write_all(STDOUT_FILENO, text->data, length, &error));
    return written || fail(output, &error);
}

bool tr_output_flush(tr_output *output)
{
    return tr_output_write(output, &output->pending);
}

bool tr_output_close(tr_output *output)
{
    tr_exporter_finish(&output->exporter);
    const bool keep = tr_output_flush(output) && output->exporter.header.column_count > 0;
    tr_text_clear(&output->pending);
    tr_error error;
    if (!keep)
        tr_atomic_file_abandon(output->file);
    else if (output->file && !tr_atomic_file_commit(output->file, &error))
        fail(output, &error);
    return !output->failed;
}
