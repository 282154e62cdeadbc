#include "export/writer.h"

#include <stdio.h>
#include <string.h>

const char *tr_cell_to_text(tr_cell cell, bool decimal_comma, char buffer[TR_NUMBER_SIZE])
{
    switch (cell.kind) {
    case TR_CELL_INTEGER:
    case TR_CELL_UNSIGNED:
        if (cell.kind == TR_CELL_INTEGER && cell.integer < 0)
            snprintf(buffer, TR_NUMBER_SIZE, "%lld", (long long)cell.integer);
        else
            tr_format_unsigned(cell.unsigned_integer, buffer);
        return buffer;
    case TR_CELL_REAL: {
        char *point = strchr(tr_format_double(cell.real, buffer), '.');
        if (point && decimal_comma)
            *point = ',';
        return buffer;
    }
    case TR_CELL_BOOLEAN:
        return cell.boolean ? "true" : "false";
    case TR_CELL_TEXT:
        return cell.text;
    default:
        return "";
    }
}

bool tr_looks_like_formula(const char *text)
{
    return text[0] != '\0' && strchr("=+-@\t\r", text[0]) && strcmp(text, "-") != 0;
}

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

void tr_append_printable(tr_text *out, const char *text)
{
    char character[8];
    while (*text)
        if ((unsigned char)*text < ' ' || *text == 0x7F)
            tr_text_printf(out, "\\x%02x", (unsigned)*text++);
        else
            tr_text_append(out, tr_next_character(&text, character));
}
