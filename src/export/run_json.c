/* The request, the device and the timing of a result, as JSON. */
#include "export/writer.h"

#include "operations/operations.h"

#include <string.h>

/* Starts a member, with a comma unless it is the first in its object. */
static void key(tr_text *out, const char *name)
{
    const bool first = out->length == 0 || strchr("{\n", out->data[out->length - 1]);
    tr_text_printf(out, "%s\"%s\": ", first ? "" : ", ", name);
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

static void write_normal_options(tr_text *out, const tr_normal_options *normal)
{
    member(out, "as", tr_cell_text(tr_surface_names[normal->surface]));
    if (normal->surface == TR_SURFACE_HEIGHT) {
        member(out, "height_scale", tr_cell_real(normal->height_scale));
        return;
    }
    member(out, "green", tr_cell_text(normal->green_down ? "down" : "up"));
    member(out, "rebuild_z", tr_cell_boolean(normal->rebuild_z));
}

static void write_curve_options(tr_text *out, tr_op op, const tr_curve_options *curve)
{
    if (op == TR_OP_PEAKS || op == TR_OP_MEASURE)
        member(out, "dips", tr_cell_boolean(curve->dips));
    if (op == TR_OP_PEAKS && curve->has_prominence)
        member(out, "prominence", tr_cell_real(curve->prominence));
    if (op == TR_OP_CURSORS && curve->has_cursors)
        numbers(out, "between", curve->cursors, 2);
    if (op == TR_OP_SPECTRUM)
        member(out, "periods", tr_cell_boolean(curve->periods));
}

static void write_request(tr_text *out, const tr_request *request)
{
    const tr_rect region = request->region;
    member(out, "command", tr_cell_text(tr_operations[request->op].name));
    member(out, "axis", tr_cell_text(tr_axis_names[request->axis]));
    numbers(out, "region", (const double[]){region.x, region.y, region.width, region.height}, 4);
    member(out, "channel", tr_cell_text(tr_channel_names[request->values.channel]));
    member(out, "weights", tr_cell_text(tr_weights_names[request->values.weights]));
    member(out, "linear", tr_cell_boolean(request->values.linear));
    if (tr_scale_is_set(&request->scale)) {
        numbers(out, "scale", (const double[]){request->scale.x, request->scale.y}, 2);
        member(out, "unit", tr_cell_text(request->scale.unit));
    }
    const tr_correction *correction = request->correction;
    if (correction) {
        member(out, "dark", tr_cell_text(correction->dark.name));
        member(out, "flat", tr_cell_text(correction->flat.name));
    }
    const tr_shape *shape = &request->shape;
    const double points[] = {shape->from.x, shape->from.y, shape->to.x, shape->to.y};
    if (shape->kind == TR_SHAPE_LINE) {
        numbers(out, "line", points, 4);
        member(out, "width", tr_cell_integer(shape->width));
    } else if (shape->kind == TR_SHAPE_RADIAL) {
        numbers(out, "radial", points, 2);
    }
    if (request->op == TR_OP_PROFILE)
        member(out, "spread", tr_cell_boolean(request->spread));
    if (request->op == TR_OP_ANY || request->op == TR_OP_SPOT)
        member(out, "above", request->has_above ? tr_cell_real(request->above) : tr_cell_empty());
    if (request->op == TR_OP_SPOT && request->spot.has_start)
        numbers(out, "at", (const double[]){request->spot.x, request->spot.y}, 2);
    if (request->op == TR_OP_HISTOGRAM && request->histogram.has_range) {
        member(out, "bins", tr_cell_integer(request->histogram.bins));
        numbers(out, "range", (const double[]){request->histogram.low, request->histogram.high}, 2);
    }
    if (request->op == TR_OP_NORMAL)
        write_normal_options(out, &request->normal);
    write_curve_options(out, request->op, &request->curve);
}

static void write_timing(tr_text *out, const tr_timing *timing)
{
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
    tr_text_append(out, ",\n\"request\": {");
    write_request(out, &result->request);
    tr_text_append(out, "},\n\"device\": {");
    member(out, "id", tr_cell_text(result->device.id));
    member(out, "kind", tr_cell_text(tr_device_kind_name(result->device.kind)));
    member(out, "name", tr_cell_text(result->device.name));
    tr_text_append(out, "},\n\"timing\": {");
    write_timing(out, &result->timing);
    tr_text_append(out, "},\n\"warnings\": [");
    for (uint32_t i = 0; i < result->warning_count; i++) {
        tr_text_append(out, i ? ", " : "");
        tr_json_string(out, result->warnings[i]);
    }
    tr_text_append_char(out, ']');
}
