/* What the operations that measure a profile's curve need of `profile`. */
#pragma once

#include "operations/axis.h"
#include "operations/profile_kinds.h"

extern const tr_operation tr_operation_profile;
extern const tr_parameter tr_parameter_line, tr_parameter_width, tr_parameter_radial;

/* The parameters that say where a profile is taken, and an operation's `check` for them. */
#define TR_PROFILE_PARAMETERS                                                                      \
    &tr_parameter_axis, &tr_parameter_line, &tr_parameter_width, &tr_parameter_radial
bool tr_check_profile_place(const tr_arguments *arguments, tr_error *error);

/* The path of --line, which borrows from the arguments; it has no points if that was not given. */
tr_path tr_path_of(const tr_arguments *arguments);

/* An operation's `count_saturated`, for the pixels that a profile reads. */
bool tr_count_saturated_in_profile(const tr_run *run, const tr_result *result, uint64_t *count,
                                   tr_error *error);

/* Whether the profile is by columns or by rows. */
bool tr_profile_is_straight(const tr_arguments *arguments);

/* Whether a profile with these arguments needs nothing of a device but its column and row sums. */
bool tr_profile_is_only_sums(const tr_arguments *arguments);
