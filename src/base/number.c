#include "base/number.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* digits × 10^exponent */
typedef struct {
    uint64_t digits;
    int32_t exponent;
} decimal;

static locale_t c_locale;

static void make_c_locale(void)
{
    c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

double tr_strtod(const char *text, char **end)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_c_locale);
    return strtod_l(text, end, c_locale);
}

bool tr_parse_double(const char *text, double *value)
{
    char *end;
    *value = tr_strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*value);
}

bool tr_parse_integer(const char *text, int64_t low, int64_t high, int64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return end != text && *end == '\0' && errno == 0 && *value >= low && *value <= high;
}

static decimal round_to_digits(double value, int32_t count)
{
    char text[64];
    snprintf(text, sizeof text, "%.*e", count - 1, value);
    decimal rounded = {0};
    const char *cursor = text;
    for (; *cursor != 'e'; cursor++)
        if (isdigit((unsigned char)*cursor))
            rounded.digits = rounded.digits * 10 + (uint64_t)(*cursor - '0');
    rounded.exponent = (int32_t)strtol(cursor + 1, NULL, 10) - (count - 1);
    return rounded;
}

static bool reads_back(decimal candidate, double value)
{
    char text[48];
    snprintf(text, sizeof text, "%" PRIu64 "e%" PRId32, candidate.digits, candidate.exponent);
    return tr_strtod(text, NULL) == value;
}

/* The same search in exact integers, some twenty times faster, for the sizes that means have. */
static bool shortest_by_integers(double value, decimal *shortest)
{
    int exponent;
    const uint64_t significand = (uint64_t)(frexp(value, &exponent) * 0x1p53);
    if (value < 1e-3 || value >= 1e14 || significand == UINT64_C(1) << 52)
        return false;
    const int32_t shift = 53 - exponent;
    unsigned __int128 power = 1;
    int32_t places = 0;
    for (; (significand * power) >> shift < UINT64_C(100000000000000); places++)
        power *= 10;
    for (;; places++, power *= 10) {
        const unsigned __int128 scaled = significand * power;
        const unsigned __int128 half = (unsigned __int128)1 << (shift - 1);
        const unsigned __int128 nearest = (scaled + half - 1 + (scaled >> shift & 1)) >> shift;
        const unsigned __int128 back = nearest << shift;
        if (2 * (back > scaled ? back - scaled : scaled - back) < power) {
            *shortest = (decimal){(uint64_t)nearest, -places};
            return true;
        }
    }
}

static decimal shortest_decimal(double value)
{
    if (value < 0x1p53 && value == floor(value))
        return (decimal){.digits = (uint64_t)value};
    decimal found;
    if (shortest_by_integers(value, &found))
        return found;
    int unused;
    const bool power_of_two = frexp(value, &unused) == 0.5;
    /* A shorter form of a normal number shows as zeros at the end of its 15 digits. */
    for (int32_t count = value < DBL_MIN ? 1 : 15; count < 17; count++) {
        decimal candidate = round_to_digits(value, count);
        if (reads_back(candidate, value))
            return candidate;
        /* Doubles lie twice as far apart above a power of two, so the farther decimal may do. */
        candidate.digits++;
        if (power_of_two && reads_back(candidate, value))
            return candidate;
    }
    return round_to_digits(value, 17);
}

size_t tr_format_unsigned(uint64_t value, char text[TR_NUMBER_SIZE])
{
    size_t length = 1;
    for (uint64_t power = 10; length < 20 && power <= value; power *= 10)
        length++;
    char *next = text + length;
    *next = '\0';
    /* Each division waits for the last, so they take off two digits at a time. */
    for (; value >= 10; value /= 100) {
        const uint32_t pair = (uint32_t)(value % 100);
        *--next = (char)('0' + pair % 10);
        *--next = (char)('0' + pair / 10);
    }
    if (next > text)
        *text = (char)('0' + value);
    return length;
}

char *tr_format_double(double value, char text[TR_NUMBER_SIZE])
{
    if (value == 0 || !isfinite(value)) {
        const char *infinity = value < 0 ? "-inf" : "inf";
        snprintf(text, TR_NUMBER_SIZE, "%s", value == 0 ? "0" : isnan(value) ? "nan" : infinity);
        return text;
    }
    decimal number = shortest_decimal(fabs(value));
    for (; number.digits % 10 == 0; number.digits /= 10)
        number.exponent++;
    char digits[TR_NUMBER_SIZE];
    const int32_t count = (int32_t)tr_format_unsigned(number.digits, digits);
    const int32_t point = count + number.exponent; /* digits before the decimal point */
    char *next = text;
    if (value < 0)
        *next++ = '-';
    if (point < -3 || point > 16) {
        snprintf(next, TR_NUMBER_SIZE - 1, "%c%s%se%+03" PRId32, digits[0], count > 1 ? "." : "",
                 digits + 1, point - 1);
        return text;
    }
    for (int32_t place = point > 0 ? 0 : point - 1; place < count || place < point; place++) {
        if (place == point)
            *next++ = '.';
        *next++ = (char)(place >= 0 && place < count ? digits[place] : '0');
    }
    *next = '\0';
    return text;
}

bool tr_parse_size(const char *text, uint32_t most, uint32_t *width, uint32_t *height)
{
    char first[TR_NUMBER_SIZE];
    const size_t length = strcspn(text, "xX");
    int64_t across, down;
    if (!text[length] ||
        snprintf(first, sizeof first, "%.*s", (int)length, text) >= TR_NUMBER_SIZE ||
        !tr_parse_integer(first, 1, most, &across) ||
        !tr_parse_integer(text + length + 1, 1, most, &down))
        return false;
    *width = (uint32_t)across;
    *height = (uint32_t)down;
    return true;
}
