#include "cli/report.h"

#include "base/escape.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool status_shown;

void tr_report_clear_status(void)
{
    if (status_shown)
        fputs("\r\033[K", stderr);
    status_shown = false;
}

void tr_report_status(const char *format, ...)
{
    char status[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(status, sizeof status, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\r%s\033[K", status);
    status_shown = true;
}

static void write_line(const char *file, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

static void write_line(const char *file, const char *format, va_list arguments)
{
    char message[1024];
    vsnprintf(message, sizeof message, format, arguments);
    tr_report_clear_status();
    tr_text line = {0};
    if (file) {
        tr_append_printable(&line, file);
        tr_text_append(&line, ": ");
    }
    tr_append_printable(&line, message);
    if (line.out_of_memory || !line.data)
        fprintf(stderr, "transect-cli: %s%s%s\n", file ? file : "", file ? ": " : "", message);
    else
        fprintf(stderr, "transect-cli: %s\n", line.data);
    tr_text_clear(&line);
}

void tr_report(const char *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(file, format, arguments);
    va_end(arguments);
}

tr_exit tr_report_usage(const char *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(NULL, format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try `transect-cli %s%s--help`.\n", command ? command : "", command ? " " : "");
    return TR_EXIT_USAGE;
}

tr_exit tr_report_error(const char *command, const tr_error *error)
{
    if (error->kind == TR_ERROR_USAGE)
        return tr_report_usage(command, "%s", error->message);
    tr_report(NULL, "%s", error->message);
    return TR_EXIT_FAILED;
}

void tr_report_warning(const char *file, const char *where, const tr_result *result, size_t index)
{
    /* tr_result_print_warning() needs memory, and a warning must come out whole without any. */
    const char *region = tr_result_warning_region(result, index),
               *text = result->warnings[index].text;
    if (region)
        tr_report(file, "%swarning: region %s: %s", where, region, text);
    else
        tr_report(file, "%swarning: %s", where, text);
}

void tr_report_device(const tr_result *result)
{
    tr_report(NULL, "measured on %s (%s)", result->device.id, result->device.name);
}

void tr_report_news(void *context, const char *path, const char *news)
{
    (void)context;
    tr_report(path, "%s", news);
}

bool tr_say_once(tr_said *said, const char *message)
{
    uint64_t hash = 0;
    for (; *message; message++)
        hash = strchr("0123456789.,-+e", *message) ? hash : hash * 131 + (uint8_t)*message;
    for (size_t i = 0; i < TR_MIN(said->count, TR_COUNT(said->hashes)); i++)
        if (said->hashes[i] == hash)
            return false;
    said->hashes[said->count++ % TR_COUNT(said->hashes)] = hash;
    return true;
}

void tr_report_timing(const char *file, const tr_result *result, double load_ms)
{
    const tr_timing *timing = &result->timing;
    tr_report(file,
              "%s (%s): load %.3f ms; start %.3f ms, build %.3f ms, upload %.3f ms; "
              "kernel %.3f ms (%.1f GB/s), readback %.3f ms, wall %.3f ms",
              result->device.id, result->device.name, load_ms, timing->start_ms, timing->build_ms,
              timing->upload_ms, timing->kernel_ms,
              timing->kernel_ms > 0 ? tr_timing_gb_per_s(timing) : 0, timing->readback_ms,
              timing->wall_ms);
}
