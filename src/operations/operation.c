#include "operations/operation.h"

#include "base/number.h"
#include "operations/profile.h"

#include <stdio.h>
#include <string.h>

/* The column's name, with `word` in place of `mark` if it has that. */
static void spell(const tr_column *column, const char *mark, const char *word,
                  char name[TR_COLUMN_NAME_SIZE])
{
    const char *at = strstr(column->name, mark);
    if (at)
        snprintf(name, TR_COLUMN_NAME_SIZE, "%.*s%s%s", (int)(at - column->name), column->name,
                 word, at + strlen(mark));
    else
        snprintf(name, TR_COLUMN_NAME_SIZE, "%s", column->name);
}

static bool needs_scale(const tr_column *column)
{
    return column->needs_scale || strstr(column->name, "UNIT");
}

bool tr_column_is_present(const tr_column *column, const tr_arguments *arguments,
                          const tr_scale *scale)
{
    return (!column->with || tr_given(arguments, column->with)) &&
           (!column->each || tr_argument_for(arguments, column->each)) &&
           (!column->when || column->when(arguments)) &&
           (!needs_scale(column) || tr_scale_is_set(scale));
}

/* How many columns of the table a declaration stands for. */
static size_t count_columns(const tr_column *column, const tr_arguments *arguments,
                            const tr_scale *scale)
{
    if (!tr_column_is_present(column, arguments, scale))
        return 0;
    return column->each ? tr_argument_for(arguments, column->each)->count : 1;
}

static void name_column(const tr_column *column, size_t index, const tr_arguments *arguments,
                        const tr_scale *scale, char name[TR_COLUMN_NAME_SIZE])
{
    char digits[TR_NUMBER_SIZE];
    if (column->each)
        spell(column, "N",
              tr_format_double(tr_argument_for(arguments, column->each)->numbers[index], digits),
              name);
    else
        spell(column, "UNIT", scale->unit, name);
}

bool tr_warns_of_saturation_itself(const tr_run *run, const tr_result *result, uint64_t *count,
                                   tr_error *error)
{
    (void)run;
    (void)result;
    (void)error;
    *count = 0;
    return true;
}

bool tr_operation_accumulates(const tr_operation *operation, const tr_arguments *arguments)
{
    const tr_accumulation *own = operation->accumulation;
    return own && (!own->with || tr_given(arguments, own->with));
}

bool tr_operation_makes_image(const tr_operation *operation)
{
    return operation->accumulation && operation->accumulation->makes_image;
}

const tr_column *tr_operation_columns(const tr_operation *operation, const tr_arguments *arguments)
{
    return tr_operation_accumulates(operation, arguments) && operation->accumulation->columns
               ? operation->accumulation->columns
               : operation->columns;
}

const tr_parameter *tr_operation_instead_of_frames(const tr_operation *operation,
                                                   const tr_arguments *arguments)
{
    const tr_parameter *instead =
        operation->accumulation ? operation->accumulation->instead_of_frames : NULL;
    return instead && tr_given(arguments, instead) ? instead : NULL;
}

tr_scale tr_operation_scale(const tr_operation *operation, const tr_arguments *arguments,
                            const tr_scale *of_image)
{
    for (const tr_parameter *const *each = operation->parameters; each && *each; each++)
        if (*each == &tr_parameter_radial && tr_profile_is_straight(arguments))
            return tr_scale_along(of_image, tr_is_by_rows(arguments));
    tr_scale scale = *of_image;
    memset(scale.axes, 0, sizeof scale.axes);
    return scale;
}

tr_result *tr_operation_begin(const tr_operation *operation, const tr_run *run, tr_error *error)
{
    tr_result *result = tr_result_new(operation->name, error);
    if (!result)
        return NULL;
    result->scale = tr_operation_scale(operation, run->arguments, &run->scale);
    snprintf(result->unit, sizeof result->unit, "%s", run->unit ? run->unit : "");
    result->box = run->job.region;
    char name[TR_COLUMN_NAME_SIZE];
    for (const tr_column *column = tr_operation_columns(operation, run->arguments); column->name;
         column++)
        for (size_t i = 0; i < count_columns(column, run->arguments, &result->scale); i++) {
            name_column(column, i, run->arguments, &result->scale, name);
            tr_table_add_column(&result->table, name);
        }
    return result;
}

tr_result *tr_operation_apply(const tr_operation *operation, const tr_run *run, tr_error *error)
{
    tr_result *result = tr_operation_begin(operation, run, error);
    if (result && operation->run(run, result, error) && tr_table_ok(&result->table, error))
        return result;
    tr_result_unref(result);
    return NULL;
}

const tr_column *tr_operation_column(const tr_operation *operation, const tr_result *result,
                                     const char *name)
{
    char own[TR_COLUMN_NAME_SIZE];
    for (const tr_column *column = tr_operation_columns(operation, &result->arguments);
         column->name; column++)
        for (size_t i = 0; i < count_columns(column, &result->arguments, &result->scale); i++) {
            name_column(column, i, &result->arguments, &result->scale, own);
            if (strcmp(own, name) == 0)
                return column;
        }
    return NULL;
}
