#include "cli/command_line.h"

#include "base/number.h"
#include "operations/operations.h"

#include <inttypes.h>
#include <string.h>

/* Such bytes would not survive a clipboard, so the shell's printf makes them. */
static void append_stray_byte(tr_text *out, char byte)
{
    tr_text_printf(out, "'\"$(printf '\\%03o')\"'", (unsigned char)byte);
}

void tr_shell_quote(tr_text *out, const char *word)
{
    static const char harmless[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@";
    if (word[0] && word[strspn(word, harmless)] == '\0') {
        tr_text_append(out, word);
        return;
    }
    tr_text_append_char(out, '\'');
    for (size_t length; *word; word += TR_MAX(length, 1)) {
        length = tr_utf8_length(word);
        if (length == 0 || *word == '\177' || ((unsigned char)*word < ' ' && *word != '\n'))
            append_stray_byte(out, *word);
        else if (*word == '\'')
            tr_text_append(out, "'\\''");
        else
            tr_text_append_bytes(out, word, length);
    }
    tr_text_append_char(out, '\'');
}

static void add_switch(tr_text *out, const char *name, bool on)
{
    if (on)
        tr_text_printf(out, " --%s", name);
}

static void add_word(tr_text *out, const char *name, const char *word)
{
    tr_text_printf(out, " --%s ", name);
    tr_shell_quote(out, word);
}

static void add_numbers(tr_text *out, const char *name, const double *numbers, size_t count)
{
    char text[TR_NUMBER_SIZE];
    tr_text_printf(out, " --%s ", name);
    for (size_t i = 0; i < count; i++)
        tr_text_printf(out, "%s%s", i ? "," : "", tr_format_double(numbers[i], text));
}

#define ADD_NUMBERS(out, name, ...)                                                                \
    add_numbers(out, name, (const double[]){__VA_ARGS__}, TR_COUNT(((const double[]){__VA_ARGS__})))

static void add_place(tr_text *out, const tr_request *request, uint32_t groups)
{
    const tr_shape *shape = &request->shape;
    const tr_shape_kind kind = groups & TR_OPTIONS_SHAPE ? shape->kind : TR_SHAPE_REGION;
    if (kind == TR_SHAPE_LINE)
        ADD_NUMBERS(out, "line", shape->from.x, shape->from.y, shape->to.x, shape->to.y);
    if (kind == TR_SHAPE_LINE && shape->width > 1)
        ADD_NUMBERS(out, "width", shape->width);
    if (kind == TR_SHAPE_RADIAL)
        ADD_NUMBERS(out, "radial", shape->from.x, shape->from.y);
    const bool usual_axis = request->axis == TR_AXIS_DEFAULT ||
                            (request->axis == TR_AXIS_COLUMNS && request->op != TR_OP_NORMAL);
    if (groups & TR_OPTIONS_AXIS && kind == TR_SHAPE_REGION && !usual_axis)
        add_word(out, "axis", tr_axis_names[request->axis]);
    const tr_rect region = request->region;
    if (!tr_rect_is_empty(region))
        ADD_NUMBERS(out, "region", region.x, region.y, region.width, region.height);
}

static void add_normal(tr_text *out, const tr_normal_options *normal)
{
    if (normal->surface != TR_SURFACE_AUTO)
        add_word(out, "as", tr_surface_names[normal->surface]);
    if (normal->surface != TR_SURFACE_MAP && normal->has_height_scale)
        ADD_NUMBERS(out, "height-scale", normal->height_scale);
    add_switch(out, "green down", normal->surface != TR_SURFACE_HEIGHT && normal->green_down);
    add_switch(out, "rebuild-z", normal->surface != TR_SURFACE_HEIGHT && normal->rebuild_z);
}

static void add_curve(tr_text *out, const tr_curve_options *curve, uint32_t groups)
{
    add_switch(out, "dips", groups & TR_OPTIONS_DIPS && curve->dips);
    if (groups & TR_OPTIONS_PROMINENCE && curve->has_prominence)
        ADD_NUMBERS(out, "prominence", curve->prominence);
    if (groups & TR_OPTIONS_BETWEEN && curve->has_cursors)
        ADD_NUMBERS(out, "between", curve->cursors[0], curve->cursors[1]);
    add_switch(out, "periods", groups & TR_OPTIONS_PERIODS && curve->periods);
}

static void add_operation(tr_text *out, const tr_request *request, uint32_t groups)
{
    const tr_histogram_options *histogram = &request->histogram;
    add_switch(out, "spread", groups & TR_OPTIONS_SPREAD && request->spread);
    if (groups & TR_OPTIONS_BINS && histogram->bins)
        ADD_NUMBERS(out, "bins", histogram->bins);
    if (groups & TR_OPTIONS_BINS && histogram->has_range && histogram->low < histogram->high)
        ADD_NUMBERS(out, "range", histogram->low, histogram->high);
    if (groups & TR_OPTIONS_AT && request->spot.has_start)
        ADD_NUMBERS(out, "at", request->spot.x, request->spot.y);
    if (groups & TR_OPTIONS_ABOVE && request->has_above)
        ADD_NUMBERS(out, "above", request->above);
    if (groups & TR_OPTIONS_NORMAL)
        add_normal(out, &request->normal);
    add_curve(out, &request->curve, groups);
}

static void add_plotting(tr_text *out, const tr_options *options)
{
    const tr_plot_options *plotting = &options->plotting;
    const bool derived = plotting->normalise || plotting->pin_count > 0;
    if (plotting->quantity == TR_QUANTITY_RGB || (plotting->quantity == TR_QUANTITY_SUM && derived))
        add_word(out, "plot", tr_quantity_names[plotting->quantity]);
    add_switch(out, "normalise", plotting->normalise);
    for (uint32_t i = 0; i < plotting->pin_count; i++) {
        add_word(out, "pin", options->pin_files[i]);
        if (plotting->pins[i].label)
            add_word(out, "label", plotting->pins[i].label);
    }
    if (plotting->pin_count > 0 && plotting->compare != TR_COMPARE_OVERLAY)
        add_word(out, "compare", tr_compare_names[plotting->compare]);
    if (plotting->pin_count > 0 && plotting->align != TR_ALIGN_POSITION)
        add_word(out, "align", tr_align_names[plotting->align]);
}

static void add_values(tr_text *out, const tr_request *request)
{
    const tr_scale *scale = &request->scale;
    if (request->values.channel != TR_CHANNEL_LUMA)
        add_word(out, "channel", tr_channel_names[request->values.channel]);
    if (request->values.weights != TR_WEIGHTS_709)
        add_word(out, "weights", tr_weights_names[request->values.weights]);
    add_switch(out, "linear", request->values.linear);
    /* Only a file gives pixels that are not square, and it will give them again. */
    if (tr_scale_is_set(scale) && scale->x == scale->y) {
        ADD_NUMBERS(out, "scale", scale->x);
        tr_text_append(out, scale->unit);
    }
}

static void add_files(tr_text *out, const tr_options *options)
{
    const tr_raw_layout *raw = &options->load.raw;
    if (options->dark)
        add_word(out, "dark", options->dark);
    if (options->flat)
        add_word(out, "flat", options->flat);
    if (raw->width > 0)
        tr_text_printf(out, " --raw %ux%u:%s:%" PRIu64, raw->width, raw->height, raw->type,
                       raw->offset);
    add_switch(out, "as-stored", options->load.as_stored);
    if (options->request.axis != TR_AXIS_FRAMES) {
        add_switch(out, "frame all", options->all_frames);
        if (!options->all_frames && (options->frame_given || options->frame > 0))
            ADD_NUMBERS(out, "frame", options->frame);
    }
    bool like_an_option = false;
    for (uint32_t i = 0; i < options->operand_count; i++)
        like_an_option = like_an_option || options->operands[i][0] == '-';
    add_switch(out, "", like_an_option);
    for (uint32_t i = 0; i < options->operand_count; i++) {
        tr_text_append_char(out, ' ');
        tr_shell_quote(out, options->operands[i]);
    }
}

void tr_command_line(const char *program, const tr_options *options, tr_text *out)
{
    const tr_request *request = &options->request;
    const uint32_t groups = tr_options_of(request->op);
    const char delimiter[] = {options->style.delimiter, '\0'};
    tr_shell_quote(out, program ? program : "transect-cli");
    tr_text_printf(out, " %s", tr_operations[request->op].name);
    add_place(out, request, groups);
    add_operation(out, request, groups);
    add_values(out, request);
    add_plotting(out, options);
    /* Float sums differ between devices in their last digits. */
    if (request->device[0])
        add_word(out, "device", request->device);
    if (options->format_given)
        add_word(out, "format", tr_table_format_names[options->style.format]);
    if (delimiter[0])
        add_word(out, "delimiter", delimiter[0] == '\t' ? "tab" : delimiter);
    add_switch(out, "decimal-comma", options->style.decimal_comma);
    add_files(out, options);
}
