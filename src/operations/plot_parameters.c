#include "operations/plot_parameters.h"

#include "base/memory.h"
#include "formats/text/profile_table.h"

#include <stdlib.h>

static void *load_pin(const char *path, const tr_arguments *others, tr_error *error)
{
    (void)others;
    tr_table *table = tr_alloc(1, sizeof *table, error);
    if (table && tr_read_profile_table(path, table, error))
        return table;
    free(table);
    tr_error_set(error, error->kind, "as a pin: %s", error->message);
    return NULL;
}

static void release_pin(void *table)
{
    tr_table_clear(table);
    free(table);
}

const tr_parameter tr_parameter_plot = {
    .name = "plot",
    .kind = TR_PARAMETER_CHOICE,
    .value = "mean|sum|rgb",
    .help = "what is normalised or compared; rgb adds red,green,blue",
    .usual = "mean",
};

const tr_parameter tr_parameter_normalise = {
    .name = "normalise",
    .help = "add each curve over its own peak",
};

const tr_parameter tr_parameter_pin = {
    .name = "pin",
    .kind = TR_PARAMETER_PATH,
    .value = "TABLE",
    .help = "add the curve of a table exported earlier",
    .expected = "a CSV file's name",
    .repeats = TR_MAX_PINS,
    .list = "pins",
    .name_option = "label",
    .name_help = "name that pin in the header",
    .load = load_pin,
    .release = release_pin,
};

const tr_parameter tr_parameter_compare = {
    .name = "compare",
    .kind = TR_PARAMETER_CHOICE,
    .value = "overlay|difference|ratio",
    .help = "also add the curve minus, or over, each pin",
    .usual = "overlay",
};

const tr_parameter tr_parameter_align = {
    .name = "align",
    .kind = TR_PARAMETER_CHOICE,
    .value = "position|start",
    .help = "pair points at one position, or in order from the first",
    .usual = "position",
};

bool tr_check_plot_arguments(const tr_arguments *arguments, bool is_curve, tr_error *error)
{
    const bool pinned = tr_given(arguments, &tr_parameter_pin);
    if (!pinned && (tr_number(arguments, &tr_parameter_compare, 0) != 0 ||
                    tr_number(arguments, &tr_parameter_align, 0) != 0))
        return tr_fail(error, TR_ERROR_USAGE, "--compare and --align need --pin");
    return is_curve ||
           !(pinned || tr_given(arguments, &tr_parameter_normalise) ||
             tr_number(arguments, &tr_parameter_plot, 0) != 0) ||
           tr_fail(error, TR_ERROR_USAGE,
                   "--plot, --normalise and --pin need --axis columns or rows");
}
