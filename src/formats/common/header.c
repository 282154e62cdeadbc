#include "formats/common/header.h"

#include "base/number.h"
#include "base/text.h"

#include <string.h>

static bool is_space(char character)
{
    return character == ' ' || (character >= '\t' && character <= '\r');
}

static void append_tidily(tr_text *text, const char *bytes, size_t length)
{
    const char *end = bytes + strnlen(bytes, length);
    while (bytes < end && is_space(*bytes))
        bytes++;
    while (bytes < end && is_space(end[-1]))
        end--;
    while (bytes < end) {
        char character[5] = "";
        memcpy(character, bytes, TR_MIN((size_t)(end - bytes), 4));
        const size_t valid = tr_utf8_length(character);
        const unsigned char latin = (unsigned char)*bytes;
        if (valid)
            tr_text_append_bytes(text, bytes, valid);
        else
            tr_text_printf(text, "%c%c", 0xC0 | latin >> 6, 0x80 | (latin & 0x3F));
        bytes += valid ? valid : 1;
    }
}

void tr_header_add_bytes(tr_table *header, const char *key, size_t key_length, const char *value,
                         size_t value_length)
{
    tr_text name = {0}, text = {0};
    append_tidily(&name, key, key_length);
    append_tidily(&text, value, value_length);
    if (name.out_of_memory || text.out_of_memory) {
        header->out_of_memory = true;
    } else if (name.length > 0 || text.length > 0) {
        tr_table_add(header, tr_cell_text(name.data));
        tr_table_add(header, tr_cell_text(text.data));
    }
    tr_text_clear(&name);
    tr_text_clear(&text);
}

void tr_header_add(tr_table *header, const char *key, const char *value)
{
    tr_header_add_bytes(header, key, strlen(key), value, strlen(value));
}

void tr_header_add_numbers(tr_table *header, const char *key, const double *numbers, size_t count)
{
    tr_text text = {0};
    char digits[TR_NUMBER_SIZE];
    for (size_t i = 0; i < count; i++)
        tr_text_printf(&text, "%s ", tr_format_double(numbers[i], digits));
    header->out_of_memory |= text.out_of_memory;
    tr_header_add(header, key, text.data ? text.data : "");
    tr_text_clear(&text);
}

void tr_header_add_lines(tr_table *header, const char *text, const char *marks)
{
    for (const char *line = text; *(line += strspn(line, "#% \t\r\n"));) {
        const size_t length = strcspn(line, "\r\n");
        size_t key = 0;
        while (key < length && !strchr(marks, line[key]))
            key++;
        if (key > 0 && key < length)
            tr_header_add_bytes(header, line, key, line + key + 1, length - key - 1);
        else
            tr_header_add_bytes(header, "Comment", 7, line, length);
        line += length;
    }
}
