/* An analysis is a document: how values are taken, the regions, and a list of measurements with
 * their limits. Options build one, the window edits one, and a file stores one. Copies are cheap,
 * since they share their arguments. */
#pragma once

#include "operations/operation.h"

#define TR_MAX_MEASUREMENTS 256

/* Lists of parameters, each ending in NULL. So do the groups. */
typedef struct {
    const tr_parameter *const *groups[24];
} tr_syntax;

void tr_syntax_add(tr_syntax *syntax, const tr_parameter *const *group);

/* The parameter of that name, or NULL. */
const tr_parameter *tr_syntax_find(const tr_syntax *syntax, const char *name);

/* The key that follows one in the order of declaration, or with NULL the first. NULL past the last.
 */
const char *tr_syntax_next_key(const tr_syntax *syntax, const char *key);

/* What an analysis holds for all its measurements. */
extern const tr_syntax tr_shared_syntax;

/* What one measurement may hold: its operation's parameters, its limits, and its own way of taking
 * values and regions in place of the shared one. */
tr_syntax tr_measurement_syntax(const tr_operation *operation);

/* All that a measuring command takes. */
tr_syntax tr_command_syntax(const tr_operation *operation);

/* {0} is nothing. It owns its name and its arguments. */
typedef struct {
    char *name; /* no two in an analysis are the same, and each will do as a file's name */
    const tr_operation *operation;
    tr_arguments arguments;
} tr_measurement;

/* {0} is empty. */
typedef struct {
    tr_arguments shared;
    uint32_t count;
    tr_measurement *measurements;
} tr_analysis;

/* Appends a measurement with no arguments, and returns it until the next change. A NULL name stands
 * for the operation's, with a number after it if that is taken. */
tr_measurement *tr_analysis_add(tr_analysis *analysis, const tr_operation *operation,
                                const char *name, tr_error *error);
void tr_analysis_remove(tr_analysis *analysis, uint32_t index);

/* NULL if there is none of that name. */
tr_measurement *tr_analysis_find(const tr_analysis *analysis, const char *name);

/* Fills an empty analysis with one measurement, from those of a command's arguments that it can
 * hold.
 */
bool tr_analysis_from_arguments(const tr_operation *operation, const tr_arguments *arguments,
                                tr_analysis *analysis, tr_error *error);

/* Puts those of a command's arguments that are shared in place of the analysis's own, in every
 * measurement, and checks the outcome. */
bool tr_analysis_override(tr_analysis *analysis, const tr_arguments *arguments, tr_error *error);

/* Refuses arguments that contradict each other, as TR_ERROR_USAGE, and adds what one implies. */
bool tr_analysis_check(tr_analysis *analysis, tr_error *error);

/* Fills an empty measurement with a copy of one, and all that it inherits from the shared
 * arguments. That is what the evaluator takes. Clear it after a failure too. */
bool tr_analysis_flatten(const tr_analysis *analysis, const tr_measurement *measurement,
                         tr_measurement *flat, tr_error *error);

/* Fills an empty analysis. Clear it after a failure too. */
bool tr_analysis_copy(const tr_analysis *analysis, tr_analysis *copy, tr_error *error);

bool tr_analysis_equal(const tr_analysis *a, const tr_analysis *b);

/* Both leave {0}. */
void tr_measurement_clear(tr_measurement *measurement);
void tr_analysis_clear(tr_analysis *analysis);
