#include "analysis/options.h"

#include "base/guess.h"
#include "base/memory.h"
#include "operations/operations.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HELP_COLUMN 26

static bool check_device(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)tidy;
    (void)error;
    return strlen(argument->text) < TR_DEVICE_ID_SIZE;
}

const tr_parameter tr_parameter_device = {
    .name = "device",
    .kind = TR_PARAMETER_TEXT,
    .value = "auto|gpu|cpu|host|ID",
    .help = "where to compute; `transect-cli devices` lists ids",
    .check = check_device,
};

const tr_parameter tr_parameter_help = {.name = "help", .help = "show this help"};
const tr_parameter tr_parameter_version = {.name = "version", .help = "show the version"};

static const char *const short_forms[][2] = {{"-o", "output"}, {"-h", "help"}};

/* Parameter number `index` of a syntax, with --help and --version last. NULL past those. */
static const tr_parameter *parameter_at(const tr_syntax *syntax, size_t index)
{
    for (size_t group = 0; syntax->groups[group]; group++)
        for (const tr_parameter *const *each = syntax->groups[group]; *each; each++)
            if (index-- == 0)
                return *each;
    return index == 0 ? &tr_parameter_help : index == 1 ? &tr_parameter_version : NULL;
}

/* One option as it was typed. */
typedef struct {
    char name[64];
    const char *value;             /* attached to it, or NULL */
    const tr_parameter *parameter; /* NULL if the syntax has none */
    bool gives_name;               /* it is the parameter's `name_option` */
} option;

static void look_up(const tr_syntax *syntax, option *typed)
{
    const tr_parameter *each;
    for (size_t i = 0; !typed->parameter && (each = parameter_at(syntax, i)); i++) {
        typed->gives_name = each->name_option && strcmp(each->name_option, typed->name) == 0;
        if (typed->gives_name || strcmp(each->name, typed->name) == 0)
            typed->parameter = each;
    }
}

static option read_option(const tr_syntax *syntax, const char *word)
{
    const char *name = word + (word[1] == '-' ? 2 : 1);
    const size_t length = strcspn(name, "=");
    option typed = {.value = name[length] ? name + length + 1 : NULL};
    snprintf(typed.name, sizeof typed.name, "%.*s", (int)length, name);
    look_up(syntax, &typed);
    if (word[1] == '-')
        return typed;
    /* "-output" is a slip, and must not write a file called "utput". */
    const bool slip = typed.parameter != NULL;
    typed = (option){0};
    for (size_t i = 0; !slip && i < TR_COUNT(short_forms); i++)
        if (strncmp(word, short_forms[i][0], 2) == 0) {
            snprintf(typed.name, sizeof typed.name, "%s", short_forms[i][1]);
            typed.value = word[2] ? word + 2 : NULL;
            look_up(syntax, &typed);
        }
    return typed;
}

static bool refuse_unknown(const char *word, const option *typed, const tr_syntax *syntax,
                           tr_error *error)
{
    for (const tr_operation *const *operation = tr_operations; *operation; operation++) {
        const tr_syntax other = tr_command_syntax(*operation);
        if (tr_syntax_find(&other, typed->name))
            return tr_fail(error, TR_ERROR_USAGE, "--%s does not apply here", typed->name);
    }
    const char *name = word + strspn(word, "-");
    tr_guess guess = {.typed = name, .length = strcspn(name, "=")};
    const tr_parameter *each;
    for (size_t i = 0; (each = parameter_at(syntax, i)); i++)
        tr_guess_offer(&guess, each->name);
    if (guess.best)
        return tr_fail(error, TR_ERROR_USAGE, "unknown option '%s'; did you mean --%s?", word,
                       guess.best);
    return tr_fail(error, TR_ERROR_USAGE, "unknown option '%s'", word);
}

/* Gives the last argument for a parameter a name. */
static bool name_last(tr_arguments *arguments, const tr_parameter *parameter, const char *name,
                      tr_error *error)
{
    const tr_arguments own = tr_arguments_of(arguments, tr_parameter_key(parameter));
    if (own.count == 0)
        return tr_fail(error, TR_ERROR_USAGE, "needs a --%s before it", parameter->name);
    tr_argument **last = &own.items[own.count - 1];
    tr_argument *named = tr_argument_parse(parameter, (*last)->text, name[0] ? name : NULL, error);
    if (named) {
        tr_argument_unref(*last);
        *last = named;
    }
    return named != NULL;
}

static bool apply(const option *typed, const char *value, tr_arguments *arguments, tr_error *error)
{
    const tr_parameter *parameter = typed->parameter;
    if (typed->gives_name)
        return name_last(arguments, parameter, value, error);
    const char *equals = parameter->takes_name ? strrchr(value, '=') : NULL;
    if (!equals)
        return tr_arguments_parse(arguments, parameter, value, error);
    char *name = tr_copy_part(value, (size_t)(equals - value), error);
    const bool done =
        name &&
        tr_arguments_add(arguments, tr_argument_parse(parameter, equals + 1, name, error), error);
    free(name);
    return done;
}

/* Applies an option, and moves `*index` past the words that it takes. */
static bool take_value(const option *typed, int count, char **words, int *index,
                       tr_arguments *arguments, tr_error *error)
{
    const tr_parameter *parameter = typed->parameter;
    if (parameter->kind == TR_PARAMETER_SWITCH)
        return typed->value ? tr_fail(error, TR_ERROR_USAGE, "takes no value")
                            : tr_arguments_parse(arguments, parameter, "true", error);
    if (!typed->value && *index + 1 == count)
        return tr_fail(error, TR_ERROR_USAGE, "needs %s",
                       typed->gives_name     ? "TEXT"
                       : parameter->expected ? parameter->expected
                                             : parameter->value);
    const char *value = typed->value ? typed->value : words[++*index];
    if (apply(typed, value, arguments, error))
        return true;
    /* A value of two words, such as "3.45 um", may come as two. */
    if (error->kind != TR_ERROR_USAGE || !strchr(parameter->value, ' ') || *index + 1 == count)
        return false;
    char joined[128];
    tr_error unused;
    snprintf(joined, sizeof joined, "%s %s", value, words[++*index]);
    return apply(typed, joined, arguments, &unused);
}

bool tr_options_parse(int count, char **words, const tr_syntax *syntax, tr_options *options,
                      tr_error *error)
{
    *options = (tr_options){.operands = words};
    bool only_operands = false;
    for (int index = 0; index < count; index++) {
        char *word = words[index];
        if (only_operands || word[0] != '-' || word[1] == '\0') {
            words[options->operand_count++] = word;
        } else if (strcmp(word, "--") == 0) {
            only_operands = true;
        } else {
            const option typed = read_option(syntax, word);
            if (!typed.parameter)
                return refuse_unknown(word, &typed, syntax, error);
            if (!take_value(&typed, count, words, &index, &options->arguments, error))
                return error->kind == TR_ERROR_USAGE &&
                       tr_fail(error, TR_ERROR_USAGE, "--%s %s", typed.name, error->message);
        }
    }
    return true;
}

void tr_help_line(tr_text *out, const char *term, const char *text)
{
    int used = 2;
    for (const char *byte = term; *byte; byte++)
        used += (*byte & 0xC0) != 0x80;
    const bool fits = used < HELP_COLUMN;
    tr_text_printf(out, "  %s%s%*s%s\n", term, fits ? "" : "\n",
                   fits ? HELP_COLUMN - used : HELP_COLUMN, "", text);
}

static void add_help(const tr_parameter *parameter, tr_text *out)
{
    char term[128], text[256];
    const char *short_form = "";
    for (size_t i = 0; i < TR_COUNT(short_forms); i++)
        if (strcmp(parameter->name, short_forms[i][1]) == 0)
            short_form = short_forms[i][0];
    snprintf(term, sizeof term, "%s%s--%s %s", short_form, short_form[0] ? ", " : "",
             parameter->name, parameter->value ? parameter->value : "");
    snprintf(text, sizeof text, "%s%s%s%s", parameter->help, parameter->usual ? " (" : "",
             parameter->usual ? parameter->usual : "", parameter->usual ? ")" : "");
    tr_help_line(out, term, text);
    if (parameter->name_option) {
        snprintf(term, sizeof term, "--%s TEXT", parameter->name_option);
        tr_help_line(out, term, parameter->name_help);
    }
}

void tr_options_help(const tr_syntax *syntax, tr_text *out)
{
    const tr_parameter *each;
    for (size_t i = 0; (each = parameter_at(syntax, i)); i++)
        add_help(each, out);
}
