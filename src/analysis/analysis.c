#include "analysis/analysis.h"

#include "analysis/camera_parameters.h"
#include "analysis/combining.h"
#include "analysis/limits.h"
#include "analysis/reading.h"
#include "analysis/skipping.h"
#include "analysis/table_parameters.h"
#include "analysis/units.h"
#include "base/memory.h"
#include "operations/axis.h"
#include "operations/saturation_level.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_NAME 200

#define PIXEL_GROUPS                                                                               \
    tr_region_parameters, tr_skip_parameters, tr_value_parameters, tr_correction_parameters,       \
        tr_unit_parameters, tr_combining_parameters

static const tr_parameter *const verdict_parameters[] = {&tr_parameter_only_roi,
                                                         &tr_parameter_limit, NULL};

const tr_syntax tr_shared_syntax = {{PIXEL_GROUPS, tr_file_parameters, tr_camera_parameters,
                                     tr_batch_parameters, tr_style_parameters}};

tr_syntax tr_measurement_syntax(const tr_operation *operation)
{
    return (tr_syntax){{operation->parameters, verdict_parameters, PIXEL_GROUPS}};
}

tr_syntax tr_command_syntax(const tr_operation *operation)
{
    tr_syntax syntax = {{operation->parameters, verdict_parameters}};
    for (size_t i = 0; tr_shared_syntax.groups[i]; i++)
        tr_syntax_add(&syntax, tr_shared_syntax.groups[i]);
    return syntax;
}

void tr_syntax_add(tr_syntax *syntax, const tr_parameter *const *group)
{
    size_t count = 0;
    while (syntax->groups[count])
        count++;
    assert(count + 1 < TR_COUNT(syntax->groups));
    syntax->groups[count] = group;
}

const tr_parameter *tr_syntax_find(const tr_syntax *syntax, const char *name)
{
    const tr_parameter *found = NULL;
    for (size_t i = 0; !found && syntax->groups[i]; i++)
        found = tr_parameter_find(syntax->groups[i], name);
    return found;
}

/* The parameters of one list are declared next to each other. */
const char *tr_syntax_next_key(const tr_syntax *syntax, const char *key)
{
    bool passed = key == NULL;
    for (size_t group = 0; syntax->groups[group]; group++)
        for (const tr_parameter *const *each = syntax->groups[group]; *each; each++) {
            const bool same = key && strcmp(tr_parameter_key(*each), key) == 0;
            if (passed && !same)
                return tr_parameter_key(*each);
            passed = passed || same;
        }
    return NULL;
}

tr_measurement *tr_analysis_find(const tr_analysis *analysis, const char *name)
{
    for (uint32_t i = 0; i < analysis->count; i++)
        if (strcmp(analysis->measurements[i].name, name) == 0)
            return &analysis->measurements[i];
    return NULL;
}

static bool check_name(const tr_analysis *analysis, const char *name, tr_error *error)
{
    bool plain = name[0] != '\0' && name[0] != '.' && strlen(name) <= LONGEST_NAME;
    for (const char *letter = name; *letter; letter++)
        plain = plain && *letter != '/' && (unsigned char)*letter >= ' ';
    if (!plain)
        return tr_fail(error, TR_ERROR_USAGE,
                       "'%.*s' cannot name a measurement, since it would not do as a file's name",
                       LONGEST_NAME, name);
    return !tr_analysis_find(analysis, name) ||
           tr_fail(error, TR_ERROR_USAGE, "the name '%s' is used for two measurements", name);
}

tr_measurement *tr_analysis_add(tr_analysis *analysis, const tr_operation *operation,
                                const char *name, tr_error *error)
{
    char usual[64];
    snprintf(usual, sizeof usual, "%s", operation->name);
    for (uint32_t number = 2; !name && tr_analysis_find(analysis, usual); number++)
        snprintf(usual, sizeof usual, "%s-%u", operation->name, number);
    if (analysis->count == TR_MAX_MEASUREMENTS) {
        tr_error_set(error, TR_ERROR_USAGE, "an analysis may have %d measurements at most",
                     TR_MAX_MEASUREMENTS);
        return NULL;
    }
    char *own = NULL;
    if (!check_name(analysis, name ? name : usual, error) ||
        !tr_grow(&analysis->measurements, analysis->count, sizeof(tr_measurement), error) ||
        !(own = tr_copy_string(name ? name : usual, error)))
        return NULL;
    analysis->measurements[analysis->count] = (tr_measurement){.name = own, .operation = operation};
    return &analysis->measurements[analysis->count++];
}

void tr_analysis_remove(tr_analysis *analysis, uint32_t index)
{
    tr_measurement *gone = &analysis->measurements[index];
    tr_measurement_clear(gone);
    memmove(gone, gone + 1, (--analysis->count - index) * sizeof *gone);
}

static bool imply_luminance(const tr_operation *operation, tr_arguments *arguments, tr_error *error)
{
    return !operation->needs_luminance || tr_given(arguments, &tr_parameter_luminance) ||
           tr_arguments_parse(arguments, &tr_parameter_luminance, "true", error);
}

bool tr_analysis_from_arguments(const tr_operation *operation, const tr_arguments *arguments,
                                tr_analysis *analysis, tr_error *error)
{
    const tr_syntax syntax = tr_measurement_syntax(operation);
    tr_measurement *measurement = tr_analysis_add(analysis, operation, NULL, error);
    for (uint32_t i = 0; measurement && i < arguments->count; i++) {
        const char *name = arguments->items[i]->parameter->name;
        tr_arguments *home = tr_syntax_find(&tr_shared_syntax, name) ? &analysis->shared
                             : tr_syntax_find(&syntax, name)         ? &measurement->arguments
                                                                     : NULL;
        if (home && !tr_arguments_add(home, tr_argument_ref(arguments->items[i]), error))
            return false;
    }
    /* Among the shared ones, since it changes how a raw photo is read, and what is calibrated. */
    return measurement && imply_luminance(operation, &analysis->shared, error) &&
           tr_analysis_check(analysis, error);
}

bool tr_analysis_override(tr_analysis *analysis, const tr_arguments *arguments, tr_error *error)
{
    for (const char *key = NULL; (key = tr_syntax_next_key(&tr_shared_syntax, key));) {
        const tr_arguments own = tr_arguments_of(arguments, key);
        if (own.count == 0)
            continue;
        for (uint32_t i = 0; i < analysis->count; i++)
            tr_arguments_remove(&analysis->measurements[i].arguments, key);
        tr_arguments_remove(&analysis->shared, key);
        if (!tr_arguments_inherit(&analysis->shared, &own, error))
            return false;
    }
    return tr_analysis_check(analysis, error);
}

static bool take_every_frame(tr_arguments *shared, tr_error *error)
{
    if (!tr_given(shared, &tr_parameter_frame))
        return tr_arguments_parse(shared, &tr_parameter_frame, "all", error);
    return tr_frames_of(shared).is_slice ||
           tr_fail(error, TR_ERROR_USAGE, "--axis frames takes every frame, not one --frame");
}

bool tr_analysis_check(tr_analysis *analysis, tr_error *error)
{
    if (!tr_check_saturation_level(&analysis->shared, NULL, error) ||
        !tr_check_combining(&analysis->shared, error))
        return false;
    for (uint32_t i = 0; i < analysis->count; i++) {
        const tr_measurement *own = &analysis->measurements[i];
        if (!tr_check_saturation_level(&own->arguments, NULL, error) ||
            (own->operation->check && !own->operation->check(&own->arguments, error)) ||
            (tr_axis_of(&own->arguments) == TR_AXIS_FRAMES &&
             !take_every_frame(&analysis->shared, error)))
            return analysis->count > 1 &&
                   tr_fail(error, error->kind, "%s: %s", own->name, error->message);
    }
    return true;
}

bool tr_analysis_flatten(const tr_analysis *analysis, const tr_measurement *measurement,
                         tr_measurement *flat, tr_error *error)
{
    flat->operation = measurement->operation;
    return (flat->name = tr_copy_string(measurement->name, error)) &&
           tr_arguments_inherit(&flat->arguments, &measurement->arguments, error) &&
           tr_arguments_inherit(&flat->arguments, &analysis->shared, error) &&
           imply_luminance(flat->operation, &flat->arguments, error);
}

bool tr_analysis_copy(const tr_analysis *analysis, tr_analysis *copy, tr_error *error)
{
    for (uint32_t i = 0; i < analysis->count; i++) {
        const tr_measurement *own = &analysis->measurements[i];
        tr_measurement *added = tr_analysis_add(copy, own->operation, own->name, error);
        if (!added || !tr_arguments_inherit(&added->arguments, &own->arguments, error))
            return false;
    }
    return tr_arguments_inherit(&copy->shared, &analysis->shared, error);
}

bool tr_analysis_equal(const tr_analysis *a, const tr_analysis *b)
{
    for (uint32_t i = 0; a->count == b->count && i < a->count; i++) {
        const tr_measurement *first = &a->measurements[i], *second = &b->measurements[i];
        if (first->operation != second->operation || strcmp(first->name, second->name) != 0 ||
            !tr_arguments_equal(&first->arguments, &second->arguments))
            return false;
    }
    return a->count == b->count && tr_arguments_equal(&a->shared, &b->shared);
}

void tr_measurement_clear(tr_measurement *measurement)
{
    free(measurement->name);
    tr_arguments_clear(&measurement->arguments);
    *measurement = (tr_measurement){0};
}

void tr_analysis_clear(tr_analysis *analysis)
{
    for (uint32_t i = 0; i < analysis->count; i++)
        tr_measurement_clear(&analysis->measurements[i]);
    free(analysis->measurements);
    tr_arguments_clear(&analysis->shared);
    *analysis = (tr_analysis){0};
}
