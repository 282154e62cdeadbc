/* The parameter that says what a row of a table stands for. */
#pragma once

#include "operations/operation.h"

/* `columns|rows|frames`. Only a profile takes the last; tr_check_image_axis() refuses it. */
extern const tr_parameter tr_parameter_axis;

tr_axis tr_axis_of(const tr_arguments *arguments);
bool tr_check_image_axis(const tr_arguments *arguments, tr_error *error);

/* Records in the result the axis along which it ran. */
bool tr_record_axis(tr_result *result, tr_axis axis, tr_error *error);

/* For a column's `when`. */
bool tr_is_by_rows(const tr_arguments *arguments);

/* Adds the cell of the column `position_UNIT` for a column or a row, if there is a scale. */
void tr_add_position_cell(tr_result *result, tr_axis axis, uint32_t index);
