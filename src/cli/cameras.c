/* transect-cli cameras */
#include "analysis/table_parameters.h"
#include "cli/command.h"
#include "cli/output.h"
#include "sources/cameras/camera.h"

static const tr_column columns[] = {
    {"id", .help = "With camera: before it, it stands for a file."},
    {"vendor", .help = "Who made it."},
    {"model", .help = "What its maker calls it."},
    {"serial", .help = "Its serial number."},
    {"interface", .help = "GigEVision, USB3Vision or V4L2."},
    {"address", .help = "Where it is, on the network or on a bus."},
    {0},
};

static bool list_cameras(tr_exporter *exporter)
{
    tr_error error;
    tr_table cameras = {0};
    const bool done = tr_list_cameras(&cameras, &error);
    if (!cameras.out_of_memory)
        tr_exporter_add_table(exporter, &cameras, (tr_origin){0});
    if (!done)
        tr_report(NULL, "%s", error.message);
    else if (tr_table_row_count(&cameras) == 0)
        tr_report(NULL, "no camera was found; camera:" TR_SIMULATED_CAMERA " is a simulated one");
    tr_table_clear(&cameras);
    return done;
}

static tr_exit run(const tr_command *command, const tr_options *options)
{
    (void)command;
    return tr_output_listing(&options->arguments, list_cameras);
}

tr_command tr_command_cameras(void)
{
    return (tr_command){.name = "cameras",
                        .operands = "",
                        .summary = "Look for cameras, on the network too, and list them",
                        .columns = columns,
                        .syntax = {{tr_style_parameters, tr_output_parameters}},
                        .run = run};
}
