/* Reads an analysis from JSON. Nothing is passed over: a mistyped limit must never pass in silence.
 */
#include "analysis/saved.h"

#include "analysis/json_arguments.h"
#include "base/guess.h"
#include "base/number.h"
#include "base/path.h"
#include "formats/text/encoding.h"
#include "operations/operations.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MOST_BYTES (UINT64_C(256) << 20)
#define KEY_SIZE 64

/* Puts where in the document it went wrong in front of the cause, building paths such as
 * "measurements[0].limit[2]: …" from the inside out. A cause starts with ": ". */
#define FAIL_AT(error, format, ...)                                                                \
    ((error)->kind != TR_ERROR_MEMORY &&                                                           \
     tr_fail(error, TR_ERROR_INPUT, format "%s", __VA_ARGS__, (error)->message))

static bool wrong_type(const char *wanted, tr_error *error)
{
    return tr_fail(error, TR_ERROR_INPUT, ": it must be %s", wanted);
}

static bool blame_value(tr_error *error)
{
    return FAIL_AT(error, "%s", ": ");
}

/* Only the spelling with _ is a key. */
static void option_name(const char *key, char name[KEY_SIZE])
{
    snprintf(name, KEY_SIZE, "%s", strchr(key, '-') ? "" : key);
    for (char *mark = name; (mark = strchr(mark, '_'));)
        *mark = '-';
}

static bool add_number(const json_t *value, tr_text *text)
{
    char digits[TR_NUMBER_SIZE];
    tr_text_append(text, tr_format_double(json_number_value(value), digits));
    return json_is_number(value);
}

/* The text that the command line would have for a value. */
static bool spell(const tr_parameter *parameter, const json_t *value, tr_text *text,
                  tr_error *error)
{
    tr_text_append(text, "");
    if (parameter->kind == TR_PARAMETER_SWITCH) {
        tr_text_append(text, json_is_true(value) ? "true" : "false");
        return json_is_boolean(value) || wrong_type("true or false", error);
    }
    if (parameter->kind == TR_PARAMETER_NUMBERS && tr_is_json_array(parameter)) {
        bool numbers = json_is_array(value);
        for (size_t i = 0; numbers && i < json_array_size(value); i++) {
            tr_text_append(text, i ? "," : "");
            numbers = add_number(json_array_get(value, i), text);
        }
        return numbers || wrong_type("an array of numbers", error);
    }
    if (parameter->kind == TR_PARAMETER_NUMBERS ||
        (parameter->may_be_number && json_is_number(value)))
        return add_number(value, text) || wrong_type("a number", error);
    if (!json_is_string(value))
        return wrong_type("a string", error);
    tr_text_append(text, json_string_value(value));
    return true;
}

typedef struct {
    const char *path; /* of the analysis */
    const tr_syntax *syntax;
    tr_arguments *arguments;
} parsing;

static bool add_value(const parsing *work, const tr_parameter *parameter, const json_t *value,
                      const char *name, tr_error *error)
{
    tr_text text = {0};
    char *path = NULL;
    bool done = spell(parameter, value, &text, error) && tr_text_ok(&text, error);
    if (done && text.length > 0 &&
        tr_argument_is_file(&(tr_argument){.parameter = parameter, .text = text.data}))
        done = (path = tr_path_beside(work->path, text.data, error)) != NULL;
    done = done &&
           (tr_arguments_add(work->arguments,
                             tr_argument_parse(parameter, path ? path : text.data, name, error),
                             error) ||
            blame_value(error));
    free(path);
    tr_text_clear(&text);
    return done;
}

static bool refuse_key(const char *key, const tr_syntax *syntax, tr_error *error)
{
    tr_guess guess = {.typed = key, .length = strlen(key)};
    tr_guess_offer(&guess, "measurements");
    for (const char *known = NULL; (known = tr_syntax_next_key(syntax, known));)
        tr_guess_offer(&guess, known);
    char meant[KEY_SIZE] = "";
    for (size_t i = 0; guess.best && guess.best[i] && i + 1 < sizeof meant; i++)
        meant[i] = (char)(guess.best[i] == '-' ? '_' : guess.best[i]);
    if (meant[0] && strcmp(meant, key) != 0)
        return tr_fail(error, TR_ERROR_INPUT, ": this key is unknown; did you mean %s?", meant);
    return tr_fail(error, TR_ERROR_INPUT, ": this key is unknown, or does not belong here");
}

/* An item of a list is an object with one of the list's parameters, and perhaps a name. */
static bool add_list_item(const parsing *work, const char *list, json_t *item, tr_error *error)
{
    const json_t *name = json_object_get(item, "name"), *value = NULL, *member;
    const tr_parameter *parameter = NULL;
    const char *key;
    json_object_foreach(item, key, member)
    {
        char option[KEY_SIZE];
        option_name(key, option);
        const tr_parameter *found = tr_syntax_find(work->syntax, option);
        if (member == name && strcmp(key, "name") == 0)
            continue;
        if (parameter || !found || strcmp(tr_parameter_key(found), list) != 0)
            return tr_fail(error, TR_ERROR_INPUT,
                           ".%s: this key is unknown, or does not belong here", key);
        parameter = found;
        value = member;
    }
    if (!parameter)
        return wrong_type("an object, such as {\"name\": \"a\", \"roi\": \"circle:5,5,2\"}", error);
    if (name && !(parameter->takes_name || parameter->name_option))
        return tr_fail(error, TR_ERROR_INPUT, ".name: it does not go with %s", parameter->name);
    if (name && !json_is_string(name))
        return tr_fail(error, TR_ERROR_INPUT, ".name: it must be a string");
    return add_value(work, parameter, value, json_string_value(name), error) ||
           FAIL_AT(error, ".%s", parameter->name);
}

static bool add_member(const parsing *work, const char *key, const json_t *value, tr_error *error)
{
    char option[KEY_SIZE];
    option_name(key, option);
    const char *known = NULL;
    while ((known = tr_syntax_next_key(work->syntax, known)) && strcmp(known, option) != 0)
        continue;
    if (!known)
        return refuse_key(key, work->syntax, error);
    const tr_parameter *parameter = tr_syntax_find(work->syntax, option);
    if (parameter && parameter->repeats == 0)
        return add_value(work, parameter, value, NULL, error);
    if (!json_is_array(value))
        return wrong_type("an array", error);
    for (size_t i = 0; i < json_array_size(value); i++) {
        json_t *item = json_array_get(value, i);
        if (!(parameter ? add_value(work, parameter, item, NULL, error)
                        : add_list_item(work, known, item, error)))
            return FAIL_AT(error, "[%zu]", i);
    }
    return true;
}

static bool add_measurement(const char *path, json_t *object, tr_analysis *analysis,
                            tr_error *error)
{
    const json_t *command = json_object_get(object, "command"),
                 *name = json_object_get(object, "name");
    if (!json_is_string(command))
        return wrong_type("an object with a \"command\", such as \"stats\"", error);
    const tr_operation *operation = tr_operation_find(json_string_value(command));
    if (!operation)
        return tr_fail(error, TR_ERROR_INPUT, ".command: '%s' is not a measuring command",
                       json_string_value(command));
    if (name && !json_is_string(name))
        return tr_fail(error, TR_ERROR_INPUT, ".name: it must be a string");
    tr_measurement *added = tr_analysis_add(analysis, operation, json_string_value(name), error);
    if (!added)
        return blame_value(error);
    const tr_syntax syntax = tr_measurement_syntax(operation);
    const char *key;
    const json_t *value;
    json_object_foreach(object, key, value)
    {
        if (strcmp(key, "command") != 0 && strcmp(key, "name") != 0 &&
            !add_member(&(parsing){path, &syntax, &added->arguments}, key, value, error))
            return FAIL_AT(error, ".%s", key);
    }
    return true;
}

static bool add_measurements(const char *path, const json_t *list, tr_analysis *analysis,
                             tr_error *error)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!add_measurement(path, json_array_get(list, i), analysis, error))
            return FAIL_AT(error, "[%zu]", i);
    return json_is_array(list) || wrong_type("an array", error);
}

static bool check_version(const json_t *root, tr_error *error)
{
    const json_t *version = json_object_get(root, "version");
    const double number = json_number_value(version);
    char digits[TR_NUMBER_SIZE];
    if (!version)
        return tr_fail(error, TR_ERROR_INPUT, "this is no saved analysis: it has no \"version\"");
    if (number > TR_ANALYSIS_VERSION)
        return tr_fail(
            error, TR_ERROR_INPUT,
            "its version is %s, and this Transect reads up to version %d; use a later one",
            tr_format_double(number, digits), TR_ANALYSIS_VERSION);
    return number == TR_ANALYSIS_VERSION ||
           tr_fail(error, TR_ERROR_INPUT, "version: it must be the number %d", TR_ANALYSIS_VERSION);
}

static bool add_document(const char *path, json_t *root, tr_analysis *analysis, tr_error *error)
{
    const char *key;
    const json_t *value;
    json_object_foreach(root, key, value)
    {
        const bool done = strcmp(key, "version") == 0 ||
                          (strcmp(key, "measurements") == 0
                               ? add_measurements(path, value, analysis, error)
                               : add_member(&(parsing){path, &tr_shared_syntax, &analysis->shared},
                                            key, value, error));
        if (!done)
            return FAIL_AT(error, "%s", key);
    }
    return tr_analysis_check(analysis, error) || FAIL_AT(error, "%s", "");
}

bool tr_analysis_parse(const char *text, const char *path, tr_analysis *analysis, tr_error *error)
{
    json_error_t syntax;
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &syntax);
    if (!root)
        return tr_fail(error, TR_ERROR_INPUT, "this is not the JSON of an analysis: line %d: %s",
                       syntax.line, syntax.text);
    const bool done = check_version(root, error) && add_document(path, root, analysis, error);
    json_decref(root);
    return done;
}

static bool starts_as_object(const tr_input *input)
{
    uint8_t head[64] = {0};
    tr_error unused;
    if (!tr_input_read(input, 0, head, (size_t)TR_MIN(input->length, sizeof head), &unused))
        return false;
    /* Before the brace there may be white space and a byte-order mark, in UTF-8 or UTF-16. */
    size_t at = 0;
    while (at + 1 < sizeof head && strchr(" \t\r\n\xEF\xBB\xBF\xFF\xFE", head[at]))
        at++;
    return head[at] == '{';
}

bool tr_analysis_read(const char *path, tr_analysis *analysis, tr_error *error)
{
    tr_input input;
    const bool readable =
        tr_input_open(&input, path, NULL, error) &&
        (starts_as_object(&input) ||
         tr_fail(error, TR_ERROR_INPUT, "this is no saved analysis, which is a JSON object")) &&
        (input.length <= MOST_BYTES ||
         tr_fail(error, TR_ERROR_INPUT, "an analysis may have 256 MiB at most"));
    char *text = readable ? tr_read_text(&input, error) : NULL;
    tr_input_close(&input);
    const bool done = text && tr_analysis_parse(text, path, analysis, error);
    free(text);
    return done;
}

bool tr_looks_like_analysis(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    tr_input input;
    tr_error unused;
    const bool alike = tr_input_open(&input, path, NULL, &unused) && starts_as_object(&input);
    tr_input_close(&input);
    return alike;
}
