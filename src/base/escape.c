#include "base/escape.h"

#include <stdio.h>
#include <string.h>

const char *tr_next_character(const char **text, char buffer[8])
{
    const size_t length = tr_utf8_length(*text);
    if (length == 0) {
        snprintf(buffer, 8, "\\x%02x", (unsigned char)**text);
    } else {
        memcpy(buffer, *text, length);
        buffer[length] = '\0';
    }
    *text += TR_MAX(length, 1);
    return buffer;
}

const char *tr_next_printable(const char **text, char buffer[8])
{
    if ((unsigned char)**text >= ' ' && **text != 0x7F)
        return tr_next_character(text, buffer);
    snprintf(buffer, 8, "\\x%02x", (unsigned char)*(*text)++);
    return buffer;
}

void tr_append_printable(tr_text *out, const char *text)
{
    char character[8];
    while (*text)
        tr_text_append(out, tr_next_printable(&text, character));
}

void tr_json_string(tr_text *out, const char *text)
{
    char character[8];
    tr_text_append_char(out, '"');
    while (*text) {
        const char *next = tr_next_character(&text, character);
        if (next[0] == '"' || next[0] == '\\')
            tr_text_append_char(out, '\\');
        if ((unsigned char)next[0] < ' ')
            tr_text_printf(out, "\\u%04x", (unsigned)next[0]);
        else
            tr_text_append(out, next);
    }
    tr_text_append_char(out, '"');
}
