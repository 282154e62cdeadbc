#include "base/clock.h"

#include <stdio.h>
#include <time.h>

#define NS_IN_A_SECOND INT64_C(1000000000)

double tr_clock_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

int64_t tr_time_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * NS_IN_A_SECOND + now.tv_nsec;
}

const char *tr_format_time(int64_t time_ns, char text[TR_TIME_SIZE])
{
    const int64_t fraction_ns = (time_ns % NS_IN_A_SECOND + NS_IN_A_SECOND) % NS_IN_A_SECOND;
    const time_t seconds = time_ns / NS_IN_A_SECOND - (time_ns % NS_IN_A_SECOND < 0);
    struct tm parts;
    const size_t length = strftime(text, TR_TIME_SIZE, "%FT%T", gmtime_r(&seconds, &parts));
    snprintf(text + length, TR_TIME_SIZE - length, ".%06dZ", (int)(fraction_ns / 1000));
    return text;
}
