/* Errors, warnings and notes, on standard error. */
#pragma once

#include "model/result.h"

typedef enum {
    TR_EXIT_OK,
    TR_EXIT_FAILED,
    TR_EXIT_USAGE,
    TR_EXIT_OUTSIDE_LIMITS,
} tr_exit;

/* Writes one line, "transect-cli: FILE: message". `file` may be NULL. */
void tr_report(const char *file, const char *format, ...) TR_PRINTF(2);

/* The same for a mistake in the arguments, with a pointer to the help. `command` may be NULL. */
tr_exit tr_report_usage(const char *command, const char *format, ...) TR_PRINTF(2);

/* One or the other, as the error's kind says, and the exit status that goes with it. */
tr_exit tr_report_error(const char *command, const tr_error *error);

/* Reports warning number `index` of a result. `where` goes before it, as in "frame 2: ". */
void tr_report_warning(const char *file, const char *where, const tr_result *result, size_t index);

/* Says which device gave a result. */
void tr_report_device(const tr_result *result);

/* A batch's `tell`. */
void tr_report_news(void *context, const char *path, const char *news);

/* Shows a line that the next one, or any report, takes the place of. For a terminal only. */
void tr_report_status(const char *format, ...) TR_PRINTF(1);
void tr_report_clear_status(void);

/* The messages that have been given, but for their numbers. {0} is none. */
typedef struct {
    uint64_t hashes[64];
    uint32_t count;
} tr_said;

/* Whether no message like this one has been given yet. It then counts as given. */
bool tr_say_once(tr_said *said, const char *message);

/* The device that ran a result, and the time of each phase. */
void tr_report_timing(const char *file, const tr_result *result, double load_ms);
