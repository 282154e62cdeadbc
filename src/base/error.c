#include "base/error.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define ELLIPSIS "…"

void tr_error_set(tr_error *error, tr_error_kind kind, const char *format, ...)
{
    /* Through a copy, so that the old message may be one of the arguments. */
    char message[8 * sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    /* Long paths come in front of the cause, so it is the middle that has to go. */
    const size_t length = strlen(message), kept = sizeof error->message / 2 - sizeof ELLIPSIS;
    if (length >= sizeof error->message) {
        size_t end = kept, start = length - kept;
        while (end > 0 && (message[end] & 0xC0) == 0x80)
            end--;
        while ((message[start] & 0xC0) == 0x80)
            start++;
        memmove(message + end + strlen(ELLIPSIS), message + start, length - start + 1);
        memcpy(message + end, ELLIPSIS, sizeof ELLIPSIS - 1);
    }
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
