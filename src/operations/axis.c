#include "operations/axis.h"

const tr_parameter tr_parameter_axis = {
    .name = "axis",
    .kind = TR_PARAMETER_CHOICE,
    .value = "columns|rows|frames",
    .help = "what a table row stands for; only profile has frames",
};

tr_axis tr_axis_of(const tr_arguments *arguments)
{
    return (tr_axis)(TR_AXIS_COLUMNS + (int)tr_number(arguments, &tr_parameter_axis, -1));
}

bool tr_check_image_axis(const tr_arguments *arguments, tr_error *error)
{
    return tr_axis_of(arguments) != TR_AXIS_FRAMES ||
           tr_fail(error, TR_ERROR_USAGE, "--axis frames is for profile; here, use --frame all");
}

bool tr_record_axis(tr_result *result, tr_axis axis, tr_error *error)
{
    const double index = axis - TR_AXIS_COLUMNS;
    return tr_arguments_set(&result->arguments, &tr_parameter_axis, &index, 1, error);
}

bool tr_is_by_rows(const tr_arguments *arguments)
{
    return tr_axis_of(arguments) == TR_AXIS_ROWS;
}

void tr_add_position_cell(tr_result *result, tr_axis axis, uint32_t index)
{
    const tr_scale *scale = &result->scale;
    if (tr_scale_is_set(scale))
        TR_ADD_NUMBERS(&result->table, tr_scale_position(scale, axis == TR_AXIS_ROWS, index));
}
