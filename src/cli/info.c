/* transect-cli info */
#include "analysis/camera_parameters.h"
#include "analysis/table_parameters.h"
#include "base/number.h"
#include "cli/batch_writer.h"
#include "cli/command.h"
#include "operations/saturation_level.h"

#include <string.h>

static const tr_parameter header = {
    .name = "header",
    .help = "the file's own metadata instead, as the columns key and value",
};

static const tr_column columns[] = {
    {"format", .help = "The format that the file's content has."},
    {"width", .help = "In pixels, as displayed."},
    {"height", .help = "In pixels, as displayed."},
    {"channels", .help = "1 for grey and 3 for colour, and one more with alpha."},
    {"frames", .help = "How many the file has."},
    {"sample", .help = "The type in which its samples are held."},
    {"bits", .help = "The size of a sample in the file."},
    {"full_scale", .help = "The value that the file calls white."},
    {"pixel_width", .help = "The physical width of a pixel."},
    {"pixel_height", .help = "Its height."},
    {"unit", .help = "The unit of those two."},
    {"notes", .help = "All that was done to the values on the way in."},
    {0},
};

static void add_row(tr_table *table, const tr_source *source, const tr_image_info *info)
{
    const bool scaled = tr_scale_is_set(&info->scale);
    for (const tr_column *column = columns; column->name; column++)
        tr_table_add_column(table, column->name);
    tr_table_add(table, tr_cell_text(tr_source_format(source)));
    TR_ADD_NUMBERS(table, info->width, info->height, info->channels, tr_source_frame_count(source));
    tr_table_add(table, tr_cell_text(tr_sample_names[info->sample]));
    TR_ADD_NUMBERS(table, info->bits, info->full_scale, scaled ? info->scale.x : NAN,
                   scaled ? info->scale.y : NAN);
    tr_table_add(table, tr_cell_text(info->scale.unit));
    tr_table_add(table, tr_cell_text(info->notes));
}

static tr_result *describe(void *context, tr_source *source, uint32_t frame, tr_error *error)
{
    const tr_values values = tr_values_of(context);
    tr_image_info info;
    tr_mix mix;
    if (!tr_source_describe(source, frame, &info, error) ||
        !tr_mix_for(&values, &info, &mix, error) ||
        !tr_check_saturation_level(context, &info, error))
        return NULL;
    char digits[TR_NUMBER_SIZE];
    const double level = tr_saturation_level(context, &info);
    if (level != 0)
        tr_image_info_add_note(&info, "saturated from %s", tr_format_double(level, digits));
    tr_values_add_notes(&values, &info);
    info.scale = tr_scale_of(context, &info);
    tr_result *result = tr_result_new("info", error);
    if (!result)
        return NULL;
    add_row(&result->table, source, &info);
    tr_result_warn_of_file(result, "", &info);
    if (tr_table_ok(&result->table, error))
        return result;
    tr_result_unref(result);
    return NULL;
}

static tr_result *list_header(void *context, tr_source *source, uint32_t frame, tr_error *error)
{
    (void)context;
    tr_result *result = tr_result_new("info", error);
    if (result && tr_source_header(source, frame, &result->table, error))
        return result;
    tr_result_unref(result);
    return NULL;
}

static tr_exit run(const tr_command *command, const tr_options *options)
{
    tr_arguments arguments = options->arguments;
    tr_inputs inputs = {0};
    const bool listed =
        tr_inputs_add(&inputs, options->operands, options->operand_count, &arguments);
    tr_output output;
    tr_exit status = TR_EXIT_FAILED;
    if (tr_output_open(&output, &arguments, tr_output_path(&arguments), &inputs)) {
        status = tr_write_batch(
            command->name,
            (tr_batch){.work = tr_given(&arguments, &header) ? list_header : describe,
                       .context = &arguments},
            &arguments, &inputs, &output);
        status = tr_output_close(&output) && listed ? status : TR_EXIT_FAILED;
    }
    tr_inputs_clear(&inputs);
    return status;
}

tr_command tr_command_info(void)
{
    static const tr_parameter *const own[] = {&header, &tr_parameter_file_column, NULL};
    return (tr_command){.name = "info",
                        .operands = "FILE…",
                        .summary = "Describe each file, and what is done to it on the way in",
                        .columns = columns,
                        .syntax = {{tr_value_parameters, tr_file_parameters, tr_camera_parameters,
                                    own, tr_style_parameters, tr_output_parameters}},
                        .run = run};
}
