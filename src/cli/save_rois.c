#include "cli/save_rois.h"

#include "analysis/regions.h"
#include "cli/output.h"
#include "formats/regions/region_save.h"

static bool check_path(const tr_argument *argument, tr_text *tidy, tr_error *error)
{
    (void)tidy;
    (void)error;
    tr_error unused;
    return tr_check_rois_path(argument->text, &unused);
}

const tr_parameter tr_parameter_save_rois = {
    .name = "save-rois",
    .kind = TR_PARAMETER_TEXT,
    .value = "FILE",
    .help = "also write the regions for ImageJ, as .roi or .zip",
    .expected = "a name that ends in .roi or .zip, such as RoiSet.zip",
    .check = check_path,
};

tr_exit tr_check_save_rois(const char *command, const tr_arguments *given, const tr_inputs *inputs)
{
    const char *path = tr_string(given, &tr_parameter_save_rois);
    if (!path)
        return TR_EXIT_OK;
    if (tr_arguments_of(&inputs->analysis->shared, TR_REGIONS).count == 0 &&
        tr_arguments_of(&inputs->analysis->measurements[0].arguments, TR_REGIONS).count == 0)
        return tr_report_usage(command, "--save-rois needs --roi, --rois or --region");
    if (!tr_inputs_spare(inputs, path))
        return TR_EXIT_FAILED;
    if (tr_given(given, &tr_parameter_force) || tr_rois_may_replace(path))
        return TR_EXIT_OK;
    tr_report(path, "Transect did not save these regions, so the file is left as it is; give "
                    "--force to replace it");
    return TR_EXIT_FAILED;
}

bool tr_save_rois_of(const tr_arguments *given, const tr_result *result)
{
    const char *path = tr_string(given, &tr_parameter_save_rois);
    if (!path)
        return true;
    tr_error error;
    const tr_regions lone = {
        .count = 1, .items = &(tr_region){.box = result->box, .area = tr_rect_area(result->box)}};
    if (tr_save_rois(result->regions ? result->regions : &lone, path, &error))
        return true;
    tr_report(path, "%s", error.message);
    return false;
}
