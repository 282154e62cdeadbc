/* The parameters that say how a table is written. An analysis keeps them, so that running it again
 * gives the same bytes. */
#pragma once

#include "model/arguments.h"

extern const tr_parameter tr_parameter_format, tr_parameter_delimiter, tr_parameter_decimal_comma,
    tr_parameter_file_column, tr_parameter_warnings, tr_parameter_strict;

/* Each list ends in NULL. */
extern const tr_parameter *const tr_style_parameters[]; /* format, delimiter, decimal-comma */
extern const tr_parameter *const tr_batch_parameters[]; /* file-column, warnings, strict */
