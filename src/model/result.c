#include "model/result.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

tr_result *tr_result_new(const char *command, tr_error *error)
{
    tr_result *result = tr_alloc(1, sizeof *result, error);
    if (result) {
        result->command = command;
        atomic_init(&result->references, 1);
    }
    return result;
}

tr_result *tr_result_new_blank(const tr_result *model, tr_error *error)
{
    tr_result *result = tr_result_new(model->command, error);
    if (!result)
        return NULL;
    result->scale = model->scale;
    memcpy(result->unit, model->unit, sizeof result->unit);
    result->is_estimate = model->is_estimate;
    result->box = model->box;
    result->regions = tr_regions_ref(model->regions);
    result->device = model->device;
    return result;
}

tr_result *tr_result_new_like(const tr_result *model, tr_error *error)
{
    tr_result *result = tr_result_new_blank(model, error);
    if (!result)
        return NULL;
    result->timing = model->timing;
    result->image_id = model->image_id;
    result->saturated = model->saturated;
    result->fails_limits = model->fails_limits;
    tr_result_copy_warnings(result, model);
    if (tr_arguments_inherit(&result->arguments, &model->arguments, error))
        return result;
    tr_result_unref(result);
    return NULL;
}

tr_result *tr_result_ref(tr_result *result)
{
    if (result)
        atomic_fetch_add(&result->references, 1);
    return result;
}

void tr_result_unref(tr_result *result)
{
    while (result && atomic_fetch_sub(&result->references, 1) == 1) {
        tr_result *companion = result->companion;
        for (size_t i = 0; i < result->warning_count; i++)
            free(result->warnings[i].text);
        free(result->warnings);
        tr_arguments_clear(&result->arguments);
        tr_regions_unref(result->regions);
        tr_table_clear(&result->table);
        tr_image_unref(result->mask);
        tr_image_unref(result->image);
        tr_regions_unref(result->sources);
        free(result->source_centres);
        for (size_t i = 0; i < result->curve_count; i++)
            free(result->curves[i].points);
        free(result->curves);
        free(result);
        result = companion;
    }
}

__attribute__((format(printf, 3, 0))) static void add_warning(tr_result *result, uint32_t region,
                                                              const char *format, va_list arguments)
{
    char text[1024];
    vsnprintf(text, sizeof text, format, arguments);
    tr_error unused;
    char *own = tr_copy_string(text, &unused);
    if (own && tr_grow(&result->warnings, result->warning_count, sizeof(tr_warning), &unused)) {
        result->warnings[result->warning_count++] = (tr_warning){region, own};
    } else {
        free(own);
        result->table.out_of_memory = true;
    }
}

void tr_result_warn(tr_result *result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_warning(result, TR_ALL_REGIONS, format, arguments);
    va_end(arguments);
}

void tr_result_warn_of(tr_result *result, uint32_t region, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_warning(result, region, format, arguments);
    va_end(arguments);
}

void tr_result_copy_warnings(tr_result *result, const tr_result *from)
{
    for (size_t i = 0; i < from->warning_count; i++)
        tr_result_warn_of(result, from->warnings[i].region, "%s", from->warnings[i].text);
}

tr_point *tr_result_add_curve(tr_result *result, const char *name, tr_curve_kind kind, size_t count)
{
    tr_error unused;
    tr_point *points = tr_alloc(count, sizeof *points, &unused);
    if (points && tr_grow(&result->curves, result->curve_count, sizeof *result->curves, &unused)) {
        result->curves[result->curve_count++] =
            (tr_result_curve){TR_ALL_REGIONS, name, kind, count, points};
        return points;
    }
    free(points);
    result->table.out_of_memory = true;
    return NULL;
}

void tr_result_copy_curves(tr_result *result, uint32_t region, const tr_result *part)
{
    for (size_t i = 0; i < part->curve_count; i++) {
        const tr_result_curve *curve = &part->curves[i];
        tr_point *points = tr_result_add_curve(result, curve->name, curve->kind, curve->count);
        if (!points)
            return;
        memcpy(points, curve->points, curve->count * sizeof *points);
        result->curves[result->curve_count - 1].region = region;
    }
}

void tr_result_warn_of_file(tr_result *result, const char *prefix, const tr_image_info *info)
{
    for (const char *line = info->warnings; *line;) {
        const size_t length = strcspn(line, "\n");
        tr_result_warn(result, "%s%.*s", prefix, (int)length, line);
        line += length + (line[length] == '\n');
    }
}

const char *tr_result_warning_region(const tr_result *result, size_t index)
{
    const uint32_t region = result->warnings[index].region;
    return result->regions && region != TR_ALL_REGIONS ? result->regions->items[region].name : NULL;
}

void tr_result_print_warning(const tr_result *result, size_t index, tr_text *out)
{
    const char *region = tr_result_warning_region(result, index);
    if (region)
        tr_text_printf(out, "region %s: ", region);
    tr_text_append(out, result->warnings[index].text);
}
