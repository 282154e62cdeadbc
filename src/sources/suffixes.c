#include "sources/suffixes.h"

#include <string.h>

/* Not tolower(), which follows the locale: in Turkish "TIF" would not be "tif". */
static bool same_letters(const char *text, const char *lower, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (text[i] != lower[i] &&
            !(text[i] >= 'A' && text[i] <= 'Z' && text[i] - 'A' + 'a' == lower[i]))
            return false;
    return true;
}

bool tr_has_suffix(const char *name, const char *suffixes)
{
    const size_t length = strlen(name);
    while (*suffixes) {
        const size_t tail = strcspn(suffixes, " ");
        if (length > tail && name[length - tail - 1] == '.' &&
            same_letters(name + length - tail, suffixes, tail))
            return true;
        suffixes += tail + (suffixes[tail] == ' ');
    }
    return false;
}
