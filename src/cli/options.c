/* The parser. Names are never abbreviated: a new option would break scripts that relied on that. */
#include "cli/option_table.h"

#include "cli/guess.h"

#include <stdio.h>
#include <string.h>

static const char *const short_forms[][2] = {{"-o", "output"}, {"-h", "help"}};

static bool is_taken(const tr_option *option, uint32_t groups)
{
    return option->group == 0 || option->group & groups;
}

static const tr_option *option_named(const char *name, size_t length)
{
    for (const tr_option *option = tr_option_table; option->name; option++)
        if (strlen(option->name) == length && strncmp(option->name, name, length) == 0)
            return option;
    return NULL;
}

/* Finds the option that an argument names, and any value attached to it. */
static const tr_option *find_option(const char *argument, const char **attached)
{
    /* "-output" is a slip, and must not write a file called "utput". */
    if (option_named(argument + 1, strcspn(argument + 1, "=")))
        return NULL;
    const char *name = argument[1] == '-' ? argument + 2 : "";
    size_t length = strcspn(name, "=");
    *attached = name[length] ? name + length + 1 : NULL;
    for (size_t i = 0; i < TR_COUNT(short_forms); i++)
        if (strncmp(argument, short_forms[i][0], 2) == 0) {
            name = short_forms[i][1];
            length = strlen(name);
            *attached = argument[2] ? argument + 2 : NULL;
        }
    return option_named(name, length);
}

static bool refuse_unknown(const char *argument, uint32_t groups, tr_error *error)
{
    const char *name = argument + strspn(argument, "-");
    tr_guess guess = {.typed = name, .length = strcspn(name, "=")};
    for (const tr_option *option = tr_option_table; option->name; option++)
        if (is_taken(option, groups))
            tr_guess_offer(&guess, option->name);
    if (guess.best)
        return tr_fail(error, TR_ERROR_USAGE, "unknown option '%s'; did you mean --%s?", argument,
                       guess.best);
    return tr_fail(error, TR_ERROR_USAGE, "unknown option '%s'", argument);
}

/* Applies the option at `*index`, and moves that past the values that it takes. */
static bool take_option(int count, char **arguments, int *index, uint32_t groups,
                        tr_options *options, tr_error *error)
{
    const char *value = NULL;
    const tr_option *option = find_option(arguments[*index], &value);
    if (!option)
        return refuse_unknown(arguments[*index], groups, error);
    if (!is_taken(option, groups))
        return tr_fail(error, TR_ERROR_USAGE, "--%s does not apply here", option->name);
    if (!option->value)
        return value ? tr_fail(error, TR_ERROR_USAGE, "--%s takes no value", option->name)
                     : option->apply(options, NULL);

    const char *expected = option->expected ? option->expected : option->value;
    if (!value && *index + 1 == count)
        return tr_fail(error, TR_ERROR_USAGE, "--%s needs %s", option->name, expected);
    value = value ? value : arguments[++*index];
    if (option->apply(options, value))
        return true;
    /* A value of two words, such as "3.45 um", may come as two arguments. */
    if (strchr(option->value, ' ') && *index + 1 < count) {
        char joined[128];
        snprintf(joined, sizeof joined, "%s %s", value, arguments[++*index]);
        if (option->apply(options, joined))
            return true;
    }
    return tr_fail(error, TR_ERROR_USAGE, "--%s needs %s, not '%s'", option->name, expected, value);
}

uint32_t tr_options_of(tr_op op)
{
    static const uint32_t own[TR_OP_COUNT] = {
        [TR_OP_PROFILE] = TR_OPTIONS_AXIS | TR_OPTIONS_SHAPE | TR_OPTIONS_SPREAD | TR_OPTIONS_PLOT |
                          TR_OPTIONS_PINS,
        [TR_OP_HISTOGRAM] = TR_OPTIONS_BINS,
        [TR_OP_ANY] = TR_OPTIONS_ABOVE,
        [TR_OP_SPOT] = TR_OPTIONS_ABOVE | TR_OPTIONS_AT,
        [TR_OP_NORMAL] = TR_OPTIONS_AXIS | TR_OPTIONS_NORMAL | TR_OPTIONS_PINS,
        [TR_OP_PEAKS] =
            TR_OPTIONS_AXIS | TR_OPTIONS_SHAPE | TR_OPTIONS_DIPS | TR_OPTIONS_PROMINENCE,
        [TR_OP_MEASURE] = TR_OPTIONS_AXIS | TR_OPTIONS_SHAPE | TR_OPTIONS_DIPS,
        [TR_OP_CURSORS] = TR_OPTIONS_AXIS | TR_OPTIONS_SHAPE | TR_OPTIONS_BETWEEN,
        [TR_OP_SPECTRUM] = TR_OPTIONS_AXIS | TR_OPTIONS_SHAPE | TR_OPTIONS_PERIODS,
    };
    return own[op] | TR_OPTIONS_READING | TR_OPTIONS_CORRECTION | TR_OPTIONS_DEVICE |
           TR_OPTIONS_REGION | TR_OPTIONS_TIMING;
}

static bool check_plotting(const tr_options *options, uint32_t groups, tr_error *error)
{
    const tr_plot_options *plotting = &options->plotting;
    const tr_request *request = &options->request;
    if (plotting->pin_count == 0 && (plotting->compare || plotting->align))
        return tr_fail(error, TR_ERROR_USAGE, "--compare and --align need --pin");
    if (plotting->quantity == TR_QUANTITY_SUM && request->shape.kind == TR_SHAPE_LINE)
        return tr_fail(error, TR_ERROR_USAGE, "a line has no sum to --plot");
    const bool curve = request->axis != TR_AXIS_FRAMES &&
                       (groups & TR_OPTIONS_PLOT || request->axis != TR_AXIS_DEFAULT);
    if (!curve && (plotting->pin_count > 0 || plotting->normalise || plotting->quantity))
        return tr_fail(error, TR_ERROR_USAGE,
                       "--plot, --normalise and --pin need --axis columns or rows");
    return true;
}

/* Refuses options that contradict each other, and settles what one implies. */
static bool reconcile(tr_options *options, uint32_t groups, tr_error *error)
{
    const tr_request *request = &options->request;
    if (request->shape.width > 0 && request->shape.kind != TR_SHAPE_LINE)
        return tr_fail(error, TR_ERROR_USAGE, "--width needs --line");
    if (request->shape.kind != TR_SHAPE_REGION && request->axis != TR_AXIS_DEFAULT)
        return tr_fail(error, TR_ERROR_USAGE, "a line or a radial profile has no --axis");
    if (options->watch && !options->help &&
        (options->operand_count != 1 || strcmp(options->operands[0], "-") == 0))
        return tr_fail(error, TR_ERROR_USAGE, "--watch needs one file or one folder");
    if (request->axis != TR_AXIS_FRAMES)
        return true;
    if (!(groups & TR_OPTIONS_SPREAD))
        return tr_fail(error, TR_ERROR_USAGE,
                       "--axis frames is for profile; here, use --frame all");
    if (options->frame_given && !options->all_frames)
        return tr_fail(error, TR_ERROR_USAGE, "--axis frames takes every frame, not one --frame");
    options->frame_given = options->all_frames = true;
    return true;
}

bool tr_options_parse(int count, char **arguments, uint32_t groups, tr_options *options,
                      tr_error *error)
{
    *options = (tr_options){.operands = arguments};
    bool only_operands = false;
    for (int index = 0; index < count; index++) {
        char *argument = arguments[index];
        if (only_operands || argument[0] != '-' || argument[1] == '\0')
            arguments[options->operand_count++] = argument;
        else if (strcmp(argument, "--") == 0)
            only_operands = true;
        else if (!take_option(count, arguments, &index, groups, options, error))
            return false;
    }
    return check_plotting(options, groups, error) && reconcile(options, groups, error);
}

static bool load_frame(const char *path, const char *role, const tr_load_options *options,
                       tr_reference_frame *frame, tr_error *error)
{
    if (!path)
        return true;
    tr_source *source = tr_source_open(path, options, NULL, error);
    const uint32_t frames = source ? tr_source_frame_count(source) : 0;
    if (frames > 1)
        tr_error_set(error, TR_ERROR_INPUT, "it has %u frames; average them into one first",
                     frames);
    *frame = (tr_reference_frame){frames == 1 ? tr_source_read(source, 0, NULL, error) : NULL,
                                  (char *)path};
    tr_source_close(source);
    return frame->image ||
           tr_fail(error, error->kind, "%s: as the %s: %s", path, role, error->message);
}

bool tr_options_load_correction(const tr_options *options, tr_correction **correction,
                                tr_error *error)
{
    tr_reference_frame dark = {0}, flat = {0};
    *correction = NULL;
    if (!options->dark && !options->flat)
        return true;
    if (load_frame(options->dark, "dark frame", &options->load, &dark, error) &&
        load_frame(options->flat, "flat field", &options->load, &flat, error))
        *correction = tr_correction_new(dark, flat, error);
    tr_image_unref(dark.image);
    tr_image_unref(flat.image);
    return *correction != NULL;
}

void tr_options_help(uint32_t groups, tr_text *out)
{
    enum {
        HELP_COLUMN = 26
    };
    for (const tr_option *option = tr_option_table; option->name; option++) {
        if (!is_taken(option, groups))
            continue;
        const size_t start = out->length;
        tr_text_append(out, "  ");
        for (size_t i = 0; i < TR_COUNT(short_forms); i++)
            if (strcmp(option->name, short_forms[i][1]) == 0)
                tr_text_printf(out, "%s, ", short_forms[i][0]);
        tr_text_printf(out, "--%s %s", option->name, option->value ? option->value : "");
        const int used = (int)(out->length - start);
        const bool fits = used < HELP_COLUMN;
        tr_text_printf(out, "%s%*s%s\n", fits ? "" : "\n", fits ? HELP_COLUMN - used : HELP_COLUMN,
                       "", option->help);
    }
}
