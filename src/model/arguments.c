#include "model/arguments.h"

#include "base/cache.h"
#include "base/memory.h"
#include "base/number.h"

#include <stdlib.h>
#include <string.h>

const char *tr_parameter_key(const tr_parameter *parameter)
{
    return parameter->list ? parameter->list : parameter->name;
}

/* How many items have a key that sorts before `key` or, with `inclusive`, is that key. */
static uint32_t count_before(const tr_arguments *arguments, const char *key, bool inclusive)
{
    uint32_t low = 0, high = arguments->count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (strcmp(tr_parameter_key(arguments->items[middle]->parameter), key) < inclusive)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

tr_arguments tr_arguments_of(const tr_arguments *arguments, const char *key)
{
    const uint32_t first = count_before(arguments, key, false);
    const uint32_t count = count_before(arguments, key, true) - first;
    return (tr_arguments){count, count ? arguments->items + first : NULL};
}

const tr_argument *tr_argument_for(const tr_arguments *arguments, const tr_parameter *parameter)
{
    const tr_arguments found = tr_arguments_of(arguments, tr_parameter_key(parameter));
    return found.count ? found.items[0] : NULL;
}

bool tr_given(const tr_arguments *arguments, const tr_parameter *parameter)
{
    const tr_argument *argument = tr_argument_for(arguments, parameter);
    return argument && (parameter->kind != TR_PARAMETER_SWITCH || argument->numbers[0] != 0);
}

double tr_number(const tr_arguments *arguments, const tr_parameter *parameter, double otherwise)
{
    const tr_argument *argument = tr_argument_for(arguments, parameter);
    return argument ? argument->numbers[0] : otherwise;
}

const char *tr_string(const tr_arguments *arguments, const tr_parameter *parameter)
{
    const tr_argument *argument = tr_argument_for(arguments, parameter);
    return argument ? argument->text : NULL;
}

bool tr_arguments_add(tr_arguments *arguments, tr_argument *argument, tr_error *error)
{
    if (!argument)
        return false;
    const tr_parameter *parameter = argument->parameter;
    const char *key = tr_parameter_key(parameter);
    const uint32_t end = count_before(arguments, key, true);
    const uint32_t before = end - count_before(arguments, key, false);
    if (parameter->repeats == 0 && before > 0) {
        tr_argument_unref(arguments->items[end - 1]);
        arguments->items[end - 1] = argument;
        return true;
    }
    const bool allowed =
        before < TR_MAX(parameter->repeats, 1) ||
        tr_fail(error, TR_ERROR_USAGE, "may be given at most %u times", parameter->repeats);
    if (!allowed || !tr_grow(&arguments->items, arguments->count, sizeof(tr_argument *), error)) {
        tr_argument_unref(argument);
        return false;
    }
    memmove(arguments->items + end + 1, arguments->items + end,
            (arguments->count++ - end) * sizeof(tr_argument *));
    arguments->items[end] = argument;
    return true;
}

bool tr_arguments_parse(tr_arguments *arguments, const tr_parameter *parameter, const char *text,
                        tr_error *error)
{
    return tr_arguments_add(arguments, tr_argument_parse(parameter, text, NULL, error), error);
}

bool tr_arguments_set(tr_arguments *arguments, const tr_parameter *parameter, const double *numbers,
                      size_t count, tr_error *error)
{
    tr_text text = {0};
    char digits[TR_NUMBER_SIZE];
    if (parameter->kind == TR_PARAMETER_SWITCH)
        tr_text_append(&text, numbers[0] != 0 ? "true" : "false");
    else if (parameter->kind == TR_PARAMETER_CHOICE)
        tr_parameter_choice(parameter, (uint32_t)numbers[0], &text);
    else
        for (size_t i = 0; i < count; i++)
            tr_text_printf(&text, "%s%s", i ? "," : "", tr_format_double(numbers[i], digits));
    const bool done = tr_text_ok(&text, error) &&
                      tr_arguments_parse(arguments, parameter, text.data ? text.data : "", error);
    tr_text_clear(&text);
    return done;
}

void tr_arguments_remove_at(tr_arguments *arguments, uint32_t index, uint32_t count)
{
    if (count == 0)
        return;
    for (uint32_t i = index; i < index + count; i++)
        tr_argument_unref(arguments->items[i]);
    arguments->count -= count;
    memmove(arguments->items + index, arguments->items + index + count,
            (arguments->count - index) * sizeof(tr_argument *));
}

void tr_arguments_remove(tr_arguments *arguments, const char *key)
{
    tr_arguments_remove_at(arguments, count_before(arguments, key, false),
                           tr_arguments_of(arguments, key).count);
}

bool tr_arguments_inherit(tr_arguments *arguments, const tr_arguments *others, tr_error *error)
{
    for (uint32_t i = 0; i < others->count;) {
        const char *key = tr_parameter_key(others->items[i]->parameter);
        const uint32_t end = count_before(others, key, true);
        if (tr_arguments_of(arguments, key).count > 0)
            i = end;
        for (; i < end; i++)
            if (!tr_arguments_add(arguments, tr_argument_ref(others->items[i]), error))
                return false;
    }
    return true;
}

static bool same_argument(const tr_argument *a, const tr_argument *b)
{
    return a == b || (strcmp(a->parameter->name, b->parameter->name) == 0 &&
                      strcmp(a->text, b->text) == 0 && a->content == b->content &&
                      strcmp(a->name ? a->name : "", b->name ? b->name : "") == 0);
}

bool tr_arguments_equal(const tr_arguments *a, const tr_arguments *b)
{
    for (uint32_t i = 0; a->count == b->count && i < a->count; i++)
        if (!same_argument(a->items[i], b->items[i]))
            return false;
    return a->count == b->count;
}

void tr_arguments_identify(const tr_arguments *arguments, const char *key, tr_text *identity)
{
    const tr_arguments own = tr_arguments_of(arguments, key);
    tr_key_add(identity, own.count);
    for (uint32_t i = 0; i < own.count; i++)
        tr_key_add(identity, own.items[i]->id);
}

bool tr_arguments_load(tr_arguments *arguments, const tr_arguments *others, tr_error *error)
{
    for (uint32_t i = 0; i < arguments->count; i++) {
        tr_argument *argument = arguments->items[i];
        if (!argument->parameter->load || !tr_argument_is_file(argument) || argument->content)
            continue;
        void *content = argument->parameter->load(argument->text, others, error);
        if (!content)
            return tr_fail(error, error->kind, "%s: %s", argument->text, error->message);
        tr_argument *loaded = tr_argument_with_content(argument, content, error);
        if (!loaded)
            return false;
        arguments->items[i] = loaded;
        tr_argument_unref(argument);
    }
    return true;
}

void tr_arguments_clear(tr_arguments *arguments)
{
    tr_arguments_remove_at(arguments, 0, arguments->count);
    free(arguments->items);
    *arguments = (tr_arguments){0};
}
