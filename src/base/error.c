#include "base/error.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void tr_error_set(tr_error *error, tr_error_kind kind, const char *format, ...)
{
    /* Through a copy, so that the old message may be one of the arguments. */
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error->kind = kind;
    memcpy(error->message, message, strlen(message) + 1);
}

void tr_error_set_errno(tr_error *error, const char *action)
{
    const int code = errno;
    char buffer[128];
    const char *cause = strerror_r(code, buffer, sizeof buffer);
    tr_error_set(error, code == ENOMEM ? TR_ERROR_MEMORY : TR_ERROR_IO, "%s%s%c%s",
                 action ? action : "", action ? ": " : "", tolower((unsigned char)cause[0]),
                 cause + 1);
}
