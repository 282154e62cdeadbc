#include "app/models/revision.h"

#include "analysis/camera_parameters.h"
#include "analysis/reading.h"
#include "analysis/regions.h"
#include "analysis/table_parameters.h"
#include "operations/curve.h"
#include "operations/operations.h"
#include "operations/peaks.h"

#include <glib/gi18n.h>

static const char *const curve_keys[] = {"line", "width", "radial", "axis", "dips", NULL};

/* Where a failure is to be written, so that the first one stays. */
static tr_error *error_of(tr_revision *revision)
{
    static tr_error later;
    return revision->error.kind == TR_ERROR_NONE ? &revision->error : &later;
}

bool tr_has_named_regions(const tr_arguments *arguments)
{
    const tr_arguments regions = tr_arguments_of(arguments, TR_REGIONS);
    return regions.count > 1 ||
           (regions.count == 1 && regions.items[0]->parameter != &tr_parameter_region);
}

bool tr_is_corrected(const tr_arguments *arguments)
{
    return tr_given(arguments, &tr_parameter_dark) || tr_given(arguments, &tr_parameter_flat);
}

bool tr_reads_profile(const tr_operation *operation)
{
    return tr_parameter_find(operation->parameters, tr_parameter_line.name) != NULL;
}

tr_shape tr_shape_of(const tr_arguments *arguments)
{
    const tr_path path = tr_path_of(arguments);
    const tr_argument *centre = tr_argument_for(arguments, &tr_parameter_radial);
    if (path.count > 0)
        return (tr_shape){TR_SHAPE_LINE,
                          {path.points[0], path.points[1]},
                          {path.points[2], path.points[3]},
                          path.width};
    return centre ? (tr_shape){TR_SHAPE_RADIAL, .from = {centre->numbers[0], centre->numbers[1]}}
                  : (tr_shape){0};
}

tr_measurement *tr_revision_find(const tr_revision *revision, const char *name)
{
    const tr_analysis *analysis = &revision->analysis;
    tr_measurement *found = tr_analysis_find(&revision->own, name);
    found = found ? found : tr_analysis_find(analysis, name);
    for (uint32_t i = 0; !found && i < analysis->count; i++)
        if (g_str_equal(analysis->measurements[i].operation->name, name))
            found = &analysis->measurements[i];
    return found;
}

const tr_measurement *tr_revision_table(const tr_revision *revision, bool summary)
{
    const tr_parameter *flag = tr_parameter_find(tr_operation_stats.parameters, "summary");
    for (uint32_t i = 0; i < revision->analysis.count; i++) {
        const tr_measurement *each = &revision->analysis.measurements[i];
        if (each->operation == &tr_operation_stats && tr_given(&each->arguments, flag) == summary &&
            tr_arguments_of(&each->arguments, TR_REGIONS).count == 0 &&
            !tr_argument_for(&each->arguments, &tr_parameter_only_roi))
            return each;
    }
    return NULL;
}

void tr_summary_arguments(const tr_measurement *rows, tr_arguments *arguments, tr_error *error)
{
    static const char *const of_rows[] = {"limit", "reference", "percentiles"};
    if (rows)
        tr_arguments_inherit(arguments, &rows->arguments, error);
    for (size_t i = 0; i < TR_COUNT(of_rows); i++)
        tr_arguments_remove(arguments, of_rows[i]);
    tr_arguments_parse(arguments, tr_parameter_find(tr_operation_stats.parameters, "summary"),
                       "true", error);
}

/* The choice of rows is remembered while there is a line or rings, which have no axis. */
static void follow_curves(tr_revision *revision, tr_measurement *measurement, const char *key)
{
    const tr_arguments *curves = &tr_revision_find(revision, TR_CURVES)->arguments;
    const tr_operation *operation = measurement->operation;
    if (!tr_reads_profile(operation) || !tr_parameter_find(operation->parameters, key))
        return;
    const tr_arguments given = tr_arguments_of(curves, key);
    /* A peak that was added or removed on one curve means nothing on another. */
    const tr_arguments before = tr_arguments_of(&measurement->arguments, key);
    if (!tr_arguments_equal(&before, &given))
        tr_arguments_remove(&measurement->arguments, TR_PEAK_EDITS);
    tr_arguments_remove(&measurement->arguments, key);
    if (!g_str_equal(key, "axis") || tr_shape_of(curves).kind == TR_SHAPE_REGION)
        tr_arguments_inherit(&measurement->arguments, &given, error_of(revision));
}

tr_revision tr_revision_of(const tr_analysis *analysis)
{
    static const struct {
        const char *name;
        const tr_operation *operation;
    } own[] = {{TR_PROFILE, &tr_operation_profile},
               {TR_NORMAL, &tr_operation_normal},
               {TR_STATS, &tr_operation_stats},
               {TR_HISTOGRAM, &tr_operation_histogram},
               {TR_CURVES, &tr_operation_peaks}};
    tr_revision made = {.selected = g_strdup("")};
    tr_analysis_copy(analysis, &made.analysis, &made.error);
    for (size_t i = 0; i < TR_COUNT(own); i++)
        tr_analysis_add(&made.own, own[i].operation, own[i].name, &made.error);
    /* The plots show the profile that the analysis's first curve is measured on. */
    const tr_measurement *first = NULL;
    for (uint32_t i = analysis->count; i-- > 0;)
        if (analysis->measurements[i].operation->check == tr_check_curve ||
            (!first && tr_shape_of(&analysis->measurements[i].arguments).kind != TR_SHAPE_REGION))
            first = &analysis->measurements[i];
    for (const char *const *key = curve_keys; first && *key; key++) {
        const tr_arguments given = tr_arguments_of(&first->arguments, *key);
        tr_arguments_inherit(&tr_revision_find(&made, TR_CURVES)->arguments, &given, &made.error);
    }
    return made;
}

bool tr_revision_to_analysis(const tr_revision *revision, tr_analysis *analysis, tr_error *error)
{
    tr_revision whole = tr_revision_copy(revision);
    bool keeps_shape = tr_revision_selection(revision).shape.kind == TR_SHAPE_REGION;
    for (uint32_t i = 0; i < whole.analysis.count; i++)
        keeps_shape |= tr_reads_profile(whole.analysis.measurements[i].operation);
    const char *profile = whole.analysis.count == 0 || !keeps_shape
                              ? tr_revision_add(&whole, &tr_operation_profile)
                              : NULL;
    if (profile)
        tr_arguments_inherit(&tr_revision_find(&whole, profile)->arguments,
                             &tr_revision_find(&whole, TR_PROFILE)->arguments, error_of(&whole));
    *error = whole.error;
    *analysis = whole.analysis;
    whole.analysis = (tr_analysis){0};
    tr_revision_clear(&whole);
    return error->kind == TR_ERROR_NONE;
}

bool tr_is_only_viewing(const tr_analysis *analysis)
{
    static const char *const views[] = {"channel", "weights", "linear", "luminance", NULL};
    bool viewing = tr_arguments_of(&analysis->shared, TR_REGIONS).count < 2;
    for (uint32_t i = 0; viewing && i < analysis->shared.count; i++) {
        const tr_argument *each = analysis->shared.items[i];
        const char *name = each->parameter->name;
        viewing = each->parameter == &tr_parameter_region ||
                  (each->parameter == &tr_parameter_roi && g_str_has_prefix(each->text, "rect:")) ||
                  g_strv_contains(views, name) || tr_parameter_find(tr_file_parameters, name) ||
                  tr_parameter_find(tr_camera_parameters, name) ||
                  tr_parameter_find(tr_style_parameters, name);
    }
    for (uint32_t i = 0; viewing && i < analysis->count; i++) {
        const tr_arguments *own = &analysis->measurements[i].arguments;
        for (uint32_t k = 0; k < own->count; k++)
            viewing &= g_strv_contains(curve_keys, own->items[k]->parameter->name);
    }
    return viewing;
}

tr_revision tr_revision_copy(const tr_revision *revision)
{
    tr_revision copy = {.crosshair = revision->crosshair, .selected = g_strdup(revision->selected)};
    tr_analysis_copy(&revision->analysis, &copy.analysis, &copy.error);
    tr_analysis_copy(&revision->own, &copy.own, &copy.error);
    return copy;
}

void tr_revision_clear(tr_revision *revision)
{
    tr_analysis_clear(&revision->analysis);
    tr_analysis_clear(&revision->own);
    g_clear_pointer(&revision->selected, g_free);
}

bool tr_revision_equal(const tr_revision *a, const tr_revision *b)
{
    return tr_analysis_equal(&a->analysis, &b->analysis) && tr_analysis_equal(&a->own, &b->own) &&
           tr_selection_equal(&(tr_selection){.crosshair = a->crosshair},
                              &(tr_selection){.crosshair = b->crosshair});
}

const tr_parameter *tr_revision_parameter(const tr_revision *revision, const char *measurement,
                                          const char *name)
{
    const tr_measurement *found = measurement ? tr_revision_find(revision, measurement) : NULL;
    const tr_syntax syntax = found ? tr_measurement_syntax(found->operation) : tr_shared_syntax;
    return measurement && !found ? NULL : tr_syntax_find(&syntax, name);
}

const tr_argument *tr_revision_argument(const tr_revision *revision, const char *measurement,
                                        const char *name)
{
    const tr_parameter *parameter = tr_revision_parameter(revision, measurement, name);
    if (!parameter)
        return NULL;
    return tr_argument_for(measurement ? &tr_revision_find(revision, measurement)->arguments
                                       : &revision->analysis.shared,
                           parameter);
}

void tr_revision_set(tr_revision *revision, const char *measurement, const char *name,
                     const char *text)
{
    const tr_parameter *parameter = tr_revision_parameter(revision, measurement, name);
    if (!parameter) {
        tr_error_set(error_of(revision), TR_ERROR_USAGE, _("there is no --%s to set"), name);
        return;
    }
    tr_analysis *analysis = &revision->analysis;
    tr_arguments *arguments =
        measurement ? &tr_revision_find(revision, measurement)->arguments : &analysis->shared;
    const char *usual = parameter->kind == TR_PARAMETER_SWITCH ? "false" : parameter->usual;
    /* In a measurement, even the default is news if the shared arguments say otherwise. */
    const bool overrides = measurement && tr_argument_for(&analysis->shared, parameter);
    if (!text || (g_strcmp0(text, usual) == 0 && !overrides))
        tr_arguments_remove(arguments, tr_parameter_key(parameter));
    else
        tr_arguments_parse(arguments, parameter, text, error_of(revision));
    for (uint32_t i = 0; g_strcmp0(measurement, TR_CURVES) == 0 && i < analysis->count; i++) {
        follow_curves(revision, &analysis->measurements[i], name);
        if (parameter == &tr_parameter_line || parameter == &tr_parameter_radial)
            follow_curves(revision, &analysis->measurements[i], "axis");
    }
}

static char *join_numbers(const char *start, const double *numbers, size_t count)
{
    GString *text = g_string_new(start);
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(text, "%s%s", i ? "," : "",
                               g_ascii_dtostr(digits, sizeof digits, numbers[i]));
    return g_string_free(text, FALSE);
}

void tr_revision_set_numbers(tr_revision *revision, const char *measurement, const char *name,
                             const double *numbers, size_t count)
{
    g_autofree char *text = count ? join_numbers("", numbers, count) : NULL;
    tr_revision_set(revision, measurement, name, text);
}

const char *tr_revision_add(tr_revision *revision, const tr_operation *operation)
{
    tr_measurement *added =
        tr_analysis_add(&revision->analysis, operation, NULL, error_of(revision));
    for (const char *const *key = curve_keys; added && *key; key++)
        follow_curves(revision, added, *key);
    return added ? added->name : NULL;
}

void tr_revision_remove(tr_revision *revision, const char *measurement)
{
    tr_analysis *analysis = &revision->analysis;
    const tr_measurement *found = tr_revision_find(revision, measurement);
    for (uint32_t i = analysis->count; i-- > 0;)
        if (&analysis->measurements[i] == found)
            tr_analysis_remove(analysis, i);
}

static void replace_region(tr_revision *revision, tr_argument **place, const char *name,
                           const char *outline)
{
    tr_argument *made = tr_argument_parse(&tr_parameter_roi, outline, name, error_of(revision));
    if (!made)
        return;
    tr_argument_unref(*place);
    *place = made;
}

/* The core numbers unnamed regions by their place, so removing one would rename those after it. */
static void name_regions(tr_revision *revision)
{
    const tr_arguments regions = tr_arguments_of(&revision->analysis.shared, TR_REGIONS);
    if (!tr_has_named_regions(&regions))
        return;
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < regions.count; i++)
        if (regions.items[i]->name && !g_hash_table_add(taken, regions.items[i]->name))
            tr_error_set(error_of(revision), TR_ERROR_USAGE,
                         _("the name '%s' is used for two regions"), regions.items[i]->name);
    for (uint32_t i = 0, number = 0; i < regions.count; i++) {
        const tr_argument *each = regions.items[i];
        if (each->name || each->parameter == &tr_parameter_rois)
            continue;
        char name[16];
        do
            g_snprintf(name, sizeof name, "%u", ++number);
        while (g_hash_table_contains(taken, name));
        g_autofree char *outline =
            g_strconcat(each->parameter == &tr_parameter_region ? "rect:" : "", each->text, NULL);
        replace_region(revision, &regions.items[i], name, outline);
    }
}

void tr_revision_put_region(tr_revision *revision, const tr_argument *old, const char *name,
                            const char *outline)
{
    tr_arguments *shared = &revision->analysis.shared;
    tr_arguments regions = tr_arguments_of(shared, TR_REGIONS);
    uint32_t index = 0;
    while (index < regions.count && regions.items[index] != old)
        index++;
    if (!outline) {
        if (index < regions.count)
            tr_arguments_remove_at(shared, (uint32_t)(regions.items - shared->items) + index, 1);
        return;
    }
    if (index < regions.count)
        replace_region(revision, &regions.items[index], name, outline);
    else if (!tr_arguments_add(
                 shared, tr_argument_parse(&tr_parameter_roi, outline, name, error_of(revision)),
                 error_of(revision)))
        return;
    name_regions(revision);
    g_free(revision->selected);
    revision->selected = g_strdup(tr_arguments_of(shared, TR_REGIONS).items[index]->name);
}

bool tr_revision_finish(tr_revision *revision, tr_error *error)
{
    name_regions(revision);
    *error = revision->error;
    for (uint32_t i = 0; error->kind == TR_ERROR_NONE && i < revision->own.count; i++) {
        const tr_measurement *own = &revision->own.measurements[i];
        if (own->operation->check && !g_str_equal(own->name, TR_CURVES))
            own->operation->check(&own->arguments, error);
    }
    return error->kind == TR_ERROR_NONE && tr_analysis_check(&revision->analysis, error);
}

/* Returns the argument of the selected region if that is a rectangle, or else NULL. */
static const tr_argument *selected_rectangle(const tr_revision *revision, tr_rect *rect)
{
    const tr_arguments regions = tr_arguments_of(&revision->analysis.shared, TR_REGIONS);
    for (uint32_t i = 0; i < regions.count; i++) {
        const tr_argument *each = regions.items[i];
        const bool lone = each->parameter == &tr_parameter_region;
        if (!lone && !(each->name && g_strcmp0(each->name, revision->selected) == 0 &&
                       g_str_has_prefix(each->text, "rect:")))
            continue;
        g_auto(GStrv) words = g_strsplit(each->text + (lone ? 0 : strlen("rect:")), ",", 4);
        double n[4];
        for (size_t k = 0; k < TR_COUNT(n); k++)
            n[k] = g_ascii_strtod(words[k], NULL);
        *rect = (tr_rect){(int32_t)n[0], (int32_t)n[1], (uint32_t)n[2], (uint32_t)n[3]};
        return each;
    }
    return NULL;
}

tr_selection tr_revision_selection(const tr_revision *revision)
{
    tr_selection selection = {.shape =
                                  tr_shape_of(&tr_revision_find(revision, TR_CURVES)->arguments),
                              .crosshair = revision->crosshair};
    selected_rectangle(revision, &selection.region);
    return selection;
}

static void select_rectangle(tr_revision *revision, tr_rect rect)
{
    const double numbers[] = {rect.x, rect.y, rect.width, rect.height};
    tr_rect before = {0};
    const tr_argument *old = selected_rectangle(revision, &before);
    if (old && tr_rect_equal(rect, before))
        return;
    if (!tr_has_named_regions(&revision->analysis.shared)) {
        tr_revision_set(revision, NULL, "region", NULL);
        tr_revision_set_numbers(revision, NULL, "region", numbers, tr_rect_is_empty(rect) ? 0 : 4);
    } else if (tr_rect_is_empty(rect)) {
        g_clear_pointer(&revision->selected, g_free);
    } else {
        g_autofree char *outline = join_numbers("rect:", numbers, TR_COUNT(numbers));
        tr_revision_put_region(revision, old, old ? old->name : NULL, outline);
    }
}

void tr_revision_select(tr_revision *revision, const tr_selection *selection)
{
    const tr_shape *shape = &selection->shape, before = tr_revision_selection(revision).shape;
    const double points[] = {shape->from.x, shape->from.y, shape->to.x, shape->to.y};
    const bool line = shape->kind == TR_SHAPE_LINE;
    select_rectangle(revision, selection->region);
    revision->crosshair = selection->crosshair;
    if (tr_shape_equal(shape, &before))
        return;
    /* The rest of a path goes along with the end of its first stretch. */
    const tr_argument *path = tr_revision_argument(revision, TR_CURVES, "line");
    const size_t count = !line ? 0 : path ? path->count : TR_COUNT(points);
    g_autofree double *all = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        all[i] =
            i < 4 ? points[i] : path->numbers[i] + points[2 + i % 2] - path->numbers[2 + i % 2];
    tr_revision_set_numbers(revision, TR_CURVES, "line", all, count);
    tr_revision_set_numbers(revision, TR_CURVES, "width", &(double){MAX(shape->width, 1)}, line);
    tr_revision_set_numbers(revision, TR_CURVES, "radial", points,
                            shape->kind == TR_SHAPE_RADIAL ? 2 : 0);
}
