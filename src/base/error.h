/* How every function in the core reports failure: it returns false or NULL and fills a tr_error. */
#pragma once

#include <stdbool.h>

#define TR_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define TR_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define TR_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TR_MAX(a, b) ((a) > (b) ? (a) : (b))

typedef enum {
    TR_ERROR_NONE,
    TR_ERROR_USAGE, /* wrong whatever the file: exit status 2 */
    TR_ERROR_INPUT, /* the file is damaged or unsupported, or the request does not fit it */
    TR_ERROR_UNKNOWN_FORMAT, /* the file is of no known format, and may be a dump without a header
                              */
    TR_ERROR_IO,             /* the system refused a read or a write */
    TR_ERROR_MEMORY,         /* an allocation failed */
    TR_ERROR_DEVICE,         /* the device is missing, failed or gave a wrong answer */
    TR_ERROR_CANCELLED,
} tr_error_kind;

/* The message is the cause alone, in lower case. Whoever shows it puts the file's name in front. */
typedef struct {
    tr_error_kind kind;
    char message[512];
} tr_error;

void tr_error_set(tr_error *error, tr_error_kind kind, const char *format, ...) TR_PRINTF(3);

/* Fills `error` and is false, for `return tr_fail(…)`. A macro, so that analysers see the false. */
#define tr_fail(error, kind, ...) (tr_error_set(error, kind, __VA_ARGS__), false)

/* The same with errno's text, after "`action`: " unless that is NULL. */
void tr_error_set_errno(tr_error *error, const char *action);
#define tr_fail_errno(error, action) (tr_error_set_errno(error, action), false)
