/* Errors, warnings and notes, on standard error. */
#pragma once

#include "cli/commands.h"

/* Writes one line, "transect-cli: FILE: message". `file` may be NULL. */
void tr_report(const char *file, const char *format, ...) TR_PRINTF(2);

/* The same for a mistake in the arguments, with a pointer to the help. `command` may be NULL. */
tr_exit tr_report_usage(const char *command, const char *format, ...) TR_PRINTF(2);

/* Shows a line that the next one, or any report, takes the place of. For a terminal only. */
void tr_report_status(const char *format, ...) TR_PRINTF(1);
void tr_report_clear_status(void);

/* The device that ran a result, and the time of each phase. */
void tr_report_timing(const char *file, const tr_result *result, double load_ms);
