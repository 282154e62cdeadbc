#include "model/parameter.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* So much of a wrong value is quoted back, since a polygon can fill a screen. */
#define QUOTED_BYTES 80

const tr_parameter *tr_parameter_find(const tr_parameter *const *list, const char *name)
{
    while (*list && strcmp((*list)->name, name) != 0)
        list++;
    return *list;
}

static bool find_choice(const char *choices, const char *text, double *index)
{
    *index = 0;
    for (const char *word = choices;; ++*index) {
        const size_t length = strcspn(word, "|");
        if (strlen(text) == length && strncasecmp(word, text, length) == 0)
            return true;
        if (word[length] == '\0')
            return false;
        word += length + 1;
    }
}

bool tr_parameter_choice(const tr_parameter *parameter, uint32_t index, tr_text *out)
{
    const char *word = parameter->value;
    for (; word && index > 0; index--)
        word = strchr(word, '|') ? strchr(word, '|') + 1 : NULL;
    if (word)
        tr_text_append_bytes(out, word, strcspn(word, "|"));
    return word != NULL;
}

static bool is_in_range(const tr_parameter *parameter, double number)
{
    const bool bounded = parameter->low != 0 || parameter->high != 0;
    return isfinite(number) && (!parameter->whole || number == floor(number)) &&
           (!bounded || (number >= parameter->low && number <= parameter->high));
}

static bool read_numbers(tr_argument *argument, tr_text *tidy)
{
    const tr_parameter *parameter = argument->parameter;
    if (argument->count < TR_MAX(parameter->least, 1) ||
        argument->count > TR_MAX(parameter->most, TR_MAX(parameter->least, 1)))
        return false;
    const char *text = argument->text;
    for (size_t i = 0; i < argument->count; i++) {
        char *end, digits[TR_NUMBER_SIZE];
        /* Adding 0 turns −0 into 0, so that zero has one spelling. */
        argument->numbers[i] = tr_strtod(text, &end) + 0.0;
        if (end == text || !is_in_range(parameter, argument->numbers[i]))
            return false;
        text = end + strspn(end, " ");
        if (*text++ != (i + 1 < argument->count ? ',' : '\0'))
            return false;
        tr_text_printf(tidy, "%s%s", i ? "," : "", tr_format_double(argument->numbers[i], digits));
    }
    return true;
}

static bool read_value(tr_argument *argument, tr_text *tidy)
{
    switch (argument->parameter->kind) {
    case TR_PARAMETER_SWITCH:
        return find_choice("false|true", argument->text, argument->numbers);
    case TR_PARAMETER_CHOICE:
        return find_choice(argument->parameter->value, argument->text, argument->numbers) &&
               tr_parameter_choice(argument->parameter, (uint32_t)argument->numbers[0], tidy);
    case TR_PARAMETER_NUMBERS:
        return read_numbers(argument, tidy);
    default:
        return argument->text[0] != '\0';
    }
}

static size_t count_numbers(const tr_parameter *parameter, const char *text)
{
    size_t count = 1;
    for (; parameter->kind == TR_PARAMETER_NUMBERS && *text; text++)
        count += *text == ',';
    return count;
}

static tr_argument *argument_new(const tr_parameter *parameter, const char *text, const char *name,
                                 tr_error *error)
{
    static _Atomic uint64_t last_id;
    tr_argument *argument = tr_alloc(1, sizeof *argument, error);
    if (!argument)
        return NULL;
    argument->parameter = parameter;
    argument->count = count_numbers(parameter, text);
    argument->id = atomic_fetch_add(&last_id, 1) + 1;
    atomic_init(&argument->references, 1);
    if ((argument->text = tr_copy_string(text, error)) &&
        (argument->numbers = tr_alloc(argument->count, sizeof(double), error)) &&
        (!name || (argument->name = tr_copy_string(name, error))))
        return argument;
    tr_argument_unref(argument);
    return NULL;
}

static void refuse(const tr_parameter *parameter, const char *text, const tr_error *cause,
                   tr_error *error)
{
    const char *more = strlen(text) > QUOTED_BYTES ? "…" : "";
    if (cause->kind != TR_ERROR_NONE)
        tr_error_set(error, cause->kind, "cannot take '%.*s%s': %s", QUOTED_BYTES, text, more,
                     cause->message);
    else
        tr_error_set(error, TR_ERROR_USAGE, "needs %s, not '%.*s%s'",
                     parameter->expected ? parameter->expected : parameter->value, QUOTED_BYTES,
                     text, more);
}

tr_argument *tr_argument_parse(const tr_parameter *parameter, const char *text, const char *name,
                               tr_error *error)
{
    tr_argument *argument = argument_new(parameter, text, name, error);
    if (!argument)
        return NULL;
    tr_text tidy = {0};
    tr_error cause = {0};
    const bool valid = read_value(argument, &tidy) &&
                       (!parameter->check || parameter->check(argument, &tidy, &cause));
    if (!valid)
        refuse(parameter, text, &cause, error);
    if (!valid || !tr_text_ok(&tidy, error)) {
        tr_text_clear(&tidy);
        tr_argument_unref(argument);
        return NULL;
    }
    if (tidy.data) {
        free(argument->text);
        argument->text = tidy.data;
    }
    return argument;
}

tr_argument *tr_argument_with_content(const tr_argument *argument, void *content, tr_error *error)
{
    tr_argument *loaded = argument_new(argument->parameter, argument->text, argument->name, error);
    if (loaded)
        loaded->content = content;
    else
        argument->parameter->release(content);
    return loaded;
}

tr_argument *tr_argument_ref(tr_argument *argument)
{
    if (argument)
        atomic_fetch_add(&argument->references, 1);
    return argument;
}

void tr_argument_unref(tr_argument *argument)
{
    if (!argument || atomic_fetch_sub(&argument->references, 1) > 1)
        return;
    if (argument->content)
        argument->parameter->release(argument->content);
    free(argument->text);
    free(argument->name);
    free(argument->numbers);
    free(argument);
}

bool tr_argument_is_file(const tr_argument *argument)
{
    const tr_parameter *parameter = argument->parameter;
    return parameter->kind == TR_PARAMETER_PATH &&
           !(parameter->keyword && strcmp(argument->text, parameter->keyword) == 0);
}

bool tr_check_rising(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)tidy;
    (void)error;
    return argument->numbers[0] < argument->numbers[1];
}
