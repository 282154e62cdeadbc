#pragma once

#include <stdint.h>

/* Milliseconds on a clock that never steps back. Only differences mean anything. */
double tr_clock_ms(void);

/* Nanoseconds since 1970, by the system's clock. */
int64_t tr_time_now_ns(void);

/* Such a time in ISO 8601 and UTC, as 2026-03-01T12:00:00.250000Z. Returns `text`. */
#define TR_TIME_SIZE 32
const char *tr_format_time(int64_t time_ns, char text[TR_TIME_SIZE]);
