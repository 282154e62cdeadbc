/* Writes an analysis as indented JSON, with a line for each thing that a person might edit. */
#include "analysis/saved.h"

#include "analysis/json_arguments.h"
#include "base/escape.h"
#include "base/path.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *path;
    tr_text *out;
    int indent;
} printing;

static bool check_utf8(const char *text, tr_error *error)
{
    for (const char *rest = text; rest && *rest; rest += tr_utf8_length(rest))
        if (tr_utf8_length(rest) == 0)
            return tr_fail(error, TR_ERROR_INPUT, "'%s' is not UTF-8, which is all that JSON holds",
                           text);
    return true;
}

/* A file whose relative path is a word that means something else gets "./" before it. */
static bool find_path(const printing *work, const tr_argument *argument, tr_text *path,
                      tr_error *error)
{
    if (!tr_argument_is_file(argument))
        return true;
    if (strcmp(argument->text, "-") == 0 || strncmp(argument->text, "/dev/fd/", 8) == 0 ||
        strcmp(argument->text, "/dev/stdin") == 0)
        return tr_fail(error, TR_ERROR_INPUT, "--%s %s is not a file that can be read again",
                       argument->parameter->name, argument->text);
    char *relative = tr_path_relative(work->path, argument->text, error);
    if (!relative)
        return false;
    const char *keyword = argument->parameter->keyword;
    const bool reserved = strcmp(relative, "-") == 0 || (keyword && strcmp(relative, keyword) == 0);
    tr_text_printf(path, "%s%s", reserved ? "./" : "", relative);
    free(relative);
    return tr_text_ok(path, error);
}

static bool print_item(const printing *work, const tr_argument *argument, tr_error *error)
{
    tr_text path = {0};
    const bool done = find_path(work, argument, &path, error) &&
                      check_utf8(path.data ? path.data : argument->text, error) &&
                      check_utf8(argument->name, error);
    if (done)
        tr_json_item(work->out, argument, path.data);
    tr_text_clear(&path);
    return done;
}

/* Each member follows one that is already there. */
static bool print_members(const printing *work, const tr_syntax *syntax,
                          const tr_arguments *arguments, tr_error *error)
{
    for (const char *key = NULL; (key = tr_syntax_next_key(syntax, key));) {
        const tr_arguments own = tr_arguments_of(arguments, key);
        if (own.count == 0)
            continue;
        const bool repeated = own.items[0]->parameter->repeats > 0;
        tr_text_printf(work->out, ",\n%*s", work->indent, "");
        tr_json_key(work->out, key);
        for (uint32_t i = 0; i < own.count; i++) {
            if (repeated)
                tr_text_printf(work->out, "%c\n%*s", i ? ',' : '[', work->indent + 2, "");
            if (!print_item(work, own.items[i], error))
                return false;
        }
        if (repeated)
            tr_text_printf(work->out, "\n%*s]", work->indent, "");
    }
    return true;
}

bool tr_analysis_print(const tr_analysis *analysis, const char *path, tr_text *out, tr_error *error)
{
    tr_text_printf(out, "{\n  \"version\": %d", TR_ANALYSIS_VERSION);
    if (!print_members(&(printing){path, out, 2}, &tr_shared_syntax, &analysis->shared, error))
        return false;
    tr_text_append(out, ",\n  \"measurements\": [");
    for (uint32_t i = 0; i < analysis->count; i++) {
        const tr_measurement *own = &analysis->measurements[i];
        const tr_syntax syntax = tr_measurement_syntax(own->operation);
        tr_text_printf(out, "%s\n    {\n      \"name\": ", i ? "," : "");
        tr_json_string(out, own->name);
        tr_text_printf(out, ",\n      \"command\": \"%s\"", own->operation->name);
        if (!check_utf8(own->name, error) ||
            !print_members(&(printing){path, out, 6}, &syntax, &own->arguments, error))
            return false;
        tr_text_append(out, "\n    }");
    }
    tr_text_append(out, analysis->count ? "\n  ]\n}\n" : "]\n}\n");
    return tr_text_ok(out, error);
}
