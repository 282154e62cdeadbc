#include "render/draw/words.h"

#include "base/escape.h"

#include <math.h>

#define MOST_CHARACTERS 600
#define MOST_DECIMALS 17

int tr_decimals_for(double value, int digits)
{
    return value == 0 || !isfinite(value) ? 0 : MAX(digits - 1 - (int)floor(log10(fabs(value))), 0);
}

char *tr_paper_number(double value, int decimals)
{
    const double size = fabs(value);
    if (isnan(value))
        return g_strdup("–");
    const bool tiny = size > 0 && size < 1e-5;
    if (!tiny && size < 1e15)
        return g_strdup_printf("%.*f", MIN(decimals, MOST_DECIMALS), value);
    return g_strdup_printf("%.*e", CLAMP(decimals + (int)floor(log10(size)), 3, 16), value);
}

char *tr_paper_text(const char *text)
{
    g_autoptr(GString) all = g_string_new("");
    char character[8];
    while (*text)
        g_string_append(all, tr_next_printable(&text, character));
    const glong length = g_utf8_strlen(all->str, -1);
    g_autofree char *head = g_utf8_substring(all->str, 0, MIN(length, MOST_CHARACTERS));
    return g_strconcat(head, length > MOST_CHARACTERS ? "…" : "", NULL);
}

char *tr_paper_sentence(const char *text)
{
    g_autofree char *plain = tr_paper_text(text);
    plain[0] = g_ascii_toupper(plain[0]);
    return g_strconcat(plain, ".", NULL);
}
