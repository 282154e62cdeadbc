#include "analysis/curves.h"

#include "analysis/job_values.h"
#include "analysis/reading.h"
#include "analysis/rgb_profile.h"
#include "operations/operations.h"

tr_plot_options tr_plot_options_of(const tr_operation *operation, const tr_arguments *arguments)
{
    const tr_arguments pins = tr_arguments_of(arguments, tr_parameter_pin.list);
    tr_plot_options options = {
        .quantity = operation == &tr_operation_normal
                        ? TR_QUANTITY_NORMAL
                        : (tr_quantity)tr_number(arguments, &tr_parameter_plot, 0),
        .normalise = tr_given(arguments, &tr_parameter_normalise),
        .compare = (tr_compare)tr_number(arguments, &tr_parameter_compare, 0),
        .align = (tr_align)tr_number(arguments, &tr_parameter_align, 0),
        .pin_count = pins.count,
    };
    for (uint32_t i = 0; i < pins.count; i++)
        options.pins[i] = (tr_pin){pins.items[i]->content, pins.items[i]->name};
    return options;
}

/* Each colour has its own sites in a mosaic, and its own pixels without data, and so its own mask.
 */
static tr_result *apply_to_colour(tr_pixel_caches *caches, const tr_operation *operation,
                                  tr_run run, tr_error *error)
{
    const tr_mask *data = tr_mix_data(&run.job.mix, run.job.image);
    if (!run.job.mix.sites && !data)
        return tr_operation_apply(operation, &run, error);
    tr_mask *usable = run.usable;
    tr_run one = {0};
    run.usable = NULL;
    const bool ready = tr_prepare_measured(caches, &run.job, usable, data, &run.usable, error) &&
                       tr_run_open_region(&run, run.chosen[0], &one, error);
    tr_result *result = ready ? tr_operation_apply(operation, &one, error) : NULL;
    tr_run_close_region(&one);
    tr_mask_unref(run.usable);
    return result;
}

static tr_result *with_channels(tr_pixel_caches *caches, const tr_operation *operation,
                                const tr_run *run, const tr_result *profile, tr_error *error)
{
    if (run->job.mix.sites) {
        tr_error_set(error, TR_ERROR_INPUT,
                     "--plot rgb needs all of a mosaic's sites; leave out --channel");
        return NULL;
    }
    tr_result *channels[3] = {0};
    tr_values values = tr_values_of(run->arguments);
    bool done = true;
    for (uint32_t i = 0; done && i < TR_COUNT(channels); i++) {
        tr_run one = *run;
        values.channel = TR_CHANNEL_RED + i;
        done = tr_prepare_values(caches, run->arguments, values, &one.job, error) &&
               (channels[i] = apply_to_colour(caches, operation, one, error));
        tr_image_unref(one.job.correction);
    }
    tr_result *result = done ? tr_result_with_channels(profile, channels, error) : NULL;
    if (result && profile->companion) {
        tr_result *const others[] = {channels[0]->companion, channels[1]->companion,
                                     channels[2]->companion};
        result->companion = tr_result_with_channels(profile->companion, others, error);
        if (!result->companion) {
            tr_result_unref(result);
            result = NULL;
        }
    }
    for (uint32_t i = 0; i < TR_COUNT(channels); i++)
        tr_result_unref(channels[i]);
    return result;
}

tr_result *tr_add_curves(tr_pixel_caches *caches, const tr_operation *operation, const tr_run *run,
                         tr_result *measured, tr_error *error)
{
    const tr_plot_options options = tr_plot_options_of(operation, run->arguments);
    tr_result *result = measured;
    if (options.quantity == TR_QUANTITY_RGB) {
        result = with_channels(caches, operation, run, measured, error);
        tr_result_unref(measured);
    }
    if (!result || (!options.normalise && options.pin_count == 0))
        return result;
    tr_plotted plotted;
    tr_plotted_make(result, &options, &plotted, error);
    tr_result_unref(result);
    result = tr_result_ref(plotted.result);
    tr_plotted_clear(&plotted);
    return result;
}
