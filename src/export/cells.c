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
