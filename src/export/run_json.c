/* How a result came about, as JSON: its arguments, its device, its timing and its warnings. */
#include "export/writer.h"

#include "analysis/analysis.h"
#include "analysis/json_arguments.h"
#include "analysis/reading.h"
#include "analysis/units.h"
#include "operations/axis.h"
#include "operations/operations.h"

#include <string.h>

/* Starts a member, with a comma unless it is the first in its object. */
static void key(tr_text *out, const char *name)
{
    const bool first = out->length == 0 || strchr("{\n", out->data[out->length - 1]);
    tr_text_append(out, first ? "" : ", ");
    tr_json_key(out, name);
}

static void member(tr_text *out, const char *name, tr_cell value)
{
    key(out, name);
    tr_json_cell(out, value);
}

static void numbers(tr_text *out, const char *name, const double *values, size_t count)
{
    key(out, name);
    for (size_t i = 0; i < count; i++) {
        tr_text_append(out, i ? ", " : "[");
        tr_json_cell(out, tr_cell_real(values[i]));
    }
    tr_text_append_char(out, ']');
}

static void write_arguments(tr_text *out, const tr_syntax *syntax, const tr_arguments *arguments,
                            const char *name)
{
    const tr_parameter *parameter = tr_syntax_find(syntax, name);
    const tr_arguments own = tr_arguments_of(arguments, name);
    key(out, name);
    if (parameter && parameter->repeats == 0) {
        if (own.count > 0)
            tr_json_value(out, own.items[0], NULL);
        else
            tr_json_default(out, parameter);
        return;
    }
    tr_text_append_char(out, '[');
    for (uint32_t i = 0; i < own.count; i++) {
        tr_text_append(out, i ? ", " : "");
        tr_json_item(out, own.items[i], NULL);
    }
    tr_text_append_char(out, ']');
}

/* The axis, the region and the scale are those that were measured, whatever was given. */
static void write_request(tr_text *out, const tr_result *result)
{
    const tr_rect box = result->box;
    member(out, "command", tr_cell_text(result->command));
    member(out, "axis", tr_cell_text(tr_string(&result->arguments, &tr_parameter_axis)));
    numbers(out, "region", (const double[]){box.x, box.y, box.width, box.height}, 4);
    if (tr_scale_is_set(&result->scale)) {
        const tr_linear_axis *axis = &result->scale.axes[tr_is_by_rows(&result->arguments)];
        if (axis->step != 0)
            numbers(out, "linear_axis", (const double[]){axis->origin, axis->step}, 2);
        else
            numbers(out, "scale", (const double[]){result->scale.x, result->scale.y}, 2);
        member(out, "unit", tr_cell_text(result->scale.unit));
    }
    /* The key "unit" is the scale's. */
    member(out, "value_unit", tr_cell_text(result->unit));
    const tr_syntax syntax = tr_measurement_syntax(tr_operation_find(result->command));
    for (const char *name = NULL; (name = tr_syntax_next_key(&syntax, name));)
        if (strcmp(name, tr_parameter_axis.name) != 0 &&
            strcmp(name, tr_parameter_scale.name) != 0 && strcmp(name, tr_parameter_unit.name) != 0)
            write_arguments(out, &syntax, &result->arguments, name);
}

static void write_timing(tr_text *out, const tr_timing *measured)
{
    /* Those of part of the region must not pass for the times of all of it. */
    const tr_timing unknown = {.kernel_ms = NAN, .readback_ms = NAN, .wall_ms = NAN};
    const tr_timing *timing = measured->is_partial ? &unknown : measured;
    member(out, "start_ms", tr_cell_real(timing->start_ms));
    member(out, "build_ms", tr_cell_real(timing->build_ms));
    member(out, "upload_ms", tr_cell_real(timing->upload_ms));
    member(out, "kernel_ms", tr_cell_real(timing->kernel_ms));
    member(out, "readback_ms", tr_cell_real(timing->readback_ms));
    member(out, "wall_ms", tr_cell_real(timing->wall_ms));
    member(out, "gb_per_s", tr_cell_real(tr_timing_gb_per_s(timing)));
}

void tr_json_run(tr_text *out, const tr_result *result, tr_origin origin)
{
    member(out, "file", tr_cell_text(origin.file));
    member(out, "frame", tr_cell_integer(origin.frame));
    for (uint32_t axis = 0; origin.position.has_index && axis < TR_STACK_AXES; axis++)
        member(out, tr_stack_axis_names[axis], tr_cell_integer(origin.position.index[axis]));
    if (origin.position.has_time)
        member(out, "time_s", tr_cell_real(origin.position.time_s));
    tr_text_append(out, ",\n\"request\": {");
    write_request(out, result);
    tr_text_append(out, "},\n\"device\": {");
    member(out, "id", tr_cell_text(result->device.id));
    member(out, "kind", tr_cell_text(tr_device_kind_name(result->device.kind)));
    member(out, "name", tr_cell_text(result->device.name));
    tr_text_append(out, "},\n\"timing\": {");
    write_timing(out, &result->timing);
    tr_text_append(out, "},\n\"warnings\": [");
    for (size_t i = 0; i < result->warning_count; i++) {
        tr_text warning = {0};
        tr_result_print_warning(result, i, &warning);
        tr_text_append(out, i ? ", " : "");
        tr_json_string(out, warning.data ? warning.data : "");
        out->out_of_memory |= warning.out_of_memory;
        tr_text_clear(&warning);
    }
    tr_text_append_char(out, ']');
}
