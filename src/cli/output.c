#include "cli/output.h"

#include "analysis/table_parameters.h"
#include "export/own_table.h"
#include "sources/suffixes.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define USUAL_TERMINAL_WIDTH 80

const tr_parameter tr_parameter_output = {
    .name = "output",
    .kind = TR_PARAMETER_TEXT,
    .value = "FILE",
    .help = "write the table, or the image that is made, here, whole or not at all",
    .expected = "a file's name",
};

const tr_parameter tr_parameter_force = {
    .name = "force",
    .help = "replace a log, or a file that Transect did not write",
};

const tr_parameter tr_parameter_log_file = {
    .name = "log",
    .kind = TR_PARAMETER_TEXT,
    .value = "FILE",
    .help = "append the rows here as they come, each with its time",
    .expected = "a file's name",
};

const tr_parameter *const tr_output_parameters[] = {&tr_parameter_output, &tr_parameter_force,
                                                    NULL};

/* Another command may have a --log that is not this one. */
bool tr_output_is_log(const tr_arguments *arguments)
{
    const tr_argument *log = tr_argument_for(arguments, &tr_parameter_log_file);
    return log && log->parameter == &tr_parameter_log_file;
}

const char *tr_output_path(const tr_arguments *arguments)
{
    const char *path = tr_string(arguments, tr_output_is_log(arguments) ? &tr_parameter_log_file
                                                                        : &tr_parameter_output);
    return path && strcmp(path, "-") != 0 ? path : NULL;
}

static bool fail(tr_output *output, const tr_error *error)
{
    tr_report(output->path ? output->path : "standard output", "%s", error->message);
    output->failed = true;
    return false;
}

static bool style_is_open(const tr_arguments *arguments)
{
    for (const tr_parameter *const *parameter = tr_style_parameters; *parameter; parameter++)
        if (tr_given(arguments, *parameter))
            return false;
    return true;
}

tr_export_style tr_output_style(const tr_arguments *arguments, const char *path)
{
    if (style_is_open(arguments) && !path && isatty(STDOUT_FILENO))
        return (tr_export_style){.format = TR_FORMAT_TEXT};
    tr_export_style style = tr_export_style_of(arguments);
    style.format = tr_output_is_log(arguments) ? TR_FORMAT_CSV : style.format;
    return style;
}

static uint32_t terminal_width(void)
{
    struct winsize size = {0};
    const bool known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    return known ? size.ws_col : USUAL_TERMINAL_WIDTH;
}

static bool may_replace(const char *path, const tr_arguments *arguments, tr_error *error)
{
    /* Standard output is written where it stands, so whatever it holds already is safe. */
    if (tr_given(arguments, &tr_parameter_force) || tr_same_file(path, "/dev/stdout"))
        return true;
    const tr_table_kind kind = tr_table_kind_of(path);
    if (kind == TR_TABLE_LOG)
        return tr_fail(error, TR_ERROR_IO,
                       "this is a log of live frames, so it is left as it is; give --log to add to "
                       "it, or --force to replace it");
    return kind == TR_TABLE_REPLACEABLE || tr_fail(error, TR_ERROR_IO,
                                                   "this is not one of Transect's tables, so it is "
                                                   "left as it is; give --force to replace it");
}

bool tr_output_open(tr_output *output, const tr_arguments *arguments, const char *path,
                    const tr_inputs *inputs)
{
    const tr_export_style style = tr_output_style(arguments, path);
    *output = (tr_output){.exporter = {.out = &output->pending, .style = style}, .path = path};
    if (style_is_open(arguments) && style.format == TR_FORMAT_TEXT)
        output->terminal_width = terminal_width();
    if (!path)
        return true;
    if (style_is_open(arguments) && tr_has_suffix(path, "json"))
        tr_report(path, "note: this is CSV, whatever its name; see --format json");
    output->failed = !tr_inputs_spare(inputs, path);
    if (output->failed)
        return false;
    tr_error error;
    if (tr_output_is_log(arguments))
        output->log = tr_log_open(path, &error);
    else if (may_replace(path, arguments, &error))
        output->file = tr_atomic_file_open(path, &error);
    return output->file || output->log || fail(output, &error);
}

void tr_output_hold(tr_output *output, const tr_output *whole)
{
    *output = (tr_output){.exporter = {.out = &output->pending, .style = whole->exporter.style},
                          .path = whole->path,
                          .terminal_width = whole->terminal_width,
                          .held = true};
}

bool tr_output_write(tr_output *output, tr_text *text)
{
    if (output->failed)
        return false;
    tr_error error;
    if (!tr_text_ok(text, &error))
        return fail(output, &error);
    if (output->held && text == &output->pending)
        return true;
    const size_t length = text->length;
    text->length = 0;
    if (output->dropped)
        return true;
    if (output->held) {
        tr_text_append_bytes(&output->pending, text->data, length);
        return true;
    }
    if (output->log)
        return tr_log_append(output->log, text->data, length, &error) || fail(output, &error);
    return (output->file ? tr_atomic_file_write(output->file, text->data, length, &error)
                         : tr_write_all(STDOUT_FILENO, text->data, length, &error)) ||
           fail(output, &error);
}

bool tr_output_flush(tr_output *output)
{
    return tr_output_write(output, &output->pending);
}

bool tr_output_close(tr_output *output)
{
    tr_exporter_finish(&output->exporter);
    const bool keep =
        tr_output_flush(output) && (output->has_parts || output->exporter.header.column_count > 0);
    tr_text_clear(&output->pending);
    tr_error error;
    if (!keep)
        tr_atomic_file_abandon(output->file);
    else if (output->file && !tr_atomic_file_commit(output->file, &error))
        fail(output, &error);
    if (output->log && tr_log_was_mended(output->log))
        tr_report(output->path, "note: its old last row was unfinished, and has been removed");
    if (!tr_log_close(output->log, &error))
        fail(output, &error);
    return tr_image_output_close(&output->image, !output->failed) && !output->failed;
}

tr_exit tr_output_listing(const tr_arguments *arguments, bool (*list)(tr_exporter *exporter))
{
    tr_output output;
    if (!tr_output_open(&output, arguments, tr_output_path(arguments), &(tr_inputs){0}))
        return TR_EXIT_FAILED;
    const bool done = list(&output.exporter);
    return tr_output_close(&output) && done ? TR_EXIT_OK : TR_EXIT_FAILED;
}
