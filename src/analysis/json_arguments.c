#include "analysis/json_arguments.h"

#include "base/escape.h"
#include "base/number.h"

void tr_json_key(tr_text *out, const char *key)
{
    tr_text_append_char(out, '"');
    for (; *key; key++)
        tr_text_append_bytes(out, *key == '-' ? "_" : key, 1);
    tr_text_append(out, "\": ");
}

bool tr_is_json_array(const tr_parameter *parameter)
{
    return parameter->least > 1 || parameter->most > 1;
}

/* Numbers and switches are already spelt as JSON spells them. */
static void add_text(tr_text *out, const tr_parameter *parameter, const char *text)
{
    double unused;
    if (parameter->kind == TR_PARAMETER_NUMBERS && tr_is_json_array(parameter)) {
        tr_text_append_char(out, '[');
        for (; *text; text++)
            tr_text_append_bytes(out, *text == ',' ? ", " : text, *text == ',' ? 2 : 1);
        tr_text_append_char(out, ']');
    } else if (parameter->kind == TR_PARAMETER_NUMBERS || parameter->kind == TR_PARAMETER_SWITCH ||
               (parameter->may_be_number && tr_parse_double(text, &unused))) {
        tr_text_append(out, text);
    } else {
        tr_json_string(out, text);
    }
}

void tr_json_value(tr_text *out, const tr_argument *argument, const char *path)
{
    add_text(out, argument->parameter, path ? path : argument->text);
}

void tr_json_item(tr_text *out, const tr_argument *argument, const char *path)
{
    if (!argument->parameter->list) {
        tr_json_value(out, argument, path);
        return;
    }
    tr_text_append_char(out, '{');
    if (argument->name) {
        tr_json_key(out, "name");
        tr_json_string(out, argument->name);
        tr_text_append(out, ", ");
    }
    tr_json_key(out, argument->parameter->name);
    tr_json_value(out, argument, path);
    tr_text_append_char(out, '}');
}

void tr_json_default(tr_text *out, const tr_parameter *parameter)
{
    if (parameter->usual)
        add_text(out, parameter, parameter->usual);
    else
        tr_text_append(out, parameter->kind == TR_PARAMETER_SWITCH ? "false" : "null");
}
