#include "base/text.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool reserve(tr_text *text, size_t more)
{
    if (text->out_of_memory)
        return false;
    if (text->capacity - text->length > more)
        return true;
    const size_t capacity = TR_MAX(2 * text->capacity, text->length + more + 64);
    tr_error unused;
    char *data = tr_resize(text->data, capacity, 1, &unused);
    if (!data) {
        text->out_of_memory = true;
        return false;
    }
    text->data = data;
    text->capacity = capacity;
    return true;
}

void tr_text_append_bytes(tr_text *text, const char *bytes, size_t length)
{
    if (!reserve(text, length))
        return;
    if (length > 0)
        memcpy(text->data + text->length, bytes, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void tr_text_append(tr_text *text, const char *string)
{
    tr_text_append_bytes(text, string, strlen(string));
}

void tr_text_append_char(tr_text *text, char character)
{
    if (!reserve(text, 1))
        return;
    text->data[text->length++] = character;
    text->data[text->length] = '\0';
}

void tr_text_printf(tr_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0 || !reserve(text, (size_t)length))
        return;
    va_start(arguments, format);
    vsnprintf(text->data + text->length, (size_t)length + 1, format, arguments);
    va_end(arguments);
    text->length += (size_t)length;
}

bool tr_text_ok(const tr_text *text, tr_error *error)
{
    return !text->out_of_memory || tr_fail(error, TR_ERROR_MEMORY, "out of memory");
}

void tr_text_clear(tr_text *text)
{
    free(text->data);
    *text = (tr_text){0};
}

size_t tr_utf8_length(const char *string)
{
    const uint8_t *bytes = (const uint8_t *)string;
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
        return 0;
    const size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least[length] && code <= 0x10FFFF && !surrogate ? length : 0;
}
